// Writes api.md and api/AREA.md from the built .d.ts files, into docs/ or into the directory given as the argument.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type ApiExport, type ApiMember, readPublicApi } from './readPublicApi.ts'
import { checkoutDirectory } from './runNode.ts'

interface Area {
  readonly title: string
  /** The page's name in `docs/api`. */
  readonly page: string
  /** Matches the paths of the area's declaration files. The longest match among all areas wins. */
  readonly pathPattern: RegExp
  /** Link texts by the name of the manual page. */
  readonly manualPages: Readonly<Record<string, string>>
}

const AREAS: readonly Area[] = [
  { title: 'Game', page: 'game', pathPattern: /^src\/runtime\//, manualPages: { lifecycle: 'Lifecycle' } },
  {
    title: 'Input',
    page: 'input',
    pathPattern: /^src\/(input\/|platform\/(Keys|Buttons|GamePadType)\.)/,
    manualPages: { input: 'Input' },
  },
  { title: 'Math', page: 'math', pathPattern: /^src\/(math\/|core\/Random\.)/, manualPages: { math: 'Math' } },
  {
    title: 'Sprites and text',
    page: 'sprites',
    pathPattern: /^src\/graphics\/sprites\//,
    manualPages: { '2d': '2D', fonts: 'Fonts' },
  },
  {
    title: 'Graphics device',
    page: 'graphics',
    pathPattern: /^src\/(graphics\/|gpu\/enums\.)/,
    manualPages: { 'graphics-device': 'Graphics device' },
  },
  {
    title: 'Effects and models',
    page: 'effects',
    pathPattern: /^src\/graphics\/(effects|models)\//,
    manualPages: { '3d': '3D', shaders: 'Shaders' },
  },
  { title: 'Content', page: 'content', pathPattern: /^src\/(content|formats)\//, manualPages: { content: 'Content' } },
  { title: 'Audio', page: 'audio', pathPattern: /^src\/(audio|media)\//, manualPages: { audio: 'Audio' } },
  { title: 'Storage', page: 'storage', pathPattern: /^src\/storage\//, manualPages: { storage: 'Save files' } },
  {
    title: 'Time, events and exceptions',
    page: 'core',
    pathPattern: /^src\/core\//,
    manualPages: { porting: 'Porting' },
  },
  {
    title: 'Testing',
    page: 'testing',
    pathPattern: /^src\/(testing\/|replay\/|audio\/SoundLog\.)/,
    manualPages: { testing: 'Testing', replays: 'Replays' },
  },
  {
    title: 'Platform and renderer interfaces',
    page: 'backends',
    pathPattern: /^(src\/(platform|gpu|mixer)|native-platform|renderers)\//,
    manualPages: { lifecycle: 'Lifecycle', architecture: 'Architecture' },
  },
]

const GENERATED_NOTICE = '<!-- Generated from the TSDoc by `npm run docs`. Do not edit. -->'

function findArea({ name, path }: ApiExport): Area {
  const getMatchLength = (area: Area) => area.pathPattern.exec(path)?.[0].length ?? 0
  const [area] = AREAS.toSorted((a, b) => getMatchLength(b) - getMatchLength(a))
  if (getMatchLength(area) === 0) throw new Error(`No pathPattern in AREAS matches ${path}, which declares ${name}`)
  return area
}

/** Returns `comment` up to its first full stop outside a code span, with `{@link X}` written as code. */
function getFirstSentence(comment: string): string {
  const text = comment.replaceAll(/\{@link ([^}]+)\}/g, '`$1`')
  return /^(?:`[^`]*`|e\.g\.|i\.e\.|[^`])*?\.(?= |$)/.exec(text)?.[0] ?? text
}

function formatCode(code: string): string {
  return code.includes('`') ? `\`\` ${code} \`\`` : `\`${code}\``
}

/** Returns one list item for each member. An overload with no comment of its own joins the previous item. */
function formatMembers(members: readonly ApiMember[]): string {
  const groups: ApiMember[][] = []
  for (const member of members) {
    const group = groups.at(-1)
    if (group?.[0].name === member.name && !member.comment) group.push(member)
    else groups.push([member])
  }
  return groups
    .map((group) => {
      const signatures = group.map(({ signature }) => formatCode(signature)).join('<br>')
      return group[0].comment ? `- ${signatures}: ${getFirstSentence(group[0].comment)}` : `- ${signatures}`
    })
    .join('\n')
}

// Compared by code unit, so that the order does not depend on the locale.
const apiExports = readPublicApi().sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1))
const areasByName = new Map(apiExports.map((apiExport) => [apiExport.name, findArea(apiExport)]))

function formatExportLink(name: string, directory: string): string {
  return `[\`${name}\`](${directory}${areasByName.get(name)?.page}.md#${name.toLowerCase()})`
}

function formatAreaIntroduction({ page, manualPages }: Area, directory: string): string {
  const links = Object.entries(manualPages).map(([name, text]) => `[${text}](${directory}${name}.md)`)
  return `Import from \`${page === 'testing' ? 'cna-run/testing' : 'cna-run'}\`. Manual: ${links.join(', ')}.`
}

function formatExport({ name, kind, comment, signatures, baseNames, members }: ApiExport): string[] {
  const bases = baseNames.map((baseName) => formatExportLink(baseName, '')).join(', ')
  return [
    `## ${name}`,
    `*${kind}*${bases && `, extends ${bases}`}. ${getFirstSentence(comment)}`.trim(),
    signatures.map(formatCode).join('<br>'),
    formatMembers(members),
  ]
}

const outputDirectory = process.argv[2] ?? join(checkoutDirectory, 'docs')

function writePage(path: string, paragraphs: readonly string[]): void {
  writeFileSync(join(outputDirectory, path), `${[GENERATED_NOTICE, ...paragraphs].filter(Boolean).join('\n\n')}\n`)
}

rmSync(join(outputDirectory, 'api'), { recursive: true, force: true })
mkdirSync(join(outputDirectory, 'api'), { recursive: true })
const indexParagraphs = [
  '# API index',
  'Every export of `cna-run` and `cna-run/testing`, by area. Each link leads to the members, with their signatures and ' +
    'the first sentence of their TSDoc. An editor shows the full text. To find a member by name, search `docs/api`.',
]
for (const area of AREAS) {
  const areaExports = apiExports.filter(({ name }) => areasByName.get(name) === area)
  writePage(`api/${area.page}.md`, [
    `# API: ${area.title}`,
    `${formatAreaIntroduction(area, '../')} All areas: [API index](../api.md).`,
    ...areaExports.flatMap(formatExport),
  ])
  indexParagraphs.push(
    `## ${area.title}`,
    formatAreaIntroduction(area, ''),
    areaExports
      .map(({ name, comment }) => `- ${formatExportLink(name, 'api/')}${comment && `: ${getFirstSentence(comment)}`}`)
      .join('\n'),
  )
}
writePage('api.md', indexParagraphs)

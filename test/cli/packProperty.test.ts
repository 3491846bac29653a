import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { type TestContext, test } from 'node:test'
import fc from 'fast-check'
import { loadProject } from '../../native-platform/node/GameProject.ts'
import { nodeHost } from '../../native-platform/node/nodeHost.ts'
import { GitIgnore } from '../../src/cli/pack/GitIgnore.ts'
import { prefixPaths } from '../../src/cli/pack/PackFile.ts'
import { getHostTarget } from '../../src/cli/pack/PackTarget.ts'
import { planGame } from '../../src/cli/pack/planGame.ts'
import { writePacks } from '../../src/cli/pack/writePack.ts'
import { setHost } from '../../src/platform/currentHost.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { searchFiles, skipWithoutAddons } from '../support/packedGame.ts'

setHost(nodeHost)

// Each generated file contains a unique marker. The oracle is the regular expression beside each declaration, so it
// shares no glob, ignore or packlist code with `pack`. Paths are relative to the parent of the project directory `p`.
const GLOBS: Record<string, RegExp> = {
  'data/**': /^p\/data\//,
  'data/*.txt': /^p\/data\/[^/]*\.txt$/,
  '*.{png,txt}': /^p\/[^/]*\.(png|txt)$/,
  '**/*.png': /^p\/.*\.png$/,
  'tools/sub': /^p\/tools\/sub\//,
  '../shared/**/*.json': /^shared\/.*\.json$/,
}
const COMPUTED_IMPORTS: Record<string, RegExp> = {
  "'./levels/' + name + '.js'": /^p\/levels\/.*\.(ts|js)$/,
  "'./level' + name + '.ts'": /^p\/level[^/]*\.ts$/,
  "'./data/' + name + '.json'": /^p\/data\/.*\.json$/,
  name: /^$/,
}
const IGNORE_RULES: Record<string, RegExp> = { 'secret*': /\/secret[^/]*$/, 'sub/': /\/sub\//, '*.json': /\.json$/ }
const ENGINE_FILES: Record<string, RegExp> = { lib: /^engine\/lib\//, 'lib/*.js': /^engine\/lib\/[^/]*\.js$/ }
const DIRECTORIES = ['p', 'p/Content', 'p/data', 'p/levels', 'p/tools', 'shared', 'engine', 'engine/lib']

const pathArbitrary = fc
  .tuple(
    fc.constantFrom(...DIRECTORIES),
    fc.constantFrom('', '', '', 'sub', '.hidden', 'a #1 %20'),
    fc.constantFrom('a', 'level1', 'secret', '.env', 'é x'),
    fc.constantFrom('.ts', '.js', '.json', '.txt', '.png', '.pem'),
  )
  .map(([directory, subdirectory, stem, extension]) => join(directory, subdirectory, stem + extension))

const projectArbitrary = fc.record({
  // No import can reach an a.js beside an a.ts.
  paths: fc.uniqueArray(pathArbitrary, { minLength: 30, maxLength: 50, selector: (path) => path.replace(/ts$/, 'js') }),
  globs: fc.subarray(Object.keys(GLOBS), { maxLength: 3 }),
  computedImports: fc.subarray(Object.keys(COMPUTED_IMPORTS)),
  ignoreRules: fc.subarray(Object.keys(IGNORE_RULES)),
  engineFiles: fc.subarray(Object.keys(ENGINE_FILES)),
  engineIgnoreRules: fc.subarray(['secret*', 'sub/']),
  importedIndices: fc.array(fc.nat(29), { maxLength: 4 }),
  linkedIndices: fc.uniqueArray(fc.nat(29), { maxLength: 3 }),
})
type Project = typeof projectArbitrary extends fc.Arbitrary<infer T> ? T : never

const getMarker = (index: number) => `MARKER_${index}_`

/** Writes `project`, and returns its directory with the markers that its pack must contain. */
function writeProject(t: TestContext, project: Project) {
  const { paths, globs, computedImports, ignoreRules, engineFiles, engineIgnoreRules } = project
  const getSpecifier = (path: string) => JSON.stringify(`./${relative('p', path)}`)
  const imported = project.importedIndices
    .map((index) => paths[index])
    .filter((path) => /^(p|shared)\/[^#]*\.(ts|json)$/.test(path))
  const root = createDirectoryWithFiles(t, {
    ...Object.fromEntries(
      paths.map((path, index) => [path, `${/\.[jt]s$/.test(path) ? 'export default ' : ''}"${getMarker(index)}"`]),
    ),
    'p/package.json': JSON.stringify({ dependencies: { engine: 'file:../engine' }, scripts: { a: getMarker(900) } }),
    'p/cna.json': JSON.stringify({ assets: [...globs, `!${getMarker(901)}`] }),
    'p/.gitignore': ignoreRules.join('\n'),
    'p/game.mts': [
      ...imported.map((path) => `import ${getSpecifier(path)}`),
      `const name = process.argv[2] // ${getMarker(902)}`,
      ...computedImports.map((expression) => `await import(${expression})`),
      // Naming a file does not declare it.
      `console.log(import.meta.url, 'fetch', '../', ${paths.map(getSpecifier)})`,
    ].join('\n'),
    'engine/package.json': JSON.stringify({ files: engineFiles.length > 0 ? engineFiles : undefined }),
    'engine/.npmignore': engineIgnoreRules.join('\n'),
  })
  const createLink = (path: string, target: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    symlinkSync(join(root, target), join(root, path))
  }
  createLink('p/node_modules/engine', 'engine')
  createLink('p/Content/parent', '.')
  for (const index of project.linkedIndices) createLink(`p/Content/link${index}`, paths[index])

  const isDeclared = (path: string) => {
    const matchesAny = (keys: string[], table: Record<string, RegExp>) => keys.some((key) => table[key].test(path))
    if (imported.includes(path)) return true
    if (path.includes('/.')) return false
    if (path.startsWith('engine/')) {
      return engineFiles.length > 0
        ? matchesAny(engineFiles, ENGINE_FILES)
        : !matchesAny(engineIgnoreRules, IGNORE_RULES)
    }
    if (path.startsWith('p/Content/') || matchesAny(globs, GLOBS)) return true
    return matchesAny(computedImports, COMPUTED_IMPORTS) && !matchesAny(ignoreRules, IGNORE_RULES)
  }
  const expected = paths.flatMap((path, index) => (isDeclared(path) ? getMarker(index) : [])).sort()
  return { directory: join(root, 'p'), expected }
}

const target = getHostTarget()
const skip = process.platform === 'win32' && 'needs symbolic links'

test("the game's part of a pack contains every declared file of a random project, and no other", { skip }, (t) =>
  fc.assert(
    fc.asyncProperty(projectArbitrary, async (project) => {
      const { directory, expected } = writeProject(t, project)
      const { contents } = await planGame(loadProject(join(directory, 'game.mts')), target)
      const output = join(directory, 'packed')
      const files = new Map(prefixPaths('game.data', contents.files))
      await writePacks([{ outputDirectory: output, dataDirectory: 'game.data', files }])
      assert.deepEqual(searchFiles(output, /MARKER_\d+_/g), expected)
    }),
    { seed: 20270107, numRuns: 25 },
  ),
)

test('the output of cna-run pack contains exactly the declared files', { skip: skipWithoutAddons }, (t) =>
  fc.assert(
    fc.asyncProperty(projectArbitrary, async (project) => {
      const { directory, expected } = writeProject(t, project)
      const { status, stderr } = await runCommand(directory, ['pack', 'game.mts'])
      assert.equal(status, 0, stderr)
      assert.deepEqual(searchFiles(join(directory, 'packed'), /MARKER_\d+_/g), expected)
    }),
    { seed: 1, numRuns: 2, endOnFailure: true },
  ),
)

const hasGit = spawnSync('git', ['--version']).status === 0

test('random nested .gitignore files ignore what git ignores', { skip: !hasGit && 'needs git' }, (t) => {
  const paths = ['', 'a/', 'b/', 'a/b/', 'a/b/a/'].flatMap((directory) => [`${directory}x.ts`, `${directory}y.json`])
  const rule = fc
    .tuple(
      fc.constantFrom('', '', '!'),
      fc.constantFrom('*', '*.ts', '/x.ts', 'a', 'b/', '/a/b', '**/y.*', 'a/*', 'b/**'),
    )
    .map((parts) => parts.join(''))
  const rules = fc.array(rule, { maxLength: 3 }).map((lines) => lines.join('\n'))
  fc.assert(
    fc.property(fc.record({ '.gitignore': rules, 'a/.gitignore': rules, 'a/b/.gitignore': rules }), (ignoreFiles) => {
      const root = createDirectoryWithFiles(t, {
        ...Object.fromEntries(paths.map((path) => [path, ''])),
        ...ignoreFiles,
      })
      spawnSync('git', ['init', '--template='], { cwd: root })
      const { stdout } = spawnSync('git', ['check-ignore', ...paths], { cwd: root, encoding: 'utf8' })
      const gitIgnore = new GitIgnore(root)
      assert.deepEqual(
        paths.filter((path) => gitIgnore.isIgnored(join(root, path))),
        stdout.split('\n').slice(0, -1),
      )
    }),
    { seed: 2, numRuns: 40 },
  )
})

import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { GameIdentity, storeId } from '../../../native-platform/node/GameIdentity.ts'
import { CONFIG_FILE_NAME, loadProject } from '../../../native-platform/node/GameProject.ts'
import { getPackageFilePath, requireLazily } from '../../../native-platform/node/packageFiles.ts'
import { getErrorMessage } from '../../core/errors.ts'
import { findNearestFile, isHiddenOrNodeModules, listFiles } from '../files.ts'
import { parseFlags } from '../parseFlags.ts'
import { UsageError } from '../UsageError.ts'

/** `cna-run init`: creates a starter game without overwriting any file. Returns the exit status. */
export function runInit(args: readonly string[]): number {
  const { positionals, rest } = parseFlags(args, {})
  const [path = '.', extraArgument] = [...positionals, ...rest]
  if (extraArgument)
    throw new UsageError(`unexpected argument '${extraArgument}'. Quote a directory name that contains spaces`)
  const directory = resolve(path)
  const manifest = planPackageJson(directory)
  const [writtenNames, existingNames] = copyTemplate(directory)
  if (manifest.text !== undefined) writeFileSync(join(directory, 'package.json'), manifest.text)
  const configChange = writeGameId(join(realpathSync(directory), 'game.ts'))
  if (configChange === 'created') writtenNames.push(CONFIG_FILE_NAME)
  else if (configChange === 'unchanged') existingNames.push(CONFIG_FILE_NAME)
  if (manifest.text === undefined) existingNames.push('package.json')
  else if (manifest.isNew) writtenNames.push('package.json')

  if (writtenNames.length > 0) console.log(`Wrote ${writtenNames.join(', ')}`)
  if (!manifest.isNew && manifest.addedKeys.length > 0)
    console.log(`Added to package.json: ${manifest.addedKeys.join(', ')}`)
  if (configChange === 'updated') console.log(`Added to ${CONFIG_FILE_NAME}: id`)
  if (existingNames.length > 0) console.log(`Unchanged: ${existingNames.join(', ')}`)
  const isInstalled = manifest.packages.every((name) => findNearestFile(directory, join('node_modules', name)))
  const steps = [
    ...(directory === process.cwd() ? [] : [`cd ${/^[\w./-]+$/.test(path) ? path : JSON.stringify(path)}`]),
    ...(isInstalled ? [] : ['npm install']),
    ...manifest.commands.map(([command, description]) => `${command.padEnd(14)} # ${description}`),
  ]
  console.log(`\nNext:\n  ${steps.join('\n  ')}`)
  return 0
}

/** Assigns the game an id unless its cna.json has one, and returns the effect on cna.json. */
function writeGameId(gameFile: string): 'created' | 'updated' | 'unchanged' {
  const project = loadProject(gameFile)
  if (project.config.id !== undefined) return 'unchanged'
  if (project.configFile === undefined) {
    const schema = { $schema: './node_modules/cna-run/docs/cna.schema.json' }
    writeFileSync(join(dirname(gameFile), CONFIG_FILE_NAME), JSON.stringify(schema))
  }
  storeId(gameFile, new GameIdentity(project).id)
  return project.configFile === undefined ? 'created' : 'updated'
}

/** Returns the names of the files that were written, and of those that already existed. */
function copyTemplate(directory: string): [writtenNames: string[], existingNames: string[]] {
  const template = getPackageFilePath('src/cli/init/template')
  const [writtenNames, existingNames]: string[][] = [[], []]
  try {
    // The template's test and assets only work with the template's game.ts.
    const game = join(directory, 'game.ts')
    const isOtherGame = existsSync(game) && !readFileSync(game).equals(readFileSync(join(template, 'game.ts')))
    for (const source of listFiles(template)) {
      // npm excludes every .gitignore from a package.
      const name = relative(template, source).replace(/^gitignore$/, '.gitignore')
      const target = join(directory, name)
      if (lstatSync(target, { throwIfNoEntry: false })) existingNames.push(name)
      else if (!isOtherGame || name === '.gitignore' || name === 'tsconfig.json') {
        mkdirSync(dirname(target), { recursive: true })
        copyFileSync(source, target, constants.COPYFILE_EXCL)
        writtenNames.push(name)
      }
    }
  } catch (error) {
    throw new UsageError(`cannot create a game in ${directory}: ${getErrorMessage(error)}`)
  }
  return [writtenNames, existingNames]
}

const SCRIPTS = [
  { name: 'start', command: 'cna-run game.ts', description: 'play' },
  { name: 'dev', command: 'cna-run game.ts --dev', description: 'play, and reload on each saved edit' },
  { name: 'test', command: 'cna-run test', description: 'run the tests' },
  { name: 'check', command: 'tsc', description: 'check the types' },
  { name: 'pack', command: 'cna-run pack game.ts', description: 'build a directory that runs without Node.js' },
]
const NPM_PLACEHOLDER = 'echo "Error: no test specified" && exit 1'

type Section = Record<string, string | undefined>
type Manifest = { type?: string } & Partial<Record<'scripts' | 'dependencies' | 'devDependencies', Section>>

/** The additions that a game needs in a directory's package.json. */
interface PackageJsonPlan {
  readonly isNew: boolean
  /** The new content of package.json. Undefined if no key is missing. */
  readonly text: string | undefined
  readonly addedKeys: readonly string[]
  /** The packages that the scripts need. */
  readonly packages: readonly string[]
  /** Pairs of a command line and its description. */
  readonly commands: readonly (readonly [string, string])[]
}

/** Computes the keys to add. The only value that is replaced is the placeholder test script of `npm init`. */
function planPackageJson(directory: string): PackageJsonPlan {
  const file = join(directory, 'package.json')
  const isNew = !existsSync(file)
  const { originalText, manifest } = isNew
    ? { originalText: '', manifest: createManifest(directory) }
    : readManifest(file)
  const addedKeys: string[] = []
  const addKey = (section: 'scripts' | 'dependencies' | 'devDependencies', key: string, value: string) => {
    manifest[section] = { ...manifest[section], [key]: value }
    addedKeys.push(`${section}.${key}`)
  }

  // `"type": "module"` is optional for a game, and would change the module format of existing .js files.
  if (!manifest.type && !containsJavaScript(directory)) {
    manifest.type = 'module'
    addedKeys.push('type')
  }
  for (const { name, command } of SCRIPTS) {
    if ((manifest.scripts?.[name] ?? NPM_PLACEHOLDER) === NPM_PLACEHOLDER) addKey('scripts', name, command)
  }
  const runtimeManifest = requireLazily('cna-run/package.json')
  const packages = ['cna-run', 'typescript', '@types/node']
  for (const name of packages) {
    if (manifest.dependencies?.[name] ?? manifest.devDependencies?.[name]) continue
    if (name === 'cna-run') addKey('dependencies', name, `^${runtimeManifest.version}`)
    else addKey('devDependencies', name, runtimeManifest.devDependencies[name])
  }

  const commands = SCRIPTS.map(({ name, command, description }) => {
    const script = name === 'start' || name === 'test' ? `npm ${name}` : `npm run ${name}`
    return [manifest.scripts?.[name] === command ? script : `npx ${command}`, description] as const
  })
  const text = `${JSON.stringify(manifest, null, /^[ \t]+/m.exec(originalText)?.[0] ?? 2)}\n`
  return { isNew, text: addedKeys.length > 0 ? text : undefined, addedKeys, packages, commands }
}

function createManifest(directory: string): Manifest {
  const name =
    basename(directory)
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'game'
  return { name, private: true } as Manifest
}

function readManifest(file: string): { originalText: string; manifest: Manifest } {
  try {
    const originalText = new TextDecoder().decode(readFileSync(file))
    const manifest = JSON.parse(originalText)
    if (manifest?.constructor !== Object) throw new SyntaxError('expected a JSON object')
    return { originalText, manifest }
  } catch (error) {
    throw new UsageError(`cannot read ${file}, so nothing was written: ${getErrorMessage(error)}`)
  }
}

function containsJavaScript(directory: string): boolean {
  return listFiles(directory, isHiddenOrNodeModules).some((file) => file.endsWith('.js'))
}

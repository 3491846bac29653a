// Node's module hooks for a game's files, which run on its hooks thread. tsx resolves the specifiers that Node cannot,
// and compiles CommonJS TypeScript. Loading it takes longer than the rest of start-up, so it is loaded on demand.
import { realpathSync, statSync } from 'node:fs'
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module'
import { dirname, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { BroadcastChannel } from 'node:worker_threads'
import { isDependency } from './files.ts'
import { ModuleCompiler } from './ModuleCompiler.ts'
import { readTsconfigChain } from './readTsconfigChain.ts'

/** The data that the main thread passes to `initialize`. */
export interface HookSettings {
  readonly runtimeUrl: string
  /** The directory of the game's or the test's file. */
  readonly directory: string
  readonly tsconfig: string | undefined
  /** Package versions, for the cache key. Read on the main thread, which has already resolved the package. */
  readonly versions: readonly unknown[]
  /** The `BroadcastChannel` that receives the URL of each tsconfig file, and of each module that any thread loads. */
  readonly importChannelName: string | undefined
}

interface Tsx {
  initialize(options: { tsconfig: string | false }): Promise<void>
  resolve: ResolveHook
  load: LoadHook
}

type NextResolve = Parameters<ResolveHook>[2]

const RUNTIME_SPECIFIER = /^cna-run(\/|$)/
const PATH_SPECIFIER = /^(\.\.?(\/|$)|file:)/
const TYPESCRIPT_URL = /^file:[^?#]*\.(m?ts|tsx)([?#]|$)/
const COMPILED_URL = /^file:[^?#]*\.(m?ts|[jt]sx|json)([?#]|$)/
const COMMONJS_TYPESCRIPT_URL = /^file:[^?#]*\.cts([?#]|$)/

let settings: HookSettings
let compiler: ModuleCompiler
let importChannel: BroadcastChannel | undefined
let mayHaveAliases = false
let tsxPromise: Promise<Tsx> | undefined

export const initialize: InitializeHook<HookSettings> = (data) => {
  settings = data
  const chain = readTsconfigChain(data.tsconfig)
  compiler = new ModuleCompiler(data.tsconfig, chain, data.versions)
  mayHaveAliases = !chain.isComplete || [...chain.files.values()].some((text) => /"(paths|baseUrl)"/.test(text))
  if (data.importChannelName) importChannel = new BroadcastChannel(data.importChannelName).unref()
  for (const path of chain.files.keys()) importChannel?.postMessage(pathToFileURL(path).href)
}

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  // Always this copy of cna-run, even if the game has another: two copies would break `instanceof` and statics.
  if (RUNTIME_SPECIFIER.test(specifier)) return nextResolve(specifier, { ...context, parentURL: settings.runtimeUrl })
  const { parentURL = '' } = context
  const resolveWithNode: NextResolve = async (candidate) => {
    const resolution =
      resolveBackslashPath(candidate, parentURL) ??
      (await nextResolve(candidate, { ...context, parentURL: parentURL || undefined }))
    return TYPESCRIPT_URL.test(resolution.url) ? { ...resolution, format: 'module' } : resolution
  }
  if (!TYPESCRIPT_URL.test(parentURL) || specifier.startsWith('node:')) return resolveWithNode(specifier)
  for (const candidate of getCandidateSpecifiers(specifier)) {
    try {
      return await resolveWithNode(candidate)
    } catch {
      // tsx tries the remaining candidates, and reports the error.
    }
  }
  const importer = fileURLToPath(parentURL)
  const isAlias = !PATH_SPECIFIER.test(specifier) && !isDependency(importer, settings.directory)
  // In the tsconfig's own path, tsx takes `*` for the wildcard of `paths` and a backslash for a separator.
  if (isAlias && mayHaveAliases && sep === '/' && /[*\\]/.test(settings.tsconfig ?? '')) {
    const file = await compiler.findFile(specifier, dirname(importer))
    if (file && !isDependency(file, settings.directory)) return resolveWithNode(pathToFileURL(file).href)
  }
  // tsx applies `paths` only to importers outside `node_modules`, but the game itself may be inside one.
  const tsxParentUrl = isAlias ? parentURL.replaceAll(/(?<=\/)node_modules(?=\/)/g, 'project') : parentURL
  return (await loadTsx()).resolve(specifier, { ...context, parentURL: tsxParentUrl }, resolveWithNode)
}

export const load: LoadHook = async (url, context, nextLoad) => {
  importChannel?.postMessage(url)
  if (COMMONJS_TYPESCRIPT_URL.test(url)) return (await loadTsx()).load(url, context, nextLoad)
  // A `require` of JSON expects the value, not a module namespace.
  const isRequired = context.conditions?.includes('require') && !context.conditions.includes('import')
  if (!COMPILED_URL.test(url) || (isRequired && context.format === 'json')) return nextLoad(url, context)
  return { format: 'module', source: await compiler.compileModule(url), shortCircuit: true }
}

/** The specifiers that tsx would try first, where those are known without it. */
function getCandidateSpecifiers(specifier: string): string[] {
  if (!PATH_SPECIFIER.test(specifier)) return mayHaveAliases ? [] : [specifier]
  if (specifier.endsWith('.js')) return [specifier.replace(/js$/, 'ts'), specifier]
  return /\.\w+$/.test(specifier) ? [specifier] : [`${specifier}.ts`]
}

/** Node rejects a URL with an encoded backslash, which outside Windows is an ordinary character of a name. */
function resolveBackslashPath(specifier: string, parentUrl: string): { url: string; shortCircuit: true } | undefined {
  if (sep === '\\' || !PATH_SPECIFIER.test(specifier) || !/%5C/i.test(specifier + parentUrl)) return undefined
  const url = new URL(specifier, parentUrl || undefined)
  const path = fileURLToPath(url)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (stats?.isFile())
    return { url: pathToFileURL(realpathSync(path)).href + url.search + url.hash, shortCircuit: true }
  const code = stats ? 'ERR_UNSUPPORTED_DIR_IMPORT' : 'ERR_MODULE_NOT_FOUND'
  throw Object.assign(new Error(`Cannot find module '${path}' imported from ${parentUrl}`), { code, url: url.href })
}

function loadTsx(): Promise<Tsx> {
  tsxPromise ??= import('tsx/esm' as string).then(async (hooks: Tsx) => {
    // By default it reads the working directory's tsconfig, which may belong to another project.
    await hooks.initialize({ tsconfig: settings.tsconfig ?? false })
    return hooks
  })
  return tsxPromise
}

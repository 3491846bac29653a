import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, extname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { threadId } from 'node:worker_threads'
import type { BuildFailure, BuildOptions, Loader, Message } from 'esbuild'
import { requireLazily } from '../../native-platform/node/packageFiles.ts'
import { getUserDirectories } from '../../native-platform/node/userDirectories.ts'
import type { TsconfigChain } from './readTsconfigChain.ts'

const LOADERS: Record<string, Loader> = { '.tsx': 'tsx', '.jsx': 'jsx', '.json': 'json' }

/**
 * Compiles one file at a time to an ES module with a source map, and caches the result. It calls esbuild directly,
 * because tsx treats a path as a URL, which breaks on `?`, `#` and `%`.
 */
export class ModuleCompiler {
  readonly #options: BuildOptions
  /** Everything that affects the output besides a file's URL and text. Undefined if the tsconfig chain is incomplete. */
  readonly #cacheKey: string | undefined

  /** `versions` identifies the releases of cna-run and esbuild. */
  constructor(tsconfig: string | undefined, chain: TsconfigChain, versions: readonly unknown[]) {
    this.#options = {
      ...(tsconfig ? { tsconfig } : { tsconfigRaw: {} }),
      format: 'esm',
      platform: 'node',
      target: `node${process.versions.node}`,
      keepNames: true,
      minifyWhitespace: true,
      sourcemap: 'external',
      sourcesContent: false,
      logLevel: 'silent',
    }
    this.#cacheKey = chain.isComplete ? JSON.stringify([versions, this.#options, [...chain.files]]) : undefined
  }

  async compileModule(url: string): Promise<string> {
    const source = new TextDecoder().decode(readFileSync(fileURLToPath(url)))
    if (this.#cacheKey === undefined) return this.#runEsbuild(url, source)
    const inputs = `${this.#cacheKey}\0${source}`
    let code = readCacheEntry(url, inputs)
    if (code === undefined) {
      code = await this.#runEsbuild(url, source)
      writeCacheEntry(url, inputs, code)
    }
    return code
  }

  /** The file that esbuild resolves `specifier` to from `directory`, with the tsconfig's `paths`. */
  async findFile(specifier: string, directory: string): Promise<string | undefined> {
    const { build }: typeof import('esbuild') = requireLazily('esbuild')
    let file: string | undefined
    const recordFile = ({ path }: { path: string }) => {
      file = path
      return { contents: '' }
    }
    await build({
      ...this.#options,
      stdin: { contents: `import ${JSON.stringify(specifier)}`, resolveDir: directory },
      plugins: [{ name: 'findFile', setup: (bundler) => bundler.onLoad({ filter: /./ }, recordFile) }],
      bundle: true,
      sourcemap: false,
      write: false,
    }).catch(() => {})
    return file
  }

  async #runEsbuild(url: string, source: string): Promise<string> {
    const file = fileURLToPath(url)
    const { build }: typeof import('esbuild') = requireLazily('esbuild')
    const { outputFiles, warnings } = await build({
      ...this.#options,
      stdin: { contents: source, sourcefile: basename(file), loader: LOADERS[extname(file)] ?? 'ts' },
      absWorkingDir: dirname(file),
      outfile: 'module.js',
      write: false,
    }).catch((error: Partial<BuildFailure>) => {
      throw error.errors ? createCompileError(file, error.errors) : error
    })
    // esbuild would continue without the settings of a base file that it cannot find.
    const missingBases = warnings.filter(({ text }) => text.startsWith('Cannot find base config file'))
    if (missingBases.length > 0) throw createCompileError(file, missingBases)
    const getOutput = (suffix: string) => outputFiles.find(({ path }) => path.endsWith(suffix))?.text ?? ''
    const sourceMap = JSON.stringify({ ...JSON.parse(getOutput('.map')), sources: [url] })
    const encodedMap = Buffer.from(sourceMap).toString('base64')
    return `${getOutput('.js')}\n//# sourceMappingURL=data:application/json;base64,${encodedMap}\n`
  }
}

/** A plain `Error`, because a subclass does not survive the transfer from the hooks thread. */
function createCompileError(file: string, messages: readonly Message[]): Error {
  const lines = messages.map(({ location, text }) =>
    location
      ? `${resolve(dirname(file), location.file)}:${location.line}:${location.column}: SyntaxError: ${text}`
      : text,
  )
  return Object.assign(new Error(lines.join('\n')), { name: 'CompileError' })
}

// The cache has one entry per source file, which stores the compiled code with all of its inputs. An I/O error, such
// as a read-only home directory, counts as a cache miss.

const MAX_CACHE_ENTRIES = 5000
const cacheDirectory = join(getUserDirectories().cache, 'compiled')
const getCacheEntryPath = (url: string) => join(cacheDirectory, `${hashUrl(url)}.json`)
let hasCheckedCacheSize = false

/** 32-bit FNV-1a. Loading `node:zlib` or `node:crypto` on the hooks thread costs more than reading the cache. */
function hashUrl(url: string): number {
  let hash = 0x811c9dc5
  for (let index = 0; index < url.length; index++) hash = Math.imul(hash ^ url.charCodeAt(index), 0x01000193)
  return hash >>> 0
}

/** The code that `url` compiled to, if it was last compiled from the same `inputs`. */
function readCacheEntry(url: string, inputs: string): string | undefined {
  try {
    const entry = JSON.parse(readFileSync(getCacheEntryPath(url), 'utf8'))
    return entry.url === url && entry.inputs === inputs ? entry.code : undefined
  } catch {
    return undefined
  }
}

function writeCacheEntry(url: string, inputs: string, code: string): void {
  try {
    mkdirSync(cacheDirectory, { recursive: true })
    if (!hasCheckedCacheSize) clearCacheIfFull()
    const temporaryPath = `${getCacheEntryPath(url)}.${process.pid}.${threadId}`
    writeFileSync(temporaryPath, JSON.stringify({ url, inputs, code }))
    renameSync(temporaryPath, getCacheEntryPath(url))
  } catch {}
}

function clearCacheIfFull(): void {
  hasCheckedCacheSize = true
  const names = readdirSync(cacheDirectory)
  if (names.length > MAX_CACHE_ENTRIES) for (const name of names) rmSync(join(cacheDirectory, name), { force: true })
}

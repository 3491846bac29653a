// Bundles the package into dist/. A few large files load several times faster than one file per class.
//
// The bundler is rolldown although esbuild is already a dependency. esbuild's code splitting emits 37 shared chunks,
// and `cna-run game.ts --headless --frames 1` then executes 1,137 million instructions instead of 959 million (283 ms
// of CPU time instead of 224 ms on Node.js 20). esbuild also renames each class that refers to itself (`_Vector2`),
// and error messages print class names.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { build, type Plugin } from 'rolldown'
import { convertRuntimeChunk } from './convertRuntimeChunk.ts'
import { checkoutDirectory, runNodeOrExit } from './runNode.ts'

process.chdir(checkoutDirectory)

/** Each `NAME.worker.ts` is the entry point of a worker thread, and is bundled to `dist/NAME.worker.js`. */
const workerFiles = ['src', 'native-platform', 'renderers']
  .flatMap((directory) =>
    readdirSync(directory, { recursive: true, encoding: 'utf8' }).map((file) => join(directory, file)),
  )
  .filter((file) => file.endsWith('.worker.ts'))

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
/** Inlined because they are imported at start-up: gl-matrix's CommonJS files alone would be a tenth of the start-up time. */
const INLINED_PACKAGES = ['gl-matrix', 'fastest-levenshtein', 'pathe']
const externalPackages = Object.keys(dependencies).filter((name) => !INLINED_PACKAGES.includes(name))

/** The entry points that every run of a game loads. */
const STARTUP_ENTRIES = ['bytecodeCache', 'cli', 'moduleHooks.worker', 'packHooks.worker', 'signalWatchdog.worker']

/**
 * Replaces the imports of built-in modules with `process.getBuiltinModule`, line by line. An `import` reads every lazy
 * getter of the module, so that `node:fs` alone loads streams and readline. The runtime chunk gets `require` instead.
 */
const lazyBuiltinsPlugin: Plugin = {
  name: 'lazy-builtins',
  renderChunk(code, { name }) {
    if (!STARTUP_ENTRIES.includes(name)) return null
    const replaceImport = (_line: string, names: string, id: string) =>
      `const {${names.replaceAll(' as ', ': ')}} = process.getBuiltinModule(${id});`
    return { code: code.replace(/^import \{(.*)\} from ("node:.*");$/gm, replaceImport), map: null }
  },
}

function buildBundle(input: Record<string, string>) {
  return build({
    input,
    platform: 'node',
    external: (id) => externalPackages.some((name) => id === name || id.startsWith(`${name}/`)),
    plugins: [lazyBuiltinsPlugin],
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20' },
    output: { dir: 'dist', sourcemap: true, comments: false },
  })
}

rmSync('dist', { recursive: true, force: true })
const { output } = await buildBundle({ index: 'src/index.ts', testing: 'src/testing/index.ts', cli: 'src/cli/main.ts' })
const chunks = output.filter((file) => file.type === 'chunk')
await convertRuntimeChunk(chunks.reduce((a, b) => (a.code.length > b.code.length ? a : b)))
// Workers and subprocesses get separate bundles: shared chunks would split the main bundle into many small files.
for (const file of [...workerFiles, 'src/cli/bytecodeCache.ts', 'src/cli/doctorProbe.ts', 'src/cli/testPreload.ts'])
  await buildBundle({ [basename(file, '.ts')]: file })

if (!process.argv.includes('--no-types')) {
  const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc')
  runNodeOrExit(tsc, '--project', 'bin/dev/tsconfig.types.json')
  // The reference declares `Symbol.dispose` regardless of the user's `lib` setting.
  const declarationFile = 'dist/types/src/index.d.ts'
  writeFileSync(declarationFile, `/// <reference lib="esnext.disposable" />\n${readFileSync(declarationFile, 'utf8')}`)
}

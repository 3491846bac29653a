import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { createContext, runInContext } from 'node:vm'
import { build } from 'esbuild'
import { createDirectoryWithFiles } from '../support/command.ts'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const PORTABLE_DIRECTORIES = [
  ...'core math mixer platform gpu formats graphics input audio storage content media runtime'
    .split(' ')
    .map((name) => `src/${name}`),
  'renderers/software',
  'renderers/null',
  'renderers/opengl',
]

test('the portable directories bundle for a browser, and step a game in a bare context', async () => {
  const files = PORTABLE_DIRECTORIES.flatMap((directory) =>
    readdirSync(join(ROOT, directory), { recursive: true })
      .filter((file) => file.endsWith('.ts') && !file.startsWith('drivers'))
      .map((file) => `./${directory}/${file}`),
  )
  const contents = [
    ...files.map((file, index) => `export * as module${index} from ${JSON.stringify(file)}`),
    "export { stepGame } from './test/portability/browserGame.ts'",
  ].join('\n')
  // With this platform, an import of a Node.js module fails the build.
  const options = { bundle: true, platform: 'browser', target: 'es2023', globalName: 'bundle', write: false } as const
  const { outputFiles } = await build({ ...options, stdin: { contents, resolveDir: ROOT } })

  const context = createContext()
  runInContext('delete globalThis.SharedArrayBuffer; delete globalThis.Atomics', context)
  runInContext(outputFiles[0].text, context)
  // An uncompressed 1x1 TGA file whose pixel is RGB 255, 128, 0.
  const tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 128, 255]
  const pixels = runInContext(`bundle.stepGame([${tga}], 3)`, context)
  const [navy, orange] = [
    [0, 0, 128, 255],
    [255, 128, 0, 255],
  ]
  assert.deepEqual([...pixels], [navy, navy, navy, orange, orange, navy].flat())
})

test('Biome rejects Node.js modules and globals in each portable directory', (t) => {
  const source = "import { join } from 'node:path'\nexport const values = [join, Buffer, process, setImmediate]\n"
  const directory = createDirectoryWithFiles(
    t,
    Object.fromEntries(PORTABLE_DIRECTORIES.map((name) => [`${name}/probe.ts`, source])),
  )
  cpSync(join(ROOT, 'biome.json'), join(directory, 'biome.json'))
  const { bin } = JSON.parse(readFileSync(join(ROOT, 'node_modules/@biomejs/biome/package.json'), 'utf8'))
  const args = ['lint', '--vcs-enabled=false', '--reporter=github', '--max-diagnostics=none']
  const biome = join(ROOT, 'node_modules/@biomejs/biome', bin.biome)
  const { stdout } = spawnSync(process.execPath, [biome, ...args], { cwd: directory, encoding: 'utf8' })
  const countErrors = (rule) =>
    stdout.split('\n').filter((line) => line.startsWith('::error') && line.includes(rule)).length
  assert.equal(countErrors('noNodejsModules'), PORTABLE_DIRECTORIES.length)
  assert.equal(countErrors('noRestrictedGlobals'), 3 * PORTABLE_DIRECTORIES.length)
})

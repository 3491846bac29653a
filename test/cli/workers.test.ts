import assert from 'node:assert/strict'
import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { createDirectoryWithFiles, runCommand, startCommand } from '../support/command.ts'
import { waitUntil } from '../support/display.ts'
import { packAndIsolate, runPacked, skipWithoutAddons } from '../support/packedGame.ts'

const HEADLESS = ['--headless', '--frames=1']
const IMPORTS = `import { once } from 'node:events'
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads'`

const PROJECT = {
  'package.json': '{}',
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
  'node_modules/triple/package.json': '{ "version": "1.0.0" }',
  'node_modules/triple/index.js': `const { Worker } = require('node:worker_threads')
    exports.triple = (value) => 3 * value
    exports.startWorker = () => new Worker(require.resolve('./thread.js'))`,
  'node_modules/triple/thread.js': "require('node:worker_threads').parentPort.postMessage(require.main === module)",
  'lib/double.ts': 'export enum Factor { Two = 2 }\nexport const double = (value: number) => Factor.Two * value',
  'jobs/outer.ts': `${IMPORTS}
    import { basename } from 'node:path'
    import { double } from '@lib/double'
    import { Vector2 } from 'cna-run'
    const [inner] = await once(new Worker(new URL('inner.js', import.meta.url), { execArgv: [], env: {} }), 'message')
    const length: number = new Vector2(...workerData).length()
    parentPort.postMessage([double(length), inner, basename(process.argv[1]), process.argv[2]].join())`,
  'jobs/inner.ts': `${IMPORTS}
    import { double } from '@lib/double'
    import { triple } from 'triple'
    parentPort.postMessage(triple(double(1)) as number)`,
  'jobs/echo1.ts': `${IMPORTS}\nparentPort.once('message', (text: string) => parentPort.postMessage(text))`,
  'jobs/plain.cjs': "require('node:worker_threads').parentPort.postMessage(require.main === module)",
  'jobs/failing.ts': 'interface Erased {\n  line: number\n}\nthrow new RangeError("no path")',
  'common/linked.ts': `${IMPORTS}\nimport { name } from './name'\nparentPort.postMessage(name)`,
  'common/name.ts': "export const name: string = 'linked'",
  'runJobs.ts': `${IMPORTS}
    import { Worker as Thread } from 'node:worker_threads'
    import { startWorker } from 'triple'
    class Pool extends Thread {
      label = 'subclass'
      constructor(index: number) { super(new URL(\`./jobs/echo\${index}.ts\`, import.meta.url)) }
    }
    const readMessage = async (worker: Worker) => (await once(worker, 'message'))[0]
    export async function runJobs(): Promise<string> {
      const pool = new Pool(1)
      pool.postMessage(pool instanceof Worker && pool.label)
      const results = await Promise.all([
        new Worker(new URL('./jobs/outer.ts', import.meta.url), { workerData: [3, 4], argv: ['first'] }),
        pool,
        new Thread(new URL('./jobs/plain.cjs', import.meta.url)),
        new Worker(new URL('./link/linked.ts', import.meta.url)),
        new Worker("require('node:worker_threads').parentPort.postMessage('eval')", { eval: true }),
        startWorker(),
      ].map(readMessage))
      return results.join(' ')
    }`,
  'game.ts': `${IMPORTS}
    import { Game } from 'cna-run'
    import { runJobs } from './runJobs'
    export default class extends Game {
      async loadContent() {
        console.log(await runJobs())
        await new Promise(() => new Worker(new URL('./jobs/failing.ts', import.meta.url)))
      }
    }`,
}
const RESULTS = '10,6,outer.ts,first subclass true linked eval true'
const MAPPED_ERROR = /^cna-run: RangeError: no path\n +at .*jobs[\\/]failing\.ts:4:7\)?\n$/m

function createProject(t, files = {}): string {
  const directory = createDirectoryWithFiles(t, { ...PROJECT, ...files })
  symlinkSync(join(directory, 'common'), join(directory, 'link'), 'junction')
  return directory
}

describe('TypeScript workers', { concurrency: 2 }, () => {
  test('run in development, and their errors are source-mapped', async (t) => {
    const { status, stdout, stderr } = await runCommand(createProject(t), ['game.ts', ...HEADLESS])
    assert.match(stderr, MAPPED_ERROR)
    assert.deepEqual([status, stdout], [1, `${RESULTS}\n`])
  })

  test('run in a test', async (t) => {
    const directory = createProject(t, {
      'jobs.test.ts': `import { test } from 'node:test'
        import { runJobs } from './runJobs'
        test('jobs', async () => console.log(await runJobs()))`,
    })
    const { status, stdout } = await runCommand(directory, ['test'])
    assert.ok(status === 0 && stdout.includes(RESULTS), stdout)
  })

  test('are packed with no declaration', { skip: skipWithoutAddons }, async (t) => {
    const pack = await packAndIsolate(createProject(t), 'game.ts')
    const { status, output } = await runPacked(join(pack, 'game'), HEADLESS)
    assert.match(output, MAPPED_ERROR)
    assert.ok(status === 1 && output.includes(`${RESULTS}\n`), output)
  })

  test("report a syntax error, and restart under --watch when a nested worker's import changes", async (t) => {
    const directory = createDirectoryWithFiles(t, {
      'value.ts': "export const value: string = 'first'",
      'inner.ts': `${IMPORTS}\nimport { value } from './value'\nparentPort.postMessage(value)`,
      'game.ts': `${IMPORTS}
        import { Game } from 'cna-run'
        const [value] = await once(new Worker(new URL(isMainThread ? 'game.ts' : 'inner.ts', import.meta.url)), 'message')
        if (isMainThread) console.log(value)
        else parentPort.postMessage(value)
        export default class extends Game { update() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20) } }`,
    })
    const running = startCommand(directory, ['game.ts', '--headless', '--watch'])
    t.after(() => running.child.kill())
    await waitUntil('the first version', () => running.stdout === 'first\n')
    writeFileSync(join(directory, 'value.ts'), 'export const value = (')
    await waitUntil('the syntax error', () => running.stderr.includes('value.ts:1:22: SyntaxError'))
    writeFileSync(join(directory, 'value.ts'), "export const value = 'second'")
    await waitUntil('the second version', () => running.stdout === 'first\nsecond\n')
    running.child.kill()
    await running.ended
  })
})

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'
import { WorkerClient } from '../../../native-platform/node/WorkerClient.ts'
import { InvalidDataException } from '../../../src/core/errors.ts'
import type { SampleApi } from './sampleWorker.ts'

const directory = mkdtempSync(join(tmpdir(), 'cna-run-worker-'))
const file = join(directory, 'worker.mjs')
await build({ input: fileURLToPath(new URL('sampleWorker.ts', import.meta.url)), platform: 'node', output: { file } })
const client = new WorkerClient<SampleApi>(() => file, { maxOldGenerationSizeMb: 16 })
after(() => rmSync(directory, { recursive: true }))

test('a synchronous call returns while an asynchronous call is pending', async () => {
  const pendingResult = client.callAsync('add', [1, 2])
  assert.equal(client.call('add', [3, 4]), 7)
  assert.equal(await pendingResult, 3)
})

test('buffers are transferred in both directions', () => {
  const bytes = Uint8Array.of(1, 2, 3)
  assert.deepEqual(client.call('reverse', [bytes], [bytes.buffer]), Uint8Array.of(3, 2, 1))
  assert.equal(bytes.length, 0)
})

test('an error keeps its class and message', async () => {
  const isExpectedError = (error: unknown) => error instanceof InvalidDataException && error.message === 'truncated'
  assert.throws(() => client.call('fail', []), isExpectedError)
  await assert.rejects(client.callAsync('fail', []), isExpectedError)
})

for (const methodName of ['exit', 'exhaustMemory'] as const) {
  test(`calls fail when ${methodName} terminates the worker, and the next call starts a new worker`, async () => {
    assert.throws(() => client.call(methodName, []), /exited before replying/)
    await assert.rejects(client.callAsync(methodName, []), /exited before replying/)
    assert.equal(client.call('add', [1, 1]), 2)
  })
}

test('a worker that cannot start fails the call', () => {
  const missingClient = new WorkerClient<SampleApi>(() => join(directory, 'missing.js'))
  assert.throws(() => missingClient.call('add', [1, 1]), /exited before replying/)
})

test('the process waits for a pending call, and not for an idle worker', () => {
  const script = `import { WorkerClient } from '${new URL('../../../native-platform/node/WorkerClient.ts', import.meta.url)}'
    new WorkerClient(() => ${JSON.stringify(file)}).callAsync('add', [2, 3]).then((sum) => console.log(String(sum)))`
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script]
  assert.equal(execFileSync(process.execPath, args, { encoding: 'utf8', timeout: 60_000 }).trim(), '5')
})

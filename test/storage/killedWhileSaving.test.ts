import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { build } from 'rolldown'
import { createDirectoryWithFiles } from '../support/command.ts'

const SAVE_BYTES = 1 << 18
const WORKER_COUNT = 4

test('each of 200 SIGKILLs during saving leaves either the old save or the new save', async (t) => {
  const storeModule = JSON.stringify(join(import.meta.dirname, '../../native-platform/node/FileSaveStore.ts'))
  const root = createDirectoryWithFiles(t, {
    'saver.js': `import { FileSaveStore } from ${storeModule}
      const store = new FileSaveStore({ getDirectory: () => process.argv[2], prepareWrite() {} })
      for (let round = 1; ; round++) {
        store.writeFile('Saves/save', Buffer.alloc(${SAVE_BYTES}, 1 + (round % 255)))
        if (round === 1) process.stdout.write('saving')
      }`,
  })
  // Only the store is bundled, since starting 200 full games would take a minute.
  const saverScript = join(root, 'saver.cjs')
  await build({ input: join(root, 'saver.js'), platform: 'node', output: { file: saverScript, format: 'cjs' } })

  let interruptedCount = 0
  const workers = Array.from({ length: WORKER_COUNT }, async (_, workerIndex) => {
    const directory = join(root, String(workerIndex), 'Saves')
    for (let killIndex = 0; killIndex < 200 / WORKER_COUNT; killIndex++) {
      const child = spawn(process.execPath, [saverScript, dirname(directory)], { stdio: ['ignore', 'pipe', 'inherit'] })
      const exit = once(child, 'exit')
      await Promise.race([once(child.stdout, 'data'), exit])
      await setTimeout(killIndex % 5)
      child.kill('SIGKILL')
      assert.deepEqual(await exit, [null, 'SIGKILL'])
      const save = readFileSync(join(directory, 'save'))
      assert.ok(
        save[0] > 0 && save.equals(Buffer.alloc(SAVE_BYTES, save[0])),
        `partially written save of ${save.length} bytes`,
      )
      for (const name of readdirSync(directory).filter((name) => name !== 'save')) {
        interruptedCount++
        rmSync(join(directory, name))
      }
    }
  })
  await Promise.all(workers)
  assert.ok(interruptedCount > 10, `only ${interruptedCount} kills interrupted a write`)
})

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Game, StorageDevice } from 'cna-run'
import { replayGame, startGame } from 'cna-run/testing'
import fc from 'fast-check'
import { createDirectoryWithFiles } from '../support/command.ts'
import { rewriteRecording } from './recordingLines.ts'

class SaveUsingGame extends Game {
  update() {
    const saves = StorageDevice.openContainer('Saves')
    for (const name of saves.getFileNames()) assert.ok(saves.openFile(name) instanceof Uint8Array)
    assert.equal(typeof StorageDevice.freeSpace, 'number')
  }
}

test('a recording with a random value in a save input is rejected, replays, or throws a storage error', async (t) => {
  const record = join(createDirectoryWithFiles(t), 'run.replay')
  using play = startGame(SaveUsingGame, { record, saveDirectory: createDirectoryWithFiles(t, { 'Saves/a': 'A' }) })
  play.step()
  play.dispose()
  const originalBytes = readFileSync(record)
  const field = fc.constantFrom('path', 'type', 'contents', 'call', 'index', 'value', 'error')
  const value = fc.oneof(
    fc.jsonValue(),
    fc.constantFrom('Saves', 'Saves/a/b', '../a', 'directory', ['readFile', 'Saves/a']),
  )
  const property = fc.asyncProperty(fc.nat(2), field, value, async (inputIndex, key, replacement) => {
    rewriteRecording(record, originalBytes, (lines) => {
      const line = lines.filter((candidate) => candidate.startsWith('["save'))[inputIndex]
      const [channel, input] = JSON.parse(line)
      return lines.with(lines.indexOf(line), JSON.stringify([channel, { ...input, [key]: replacement }]))
    })
    try {
      ;(await replayGame(SaveUsingGame, record)).dispose()
    } catch (error) {
      assert.match(error.name, /^(InvalidData|Storage|Argument)Exception$/)
    }
  })
  await fc.assert(property, { seed: 2, numRuns: 300 })
})

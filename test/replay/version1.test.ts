// The fixtures were recorded by cna-run 0.1.0. Each .txt file contains the final `state` of that run.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { StorageDevice } from 'cna-run'
import { replayGame } from 'cna-run/testing'
import InputLoggingGame from './InputLoggingGame.ts'

const directory = '../../samples/minimal'

/** A game whose state also depends on the listing and the contents of existing saves. */
class SaveReadingGame extends InputLoggingGame {
  loadContent() {
    super.loadContent()
    using saves = StorageDevice.openContainer('Slots: 1')
    const slots = saves.getFileNames('slots/*.json').map((name) => saves.readJson(`slots/${name}`).level)
    this.typedText += `levels=${slots} directories=${saves.getDirectoryNames()} `
  }
}

for (const [name, gameType] of [
  ['no-saves', InputLoggingGame],
  ['saves', SaveReadingGame],
  ['uncompressed', SaveReadingGame],
]) {
  test(`the version 1 recording '${name}' replays to the same state with no desync`, async () => {
    const recording = new URL(`fixtures/version-1-${name}.replay`, import.meta.url)
    assert.equal(readFileSync(recording).readUInt16LE(8), 1)
    const expected = readFileSync(new URL(`fixtures/version-1-${name}.txt`, import.meta.url), 'utf8').trim()
    for (const renderer of ['null', 'software']) {
      using play = await replayGame(gameType, recording, { directory, renderer })
      assert.equal(play.game.state, expected)
    }
  })
}

test('a version 1 recording still detects a change of behaviour', async () => {
  class ModifiedGame extends SaveReadingGame {
    update(time) {
      if (this.updateCount === 3) Math.random()
      super.update(time)
    }
  }
  await assert.rejects(replayGame(ModifiedGame, 'fixtures/version-1-saves.replay', { directory }), /frame 4: .* random/)
})

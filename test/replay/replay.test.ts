import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Game, GamePad, GamePadDeadZone, Keys, PlayerIndex, Texture2D } from 'cna-run'
import { replayGame, startGame } from 'cna-run/testing'
import { createDirectoryWithFiles } from '../support/command.ts'
import InputLoggingGame from './InputLoggingGame.ts'
import { rewriteRecording } from './recordingLines.ts'

const directory = '../../samples/minimal'

/** Records a run that uses every kind of input, and returns the file, the final state and the frame count. */
async function recordRun(t, options = {}) {
  const file = join(createDirectoryWithFiles(t), 'run.replay')
  using play = startGame(InputLoggingGame, { record: file, seed: 7, directory, ...options })
  play.platform.clipboardText = 'pasted'
  play.connectGamePad().moveStick('left', 0.9, 0.1)
  play.keyDown(Keys.Right)
  for (const key of [Keys.B, Keys.V, Keys.L, Keys.F, Keys.F]) {
    play.pressKey(key)
    play.mouseMove(key, 2 * key)
    play.step(3)
    await play.stepAsync(2)
    play.slowFrame(key * 10)
  }
  play.resize(500, 700)
  play.typeText('ž')
  play.blur()
  play.step(3)
  return { file, state: play.game.state, frames: play.frame }
}

for (const launchParameters of [[], ['variable']]) {
  test(`a ${launchParameters[0] ?? 'fixed'}-step replay reaches the same state, and exits at the same frame`, async (t) => {
    const { file, state, frames } = await recordRun(t, { launchParameters })
    assert.match(state, / pasted.*ž \d+ /)
    using play = await replayGame(InputLoggingGame, file, { directory })
    assert.deepEqual([play.game.state, play.frame, play.hasExited], [state, frames, true])
  })
}

test('a replay preserves the sign of a zero input, which decides the result of atan2', async (t) => {
  class AimingGame extends Game {
    angles = []
    update() {
      const { x, y } = GamePad.getState(PlayerIndex.One, GamePadDeadZone.None).thumbSticks.left
      this.angles.push(Math.atan2(y, x))
    }
  }
  const file = join(createDirectoryWithFiles(t), 'run.replay')
  const recordedPlay = startGame(AimingGame, { record: file })
  const gamePad = recordedPlay.connectGamePad()
  for (const y of [0.5, -0, 0.5, 0]) {
    gamePad.moveStick('left', -1, y)
    recordedPlay.step()
  }
  recordedPlay.dispose()
  assert.deepEqual([recordedPlay.game.angles[1], recordedPlay.game.angles[3]], [-Math.PI, Math.PI])
  using replayedPlay = await replayGame(AimingGame, file)
  assert.deepEqual(replayedPlay.game.angles, recordedPlay.game.angles)
})

test('a replay can pause at a frame and resume', async (t) => {
  const { file, state } = await recordRun(t)
  using play = await replayGame(new URL('InputLoggingGame.ts', import.meta.url), file, { directory, frames: 5 })
  assert.deepEqual([play.frame, play.hasExited], [5, false])
  await play.stepAsync(1000)
  assert.equal(play.game.state, state)
})

test('a replay starts from the recorded saves, and does not modify the real saves', async (t) => {
  const saveDirectory = createDirectoryWithFiles(t)
  await recordRun(t, { saveDirectory })
  const { file } = await recordRun(t, { saveDirectory })
  for (const _ of [1, 2]) {
    using play = await replayGame(InputLoggingGame, file, { directory })
    assert.equal(play.game.launchCount, 2)
  }
  using laterPlay = startGame(InputLoggingGame, { saveDirectory })
  assert.equal(laterPlay.game.launchCount, 3)
})

for (const [change, applyChange, message] of [
  ['draws at another position', (game) => (game.speed = 2), /at frame 4: the draw commands differ/],
  ['generates an extra random number', () => Math.random(), /at frame 4: the game generated \d+ random numbers/],
  ['exits early', (game) => game.exit(), /at frame 4: the game exits too early/],
]) {
  test(`a replay of a game that ${change} reports the frame of the desync`, async (t) => {
    class ModifiedGame extends InputLoggingGame {
      update(time) {
        if (this.updateCount === 3) applyChange(this)
        super.update(time)
      }
    }
    const { file } = await recordRun(t)
    await assert.rejects(replayGame(ModifiedGame, file, { directory }), message)
    using play = await replayGame(ModifiedGame, file, { directory, allowDeparture: true })
    assert.ok(play.hasExited)
  })
}

test('supportsShaders is false in a replay if it was false in the recording', async (t) => {
  const { file } = await recordRun(t, { renderer: 'software' })
  using play = await replayGame(InputLoggingGame, file, { directory })
  assert.equal(play.game.graphicsDevice.supportsShaders, false)
})

test('a truncated, corrupt, non-recording or newer file is rejected with the reason', async (t) => {
  const { file } = await recordRun(t)
  const originalBytes = readFileSync(file)
  const replaceByte = (index, value) => Buffer.from(originalBytes).fill(value, index, index + 1)
  for (const [bytes, message] of [
    [originalBytes.subarray(0, 0), /truncated/],
    [originalBytes.subarray(0, 12), /truncated/],
    [originalBytes.subarray(0, -1), /truncated/],
    [replaceByte(40, originalBytes[40] ^ 1), /corrupt/],
    [replaceByte(8, 3), /version 3, from a newer cna-run/],
    [replaceByte(8, 0), /format version is 0/],
    ['{"frames": []}', /not a cna-run recording/],
  ]) {
    writeFileSync(file, bytes)
    await assert.rejects(replayGame(InputLoggingGame, file), message)
  }
})

test('a file with a valid checksum and invalid contents is rejected before the game is constructed', async (t) => {
  const { file } = await recordRun(t)
  const originalBytes = readFileSync(file)
  const createStartEdit = (changes) => (lines) => lines.with(0, JSON.stringify({ ...JSON.parse(lines[0]), ...changes }))
  const createEntryInsertion = (value) => (lines) => lines.toSpliced(1, 0, JSON.stringify(value))
  const size = { width: 9, height: 9 }
  const window = { clientSize: size, pixelSize: size, displayName: '' }
  for (const [applyChange, message] of [
    [() => [], /the recording is empty/],
    [() => ['null'], /line 1: start must be an object/],
    [(lines) => lines.with(2, '[oops'), /line 3: invalid JSON/],
    [createStartEdit({ seed: 'x' }), /start.seed must be a whole number/],
    [createStartEdit({ displays: [] }), /start.displays.length/],
    [createStartEdit({ parameters: 'x' }), /start.parameters must be an array/],
    [createStartEdit({ saves: {} }), /start has no field 'saves'/],
    [createEntryInsertion(['saveEntry', { path: 'a/b', type: 'link' }]), /saveEntry.type must be one of/],
    [
      createEntryInsertion(['saveEntry', { path: 'a/b', type: 'file', contents: 5 }]),
      /saveEntry.contents must be a string/,
    ],
    [
      createEntryInsertion(['saveEntry', { path: 'a/'.repeat(2_000_000), type: 'file' }]),
      /limit of 2000000 save observations/,
    ],
    [
      createEntryInsertion(['saveOutcome', { call: ['constructor'], index: 0 }]),
      /saveOutcome.call\[0\] must be one of/,
    ],
    [
      createEntryInsertion(['saveOutcome', { call: ['readFile', 'a/b'], index: 0 }]),
      /saveOutcome.value must not be undefined/,
    ],
    [createEntryInsertion(-1), /line 2: a frame's elapsed time/],
    [createEntryInsertion(1e300), /a frame's elapsed time/],
    [createEntryInsertion(null), /an entry must be/],
    [createEntryInsertion(['__proto__', 1]), /the channel must be one of/],
    [createEntryInsertion(['events', [{ type: 'keyDown', key: 1e9 }]]), /keyDown.key must be a member of Keys/],
    [createEntryInsertion(['window', { ...window, nativeHandle: [1] }]), /no field 'nativeHandle'/],
    [createEntryInsertion(['window', { ...window, pixelSize: { width: 1e9, height: 1 } }]), /window.pixelSize.width/],
    [createEntryInsertion(['check', [1]]), /check.length/],
    [createEntryInsertion(['clipboard', 'x'.repeat(2 ** 24)]), /input exceeds the limit of 16 MiB/],
  ]) {
    rewriteRecording(file, originalBytes, applyChange)
    await assert.rejects(replayGame(assert.fail, file), { name: 'InvalidDataException', message })
  }
  const version1 = readFileSync(new URL('fixtures/version-1-saves.replay', import.meta.url))
  for (const [saves, message] of [
    [{ 'a/../../out': '' }, /contains '..'/],
    [{ '/out': '' }, /absolute path/],
    [{ 'a/COM1': '' }, /reserved name/],
    [{ a: '', 'a/b': '' }, /inside a file/],
    [{ a: 5 }, /must be a string/],
  ]) {
    rewriteRecording(file, version1, createStartEdit({ saves }))
    await assert.rejects(replayGame(assert.fail, file), { name: 'InvalidDataException', message })
  }
  await assert.rejects(replayGame(InputLoggingGame, '.'), /the path is not a file/)
})

test('the real delay of a replayed one-hour stall is clamped to one second', async (t) => {
  const record = join(createDirectoryWithFiles(t), 'run.replay')
  const play = startGame(Game, { record })
  play.slowFrame(3_600_000)
  play.dispose()
  using replay = await replayGame(Game, record)
  assert.equal(replay.platform.getPerformanceCounter(), 10_000_000)
})

test('a recording that exceeds a limit stops and stays valid, and the game continues', async (t) => {
  const logError = t.mock.method(console, 'error', () => {})
  const record = join(createDirectoryWithFiles(t), 'run.replay')
  const play = startGame(InputLoggingGame, { record })
  play.step(2)
  play.typeText('x')
  play.dropText('x'.repeat(2 ** 24))
  play.step(2)
  assert.equal(play.game.typedText, 'x')
  play.dispose()
  assert.match(logError.mock.calls[0].arguments[0], /ends at this frame/)
  using replay = await replayGame(InputLoggingGame, record)
  assert.equal(replay.frame, 3)
})

test('the loads of an async loadContent finish in the recorded order, whichever is decoded first', async (t) => {
  class AsyncLoadingGame extends Game {
    order = []
    async loadContent() {
      await Promise.all(
        ['a', 'b'].map((name) => this.content.loadAsync(Texture2D, name).then(() => this.order.push(name))),
      )
    }
  }
  const imageBytes = readFileSync(new URL('../../samples/minimal/Content/hero.png', import.meta.url))
  const directory = createDirectoryWithFiles(t, { 'Content/a.png': imageBytes, 'Content/b.png': imageBytes })
  const record = join(directory, 'run.replay')
  const play = startGame(AsyncLoadingGame, { record, directory })
  await play.stepAsync()
  play.dispose()
  const originalBytes = readFileSync(record)
  for (const loadIds of ['12', '21']) {
    const remainingLoadIds = [...loadIds]
    rewriteRecording(record, originalBytes, (lines) =>
      lines.map((line) => line.replace(/(?<="loaded",)\d/, () => remainingLoadIds.shift())),
    )
    using replay = await replayGame(AsyncLoadingGame, record, { directory })
    assert.equal(replay.game.order.join(''), loadIds === '12' ? 'ab' : 'ba')
  }
})

test('a replay does not hang when loadContent waits for a load that is not in the recording', async (t) => {
  class ModifiedGame extends InputLoggingGame {
    async loadContent() {
      super.loadContent()
      this.hero = await this.content.loadAsync(Texture2D, 'hero')
    }
  }
  const { file, frames } = await recordRun(t)
  using play = await replayGame(ModifiedGame, file, { directory, allowDeparture: true })
  assert.deepEqual([play.game.hero.width > 0, play.frame], [true, frames])
})

test('recording never overwrites a file that is not a recording', (t) => {
  const record = join(createDirectoryWithFiles(t, { 'game.ts': 'original' }), 'game.ts')
  assert.throws(() => startGame(InputLoggingGame, { record }), /exists and is not a recording/)
  assert.equal(readFileSync(record, 'utf8'), 'original')
})

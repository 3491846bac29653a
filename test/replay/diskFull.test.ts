import assert from 'node:assert/strict'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { test } from 'node:test'
import { Game, StorageDevice } from 'cna-run'
import { replayGame, startGame } from 'cna-run/testing'
import { createDirectoryWithFiles } from '../support/command.ts'

/** Limits the file size of appends to `disk.maxFileBytes`, and fails new files unless `disk.acceptsFiles` is set. */
function mockDisk(t) {
  const disk = { maxFileBytes: Number.POSITIVE_INFINITY, acceptsFiles: true, warnings: [] }
  const { writeSync, writeFileSync } = fs
  const createError = () => Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' })
  t.mock.method(fs, 'writeSync', (descriptor, bytes, offset, length, position) => {
    if (typeof position !== 'number') return writeSync(descriptor, bytes, offset, length)
    if (position >= disk.maxFileBytes) throw createError()
    return writeSync(descriptor, bytes, offset, Math.min(length, disk.maxFileBytes - position), position)
  })
  t.mock.method(fs, 'writeFileSync', (path, data, options) => {
    writeFileSync(path, disk.acceptsFiles ? data : '', options)
    if (!disk.acceptsFiles) throw createError()
  })
  t.mock.method(console, 'error', (message) => disk.warnings.push(message))
  syncBuiltinESMExports()
  t.after(() => {
    t.mock.restoreAll()
    syncBuiltinESMExports()
  })
  return disk
}

function createPaths(t) {
  const directory = createDirectoryWithFiles(t)
  return { directory, record: join(directory, 'run.replay') }
}

async function countReplayedFrames(gameType, recordingPath) {
  using replay = await replayGame(gameType, recordingPath)
  return replay.frame
}

test('a disk that fills at any byte of a frame causes one warning, and the earlier frames replay', async (t) => {
  const disk = mockDisk(t)
  for (let freeBytes = 0; freeBytes < 40; freeBytes++) {
    const { directory, record } = createPaths(t)
    Object.assign(disk, { maxFileBytes: Number.POSITIVE_INFINITY, acceptsFiles: true, warnings: [] })
    using play = startGame(Game, { record })
    play.step(3)
    Object.assign(disk, { maxFileBytes: fs.statSync(record).size + freeBytes, acceptsFiles: false })
    play.step(10)
    play.dispose()
    assert.equal(play.frame, 13)
    assert.match(disk.warnings.join('\n'), /^cna-run: the recording .* ends at this frame: ENOSPC.*$/)
    assert.deepEqual(fs.readdirSync(directory), ['run.replay'])
    assert.ok([3, 4, 5].includes(await countReplayedFrames(Game, record)))
  }
})

test('a frame whose save does not fit is omitted, so the replay does not fail in it', async (t) => {
  class LoadingGame extends Game {
    updateCount = 0
    update() {
      if (++this.updateCount === 4) StorageDevice.openContainer('Saves').openFile('world')
    }
  }
  const saveDirectory = createDirectoryWithFiles(t, { 'Saves/world': Buffer.alloc(10_000) })
  const { record } = createPaths(t)
  const disk = Object.assign(mockDisk(t), { maxFileBytes: 5000 })
  using play = startGame(LoadingGame, { record, saveDirectory })
  play.step(6)
  play.dispose()
  assert.equal(disk.warnings.length, 1)
  assert.equal(await countReplayedFrames(LoadingGame, record), 3)
})

test('a disk that is full at the start keeps the older recording, and the game runs', (t) => {
  const { directory, record } = createPaths(t)
  startGame(Game, { record }).dispose()
  const olderBytes = fs.readFileSync(record)
  const disk = Object.assign(mockDisk(t), { acceptsFiles: false })
  using play = startGame(Game, { record, seed: 5 })
  play.step(3)
  play.dispose()
  assert.match(disk.warnings.join('\n'), /^cna-run: cannot start the recording .*unchanged: ENOSPC.*$/)
  assert.deepEqual(fs.readFileSync(record), olderBytes)
  assert.deepEqual(fs.readdirSync(directory), ['run.replay'])
})

test('a disk that is full during compression keeps the complete recording', async (t) => {
  const { directory, record } = createPaths(t)
  const disk = mockDisk(t)
  using play = startGame(Game, { record })
  play.step(9)
  disk.acceptsFiles = false
  play.dispose()
  assert.match(disk.warnings.join('\n'), /^cna-run: cannot compress the recording .*, which is complete: ENOSPC.*$/)
  assert.deepEqual(fs.readdirSync(directory), ['run.replay'])
  assert.equal(await countReplayedFrames(Game, record), 9)
})

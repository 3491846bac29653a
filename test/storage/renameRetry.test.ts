import assert from 'node:assert/strict'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { test } from 'node:test'
import { Game, StorageDevice } from 'cna-run'
import { startGame } from 'cna-run/testing'

/** Opens a container that contains the file `save`, and makes the next `failureCount` renames fail with `code`. */
function openLockedContainer(t, code, failureCount) {
  const play = startGame(Game)
  const saves = StorageDevice.openContainer('Saves')
  saves.createFile('save', 'old')
  const { renameSync } = fs
  let attemptCount = 0
  t.mock.method(fs, 'renameSync', (from, to) => {
    if (attemptCount++ < failureCount) throw Object.assign(new Error(`${code}: rename`), { code })
    renameSync(from, to)
  })
  const waitMock = t.mock.method(Atomics, 'wait', () => 'timed-out')
  syncBuiltinESMExports()
  t.after(() => {
    t.mock.restoreAll()
    syncBuiltinESMExports()
    play.dispose()
  })
  return { saves, getSleepMilliseconds: () => waitMock.mock.calls.reduce((sum, call) => sum + call.arguments[3], 0) }
}

for (const code of ['EPERM', 'EBUSY', 'EACCES']) {
  test(`a rename that fails with ${code} is retried`, (t) => {
    const { saves } = openLockedContainer(t, code, 5)
    saves.createFile('save', 'new')
    assert.equal(saves.readText('save'), 'new')
  })
}

for (const [code, expectedMilliseconds] of [
  ['EBUSY', 2000],
  ['EIO', 0],
]) {
  test(`a permanent ${code} throws after ${expectedMilliseconds} ms and keeps the old save`, (t) => {
    const { saves, getSleepMilliseconds } = openLockedContainer(t, code, Number.POSITIVE_INFINITY)
    assert.throws(() => saves.createFile('save', 'new'), { name: 'StorageException', message: new RegExp(code) })
    assert.equal(getSleepMilliseconds(), expectedMilliseconds)
    assert.equal(saves.readText('save'), 'old')
    assert.deepEqual(fs.readdirSync(saves.path), ['save'])
  })
}

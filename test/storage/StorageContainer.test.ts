import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ArgumentException, Game, ObjectDisposedException, StorageDevice, StorageException } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { createDirectoryWithFiles } from '../support/command.ts'

function openTestContainer(t) {
  const root = createDirectoryWithFiles(t, { 'outside/secret.txt': 'secret' })
  const play = startGame(Game, { saveDirectory: root })
  t.after(() => play.dispose())
  return { root, saves: StorageDevice.openContainer('Saves') }
}

test('files store bytes, text and JSON, and persist after their container is disposed', (t) => {
  const { saves } = openTestContainer(t)
  saves.createFile('slots\\1.bin', Uint8Array.of(9, 1, 2).subarray(1))
  saves.createFile('héros.txt', '\ufeffÅsa')
  saves.writeJson('progress.json', { level: 3, tiles: Uint8Array.of(4, 5) })
  saves.dispose()
  assert.throws(() => saves.openFile('héros.txt'), ObjectDisposedException)

  using reopenedContainer = StorageDevice.openContainer('Saves')
  assert.deepEqual(reopenedContainer.openFile('slots/1.bin'), Uint8Array.of(1, 2))
  assert.equal(reopenedContainer.readText('héros.txt'), 'Åsa')
  assert.deepEqual(reopenedContainer.readJson('progress.json', null), { level: 3, tiles: [4, 5] })
  assert.deepEqual([reopenedContainer.displayName, reopenedContainer.storageDevice], ['Saves', StorageDevice])
})

test('readJson returns the fallback for a missing file, and throws for a corrupt file', (t) => {
  const { saves } = openTestContainer(t)
  assert.equal(saves.readJson('none.json', null), null)
  assert.throws(() => saves.readJson('none.json'), StorageException)
  saves.createFile('bad.json', '{"level":')
  assert.throws(() => saves.readJson('bad.json', {}), /readJson: bad.json/)
})

test('a failed write preserves the old save and leaves no temporary file', (t) => {
  const { saves } = openTestContainer(t)
  saves.writeJson('a/save.json', 1)
  for (const value of [undefined, { keys: new Set([1]) }, [Number.NaN], { big: 1n }]) {
    assert.throws(() => saves.writeJson('a/save.json', value), /JSON cannot represent/)
  }
  assert.throws(() => saves.createFile('a', 'conflicts with a directory'), StorageException)
  assert.equal(saves.readJson('a/save.json'), 1)
  assert.deepEqual(readdirSync(saves.path), ['a'])
})

test('files and directories are listed, found and deleted', (t) => {
  const { saves } = openTestContainer(t)
  for (const name of ['b.json', 'A.JSON', 'c(1)', 'slots/save1.dat', 'slots/save22.dat']) saves.createFile(name)
  saves.createDirectory('empty')
  assert.deepEqual(saves.getFileNames('*.*'), ['A.JSON', 'b.json', 'c(1)'])
  assert.deepEqual(saves.getFileNames('*.json'), ['A.JSON', 'b.json'])
  assert.deepEqual(saves.getFileNames('c(?)'), ['c(1)'])
  assert.deepEqual(saves.getFileNames('slots/save?.dat'), ['save1.dat'])
  assert.deepEqual(saves.getFileNames('missing/*'), [])
  assert.deepEqual(saves.getDirectoryNames(), ['empty', 'slots'])
  assert.deepEqual(
    [saves.fileExists('slots'), saves.directoryExists('slots'), saves.fileExists('b.json/x')],
    [false, true, false],
  )

  assert.throws(() => saves.deleteDirectory('slots'), StorageException)
  for (let attempt = 0; attempt < 2; attempt++) {
    saves.deleteFile('b.json')
    saves.deleteDirectory('empty')
  }
  assert.deepEqual([saves.fileExists('b.json'), saves.directoryExists('empty')], [false, false])
  StorageDevice.deleteContainer('Saves')
  assert.ok(!existsSync(saves.path))
  assert.ok(StorageDevice.freeSpace > 0 && StorageDevice.freeSpace <= StorageDevice.totalSpace)
})

test('a name that is invalid or resolves outside the container throws ArgumentException', (t) => {
  const { root, saves } = openTestContainer(t)
  const outsideDirectory = join(root, 'outside')
  symlinkSync(outsideDirectory, join(saves.path, 'link'), 'junction')
  const names = [
    '../outside/secret.txt',
    'a\\..\\..\\outside\\secret.txt',
    join(outsideDirectory, 'secret.txt'),
    'link/secret.txt',
    'link',
  ]
  names.push(
    '',
    '.',
    '..',
    'C:save',
    'a:b',
    'save:stream',
    'NUL',
    'com1.txt',
    'a/aux/b',
    'dot.',
    'a\0b',
    'x'.repeat(300),
  )
  for (const name of names) {
    for (const member of ['createFile', 'openFile', 'deleteFile', 'fileExists', 'createDirectory', 'deleteDirectory']) {
      assert.throws(() => saves[member](name), ArgumentException, `${member} ${name}`)
    }
  }
  for (const pattern of ['../*', 'link/*', '/*']) assert.throws(() => saves.getFileNames(pattern), ArgumentException)
  for (const name of ['', '.', '..', '../outside', 'Saves/link']) {
    assert.throws(() => StorageDevice.openContainer(name), ArgumentException)
    assert.throws(() => StorageDevice.deleteContainer(name), ArgumentException)
  }
  StorageDevice.deleteContainer('Saves')
  assert.equal(readFileSync(join(outsideDirectory, 'secret.txt'), 'utf8'), 'secret')
})

test('openContainer percent-encodes a name that is not a valid directory name', (t) => {
  const { root } = openTestContainer(t)
  for (const name of ['Quest II: Why?', 'CON', 'Wait...']) StorageDevice.openContainer(name).createFile('a')
  assert.deepEqual(readdirSync(root).sort(), ['%43ON', 'Quest II%3a Why%3f', 'Saves', 'Wait..%2e', 'outside'])
})

test('the temporary file of an interrupted write is never listed, and is deleted when stale', (t) => {
  const { saves } = openTestContainer(t)
  for (const name of ['.saving-old', '.saving-new']) writeFileSync(join(saves.path, name), 'partial')
  utimesSync(join(saves.path, '.saving-old'), 0, 0)
  assert.deepEqual(StorageDevice.openContainer('Saves').getFileNames(), [])
  assert.deepEqual(readdirSync(saves.path), ['.saving-new'])
})

test('each test game gets an empty temporary directory', () => {
  for (let run = 0; run < 2; run++) {
    using _play = startGame(Game)
    const saves = StorageDevice.openContainer('Saves')
    assert.deepEqual(saves.getFileNames(), [])
    saves.createFile('save')
  }
})

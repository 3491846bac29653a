// Other projects' files, with FNA's reference images and measurements. They are stored outside the repository.

import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, type TestContext, test } from 'node:test'
import { Song, SoundEffect } from 'cna-run'
import { unpackXnb } from '../../src/formats/xnb/unpackXnb.ts'
import { loadCodec } from '../support/codecs.ts'
import { testWithDisplay } from '../support/display.ts'
import { assertSceneMatches } from '../support/referenceScenes.ts'
import { assertClose, readCases, runSteps } from '../support/referenceSteps.ts'
import { assertLoadThrows, startContentGame } from './support/contentGame.ts'

const directory = join(import.meta.dirname, '../../../shared/content')
const skip = !existsSync(directory) && `${directory} is absent`

const EXPECTED_ERRORS: Record<string, RegExp> = {
  'xnb/kni-ext-compression.xnb': /KNI's extended compression/,
  'xnb/lz4-reflective.xnb': /not registered: .*CCBMFontConfiguration/,
  'xnb/lz4-song-mp3.xnb': /needs "Music.mp3"/,
  'xnb/xna-effect-grayscale.xnb': /Direct3D bytecode/,
  'xnb/xna-song-wma.xnb': /"background.wma" is WMA/,
}

function createContentManager(t: TestContext) {
  return Object.assign(startContentGame(t).content, { rootDirectory: directory })
}

describe('real files', { skip }, () => {
  test('each .xnb decompresses to its recorded payload', () => {
    const rows = readFileSync(join(directory, 'sources.tsv'), 'utf8').split('\n').slice(1)
    const rowsWithHash = rows.map((row) => row.split('\t')).filter((columns) => columns[5])
    assert.ok(rowsWithHash.length > 0)
    for (const [file, , , , , hash] of rowsWithHash) {
      const { bytes } = unpackXnb(readFileSync(join(directory, file)), loadCodec)
      assert.equal(createHash('sha256').update(bytes).digest('hex'), hash, file)
    }
  })

  test('each file loads, or is rejected with its expected error', (t) => {
    const content = createContentManager(t)
    const listFiles = (kind: string) => readdirSync(join(directory, kind)).map((file) => `${kind}/${file}`)
    for (const name of [...listFiles('xnb'), ...listFiles('images')]) {
      if (name in EXPECTED_ERRORS) assertLoadThrows(() => content.load(Object, name), EXPECTED_ERRORS[name])
      else assert.ok(content.load(Object, name), name)
    }
    for (const name of listFiles('audio')) {
      const [sound, song] = [content.load(SoundEffect, name), content.load(Song, name)]
      assert.ok(Math.abs(sound.duration.totalSeconds - song.duration.totalSeconds) < 0.05, name)
    }
  })

  for (const { name, steps, expect } of readCases(directory, 'text.json')) {
    test(`${name} measures as in FNA`, (t) =>
      assertClose(runSteps(steps, { content: createContentManager(t) }), expect))
  }

  for (const scene of readCases(directory, 'scenes.json')) {
    testWithDisplay(`${scene.name} matches FNA on OpenGL`, () => assertSceneMatches(scene, 'opengl', directory))
    if (/^(texture|font)-/.test(scene.name)) {
      test(`${scene.name} matches FNA on the software renderer`, () => assertSceneMatches(scene, 'software', directory))
    }
  }
})

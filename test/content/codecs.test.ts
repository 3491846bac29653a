import assert from 'node:assert/strict'
import { createRequire } from 'node:module'
import { test } from 'node:test'
import { Texture2D } from 'cna-run'
import { readFixture, startContentGame } from './support/contentGame.ts'

const CODECS = /jpeg-js|@audio|freetype|lz4js|omggif|parse-xml/
const getLoadedCodecs = () => Object.keys(createRequire(import.meta.url).cache).filter((path) => CODECS.test(path))

test('no codec is loaded before the first ContentManager.load', (t) => {
  const { play, content } = startContentGame(t, { 'a.gif': readFixture('animated.gif') }, 'software')
  play.step(3)
  assert.deepEqual(getLoadedCodecs(), [])
  content.load(Texture2D, 'a')
  assert.notDeepEqual(getLoadedCodecs(), [])
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Effect, Model, Song, SoundEffect, SpriteFont, Texture2D } from 'cna-run'
import { createWriter } from './support/BinaryWriter.ts'
import { assertLoadThrows, assertUnsupported, createPngRow, startContentGame } from './support/contentGame.ts'
import { createTextureBody, createXnb, getReaderName } from './support/xnb.ts'

const FILES_BY_TYPE = [
  [Texture2D, 'a.xnb'],
  [SoundEffect, 'a.wav'],
  [Song, 'a.ogg'],
  [Model, 'a.glb'],
  [Effect, 'a.mgfx'],
  [Effect, 'a.glsl'],
  [Object, 'a.json'],
  [String, 'a.txt'],
] as const

test('the error for a Git LFS pointer names Git LFS, for every asset type', (t) => {
  const { content, writeFile } = startContentGame(t)
  for (const [type, name] of [
    ...FILES_BY_TYPE,
    [Uint8Array, 'a.bin'],
    [Texture2D, 'a.png'],
    [SpriteFont, 'a.ttf'],
  ] as const) {
    writeFile(name, `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12345\n`)
    assertUnsupported(() => content.load(type, name), /Git LFS pointer.*git lfs pull/)
  }
})

test('a file with the wrong extension is identified by its content', (t) => {
  const { content, writeFile } = startContentGame(t, {
    'bat.xml': '<XnaContent><Asset Type="string">a</Asset></XnaContent>',
  })
  for (const [type, name] of FILES_BY_TYPE) {
    writeFile(name, createPngRow([1, 2, 3, 4]))
    assertUnsupported(() => content.load(type, name), /the file is a PNG image, not/)
  }
  assertUnsupported(() => content.load(Object, 'bat'), /XNA intermediate XML/)
})

test('an .xnb loads for any platform, and an unsupported surface format is named', (t) => {
  const { content, writeFile } = startContentGame(t)
  for (const platform of 'wmiadXWnMrPvOSGb') {
    writeFile(
      `${platform.charCodeAt(0)}.xnb`,
      createXnb([getReaderName('Texture2D')], createTextureBody(0, 1, 1, [1, 2, 3, 4]), { platform }),
    )
    assert.equal(content.load(Texture2D, `${platform.charCodeAt(0)}`).width, 1)
  }
  for (const [format, expected] of [
    [23, /BC7/],
    [51, /PVRTC/],
    [60, /ETC1/],
    [96, /ASTC/],
  ] as const) {
    writeFile('a.xnb', createXnb([getReaderName('Texture2D')], createTextureBody(format, 4, 4, Array(16).fill(0))))
    assertUnsupported(() => content.load(Texture2D, 'a'), expected)
  }
})

test('LZX frames cannot declare more than their bytes can encode', (t) => {
  const frames = Array(16_384).fill([0xff, 0xff, 0xff, 0, 1, 0]).flat()
  const file = createWriter()
    .writeBytes('XNBw\x05\x80')
    .writeI32(14 + frames.length, 16_384 * 0xffff)
    .writeBytes(frames)
  assertLoadThrows(
    () => startContentGame(t, { 'a.xnb': file.toBuffer() }).content.load(Object, 'a'),
    /cannot expand to 65535/,
  )
})

test('an effect whose passes repeat a large shader beyond the allocation limit is rejected', (t) => {
  const source = Buffer.from('uniform vec4 ps_uniforms_vec4[9999];')
  const file = createWriter()
    .writeBytes('MGFX')
    .writeU8(10, 0)
    .writeI32(0, 0, 1)
    .writeU8(0)
    .writeSizedBytes(source)
    .writeU8(0, 0, 0)
    .writeI32(0, 1)
    .writeU8(0)
    .writeI32(0, 4096)
  for (let pass = 0; pass < 4096; pass++) file.writeU8(0).writeI32(0, -1, 0).writeU8(0, 0, 0)
  const { content } = startContentGame(t, { 'a.mgfx': file.toBuffer() })
  assertLoadThrows(() => content.load(Effect, 'a'), /the effect expands from \d+ bytes .* the limit is 64 MiB/)
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  Color,
  Effect,
  Matrix,
  PrimitiveType,
  Rectangle,
  SpriteBatch,
  Texture2D,
  TextureAddressMode,
  Vector3,
  VertexPositionColor,
} from 'cna-run'
import { testOnEachDriver } from '../support/glDrivers.ts'
import { createWriter } from './support/BinaryWriter.ts'
import { assertLoadThrows, captureNotices, createPngRow, startContentGame } from './support/contentGame.ts'
import { createMgfx } from './support/mgfx.ts'
import { createXnb, getReaderName } from './support/xnb.ts'

const createEffectXnb = (code: Uint8Array) =>
  createXnb([getReaderName('Effect')], createWriter().writeSizedBytes(code), { platform: 'd' })
const files = {
  'fx.xnb': createEffectXnb(createMgfx(10)),
  'mask.png': createPngRow([0, 0, 200, 255], [0, 200, 0, 255]),
}

function readPixel({ device }: ReturnType<typeof startContentGame>, x: number, y: number): number[] {
  const pixels = new Uint8Array(16 * 16 * 4)
  device.getBackBufferData(pixels)
  return [...pixels.subarray(4 * (16 * y + x)).slice(0, 3)]
}

function drawSprite(game: ReturnType<typeof startContentGame>, effect: Effect): number[] {
  const batch = new SpriteBatch(game.device)
  game.device.clear(new Color(0, 50, 0))
  batch.begin({ effect })
  batch.draw(game.content.load(Texture2D, 'mask'), new Rectangle(0, 0, 16, 16), Color.White)
  batch.end()
  return readPixel(game, 1, 1)
}

test('MGFX versions 8 to 11 have the same parameters and techniques', (t) => {
  const { content, writeFile } = startContentGame(t)
  for (const version of [8, 9, 10, 11]) {
    writeFile(`${version}.mgfx`, createMgfx(version))
    const { parameters, techniques } = content.load(Effect, `${version}`)
    assert.deepEqual(parameters.map(({ name }) => name).join(), 'Transform,Scales,Tint,Textured,Mask')
    assert.deepEqual(techniques.map(({ name }) => name).join(), 'Shapes,Sprites')
    assert.deepEqual(parameters.get('Scales')?.getValueSingleArray(), [1, 1])
    assert.deepEqual(parameters.get('Transform')?.getValueMatrix(), Matrix.Identity)
  }
})

test('the Effect constructor accepts MGFX bytes', (t) => {
  const { device } = startContentGame(t)
  assert.equal(new Effect(device, createMgfx(10)).currentTechnique.name, 'Shapes')
  assert.throws(() => new Effect(device, createWriter().writeI32(0xbcf0_0bcf, 0, 0).toBuffer()), /Direct3D bytecode/)
})

testOnEachDriver("an MGFX vertex shader gets its matrices and arrays, and draws in XNA's clip space", (_, t) => {
  const game = startContentGame(t, files, 'opengl')
  const effect = game.content.load(Effect, 'fx')
  // The triangle is transformed into the top left quadrant, and wound so that the default state would cull it.
  const corners = [new Vector3(0, 0, 0.1), new Vector3(2, 0, 0.1), new Vector3(0, 2, 0.1)]
  effect.parameters
    .get('Transform')
    ?.setValue(Matrix.createScale(0.5, 0.5, 1).multiply(Matrix.createTranslation(-1, 0, 0)))
  effect.parameters.get('Scales')?.setValue([0.2, 0.4])
  effect.parameters.get('Tint')?.setValue(new Vector3(1, 1, 0.6))
  game.device.clear(Color.Black)
  effect.currentTechnique.passes[0].apply()
  const vertices = corners.map((corner) => new VertexPositionColor(corner, Color.White))
  game.device.drawUserPrimitives(PrimitiveType.TriangleList, vertices, 0, 1)
  assert.deepEqual(
    [readPixel(game, 1, 6), readPixel(game, 1, 9), readPixel(game, 9, 6)],
    [
      [51, 102, 153],
      [0, 0, 0],
      [0, 0, 0],
    ],
  )
})

testOnEachDriver('an MGFX pixel shader runs under SpriteBatch with its own textures and states', (_, t) => {
  const game = startContentGame(t, files, 'opengl')
  const effect = game.content.load(Effect, 'fx')
  effect.currentTechnique = effect.techniques.get('Sprites')
  effect.parameters.get('Tint')?.setValue(new Vector3(0.2, 0, 0))
  assert.deepEqual(drawSprite(game, effect), [51, 50, 0])
  effect.parameters.get('Textured')?.setValue(true)
  effect.parameters.get('Mask')?.setValue(game.content.load(Texture2D, 'mask'))
  assert.deepEqual(drawSprite(game, effect), [0, 50, 200])
})

testOnEachDriver('GLSL files load as effects, also with a byte-order mark and CRLF, and reload in place', (_, t) => {
  const createFragmentShader = (blue: string) =>
    `\ufeffprecision highp float;\r\nuniform float Red;\r\nvoid main() { gl_FragColor = vec4(Red, 0, ${blue}, 1); }\r\n`
  const vertexShader =
    'uniform mat4 SpriteTransform;\nattribute vec4 aPosition;\nvoid main() { gl_Position = SpriteTransform * aPosition; }'
  const game = startContentGame(
    t,
    { ...files, 'a.glsl': createFragmentShader('0'), 'b.frag': createFragmentShader('0'), 'b.vert': vertexShader },
    'opengl',
  )
  const [singleFileEffect, shaderPairEffect] = ['a', 'b'].map((name) => game.content.load(Effect, name))
  for (const effect of [singleFileEffect, shaderPairEffect]) {
    effect.parameters.get('Red')?.setValue(1)
    assert.deepEqual(drawSprite(game, effect), [255, 0, 0])
  }
  game.content.reloadFile(game.writeFile('a.glsl', createFragmentShader('1')))
  assertLoadThrows(
    () => game.content.reloadFile(game.writeFile('a.glsl', createFragmentShader('oops'))),
    /a\.glsl/,
    /oops/,
  )
  assert.deepEqual(drawSprite(game, singleFileEffect), [255, 0, 255])
  game.content.reloadFile(game.writeFile('b.vert', vertexShader.replace('SpriteTransform * ', '0.0 * ')))
  assert.deepEqual(drawSprite(game, shaderPairEffect), [0, 50, 0])
})

test('the error for an unsupported effect names its format', (t) => {
  const createPatchedXnb = (offset: number, value: number) =>
    createEffectXnb(createMgfx(10).fill(value, offset, offset + 1))
  const { content } = startContentGame(t, {
    'xna.xnb': createEffectXnb(createWriter().writeI32(0xbcf0_0bcf, 0, 0).toBuffer()),
    'directx.xnb': createPatchedXnb(5, 1),
    'future.xnb': createPatchedXnb(4, 12),
    'source.fx': 'technique T {}',
  })
  assertLoadThrows(() => content.load(Effect, 'xna'), /Direct3D bytecode.*DesktopGL/)
  assertLoadThrows(() => content.load(Effect, 'directx'), /MGFX version 10 for DirectX 11/)
  assertLoadThrows(() => content.load(Effect, 'future'), /MGFX version 12, and only 8 to 11/)
  assertLoadThrows(() => content.load(Effect, 'source'), /HLSL.*GLSL/)
})

testOnEachDriver('border addressing in an effect falls back to clamping, with a warning', (driverName, t) => {
  const takeNotices = captureNotices(t)
  const file = createMgfx(10)
  const samplerEnd = file.lastIndexOf('\x05ps_s1')
  file[samplerEnd - 20] = TextureAddressMode.Border
  file.writeUInt32LE(Color.Red.packedValue, samplerEnd - 17)
  const game = startContentGame(t, { ...files, 'border.mgfx': file }, 'opengl')
  const effect = game.content.load(Effect, 'border')
  effect.currentTechnique = effect.techniques.get('Sprites')
  effect.parameters.get('Textured').setValue(true)
  effect.parameters.get('Mask').setValue(game.content.load(Texture2D, 'mask'))
  assert.deepEqual(drawSprite(game, effect), driverName === 'system' ? [255, 50, 0] : [0, 200, 0])
  const expectedNotices =
    driverName === 'system' ? /^$/ : /^cna-run: .*Border .*--gl-driver system.*Clamp is used instead\.$/
  assert.match(takeNotices().join('\n'), expectedNotices)
})

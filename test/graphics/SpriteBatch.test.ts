import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BasicEffect,
  BlendState,
  Color,
  Effect,
  Matrix,
  Random,
  Rectangle,
  RenderTarget2D,
  SamplerState,
  SpriteBatch,
  SpriteEffects,
  SpriteSortMode,
  Vector2,
  Viewport,
} from 'cna-run'
import { Sprite } from '../../src/graphics/sprites/Sprite.ts'
import { createMask, GraphicsFixture, SIZE, testOnBothRenderers, testOnOpenGl } from './GraphicsFixture.ts'

const { Black, Blue, Lime, Red, White } = Color
const createPoint = (x: number, y = 0) => new Vector2(x, y)
const INVERT_SHADER = `precision mediump float; uniform sampler2D Texture; varying vec2 vTexCoord;
void main() { gl_FragColor = vec4(1.0 - texture2D(Texture, vTexCoord).rgb, 1.0); }`

for (const count of [40, 3000]) {
  for (const mode of [SpriteSortMode.BackToFront, SpriteSortMode.FrontToBack]) {
    testOnBothRenderers(
      `${SpriteSortMode[mode]} orders ${count} sprites, and equal depths keep their order`,
      (fixture) => {
        const random = new Random(count)
        const whiteTexture = fixture.createTexture(White)
        const depths = [0, -0, 1e-30, 0.25, 0.25 + 2 ** -25, 0.2501, 0.5, 1]
        const sprites = Array.from({ length: count }, (_, i) => ({
          pixelIndex: random.next(count / 8),
          depth: depths[random.next(depths.length)],
          color: new Color(i & 255, i >> 8, 9),
        }))
        fixture.batch.begin(mode, null)
        for (const { pixelIndex, depth, color } of sprites) {
          fixture.batch.draw(
            whiteTexture,
            createPoint(pixelIndex % SIZE, Math.floor(pixelIndex / SIZE)),
            null,
            color,
            0,
            Vector2.Zero,
            1,
            0,
            depth,
          )
        }
        fixture.batch.end()
        const expected = new Array(SIZE * SIZE).fill(Black)
        const sign = mode === SpriteSortMode.BackToFront ? -1 : 1
        for (const { pixelIndex, color } of sprites.toSorted((a, b) => sign * (a.depth - b.depth)))
          expected[pixelIndex] = color
        assert.deepEqual(fixture.readPixels(), expected)
      },
    )
  }
}

testOnBothRenderers('eight textures share a draw call, and each sprite samples its own texture', (fixture) => {
  const colors = Array.from({ length: 11 }, (_, i) => new Color(20 * i, 255 - i, 7))
  const textures = colors.map((color) => fixture.createTexture(color))
  fixture.batch.begin()
  for (let x = 0; x < 22; x++) fixture.batch.draw(textures[x >> 1], createPoint(x), White)
  fixture.batch.end()
  assert.deepEqual(
    fixture.readPixels().slice(0, 22),
    colors.flatMap((color) => [color, color]),
  )
  const { drawCalls, sprites, primitives, textureSwitches } = fixture.device.metrics
  assert.deepEqual([drawCalls, sprites, primitives, textureSwitches], [2, 22, 44, 11])
})

test('sorting by texture groups sprites, even when another batch uses the textures concurrently', () => {
  using fixture = new GraphicsFixture()
  const textures = Array.from({ length: 9 }, () => fixture.createTexture(White))
  const otherBatch = new SpriteBatch(fixture.device)
  fixture.batch.begin(SpriteSortMode.Texture, null)
  otherBatch.begin()
  for (let i = 0; i < 900; i++) {
    fixture.batch.draw(textures[i % 9], createPoint(0), White)
    otherBatch.draw(textures[8 - (i % 9)], createPoint(0), White)
  }
  fixture.batch.end()
  assert.equal(fixture.device.metrics.drawCalls, 9)
})

testOnBothRenderers('a batch of 70,001 sprites, which exceeds one vertex array, is drawn completely', (fixture) => {
  const whiteTexture = fixture.createTexture(White)
  fixture.batch.begin()
  for (let i = 0; i < 70_000; i++) fixture.batch.draw(whiteTexture, createPoint(0), Red)
  fixture.batch.draw(whiteTexture, createPoint(1), Blue)
  fixture.batch.end()
  assert.deepEqual(fixture.readPixels().slice(0, 3), [Red, Blue, Black])
})

testOnBothRenderers('a sprite with a non-finite value is dropped without affecting others', (fixture) => {
  const whiteTexture = fixture.createTexture(White)
  fixture.batch.begin(SpriteSortMode.BackToFront, null)
  fixture.batch.draw(whiteTexture, createPoint(0), Red)
  for (const invalidValue of [Number.NaN, Number.POSITIVE_INFINITY, 1e300]) {
    fixture.batch.draw(whiteTexture, createPoint(invalidValue), White)
    fixture.batch.draw(whiteTexture, createPoint(4, 4), null, White, 0, Vector2.Zero, invalidValue, 0, 0)
    fixture.batch.draw(whiteTexture, createPoint(4, 4), null, White, 0, Vector2.Zero, 1, 0, invalidValue)
    fixture.batch.drawLine(createPoint(0), createPoint(invalidValue, 1), White)
  }
  fixture.batch.draw(whiteTexture, createPoint(4, 4), null, White, Number.NaN, Vector2.Zero, 1, 0, 0)
  fixture.batch.fillCircle(createPoint(4, 4), Number.NaN, White)
  fixture.batch.draw(whiteTexture, createPoint(1), Blue)
  fixture.batch.end()
  assert.equal(fixture.device.metrics.sprites, 2)
  assert.equal(
    fixture.readMask(),
    createMask((x, y) => x < 2 && y === 0),
  )
})

testOnBothRenderers('culling sprites outside the view does not change the image', (fixture) => {
  const whiteTexture = fixture.createTexture(White)
  const camera = Matrix.createRotationZ(0.7)
    .multiply(Matrix.createScale(1.5))
    .multiply(Matrix.createTranslation(9, -20, 0))
  const renderScene = (mode: SpriteSortMode) => {
    const random = new Random(3)
    fixture.device.present()
    fixture.device.clear(Black)
    fixture.batch.begin({ sortMode: mode, transformMatrix: camera })
    for (let i = 0; i < 400; i++) {
      const position = createPoint(random.next(-80, 80), random.next(-80, 80))
      fixture.batch.draw(
        whiteTexture,
        position,
        null,
        new Color(i & 255, 99, 0),
        i,
        createPoint(2, -1),
        createPoint(9, 3),
        0,
        0,
      )
    }
    fixture.batch.end()
    return { pixels: fixture.readPixels(), sprites: fixture.device.metrics.sprites }
  }
  const [unculledResult, culledResult] = [renderScene(SpriteSortMode.Immediate), renderScene(SpriteSortMode.Deferred)]
  assert.equal(unculledResult.sprites, 400)
  assert.ok(culledResult.sprites > 10 && culledResult.sprites < 100)
  assert.deepEqual(culledResult.pixels, unculledResult.pixels)
})

testOnBothRenderers(
  'a deferred batch uses the viewport, render target and texels at end, and the camera matrix at begin',
  (fixture) => {
    const { batch, device } = fixture
    const texture = fixture.createTexture(Red)
    const target = new RenderTarget2D(device, 1000, 1)
    const camera = Matrix.createTranslation(1, 0, 0)
    device.viewport = new Viewport(0, 0, 2, 2)
    batch.begin({ transformMatrix: camera })
    batch.draw(texture, createPoint(900), White)
    camera.m41 = 50
    texture.setData([Lime])
    device.setRenderTarget(target)
    batch.end()
    device.setRenderTarget(null)
    const row = new Array(1000)
    target.getData(row)
    assert.deepEqual(row.slice(900, 903), [Black, Lime, Black])
  },
)

testOnBothRenderers('an immediate batch draws at each call, with the current device states', (fixture) => {
  const texture = fixture.createTexture(Red)
  fixture.batch.begin(SpriteSortMode.Immediate, null)
  fixture.batch.draw(texture, createPoint(0), White)
  texture.setData([Blue])
  fixture.device.blendState = BlendState.Additive
  fixture.batch.draw(texture, createPoint(0), White)
  assert.deepEqual(fixture.readPixel(0, 0), Color.Magenta)
  fixture.batch.end()
})

testOnBothRenderers('a BasicEffect transforms sprites into view from outside the viewport', (fixture) => {
  const effect = new BasicEffect(fixture.device)
  effect.textureEnabled = effect.vertexColorEnabled = true
  effect.projection = Matrix.createOrthographicOffCenter(5000, 5000 + SIZE, SIZE, 0, 0, 1)
  fixture.batch.begin({ effect, samplerState: SamplerState.PointClamp })
  fixture.batch.draw(
    fixture.createTexture(Red, Blue),
    createPoint(5001),
    null,
    White,
    0,
    Vector2.Zero,
    1,
    SpriteEffects.FlipHorizontally,
  )
  fixture.batch.end()
  assert.deepEqual(fixture.readPixels().slice(0, 4), [Black, Blue, Red, Black])
})

testOnOpenGl('transformMatrix applies to a fragment-only effect, passed to begin or applied later', (fixture) => {
  const effect = new Effect(fixture.device, INVERT_SHADER)
  const transformMatrix = Matrix.createTranslation(2, 0, 0)
  fixture.batch.begin({ effect, transformMatrix })
  fixture.batch.draw(fixture.createTexture(Red), createPoint(0), White)
  fixture.batch.draw(fixture.createTexture(Blue), createPoint(1), White)
  fixture.batch.end()
  fixture.batch.begin({ sortMode: SpriteSortMode.Immediate, transformMatrix })
  effect.currentTechnique.passes[0].apply()
  fixture.batch.draw(fixture.createTexture(Lime), createPoint(2), White)
  fixture.batch.end()
  assert.deepEqual(fixture.readPixels().slice(1, 5), [Black, Color.Cyan, Color.Yellow, Color.Magenta])
})

testOnBothRenderers('rectangles and lines cover the expected pixels', (fixture) => {
  fixture.batch.begin()
  fixture.batch.drawRectangle(new Rectangle(1, 1, 10, 8), White, 2)
  fixture.batch.fillRectangle(new Rectangle(20, 2, 3, 4), White)
  fixture.batch.drawLine(createPoint(2, 15), createPoint(12, 15), White)
  fixture.batch.drawLine(createPoint(20, 30), createPoint(20, 20), White, 2)
  fixture.batch.end()
  const boxes = [
    [1, 1, 10, 8],
    [20, 2, 3, 4],
    [2, 15, 10, 1],
    [19, 20, 2, 10],
  ].map((box) => new Rectangle(...box))
  const holeBounds = new Rectangle(3, 3, 6, 4)
  assert.equal(
    fixture.readMask(),
    createMask((x, y) => boxes.some((box) => box.contains(x, y)) && !holeBounds.contains(x, y)),
  )
})

for (const zoom of [1, 8]) {
  testOnBothRenderers(`a translucent ring is round and uniform at zoom ${zoom}`, (fixture) => {
    fixture.batch.begin({ transformMatrix: Matrix.createScale(zoom) })
    fixture.batch.drawCircle(createPoint(16 / zoom, 12 / zoom), 14 / zoom, new Color(100, 0, 0, 100), 4 / zoom)
    fixture.batch.fillCircle(createPoint(16 / zoom, 12 / zoom), 6 / zoom, new Color(100, 0, 0, 100))
    fixture.batch.end()
    const getDistance = (x: number, y: number) => Math.hypot(x + 0.5 - 16, y + 0.5 - 12)
    assert.equal(
      fixture.readMask(),
      createMask((x, y) => getDistance(x, y) < 6 || Math.abs(getDistance(x, y) - 12) < 2),
    )
    assert.deepEqual(new Set(fixture.readPixels().map(({ r }) => r)), new Set([0, 100]))
  })
}

test('rotation agrees with Math.sin and Math.cos', () => {
  const sprite = new Sprite()
  for (let angle = 1e-3; angle < 1e7; angle *= -1.003) {
    sprite.rotation = angle
    sprite.computeSinCos()
    assert.ok(Math.hypot(sprite.sin - Math.sin(angle), sprite.cos - Math.cos(angle)) < 1e-8, `at ${angle}`)
  }
})

test('usage errors name the method and leave the batch usable', () => {
  using fixture = new GraphicsFixture()
  using otherFixture = new GraphicsFixture()
  const { batch, device } = fixture
  const texture = fixture.createTexture(White)
  const target = new RenderTarget2D(device, 4, 4)
  assert.throws(() => batch.draw(texture, createPoint(0), White), /SpriteBatch.draw: .*Call begin first/)
  assert.throws(() => batch.end(), /SpriteBatch.end: .*Call begin first/)
  assert.throws(() => batch.begin({ blend: BlendState.Opaque }), /the options sortMode, blendState/)
  assert.throws(() => batch.begin(0, SamplerState.PointClamp), /blendState must be a BlendState/)
  batch.begin()
  assert.throws(() => batch.begin(), /Call end before begin/)
  assert.throws(() => batch.draw(undefined, createPoint(0), White), /texture must not be undefined/)
  assert.throws(() => batch.draw(texture, 1, White), /position must be a Vector2 or a Rectangle, not 1/)
  assert.throws(() => batch.draw(texture, createPoint(0), 'red'), /color must be a Color, not 'red'/)
  assert.throws(
    () => batch.draw(otherFixture.createTexture(White), createPoint(0), White),
    /belongs to another GraphicsDevice/,
  )
  batch.draw(texture, createPoint(0), White)
  texture.dispose()
  assert.throws(() => batch.end(), { name: 'ObjectDisposedException' })

  device.setRenderTarget(target)
  batch.begin()
  batch.draw(target, createPoint(0), White)
  assert.throws(() => batch.end(), /is the bound render target/)

  assert.equal(device.metrics.sprites, 0)
  batch.dispose()
  assert.throws(() => batch.begin(), { name: 'ObjectDisposedException' })
})

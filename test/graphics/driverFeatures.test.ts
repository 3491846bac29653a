// The features that require the system OpenGL driver.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  Color,
  CompareFunction,
  DepthFormat,
  DepthStencilState,
  Effect,
  EffectParameterType,
  Game,
  OcclusionQuery,
  Rectangle,
  RenderTarget2D,
  SamplerState,
  SpriteBatch,
  SurfaceFormat,
  Texture2D,
  Texture3D,
  TextureAddressMode,
  TextureCube,
  TextureFilter,
  Vector2,
  Vector3,
  Vector4,
} from 'cna-run'
import { replayGame, startGame } from 'cna-run/testing'
import { createDirectoryWithFiles } from '../support/command.ts'
import { createRecordingFactory, type GlCall, testOnDriver, testOnEachDriver } from '../support/glDrivers.ts'
import { GraphicsFixture } from './GraphicsFixture.ts'

function testOnSystemDriver(title: string, body: (fixture: GraphicsFixture) => void): void {
  testOnDriver('system', title, () => {
    using fixture = new GraphicsFixture('opengl')
    body(fixture)
  })
}

const VOLUME_SHADER = `#extension GL_OES_texture_3D : enable
  uniform sampler2D Sprite;
  uniform sampler3D Volume;
  uniform vec3 Position;
  void main() { gl_FragColor = texture3D(Volume, Position); }`

const createColors = (count: number) => Array.from({ length: count }, (_, i) => new Color(8 * i, 255 - i, 7, 255))

function drawRectangle({ batch }: Pick<GraphicsFixture, 'batch'>, area: Rectangle, options = {}): void {
  batch.begin(options)
  batch.fillRectangle(area, Color.White)
  batch.end()
}

function sampleVolume(fixture: GraphicsFixture, volume: Texture3D, position: Vector3, settings = {}): Color {
  using effect = new Effect(fixture.device, VOLUME_SHADER)
  effect.parameters.get('Volume').setValue(volume)
  effect.parameters.get('Position').setValue(position)
  fixture.device.samplerStates[1] = new SamplerState({ filter: TextureFilter.Point, ...settings })
  drawRectangle(fixture, new Rectangle(0, 0, 1, 1), { effect })
  return fixture.readPixel(0, 0)
}

test('Texture3D stores whole levels and boxes, in any uncompressed format', () => {
  using fixture = new GraphicsFixture()
  const volume = new Texture3D(fixture.device, 3, 2, 8, true, SurfaceFormat.Single)
  assert.deepEqual([volume.width, volume.height, volume.depth, volume.levelCount], [3, 2, 8, 4])
  volume.setData(
    Float32Array.from({ length: 49 }, (_, i) => i - 1),
    1,
    48,
  )
  volume.setData(0, 1, 1, 3, 2, 6, 8, [-1, -2, -3, -4])
  const box = new Array(8)
  volume.getData(0, 0, 0, 2, 2, 6, 8, box)
  assert.deepEqual(box, [36, 37, 39, -1, 42, 43, 45, -3])
  volume.setData(2, 0, 0, 1, 1, 1, 2, [5])
  const level = new Float32Array(2).fill(9)
  volume.getData(2, 0, 0, 1, 1, 0, 2, level)
  assert.deepEqual([...level], [0, 5])
})

test('Texture3D rejects invalid sizes, formats, boxes and arrays, and leaves its texels unchanged', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  const volume = new Texture3D(device, 2, 2, 2, true)
  volume.setData(createColors(8))
  const invalidCalls: [() => unknown, RegExp][] = [
    [() => new Texture3D(device, 2, 2, 0), /depth must be .* from 1 to 2048, not 0/],
    [() => new Texture3D(device, 4096, 2, 2), /width must be .* from 1 to 2048/],
    [() => new Texture3D(device, 2048, 2048, 2048), /2048x2048x2048 is above the limit/],
    [() => new Texture3D(device, 4, 4, 4, false, SurfaceFormat.Dxt1), /must be uncompressed, not Dxt1/],
    [() => volume.setData(createColors(7)), /too short: 2x2x2 Color texels are 8 elements/],
    [() => volume.setData([...createColors(7).reverse(), 1]), /data\[7\] must be a Color/],
    [() => volume.setData(2, 0, 0, 1, 1, 0, 1, createColors(1)), /level must be .* from 0 to 1/],
    [() => volume.setData(1, 0, 0, 1, 1, 0, 2, createColors(2)), /back must be .* from 1 to 1, not 2/],
    [() => volume.getData(0, 1, 0, 1, 1, 0, 1, createColors(1)), /right must be .* from 2 to 2, not 1/],
    [
      () => new Effect(device, VOLUME_SHADER).parameters.get('Volume').setValue(fixture.createTexture(Color.Red)),
      /Volume/,
    ],
  ]
  for (const [action, message] of invalidCalls) assert.throws(action, message)
  const texels = new Array(8)
  volume.getData(texels)
  assert.deepEqual(texels, createColors(8))
  const parameter = new Effect(device, VOLUME_SHADER).parameters.get('Volume')
  parameter.setValue(volume)
  assert.deepEqual([parameter.parameterType, parameter.getValueTexture3D()], [EffectParameterType.Texture3D, volume])
})

testOnSystemDriver('an effect samples a Texture3D, before and after device loss', (fixture) => {
  const colors = createColors(24)
  const volume = new Texture3D(fixture.device, 2, 3, 4, true)
  volume.setData(colors)
  volume.setData(0, 1, 2, 2, 3, 3, 4, [Color.Red])
  volume.setData(1, 0, 0, 1, 1, 0, 2, [Color.Blue, Color.Yellow])
  colors[23] = Color.Red
  for (let pass = 0; pass < 2; pass++) {
    for (const index of [0, 1, 2, 6, 15, 23]) {
      const position = new Vector3(
        ((index % 2) + 0.5) / 2,
        (((index >> 1) % 3) + 0.5) / 3,
        (Math.floor(index / 6) + 0.5) / 4,
      )
      assert.deepEqual(sampleVolume(fixture, volume, position), colors[index])
    }
    assert.deepEqual(sampleVolume(fixture, volume, new Vector3(0, 0, 0.9), { maxMipLevel: 1 }), Color.Yellow)
    fixture.device.simulateDeviceLoss()
    fixture.device.restoreDevice()
  }
  const { Wrap, Clamp, Mirror, Border } = TextureAddressMode
  const sampleBeyondDepth = (addressW) =>
    sampleVolume(fixture, volume, new Vector3(0.1, 0.1, 1.3), { addressW, borderColor: Color.Teal })
  assert.deepEqual([Wrap, Clamp, Mirror, Border].map(sampleBeyondDepth), [
    colors[6],
    colors[18],
    colors[12],
    Color.Teal,
  ])

  const floatVolume = new Texture3D(fixture.device, 1, 1, 2, false, SurfaceFormat.Vector4)
  floatVolume.setData([new Vector4(-1, 0, 0, 1), new Vector4(3, 0, 0.4, 1)])
  const center = new Vector3(0.5, 0.5, 0.5)
  assert.deepEqual(sampleVolume(fixture, floatVolume, center, { filter: TextureFilter.Linear }), new Color(255, 0, 51))
})

/** Draws a 16x16 texture, whose mip level N has red 50 * N, at `size` pixels. Returns the sampled level. */
function sampleMipLevel(fixture: GraphicsFixture, size: number, settings: object): number {
  const texture = new Texture2D(fixture.device, 16, 16, true)
  for (let level = 0; level < 5; level++) {
    texture.setData(level, null, new Array((16 >> level) ** 2).fill(new Color(50 * level, 0, 0)))
  }
  fixture.batch.begin({ samplerState: new SamplerState({ filter: TextureFilter.Point, ...settings }) })
  fixture.batch.draw(texture, new Rectangle(0, 0, size, size), Color.White)
  fixture.batch.end()
  return fixture.readPixel(0, 0).r / 50
}

testOnSystemDriver('mipMapLevelOfDetailBias and maxMipLevel select the mip level', (fixture) => {
  const cases: [size: number, settings: object, level: number][] = [
    [4, {}, 2],
    [4, { mipMapLevelOfDetailBias: -1 }, 1],
    [4, { mipMapLevelOfDetailBias: 2 }, 4],
    [4, { maxMipLevel: 1 }, 2],
    [16, { maxMipLevel: 3 }, 3],
    [16, { maxMipLevel: 2 ** 31 }, 4],
    [4, { maxMipLevel: 1, mipMapLevelOfDetailBias: -2 }, 1],
    [16, {}, 0],
  ]
  for (const [size, settings, level] of cases) {
    assert.equal(sampleMipLevel(fixture, size, settings), level, JSON.stringify(settings))
  }
})

function drawWithBorder(fixture: GraphicsFixture, settings = {}): void {
  const samplerState = new SamplerState({
    filter: TextureFilter.Point,
    addressU: TextureAddressMode.Border,
    ...settings,
  })
  fixture.batch.begin({ samplerState })
  fixture.batch.draw(fixture.createTexture(Color.Red), Vector2.Zero, new Rectangle(-1, 0, 3, 2), Color.White)
  fixture.batch.end()
}

testOnSystemDriver('TextureAddressMode.Border samples borderColor, which defaults to white', (fixture) => {
  for (const [settings, color] of [
    [{}, Color.White],
    [{ borderColor: Color.CornflowerBlue }, Color.CornflowerBlue],
  ]) {
    drawWithBorder(fixture, settings)
    assert.deepEqual(
      [0, 1, 2].map((x) => fixture.readPixel(x, 1)),
      [color, Color.Red, color],
    )
  }
})

test('maxMipLevel, mipMapLevelOfDetailBias and borderColor are validated', () => {
  using fixture = new GraphicsFixture()
  for (const settings of [{ maxMipLevel: -1 }, { mipMapLevelOfDetailBias: Number.NaN }, { borderColor: 0xff }]) {
    const message = new RegExp(`SamplerState.${Object.keys(settings)[0]} must be`)
    assert.throws(() => fixture.device.samplerStates.set(0, new SamplerState(settings)), message)
  }
})

function waitForPixelCount(query: OcclusionQuery): number {
  while (!query.isComplete);
  return query.pixelCount
}

testOnSystemDriver('an occlusion query counts exactly the pixels that pass the depth test', (fixture) => {
  const { device } = fixture
  const query = new OcclusionQuery(device)
  const countPixels = (draw: () => void) => {
    query.begin()
    draw()
    query.end()
    return waitForPixelCount(query)
  }
  const options = { depthStencilState: new DepthStencilState({ depthBufferFunction: CompareFunction.Less }) }
  assert.equal(
    countPixels(() => drawRectangle(fixture, new Rectangle(0, 0, 10, 10), options)),
    100,
  )
  assert.equal(
    countPixels(() => drawRectangle(fixture, new Rectangle(5, 5, 10, 10), options)),
    75,
  )
  assert.equal(
    countPixels(() => drawRectangle(fixture, new Rectangle(0, 0, 10, 10), options)),
    0,
  )
  assert.equal(
    countPixels(() => device.clear(Color.Black)),
    0,
  )
  drawRectangle(fixture, new Rectangle(0, 0, 9, 9))
  assert.equal(query.pixelCount, 0)

  // Neither the extra samples nor the renderer's own copy into the multisample buffer are counted.
  const target = new RenderTarget2D(device, 8, 8, false, SurfaceFormat.Color, DepthFormat.None, 4)
  assert.equal(target.multiSampleCount, 4)
  const pixelCount = countPixels(() => {
    drawRectangle(fixture, new Rectangle(0, 0, 1, 7))
    target.setData(new Uint32Array(64))
    device.setRenderTarget(target)
    drawRectangle(fixture, new Rectangle(0, 0, 4, 5))
    device.setRenderTarget(null)
  })
  assert.equal(pixelCount, 27)
})

testOnSystemDriver(
  'an occlusion query remains usable after device loss, and can be disposed while active',
  (fixture) => {
    const { device } = fixture
    const [endedQuery, activeQuery] = [new OcclusionQuery(device), new OcclusionQuery(device)]
    for (const query of [endedQuery, activeQuery]) {
      query.begin()
      drawRectangle(fixture, new Rectangle(0, 0, 2, 2))
      if (query === endedQuery) query.end()
    }
    device.simulateDeviceLoss()
    device.restoreDevice()
    drawRectangle(fixture, new Rectangle(0, 0, 3, 3))
    activeQuery.end()
    assert.deepEqual([endedQuery, activeQuery].map(waitForPixelCount), [0, 9])
    activeQuery.begin()
    drawRectangle(fixture, new Rectangle(0, 0, 3, 3))
    activeQuery.dispose()
    endedQuery.begin()
    drawRectangle(fixture, new Rectangle(0, 0, 1, 5))
    endedQuery.end()
    assert.equal(waitForPixelCount(endedQuery), 5)
  },
)

test('an occlusion query rejects calls in the wrong order, and counts 0 on the null renderer', () => {
  using fixture = new GraphicsFixture()
  const query = new OcclusionQuery(fixture.device)
  const assertRejected = (action: () => unknown, message: RegExp) =>
    assert.throws(action, { name: 'InvalidOperationException', message })
  assertRejected(() => query.end(), /Call begin first/)
  assertRejected(() => query.pixelCount, /not available/)
  query.begin()
  assert.equal(query.isComplete, false)
  assertRejected(() => query.begin(), /this query is active/)
  assertRejected(() => new OcclusionQuery(fixture.device).begin(), /another query is active/)
  query.end()
  assert.deepEqual([query.isComplete, query.pixelCount], [true, 0])
  query.dispose()
  assert.throws(() => query.begin(), { name: 'ObjectDisposedException' })
})

/** Draws a rectangle whose width depends on the previous query's result, or on the absence of queries. */
class QueryGame extends Game {
  readonly batch = new SpriteBatch(this.graphicsDevice)
  readonly pixelCounts: number[] = []

  protected override draw(): void {
    const width = this.pixelCounts.at(-1) ?? 1
    try {
      using query = new OcclusionQuery(this.graphicsDevice)
      query.begin()
      drawRectangle(this, new Rectangle(0, 0, width, 2))
      query.end()
      this.pixelCounts.push(waitForPixelCount(query))
    } catch {
      this.pixelCounts.push(-1)
    }
  }
}

testOnEachDriver("a replay without OpenGL returns the recorded driver's query results", async (driverName, t) => {
  const record = join(createDirectoryWithFiles(t), 'query.rec')
  const expected = driverName === 'system' ? [2, 4, 8] : [-1, -1, -1]
  {
    using play = startGame(QueryGame, { renderer: 'opengl', record })
    play.step(3)
    assert.deepEqual(play.game.pixelCounts, expected)
  }
  using replay = await replayGame(QueryGame, record)
  assert.deepEqual(replay.game.pixelCounts, expected)
})

/** A DXT1 block of one RGB565 colour. */
const createColorBlock = (color: number) => [color & 0xff, color >> 8, 0, 0, 0, 0, 0, 0]

testOnEachDriver(
  'DXT blocks are uploaded compressed to the system driver, and render identically on both drivers',
  (driverName) => {
    const calls: GlCall[] = []
    using fixture = new GraphicsFixture(createRecordingFactory(driverName, calls))
    const { device, batch } = fixture
    const alphaBlocks = { Dxt1: [], Dxt3: Array(8).fill(255), Dxt5: [255, 0, 0, 0, 0, 0, 0, 0] }
    for (const [formatName, alphaBlock] of Object.entries(alphaBlocks)) {
      const createBlock = (color: number) => Uint8Array.of(...alphaBlock, ...createColorBlock(color))
      const texture = new Texture2D(device, 8, 4, true, SurfaceFormat[formatName])
      const partialBlockTexture = new Texture2D(device, 3, 3, false, SurfaceFormat[formatName])
      new TextureCube(device, 4, true, SurfaceFormat[formatName]).setData(5, createBlock(0))
      calls.length = 0
      texture.setData(0, new Rectangle(4, 0, 4, 4), createBlock(0xf800))
      texture.setData(2, null, createBlock(0x07e0))
      partialBlockTexture.setData(createBlock(0x001f))
      assert.deepEqual(
        calls.filter(({ name }) => name === 'compressedTexSubImage2D').map(({ values }) => values.at(-1)),
        driverName === 'system' ? [createBlock(0xf800), createBlock(0x07e0)] : [],
      )
      for (let pass = 0; pass < 2; pass++) {
        device.clear(Color.Teal)
        batch.begin({ samplerState: SamplerState.PointClamp })
        batch.draw(texture, Vector2.Zero, Color.White)
        batch.draw(texture, new Rectangle(10, 0, 2, 1), Color.White)
        batch.draw(partialBlockTexture, new Vector2(20, 0), Color.White)
        batch.end()
        const expected = [Color.Red, Color.Lime, Color.Blue]
        // The block that was never written is transparent.
        if (pass === 0) assert.deepEqual(fixture.readPixel(0, 0), Color.Teal)
        assert.deepEqual(
          [4, 10, 22].map((x) => fixture.readPixel(x, 0)),
          expected,
          formatName,
        )
        device.simulateDeviceLoss()
        device.restoreDevice()
      }
    }
  },
)

function assertFeaturesUnsupported(fixture: GraphicsFixture, t): void {
  const { device } = fixture
  const error = { name: 'NotSupportedException', message: /is not supported by .*--gl-driver system/ }
  assert.throws(() => new Texture3D(device, 1, 1, 1), error)
  assert.throws(() => new OcclusionQuery(device), error)
  if (device.supportsShaders) assert.throws(() => new Effect(device, VOLUME_SHADER), error)

  const consoleError = t.mock.method(console, 'error', () => {})
  for (let frame = 0; frame < 2; frame++) {
    assert.equal(sampleMipLevel(fixture, 4, { mipMapLevelOfDetailBias: -1, maxMipLevel: 3 }), 2)
  }
  const notices = consoleError.mock.calls.map((call) => call.arguments[0]).join('\n')
  assert.match(notices, /^.*mipMapLevelOfDetailBias .*--gl-driver system.*ignored\.\n.*maxMipLevel .*ignored\.$/)
  assert.throws(() => drawWithBorder(fixture), error)
}

testOnDriver('angle', 'the error or notice for an unsupported feature suggests --gl-driver system', (t) => {
  using fixture = new GraphicsFixture('opengl')
  assertFeaturesUnsupported(fixture, t)
})

test('the error or notice for an unsupported feature suggests --gl-driver system (software)', (t) => {
  using fixture = new GraphicsFixture('software')
  assertFeaturesUnsupported(fixture, t)
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BasicEffect,
  Color,
  Matrix,
  PrimitiveType,
  Random,
  RasterizerState,
  Rectangle,
  RenderTarget2D,
  SpriteSortMode,
  Vector2,
  Vector3,
  VertexPositionColorTexture,
  Viewport,
} from 'cna-run'
import fc from 'fast-check'
import { GraphicsFixture, SIZE, testOnBothRenderers } from './GraphicsFixture.ts'

/**
 * The initial back buffer is 800x480, so culling starts beyond that size. The scenes surround its bottom right corner.
 */
const SCENE_ORIGIN = new Vector3(760, 440, 0)
const CAMERAS = [
  Matrix.Identity,
  Matrix.createTranslation(-20.5, 13, 0),
  Matrix.createScale(-1.5, 0.75, 1).multiply(Matrix.createTranslation(90, 0, 0)),
  Matrix.createRotationZ(0.7).multiply(Matrix.createTranslation(30, -20, 0)),
  Matrix.createRotationZ(2.5).multiply(Matrix.createTranslation(100, 40, 0)),
].map((camera) => camera.multiply(Matrix.createTranslation(SCENE_ORIGIN)))
const SURFACE_CHANGES = ['viewport', 'renderTarget', 'backBuffer'] as const

interface Scene {
  readonly seed: number
  readonly hasCircles: boolean
  readonly camera: Matrix
  readonly sortMode: SpriteSortMode
  readonly surfaceChange: (typeof SURFACE_CHANGES)[number]
  readonly width: number
  readonly height: number
}

interface DrawCall {
  readonly depth: number
  readonly textureIndex: number
  draw(): void
}

/** Creates random calls of every overload. A call often repeats most of the previous arguments, as in a tile map. */
function createDrawCalls(fixture: GraphicsFixture, { seed, hasCircles }: Scene): DrawCall[] {
  const { batch } = fixture
  const random = new Random(seed)
  const textures = [
    fixture.createTexture(Color.Red, Color.Lime, Color.Blue),
    fixture.createTexture(Color.White, Color.Gray, Color.Tan),
  ]
  const font = fixture.play.game.content.loadDefaultFont(12)
  const colors = [Color.White, Color.Yellow.multiply(0.5), Color.Cyan.multiply(0.75)]
  const getCoordinate = () => (random.next(40) ? random.next(-240, 560) / 4 : [Number.NaN, 1e9, -1e39][random.next(3)])
  const choices = [0, 0, 0, 0, 0, 0, 0]
  return Array.from({ length: 80 }, () => {
    choices[random.next(choices.length)] = random.next(2520)
    const overloadIndex = choices[0] % (hasCircles ? 9 : 8)
    const texture = textures[choices[1] % 2]
    const color = colors[choices[2] % 3]
    const position = new Vector2(getCoordinate(), getCoordinate())
    const destination = new Rectangle(position.x, position.y, (choices[3] % 40) - 9, (choices[4] % 40) - 9)
    const source = new Rectangle(random.next(2), random.next(2), 1 + (choices[5] % 2), 1 + (choices[6] % 2))
    const scale = new Vector2(random.next(-12, 12), random.next(-12, 12))
    const origin = new Vector2(random.next(-4, 4), random.next(-4, 4))
    const [rotation, effects, radius] = [random.nextDouble() * 7, random.next(4), random.next(60)]
    const depth = overloadIndex < 4 ? 0 : random.next(3) / 2
    const drawFunctions = [
      () => batch.draw(texture, position, color),
      () => batch.draw(texture, destination, color),
      () => batch.draw(texture, destination, source, color),
      () => batch.draw(texture, destination, source, color),
      () => batch.draw(texture, position, source, color, rotation, origin, scale, effects, depth),
      () => batch.drawString(font, 'HHH', position, color, rotation, origin, 2, effects, depth),
      () => batch.drawLine(position, position.add(scale.multiply(5)), color, 3, depth),
      () => batch.drawRectangle(destination, color, 2, depth),
      () => batch.drawCircle(position, radius, color, 1 + effects * 9, depth),
    ]
    const textureIndex = overloadIndex < 5 ? textures.indexOf(texture) : Math.min(overloadIndex - 3, 3)
    return { depth, textureIndex, draw: drawFunctions[overloadIndex] }
  })
}

function sortDrawCalls(calls: DrawCall[], sortMode: SpriteSortMode): DrawCall[] {
  const getFirstUse = (call: DrawCall) => calls.findIndex(({ textureIndex }) => textureIndex === call.textureIndex)
  if (sortMode === SpriteSortMode.Texture) return calls.toSorted((a, b) => getFirstUse(a) - getFirstUse(b))
  if (sortMode === SpriteSortMode.FrontToBack) return calls.toSorted((a, b) => a.depth - b.depth)
  return sortMode === SpriteSortMode.BackToFront ? calls.toSorted((a, b) => b.depth - a.depth) : calls
}

function changeSurface(fixture: GraphicsFixture, { surfaceChange, width, height }: Scene): RenderTarget2D | null {
  const { device } = fixture
  const target = surfaceChange === 'renderTarget' ? new RenderTarget2D(device, width, height) : null
  if (target) device.setRenderTarget(target)
  if (surfaceChange === 'backBuffer')
    device.reset(Object.assign(device.presentationParameters, { backBufferWidth: width, backBufferHeight: height }))
  if (surfaceChange === 'viewport') device.viewport = new Viewport(SIZE - width, SIZE - height, width, height)
  return target
}

/**
 * Changes the surface before `begin` if `changeIndex` is -1, and otherwise before the call at that index. If
 * `isImmediate` is true, the calls are presorted and drawn in `Immediate` mode, which never culls.
 */
function renderScene(scene: Scene, changeIndex: number, isImmediate: boolean) {
  using fixture = new GraphicsFixture('software')
  const { batch, device } = fixture
  const sortMode = isImmediate ? SpriteSortMode.Immediate : scene.sortMode
  const calls = sortDrawCalls(createDrawCalls(fixture, scene), isImmediate ? scene.sortMode : SpriteSortMode.Deferred)
  let target = changeIndex < 0 ? changeSurface(fixture, scene) : null
  batch.begin({ sortMode, transformMatrix: scene.camera, rasterizerState: RasterizerState.CullNone })
  for (const [index, { draw }] of calls.entries()) {
    if (index === changeIndex) target = changeSurface(fixture, scene)
    draw()
  }
  batch.end()
  device.setRenderTarget(null)
  const { width, height } = target ?? device.presentationParameters.bounds
  const pixels = Buffer.alloc(4 * width * height)
  if (target) target.getData(pixels)
  else device.getBackBufferData(pixels)
  return { pixels, spriteCount: device.metrics.sprites }
}

test('a culled batch draws the same pixels as an immediate batch, whenever the surface changes', () => {
  const sceneArbitrary = fc.record({
    seed: fc.nat(),
    hasCircles: fc.boolean(),
    camera: fc.constantFrom(...CAMERAS),
    sortMode: fc.constantFrom(
      SpriteSortMode.Deferred,
      SpriteSortMode.Texture,
      SpriteSortMode.BackToFront,
      SpriteSortMode.FrontToBack,
    ),
    surfaceChange: fc.constantFrom(...SURFACE_CHANGES),
    width: fc.integer({ min: 770, max: 890 }),
    height: fc.integer({ min: 450, max: 570 }),
  })
  let culledCount = 0
  const property = fc.property(sceneArbitrary, fc.nat(79), (scene, changeIndex) => {
    const expected = renderScene(scene, -1, true)
    const changedBeforeBegin = renderScene(scene, -1, false)
    const changedAfterBegin = renderScene(scene, changeIndex, false)
    assert.ok(changedBeforeBegin.pixels.equals(expected.pixels), 'pixels with the surface changed before begin')
    assert.ok(changedAfterBegin.pixels.equals(expected.pixels), 'pixels with the surface changed after begin')
    // A circle is tessellated for the assumed viewport, which can add a row in the margin outside the actual one.
    if (!scene.hasCircles) assert.equal(changedAfterBegin.spriteCount, changedBeforeBegin.spriteCount)
    culledCount += expected.spriteCount - changedAfterBegin.spriteCount
  })
  fc.assert(property, { seed: 10, numRuns: 100 })
  assert.ok(culledCount > 2000, `${culledCount} sprites were culled`)
})

testOnBothRenderers(
  'a sprite in the last column of a maxTextureSize render target created after begin is drawn',
  (fixture) => {
    const { batch, device } = fixture
    const width = device.renderer.capabilities.maxTextureSize
    batch.begin()
    batch.draw(fixture.createTexture(Color.Red), new Vector2(width - 1, 0), Color.White)
    const target = new RenderTarget2D(device, width, 1)
    device.setRenderTarget(target)
    batch.end()
    const colors = new Array(2)
    target.getData(0, new Rectangle(width - 2, 0, 2, 1), colors)
    assert.deepEqual(colors, [Color.Black, Color.Red])
  },
)

testOnBothRenderers(
  'a batch leaves the same texture and program on the device whether or not its sprites are culled',
  (fixture) => {
    const { batch, device } = fixture
    const textures = [fixture.createTexture(Color.Red), fixture.createTexture(Color.Lime)]
    const triangle = [new Vector3(0, 8, 0), new Vector3(20, 8, 0), new Vector3(0, 28, 0)].map(
      (position) => new VertexPositionColorTexture(position, Color.White, Vector2.Zero),
    )
    for (const x of [-500, 0, 500]) {
      device.clear(Color.Black)
      new BasicEffect(device).currentTechnique.passes[0].apply()
      batch.begin()
      for (const texture of textures) batch.draw(texture, new Vector2(x, 0), Color.White)
      batch.end()
      assert.equal(device.textures[0], textures[1])
      device.drawUserPrimitives(PrimitiveType.TriangleList, triangle, 0, 1)
      assert.deepEqual(fixture.readPixel(2, 10), Color.Lime)
    }
  },
)

import assert from 'node:assert/strict'
import {
  AlphaTestEffect,
  BasicEffect,
  BlendState,
  BufferUsage,
  ClearOptions,
  Color,
  CubeMapFace,
  DepthStencilState,
  DualTextureEffect,
  EnvironmentMapEffect,
  FillMode,
  type GlDriverName,
  type GraphicsDevice,
  IndexBuffer,
  IndexElementSize,
  Matrix,
  PrimitiveType,
  RasterizerState,
  Rectangle,
  RenderTarget2D,
  SamplerState,
  SkinnedEffect,
  SpriteBatch,
  SurfaceFormat,
  TextureCube,
  Vector3,
  VertexBuffer,
  VertexBufferBinding,
  VertexPositionColor,
  Viewport,
} from 'cna-run'
import { createSquareVertices, createStripeTexture, drawSquare, SQUARE_LAYOUT } from '../graphics/effects/drawing.ts'
import { createRecordingFactory, type GlCall, testOnEachDriver } from '../support/glDrivers.ts'
import { startReferenceGame } from '../support/referenceScenes.ts'

type StockEffect = BasicEffect | AlphaTestEffect | DualTextureEffect | EnvironmentMapEffect | SkinnedEffect

/** Overlapping translucent squares, so that the image depends on every draw and on the draw order. */
class SquareScene {
  readonly device: GraphicsDevice
  readonly vertices: VertexBuffer
  /** Two identical index buffers. Draws that alternate between them are never merged. */
  readonly indices: IndexBuffer[]
  readonly #preventsMerging: boolean
  effect: StockEffect
  drawRange = { type: PrimitiveType.TriangleList, baseVertex: 0, startIndex: 0, count: 2 }
  isTinted = true
  #drawCount = 0

  constructor(device: GraphicsDevice, preventsMerging: boolean) {
    this.device = device
    this.#preventsMerging = preventsMerging
    this.vertices = this.createVertices(0.2)
    this.indices = [0, 1].map(() => new IndexBuffer(device, IndexElementSize.SixteenBits, 6, BufferUsage.None))
    this.setIndices(0, 1, 2, 3, 2, 1)
    this.effect = this.configureEffect(new BasicEffect(device), { textureEnabled: true })
    device.setVertexBuffer(this.vertices)
    device.blendState = BlendState.AlphaBlend
    device.depthStencilState = DepthStencilState.None
    device.clear(Color.Navy)
  }

  createVertices(size: number): VertexBuffer {
    const buffer = new VertexBuffer(this.device, SQUARE_LAYOUT, 8, BufferUsage.None)
    buffer.setData(Float32Array.of(...createSquareVertices(size), ...createSquareVertices(size / 2)))
    return buffer
  }

  setIndices(...indices: number[]): void {
    for (const buffer of this.indices) buffer.setData(Uint16Array.from(indices))
  }

  configureEffect<T extends StockEffect>(effect: T, settings: Partial<T> = {}): T {
    if ('enableDefaultLighting' in effect) effect.enableDefaultLighting()
    effect.texture = createStripeTexture(this.device, Color.White, Color.Orange)
    effect.view = Matrix.createTranslation(0, 0, -3)
    effect.projection = Matrix.createPerspectiveFieldOfView(0.8, 4 / 3, 1, 10)
    return Object.assign(effect, { alpha: 0.5, fogStart: 2, fogEnd: 6, fogColor: Vector3.UnitY }, settings)
  }

  drawSquares(squareCount: number): void {
    const { device, effect, drawRange } = this
    for (const end = this.#drawCount + squareCount; this.#drawCount < end; this.#drawCount++) {
      const i = this.#drawCount
      const translation = Matrix.createTranslation(1.3 * Math.sin(0.7 * i), Math.cos(1.1 * i), 0.5 * Math.sin(i))
      effect.world = Matrix.createFromYawPitchRoll(0.6 * Math.sin(i), 0.3, i).multiply(translation)
      if (this.isTinted) effect.diffuseColor = new Vector3((i % 3) / 2, (i % 5) / 4, (i % 7) / 6)
      effect.currentTechnique.passes[0].apply()
      device.indices = this.indices[this.#preventsMerging ? i % 2 : 0]
      device.drawIndexedPrimitives(drawRange.type, drawRange.baseVertex, 0, 4, drawRange.startIndex, drawRange.count)
    }
  }
}

/** Asserts that `drawScene` renders identically with and without merging. Returns the number of merged draws. */
function compareMergedWithUnmerged(driverName: GlDriverName, drawScene: (squares: SquareScene) => void): number {
  const [unmergedResult, mergedResult] = [true, false].map((preventsMerging) => {
    const calls: GlCall[] = []
    using play = startReferenceGame(createRecordingFactory(driverName, calls))
    const device = play.game.graphicsDevice
    drawScene(new SquareScene(device, preventsMerging))
    const pixels = new Uint32Array(160 * 120)
    device.getBackBufferData(new Uint8Array(pixels.buffer))
    const mergedCount = calls
      .filter(({ name }) => name === 'drawElementsInstanced')
      .reduce((sum, { values }) => sum + Number(values[4]), 0)
    return { pixels, mergedCount, metrics: { ...device.metrics } }
  })
  assert.equal(unmergedResult.mergedCount, 0)
  assert.ok(new Set(unmergedResult.pixels).size > 20, 'the scene must have more than 20 distinct colours')
  assert.equal(mergedResult.pixels.filter((pixel, i) => pixel !== unmergedResult.pixels[i]).length, 0, 'pixels differ')
  assert.deepEqual(mergedResult.metrics, unmergedResult.metrics)
  return mergedResult.mergedCount
}

function createEnvironmentMap(device: GraphicsDevice): TextureCube {
  const cube = new TextureCube(device, 1, false, SurfaceFormat.Color)
  cube.setData(CubeMapFace.PositiveZ, [Color.Red])
  return cube
}

const EFFECT_SETUPS: Record<string, (scene: SquareScene) => Partial<SquareScene>> = {
  'lit BasicEffect': () => ({}),
  'unlit BasicEffect in fog': (scene) => ({
    effect: scene.configureEffect(new BasicEffect(scene.device), { lightingEnabled: false, fogEnabled: true }),
  }),
  'BasicEffect lit per pixel': (scene) => ({
    effect: scene.configureEffect(new BasicEffect(scene.device), { preferPerPixelLighting: true, fogEnabled: true }),
    isTinted: false,
  }),
  AlphaTestEffect: (scene) => ({ effect: scene.configureEffect(new AlphaTestEffect(scene.device)) }),
  DualTextureEffect: (scene) => ({
    effect: scene.configureEffect(new DualTextureEffect(scene.device), {
      texture2: createStripeTexture(scene.device, Color.Gray, Color.Lime),
    }),
  }),
  EnvironmentMapEffect: (scene) => ({
    effect: scene.configureEffect(new EnvironmentMapEffect(scene.device), {
      environmentMap: createEnvironmentMap(scene.device),
    }),
  }),
  SkinnedEffect: (scene) => ({ effect: scene.configureEffect(new SkinnedEffect(scene.device)), isTinted: false }),
}

for (const [name, createSettings] of Object.entries(EFFECT_SETUPS)) {
  testOnEachDriver(`a long run of draws with ${name} is merged, and renders identically`, (driverName) => {
    assert.ok(
      compareMergedWithUnmerged(driverName, (scene) => Object.assign(scene, createSettings(scene)).drawSquares(1000)) >
        950,
    )
  })
}

testOnEachDriver('uniforms that cannot be converted to attributes retain their values', (driverName) => {
  for (const settings of [{ fogEnabled: true }, { preferPerPixelLighting: true }]) {
    compareMergedWithUnmerged(driverName, (scene) =>
      Object.assign(scene, { effect: scene.configureEffect(new SkinnedEffect(scene.device), settings) }).drawSquares(
        60,
      ),
    )
  }
})

testOnEachDriver('draws with a per-instance vertex stream are not merged', (driverName) => {
  const mergedCount = compareMergedWithUnmerged(driverName, (scene) => {
    const colors = new VertexBuffer(scene.device, VertexPositionColor, 1, BufferUsage.None)
    colors.setData([new VertexPositionColor(Vector3.Zero, Color.Yellow)])
    scene.device.setVertexBuffers(scene.vertices, new VertexBufferBinding(colors, 0, 1))
    Object.assign(scene.effect, { vertexColorEnabled: true })
    scene.drawSquares(60)
  })
  assert.equal(mergedCount, 0)
})

const assign = Object.assign
const STATE_CHANGES: Record<string, (scene: SquareScene) => unknown> = {
  'a shared uniform': (scene) => assign(scene.effect, { specularPower: 1 }),
  'the camera': (scene) => assign(scene.effect, { view: Matrix.createTranslation(0.3, 0, -4) }),
  'the program': (scene) => assign(scene.effect, { fogEnabled: true }),
  'the texture': (scene) => assign(scene.effect, { texture: createStripeTexture(scene.device, Color.Lime) }),
  'the texels': (scene) => scene.effect.texture?.setData([Color.Red, Color.Blue]),
  'the sampler': (scene) => scene.device.samplerStates.set(0, SamplerState.PointClamp),
  'the blend state': (scene) => assign(scene.device, { blendState: BlendState.Additive }),
  'the depth state': (scene) => assign(scene.device, { depthStencilState: DepthStencilState.Default }),
  'the cull mode': (scene) => assign(scene.device, { rasterizerState: RasterizerState.CullClockwise }),
  'the fill mode': (scene) =>
    assign(scene.device, { rasterizerState: assign(new RasterizerState(), { fillMode: FillMode.WireFrame }) }),
  'the scissor': (scene) =>
    assign(scene.device, {
      rasterizerState: assign(new RasterizerState(), { scissorTestEnable: true }),
      scissorRectangle: new Rectangle(0, 0, 80, 60),
    }),
  'the viewport': (scene) => assign(scene.device, { viewport: new Viewport(40, 0, 80, 60) }),
  'the vertices': (scene) => scene.vertices.setData(Float32Array.from(createSquareVertices(0.1))),
  'the vertex offset': (scene) => scene.device.setVertexBuffer(scene.vertices, 4),
  'the indices': (scene) => scene.setIndices(0, 1, 2, 0, 1, 3),
  'the base vertex': (scene) => assign(scene.drawRange, { baseVertex: 4 }),
  'the primitive count': (scene) => assign(scene.drawRange, { count: 1 }),
  'the start index': (scene) => {
    scene.drawRange.count = 1
    scene.drawSquares(30)
    scene.drawRange.startIndex = 3
  },
  'the primitive type': (scene) => assign(scene.drawRange, { type: PrimitiveType.LineList, count: 3 }),
  'a clear': (scene) => scene.device.clear(ClearOptions.Target, Color.Teal, 1, 0),
  'a draw of user primitives': (scene) => drawSquare(scene.device, 0.5),
  'a draw without indices': (scene) => scene.device.drawPrimitives(PrimitiveType.TriangleStrip, 4, 2),
  'a sprite': (scene) => {
    const batch = new SpriteBatch(scene.device)
    batch.begin()
    batch.draw(createStripeTexture(scene.device, Color.Red), new Rectangle(0, 0, 80, 120), Color.White)
    batch.end()
  },
  'the render target': (scene) => {
    const target = new RenderTarget2D(scene.device, 160, 120)
    scene.device.setRenderTarget(target)
    scene.drawSquares(30)
    scene.device.setRenderTarget(null)
    scene.effect.texture = target
  },
  'a disposed texture': (scene) => {
    const { texture } = scene.effect
    const replacement = createStripeTexture(scene.device, Color.Lime)
    scene.drawSquares(30)
    texture?.dispose()
    scene.effect.texture = replacement
  },
  'a disposed buffer': (scene) => {
    const replacement = scene.createVertices(0.1)
    scene.drawSquares(30)
    scene.vertices.dispose()
    scene.device.setVertexBuffer(replacement)
  },
  'a lost device': (scene) => {
    scene.device.simulateDeviceLoss()
    scene.device.restoreDevice()
  },
}

for (const [name, applyChange] of Object.entries(STATE_CHANGES)) {
  testOnEachDriver(`a change in the middle of a run applies only to subsequent draws: ${name}`, (driverName) => {
    const mergedCount = compareMergedWithUnmerged(driverName, (scene) => {
      scene.drawSquares(30)
      applyChange(scene)
      scene.drawSquares(30)
    })
    assert.ok(mergedCount > 0)
  })
}

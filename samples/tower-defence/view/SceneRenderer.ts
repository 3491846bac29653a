import {
  BasicEffect,
  BlendState,
  Color,
  CompareFunction,
  DepthStencilState,
  type Game,
  type GraphicsDevice,
  Matrix,
  Plane,
  RasterizerState,
  type SpriteBatch,
  StencilOperation,
  Texture2D,
  Vector3,
} from 'cna-run'
import type { Battle } from '../rules/Battle.ts'
import { OrbitCamera } from './OrbitCamera.ts'
import { ParticleSystem3D } from './ParticleSystem3D.ts'
import { createWorldMatrix, PosableModel } from './PosableModel.ts'
import { UnitRenderer } from './UnitRenderer.ts'

const DIRECTION_TO_SUN = Vector3.normalize(new Vector3(-0.8, 1, 0.45))
const SHADOW_MATRIX = Matrix.createShadow(DIRECTION_TO_SUN, new Plane(Vector3.Up, 0))
const SHADOW_COLOR = new Vector3(0, 0.05, 0.35)

/** The selected tile, and the range of the existing or selected tower for that tile. */
export interface TileMarker {
  position: Vector3
  color: Color
  range: number
}

/** Draws the 3D scene in the order sky, ground, shadows, other models, particles and marker. */
export class SceneRenderer {
  readonly camera: OrbitCamera
  readonly particles = new ParticleSystem3D()
  readonly #device: GraphicsDevice
  readonly #batch: SpriteBatch
  readonly #effect: BasicEffect
  readonly #sky: Texture2D
  readonly #unitRenderer: UnitRenderer
  readonly #models: Record<string, PosableModel>
  /** Writes 1 to the stencil buffer for each ground pixel. */
  readonly #groundStencilState = new DepthStencilState({
    stencilEnable: true,
    referenceStencil: 1,
    stencilPass: StencilOperation.Replace,
  })
  /**
   * Passes where the stencil value is 1 and resets it to 0, so shadows are clipped to the ground and never blend twice.
   */
  readonly #shadowStencilState = new DepthStencilState({
    depthBufferEnable: false,
    stencilEnable: true,
    referenceStencil: 1,
    stencilFunction: CompareFunction.Equal,
    stencilPass: StencilOperation.Zero,
  })
  #timeSeconds = 0

  constructor({ graphicsDevice, content }: Game, batch: SpriteBatch) {
    this.#device = graphicsDevice
    this.#batch = batch
    this.#effect = createDaylightEffect(graphicsDevice)
    this.camera = new OrbitCamera(graphicsDevice)
    this.#sky = content.load(Texture2D, 'sky')
    this.#unitRenderer = new UnitRenderer(content, this.#effect, this.camera)
    const modelNames = ['ground', 'cliffs', 'horizon', 'cursor', 'ring']
    this.#models = Object.fromEntries(modelNames.map((name) => [name, new PosableModel(content, name, this.#effect)]))
  }

  update(elapsedSeconds: number): void {
    this.#timeSeconds += elapsedSeconds
    this.camera.update(elapsedSeconds)
    this.particles.update(elapsedSeconds)
  }

  draw(battle: Battle, marker?: TileMarker): void {
    const [device, effect, camera] = [this.#device, this.#effect, this.camera]
    const { ground, cliffs, horizon } = this.#models
    device.clear(Color.Black)
    this.#batch.begin()
    this.#batch.draw(this.#sky, device.viewport.bounds, Color.White)
    this.#batch.end()
    effect.fogStart = camera.distance
    effect.fogEnd = camera.distance + 30

    this.#setRenderState({ isLit: true }, this.#groundStencilState)
    ground.draw(Matrix.Identity, camera)

    this.#setRenderState({ color: SHADOW_COLOR, alpha: 0.3 }, this.#shadowStencilState)
    this.#unitRenderer.draw(battle, this.#timeSeconds, SHADOW_MATRIX)

    this.#setRenderState({ isLit: true }, DepthStencilState.Default)
    this.#unitRenderer.draw(battle, this.#timeSeconds)
    cliffs.draw(Matrix.Identity, camera)
    effect.emissiveColor = new Vector3(0.2)
    horizon.draw(Matrix.createRotationY(this.#timeSeconds * 0.012), camera)
    effect.emissiveColor = Vector3.Zero

    this.#setRenderState({}, DepthStencilState.Default)
    effect.world = Matrix.Identity
    effect.currentTechnique.passes[0].apply()
    this.particles.draw(device)
    if (marker) this.#drawMarker(marker)
  }

  #drawMarker({ position, color, range }: TileMarker): void {
    this.#setRenderState({ color: color.toVector3() }, DepthStencilState.DepthRead)
    this.#models.cursor.draw(createWorldMatrix(position, 0, 1 + 0.04 * Math.sin(this.#timeSeconds * 6)), this.camera)
    if (range > 0) this.#models.ring.draw(createWorldMatrix(position, this.#timeSeconds * 0.15, range), this.camera)
  }

  /** Sets all state that a pass requires, because `SpriteBatch` and the previous pass modify the device state. */
  #setRenderState({ isLit = false, color = Vector3.One, alpha = 1 }, depthStencilState: DepthStencilState): void {
    this.#effect.lightingEnabled = isLit && this.#device.supportsShaders // no lighting in the software renderer
    this.#effect.diffuseColor = color
    this.#effect.alpha = alpha
    this.#device.depthStencilState = depthStencilState
    this.#device.blendState = alpha < 1 ? BlendState.AlphaBlend : BlendState.Opaque
    this.#device.rasterizerState = isLit ? RasterizerState.CullCounterClockwise : RasterizerState.CullNone
  }
}

/** Creates an effect with a warm key light, a fill light from below and distance fog. */
function createDaylightEffect(device: GraphicsDevice): BasicEffect {
  const effect = new BasicEffect(device)
  effect.vertexColorEnabled = true
  effect.specularColor = Vector3.Zero
  effect.ambientLightColor = new Vector3(0.5, 0.5, 0.6)
  effect.directionalLight0.direction = DIRECTION_TO_SUN.negate()
  effect.directionalLight0.diffuseColor = new Vector3(0.72, 0.66, 0.5)
  effect.directionalLight1.enabled = true
  effect.directionalLight1.direction = Vector3.normalize(new Vector3(-0.6, 0.55, -0.6))
  effect.directionalLight1.diffuseColor = new Vector3(0.36, 0.32, 0.34)
  effect.fogEnabled = true
  effect.fogColor = new Color(172, 208, 242).toVector3()
  return effect
}

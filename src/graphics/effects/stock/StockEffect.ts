import { checkInstance } from '../../../core/checks.ts'
import { ArgumentException } from '../../../core/errors.ts'
import { formatValue } from '../../../core/formatValue.ts'
import { Matrix } from '../../../math/Matrix.ts'
import { Vector3 } from '../../../math/Vector3.ts'
import { Vector4 } from '../../../math/Vector4.ts'
import type { GraphicsDevice } from '../../device/GraphicsDevice.ts'
import type { Texture2D } from '../../textures/Texture2D.ts'
import type { BoundPass } from '../BoundPass.ts'
import { Effect } from '../Effect.ts'
import type { EffectParameter } from '../EffectParameter.ts'
import type { IEffectFog, IEffectMatrices } from './interfaces.ts'
import { Feature, type StockEffectDefinition } from './StockEffectDefinition.ts'

/** The groups of derived parameters that must be recomputed. */
export enum DirtyFlags {
  World = 1,
  Camera = 2,
  Material = 4,
  Fog = 8,
  All = 15,
}

/** The base class of the five stock effects, with their matrices, diffuse colour, texture and fog. */
export abstract class StockEffect extends Effect implements IEffectMatrices, IEffectFog {
  /** Whether fog is enabled. The default is false. */
  fogEnabled = false
  readonly #definition: StockEffectDefinition
  readonly #passCache = new Map<number, BoundPass>()
  #pass: BoundPass | undefined
  #features = -1
  #dirtyFlags = DirtyFlags.All
  readonly #world = Matrix.Identity
  readonly #view = Matrix.Identity
  readonly #projection = Matrix.Identity
  readonly #viewProjection = new Matrix()
  readonly #diffuseColor = Vector3.One
  #alpha = 1
  #fogStart = 0
  #fogEnd = 1
  // Scratch values, so that `onApply` allocates nothing.
  readonly #scratchMatrix = new Matrix()
  readonly #scratchVector = new Vector4()
  readonly #texture = this.getStockParameter('Texture')
  readonly #fogColor = this.getStockParameter('FogColor')
  readonly #fogVector = this.getStockParameter('FogVector')
  readonly #worldViewProj = this.getStockParameter('WorldViewProj')
  readonly #diffuseParameter = this.getStockParameter('DiffuseColor')

  /** @internal */
  constructor(source: GraphicsDevice | StockEffect, definition: StockEffectDefinition) {
    super(source, definition.description)
    this.#definition = definition
    if (source instanceof StockEffect) {
      const { world, view, projection, diffuseColor, alpha, fogEnabled, fogStart, fogEnd } = source
      Object.assign(this, { world, view, projection, diffuseColor, alpha, fogEnabled, fogStart, fogEnd })
    } else {
      this.texture = null
    }
  }

  /** A copy of the matrix from object space to world space. The default is the identity. */
  get world(): Matrix {
    return this.#world.clone()
  }

  set world(value: Matrix) {
    this.#world.copyFrom(checkInstance('Effect.world', value, Matrix))
    this.#dirtyFlags |= DirtyFlags.World
  }

  /** A copy of the matrix from world space to view space. The default is the identity. */
  get view(): Matrix {
    return this.#view.clone()
  }

  set view(value: Matrix) {
    this.#view.copyFrom(checkInstance('Effect.view', value, Matrix))
    this.#dirtyFlags |= DirtyFlags.Camera
  }

  /** A copy of the matrix from view space to clip space. The default is the identity. */
  get projection(): Matrix {
    return this.#projection.clone()
  }

  set projection(value: Matrix) {
    this.#projection.copyFrom(checkInstance('Effect.projection', value, Matrix))
    this.#dirtyFlags |= DirtyFlags.Camera
  }

  /** A copy of the material's diffuse RGB colour, from 0 to 1. The default is white. */
  get diffuseColor(): Vector3 {
    return this.#diffuseColor.clone()
  }

  set diffuseColor(value: Vector3) {
    this.#diffuseColor.copyFrom(checkInstance('Effect.diffuseColor', value, Vector3))
    this.#dirtyFlags |= DirtyFlags.Material
  }

  /** The opacity from 0 to 1, by which the colours are premultiplied. The default is 1. */
  get alpha(): number {
    return this.#alpha
  }

  set alpha(value: number) {
    this.#alpha = checkFloat('Effect.alpha', value)
    this.#dirtyFlags |= DirtyFlags.Material
  }

  /** The texture, sampled with `samplerStates[0]`. `null` samples as black. */
  get texture(): Texture2D | null {
    return this.#texture.getValueTexture2D()
  }

  set texture(value: Texture2D | null) {
    this.#texture.setValue(value)
  }

  /** The distance from the camera at which fog begins. The default is 0. */
  get fogStart(): number {
    return this.#fogStart
  }

  set fogStart(value: number) {
    this.#fogStart = checkFloat('Effect.fogStart', value)
    this.#dirtyFlags |= DirtyFlags.Fog
  }

  /** The distance from the camera at which fog is fully opaque. The default is 1. */
  get fogEnd(): number {
    return this.#fogEnd
  }

  set fogEnd(value: number) {
    this.#fogEnd = checkFloat('Effect.fogEnd', value)
    this.#dirtyFlags |= DirtyFlags.Fog
  }

  /** A copy of the fog's RGB colour, from 0 to 1. The default is black. */
  get fogColor(): Vector3 {
    return this.#fogColor.getValueVector3()
  }

  set fogColor(value: Vector3) {
    this.#fogColor.setValue(value)
  }

  protected override onApply(): void {
    const features = this.selectFeatures() | (this.fogEnabled ? Feature.Fog : 0)
    if (features !== this.#features) {
      this.#pass = this.#passCache.get(features) ?? this.#definition.createPass(this.effectValues, features)
      this.#passCache.set(features, this.#pass)
      this.#features = features
      this.#dirtyFlags = DirtyFlags.All
    }
    const dirtyFlags = this.#dirtyFlags
    this.#dirtyFlags = 0 as DirtyFlags
    if (dirtyFlags & DirtyFlags.Camera) Matrix.multiply(this.#view, this.#projection, this.#viewProjection)
    if (dirtyFlags & (DirtyFlags.World | DirtyFlags.Camera)) {
      this.#worldViewProj.writeMatrix(Matrix.multiply(this.#world, this.#viewProjection, this.#scratchMatrix))
    }
    if (this.fogEnabled && dirtyFlags & (DirtyFlags.World | DirtyFlags.Camera | DirtyFlags.Fog)) this.#writeFog()
    if (dirtyFlags & DirtyFlags.Material) this.writeMaterial(this.#diffuseColor, this.#alpha)
    if (features & Feature.Lit) this.writeLightingTransforms(dirtyFlags, this.#world, this.#view)
  }

  /** @internal Returns the `Feature` flags that the current settings require, excluding `Fog`. */
  protected abstract selectFeatures(): number

  /** @internal */
  protected override selectPass(): BoundPass | undefined {
    return this.#pass
  }

  /** @internal */
  protected getStockParameter(name: string): EffectParameter {
    return this.parameters.get(name) as EffectParameter
  }

  /** @internal */
  protected markDirty(dirtyFlags: DirtyFlags): void {
    this.#dirtyFlags |= dirtyFlags
  }

  /** @internal */
  protected writeMaterial({ x, y, z }: Vector3, alpha: number): void {
    this.#diffuseParameter.setValue(this.#scratchVector.set(x * alpha, y * alpha, z * alpha, alpha))
  }

  /** @internal Updates the lighting parameters that derive from the world and view matrices. */
  protected writeLightingTransforms(_dirtyFlags: DirtyFlags, _world: Matrix, _view: Matrix): void {}

  /** The fog factor is linear in view-space Z, so the shader computes it as `dot(position, FogVector)`. */
  #writeFog(): void {
    const m = Matrix.multiply(this.#world, this.#view, this.#scratchMatrix).elements
    const scale = 1 / (this.#fogStart - this.#fogEnd)
    if (this.#fogStart === this.#fogEnd) this.#scratchVector.set(0, 0, 0, 1)
    else this.#scratchVector.set(m[2] * scale, m[6] * scale, m[10] * scale, (m[14] + this.#fogStart) * scale)
    this.#fogVector.setValue(this.#scratchVector)
  }
}

/** Accepts NaN and infinity, as a matrix does: in XNA, an alpha of 0 / 0 corrupts one frame but does not throw. */
function checkFloat(label: string, value: number): number {
  if (typeof value === 'number') return value
  throw new ArgumentException(`${label} must be a number, not ${formatValue(value)}`)
}

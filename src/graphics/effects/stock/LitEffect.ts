import { checkInstance } from '../../../core/checks.ts'
import { NotSupportedException } from '../../../core/errors.ts'
import { Matrix } from '../../../math/Matrix.ts'
import { Vector3 } from '../../../math/Vector3.ts'
import type { GraphicsDevice } from '../../device/GraphicsDevice.ts'
import { DirectionalLight } from './DirectionalLight.ts'
import type { IEffectLights } from './interfaces.ts'
import { DirtyFlags, StockEffect } from './StockEffect.ts'
import { Feature, type StockEffectDefinition } from './StockEffectDefinition.ts'

/** The base class of the stock effects that support lighting. Lighting requires vertex normals. */
export abstract class LitEffect extends StockEffect implements IEffectLights {
  /** The first light. Enabled by default. */
  readonly directionalLight0: DirectionalLight
  /** The second light. Disabled by default. */
  readonly directionalLight1: DirectionalLight
  /** The third light. Disabled by default. */
  readonly directionalLight2: DirectionalLight
  readonly #emissiveColor = Vector3.Zero
  readonly #ambientLightColor = Vector3.Zero
  // Scratch values, so that `onApply` allocates nothing.
  readonly #scratchMatrix = new Matrix()
  readonly #scratchVector = new Vector3()
  readonly #emissiveParameter = this.getStockParameter('EmissiveColor')
  readonly #world = this.getStockParameter('World')
  readonly #worldInverseTranspose = this.getStockParameter('WorldInverseTranspose')
  readonly #eyePosition = this.getStockParameter('EyePosition')

  /** @internal */
  constructor(source: GraphicsDevice | LitEffect, definition: StockEffectDefinition) {
    super(source, definition)
    const cloneSource = source instanceof LitEffect ? source : undefined
    this.directionalLight0 = this.#createLight(0, cloneSource?.directionalLight0)
    this.directionalLight1 = this.#createLight(1, cloneSource?.directionalLight1)
    this.directionalLight2 = this.#createLight(2, cloneSource?.directionalLight2)
    if (cloneSource) {
      this.emissiveColor = cloneSource.emissiveColor
      this.ambientLightColor = cloneSource.ambientLightColor
    } else {
      this.directionalLight0.enabled = true
    }
  }

  /** Whether lighting is enabled. Only `BasicEffect` accepts false. */
  get lightingEnabled(): boolean {
    return true
  }

  set lightingEnabled(value: boolean) {
    if (!value)
      throw new NotSupportedException(`${this.constructor.name} is always lit. Use BasicEffect to draw unlit.`)
  }

  /** A copy of the material's emissive RGB colour. The default is black. */
  get emissiveColor(): Vector3 {
    return this.#emissiveColor.clone()
  }

  set emissiveColor(value: Vector3) {
    this.#emissiveColor.copyFrom(checkInstance('Effect.emissiveColor', value, Vector3))
    this.markDirty(DirtyFlags.Material)
  }

  /** A copy of the ambient light's RGB colour. The default is black. */
  get ambientLightColor(): Vector3 {
    return this.#ambientLightColor.clone()
  }

  set ambientLightColor(value: Vector3) {
    this.#ambientLightColor.copyFrom(checkInstance('Effect.ambientLightColor', value, Vector3))
    this.markDirty(DirtyFlags.Material)
  }

  /** Enables XNA's default key, fill and back lights, and sets a dim ambient light. */
  enableDefaultLighting(): void {
    const keyColor = new Vector3(1, 0.9607844, 0.8078432)
    const fillColor = new Vector3(0.9647059, 0.7607844, 0.4078432)
    const backColor = new Vector3(0.3231373, 0.3607844, 0.3937255)
    configureLight(this.directionalLight0, new Vector3(-0.5265408, -0.5735765, -0.6275069), keyColor, keyColor)
    configureLight(this.directionalLight1, new Vector3(0.7198464, 0.3420201, 0.6040227), fillColor, Vector3.Zero)
    configureLight(this.directionalLight2, new Vector3(0.4545195, -0.7660444, 0.4545195), backColor, backColor)
    this.ambientLightColor = new Vector3(0.05333332, 0.09882354, 0.1819608)
    this.lightingEnabled = true
  }

  /** @internal */
  protected selectFeatures(): number {
    return Feature.Lit | (this.directionalLight1.enabled || this.directionalLight2.enabled ? Feature.ThreeLights : 0)
  }

  /** @internal */
  protected override writeMaterial(diffuseColor: Vector3, alpha: number): void {
    const combinedColor = this.#scratchVector
    if (this.lightingEnabled) {
      super.writeMaterial(diffuseColor, alpha)
      // Ambient light is constant, so it is folded into the emissive colour.
      Vector3.add(
        Vector3.multiply(this.#ambientLightColor, diffuseColor, combinedColor),
        this.#emissiveColor,
        combinedColor,
      )
      this.#emissiveParameter.setValue(Vector3.multiply(combinedColor, alpha, combinedColor))
    } else {
      super.writeMaterial(Vector3.add(diffuseColor, this.#emissiveColor, combinedColor), alpha)
    }
  }

  /** @internal */
  protected override writeLightingTransforms(dirtyFlags: DirtyFlags, world: Matrix, view: Matrix): void {
    const inverse = this.#scratchMatrix
    if (dirtyFlags & DirtyFlags.World) {
      this.#world.writeMatrix(world)
      this.#worldInverseTranspose.writeMatrix(Matrix.transpose(Matrix.invert(world, inverse), inverse))
    }
    if (dirtyFlags & DirtyFlags.Camera) {
      const m = Matrix.invert(view, inverse).elements
      this.#eyePosition.setValue(this.#scratchVector.set(m[12], m[13], m[14]))
    }
  }

  #createLight(index: number, cloneSource: DirectionalLight | undefined): DirectionalLight {
    const getLightParameter = (name: string) => this.getStockParameter(`DirLight${index}${name}`)
    return new DirectionalLight(
      getLightParameter('Direction'),
      getLightParameter('DiffuseColor'),
      getLightParameter('SpecularColor'),
      cloneSource,
    )
  }
}

function configureLight(
  light: DirectionalLight,
  direction: Vector3,
  diffuseColor: Vector3,
  specularColor: Vector3,
): void {
  light.direction = direction
  light.diffuseColor = diffuseColor
  light.specularColor = specularColor
  light.enabled = true
}

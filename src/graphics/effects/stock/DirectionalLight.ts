import { checkInstance } from '../../../core/checks.ts'
import { Vector3 } from '../../../math/Vector3.ts'
import type { EffectParameter } from '../EffectParameter.ts'

/** A directional light that writes its direction and colours to three effect parameters. */
export class DirectionalLight {
  readonly #parameters: readonly (EffectParameter | null)[]
  readonly #direction = Vector3.Down
  readonly #diffuseColor = Vector3.One
  readonly #specularColor = Vector3.Zero
  #enabled = false

  /** Any parameter may be `null`. Without a `cloneSource` to copy, the light is white, points down and is disabled. */
  constructor(
    directionParameter: EffectParameter | null,
    diffuseColorParameter: EffectParameter | null,
    specularColorParameter: EffectParameter | null,
    cloneSource: DirectionalLight | null = null,
  ) {
    this.#parameters = [directionParameter, diffuseColorParameter, specularColorParameter]
    if (cloneSource) {
      this.#direction.copyFrom(cloneSource.#direction)
      this.#diffuseColor.copyFrom(cloneSource.#diffuseColor)
      this.#specularColor.copyFrom(cloneSource.#specularColor)
      this.#enabled = cloneSource.#enabled
    }
    this.#writeParameters()
  }

  /** A copy of the unit vector in the direction that the light travels. */
  get direction(): Vector3 {
    return this.#direction.clone()
  }

  set direction(value: Vector3) {
    this.#direction.copyFrom(checkInstance('DirectionalLight.direction', value, Vector3))
    this.#writeParameters()
  }

  /** A copy of the diffuse RGB colour, from 0 to 1. */
  get diffuseColor(): Vector3 {
    return this.#diffuseColor.clone()
  }

  set diffuseColor(value: Vector3) {
    this.#diffuseColor.copyFrom(checkInstance('DirectionalLight.diffuseColor', value, Vector3))
    this.#writeParameters()
  }

  /** A copy of the specular RGB colour, from 0 to 1. The default is black. */
  get specularColor(): Vector3 {
    return this.#specularColor.clone()
  }

  set specularColor(value: Vector3) {
    this.#specularColor.copyFrom(checkInstance('DirectionalLight.specularColor', value, Vector3))
    this.#writeParameters()
  }

  /** Whether the light is enabled. While it is disabled, both colour parameters are set to black. */
  get enabled(): boolean {
    return this.#enabled
  }

  set enabled(value: boolean) {
    this.#enabled = value
    this.#writeParameters()
  }

  #writeParameters(): void {
    this.#parameters[0]?.setValue(this.#direction)
    this.#parameters[1]?.setValue(this.#enabled ? this.#diffuseColor : 0)
    this.#parameters[2]?.setValue(this.#enabled ? this.#specularColor : 0)
  }
}

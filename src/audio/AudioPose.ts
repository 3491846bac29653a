import { checkInstance } from '../core/checks.ts'
import { Vector3 } from '../math/Vector3.ts'

/** The position, orientation and velocity of an `AudioListener` or `AudioEmitter`. The accessors copy the vectors. */
export abstract class AudioPose {
  #position = Vector3.Zero
  #velocity = Vector3.Zero
  #forward = Vector3.Forward
  #up = Vector3.Up

  /** The position, in world units. */
  get position(): Vector3 {
    return this.#position.clone()
  }

  set position(value: Vector3) {
    this.#position = this.#copyVector('position', value)
  }

  /** The velocity, in world units per second. Affects only the Doppler shift, not `position`. */
  get velocity(): Vector3 {
    return this.#velocity.clone()
  }

  set velocity(value: Vector3) {
    this.#velocity = this.#copyVector('velocity', value)
  }

  /** The forward direction. Defaults to `Vector3.Forward`. */
  get forward(): Vector3 {
    return this.#forward.clone()
  }

  set forward(value: Vector3) {
    this.#forward = this.#copyVector('forward', value)
  }

  /** The up direction. Defaults to `Vector3.Up`. */
  get up(): Vector3 {
    return this.#up.clone()
  }

  set up(value: Vector3) {
    this.#up = this.#copyVector('up', value)
  }

  #copyVector(propertyName: string, value: Vector3): Vector3 {
    return checkInstance(`${this.constructor.name}.${propertyName}`, value, Vector3).clone()
  }
}

import { type ContentManager, type Effect, Matrix, Model, type Vector3 } from 'cna-run'

/** A model that is drawn many times per frame, each time with a different world matrix and pose. */
export class PosableModel {
  readonly #model: Model
  readonly #restTransforms: Matrix[] = []

  /** `effect` replaces the model's effects, so that all models share the lighting, fog and tint settings. */
  constructor(content: ContentManager, name: string, effect: Effect) {
    this.#model = content.load(Model, `models/${name}`)
    this.#model.copyBoneTransformsTo(this.#restTransforms)
    for (const mesh of this.#model.meshes) for (const part of mesh.meshParts) part.effect = effect
  }

  /** Poses the bone `name` by applying `localTransform` in the bone's space, relative to the rest pose. */
  setBonePose(name: string, localTransform: Matrix): this {
    const bone = this.#model.bones.get(name)
    bone.transform = localTransform.multiply(this.#restTransforms[bone.index])
    return this
  }

  draw(world: Matrix, camera: { view: Matrix; projection: Matrix }): void {
    this.#model.draw(world, camera.view, camera.projection)
  }
}

/** Creates a world matrix that scales by `scale`, rotates by `yaw` about Y and translates to `position`. */
export function createWorldMatrix(position: Vector3, yaw = 0, scale: number | Vector3 = 1): Matrix {
  const world = Matrix.createScale(scale).multiply(Matrix.createRotationY(yaw))
  world.translation = position
  return world
}

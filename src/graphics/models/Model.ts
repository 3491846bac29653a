import { checkInstance, checkInteger } from '../../core/checks.ts'
import { InvalidDataException, InvalidOperationException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { Matrix } from '../../math/Matrix.ts'
import type { Effect } from '../effects/Effect.ts'
import type { IEffectMatrices } from '../effects/stock/interfaces.ts'
import { ModelBoneCollection, ModelMeshCollection } from './collections.ts'
import type { ModelBone } from './ModelBone.ts'
import type { ModelMesh } from './ModelMesh.ts'

/** Meshes in a bone hierarchy, from `content.load(Model, name)`. The content manager owns the buffers and effects. */
export class Model {
  /** The bones, in order of index. */
  readonly bones: ModelBoneCollection
  /** The meshes. */
  readonly meshes: ModelMeshCollection
  /** The root of the bone hierarchy. */
  readonly root: ModelBone
  /** Arbitrary data from the model file or the game. */
  tag: unknown = null
  /** The bones in topological order: each parent precedes its children, regardless of their indices. */
  readonly #sortedBones: ModelBone[]
  readonly #absoluteTransforms: Matrix[]
  readonly #world = new Matrix()

  /** @internal `bones` must be in order of index, with their children already added. */
  constructor(bones: readonly ModelBone[], meshes: readonly ModelMesh[], root = bones[0]) {
    this.bones = new ModelBoneCollection(bones)
    this.meshes = new ModelMeshCollection(meshes)
    this.root = root
    // Iterating over a Set also visits the items added during the iteration.
    const visitedBones = new Set(bones.filter((bone) => !bone.parent))
    for (const bone of visitedBones) for (const child of bone.children) visitedBones.add(child)
    if (visitedBones.size !== bones.length)
      throw new InvalidDataException(
        `The model's bones do not form a tree: ${bones.length - visitedBones.size} of ${bones.length} are unreachable from a root bone`,
      )
    this.#sortedBones = [...visitedBones]
    this.#absoluteTransforms = bones.map(() => new Matrix())
  }

  /** Draws every mesh, transformed by its parent bone and `world`. Every effect must implement `IEffectMatrices`. */
  draw(world: Matrix, view: Matrix, projection: Matrix): void {
    checkInstance('Model.draw: world', world, Matrix)
    const absoluteTransforms = this.#updateAbsoluteTransforms()
    for (const mesh of this.meshes) {
      Matrix.multiply(absoluteTransforms[mesh.parentBone.index], world, this.#world)
      for (const effect of mesh.effects) {
        if (!hasMatrices(effect)) {
          throw new InvalidOperationException(
            `Model.draw: an effect of ${formatValue(mesh.name)} has no world, view and projection. Set the effect's parameters directly, and call ModelMesh.draw.`,
          )
        }
        effect.world = this.#world
        effect.view = view
        effect.projection = projection
      }
      mesh.draw()
    }
  }

  /** Stores a new bone-to-model-space matrix for each bone in `destination`, which may be empty. */
  copyAbsoluteBoneTransformsTo(destination: Matrix[]): void {
    checkInstance('Model.copyAbsoluteBoneTransformsTo: destination', destination, Array)
    for (const [index, transform] of this.#updateAbsoluteTransforms().entries()) destination[index] = transform.clone()
  }

  /** Stores a copy of each bone's `transform` in `destination`, which may be empty. */
  copyBoneTransformsTo(destination: Matrix[]): void {
    checkInstance('Model.copyBoneTransformsTo: destination', destination, Array)
    for (const bone of this.bones) destination[bone.index] = bone.transform
  }

  /** Sets each bone's `transform` from `source`, which must have a matrix for every bone. */
  copyBoneTransformsFrom(source: readonly Matrix[]): void {
    const { length } = checkInstance('Model.copyBoneTransformsFrom: source', source, Array)
    checkInteger('Model.copyBoneTransformsFrom: source.length', length, this.bones.length)
    for (const bone of this.bones) bone.transform = source[bone.index]
  }

  #updateAbsoluteTransforms(): readonly Matrix[] {
    const absoluteTransforms = this.#absoluteTransforms
    for (const { index, parent, localTransform } of this.#sortedBones) {
      if (parent) Matrix.multiply(localTransform, absoluteTransforms[parent.index], absoluteTransforms[index])
      else absoluteTransforms[index].copyFrom(localTransform)
    }
    return absoluteTransforms
  }
}

function hasMatrices(effect: Effect): effect is Effect & IEffectMatrices {
  return 'world' in effect && 'view' in effect && 'projection' in effect
}

import { BoundingSphere } from '../../math/geometry/BoundingSphere.ts'
import { Matrix } from '../../math/Matrix.ts'
import { SkinnedEffect } from '../effects/stock/SkinnedEffect.ts'
import type { ModelBone } from './ModelBone.ts'
import type { ModelMeshPart } from './ModelMeshPart.ts'

/** The joints that deform a mesh. Call `update` after changing their transforms. */
export class ModelSkin {
  /** The bones that influence the mesh's vertices. */
  readonly joints: readonly ModelBone[]
  readonly #inverseBindMatrices: readonly Matrix[]
  readonly #pose: readonly Matrix[]
  readonly #palettes: readonly (readonly [ModelMeshPart, readonly Matrix[]])[]

  /** @internal `palettes` maps each part's `SkinnedEffect` bone indices to indices into `joints`. */
  constructor(
    joints: readonly ModelBone[],
    inverseBindMatrices: readonly Matrix[],
    palettes: readonly (readonly [ModelMeshPart, readonly number[]])[],
  ) {
    this.joints = Object.freeze([...joints])
    this.#inverseBindMatrices = inverseBindMatrices
    this.#pose = joints.map(() => new Matrix())
    this.#palettes = palettes.map(([part, palette]) => [part, palette.map((joint) => this.#pose[joint])])
    this.update()
  }

  /** For each joint, a copy of the matrix from mesh space to joint space in the bind pose. */
  get inverseBindMatrices(): Matrix[] {
    return this.#inverseBindMatrices.map((matrix) => matrix.clone())
  }

  /** @internal Returns a bounding sphere of the posed mesh. `unposedBounds` encloses the vertices before skinning. */
  computePosedBounds(unposedBounds: BoundingSphere): BoundingSphere {
    return this.#pose
      .map((matrix) => unposedBounds.transform(matrix))
      .reduce((a, b) => BoundingSphere.createMerged(a, b))
  }

  /** Uploads the current pose to each part's `SkinnedEffect`. */
  update(): void {
    this.#pose.forEach((matrix, index) => {
      matrix.copyFrom(this.#inverseBindMatrices[index])
      // The root is skipped: it is the mesh's parent bone, whose transform is applied when the mesh is drawn.
      for (let bone = this.joints[index]; bone.parent; bone = bone.parent)
        Matrix.multiply(matrix, bone.localTransform, matrix)
    })
    for (const [{ effect }, bones] of this.#palettes)
      if (effect instanceof SkinnedEffect) effect.setBoneTransforms(bones)
  }
}

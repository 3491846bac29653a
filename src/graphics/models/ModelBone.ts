import { checkInstance } from '../../core/checks.ts'
import { Matrix } from '../../math/Matrix.ts'
import { ModelBoneCollection } from './collections.ts'

/** A node of a model's transform hierarchy, which positions meshes and child bones. */
export class ModelBone {
  /** The bone's index in `Model.bones` and in arrays of bone transforms. */
  readonly index: number = 0
  /** The bone's name in the model file. */
  readonly name: string
  /** @internal */
  readonly localTransform = new Matrix()
  readonly #children: ModelBone[] = []
  #childCollection: ModelBoneCollection | undefined
  #parent: ModelBone | null = null

  /** @internal */
  constructor(index: number, name: string, transform: Matrix) {
    this.index = index
    this.name = name
    this.transform = transform
  }

  /** The parent bone, or `null` for the root. */
  get parent(): ModelBone | null {
    return this.#parent
  }

  /** The child bones. */
  get children(): ModelBoneCollection {
    this.#childCollection ??= new ModelBoneCollection(this.#children)
    return this.#childCollection
  }

  /** A copy of the matrix from this bone's space to its parent's space. */
  get transform(): Matrix {
    return this.localTransform.clone()
  }

  set transform(value: Matrix) {
    this.localTransform.copyFrom(checkInstance('ModelBone.transform', value, Matrix))
  }

  /** @internal */
  addChild(child: ModelBone): void {
    child.#parent = this
    this.#children.push(child)
    this.#childCollection = undefined
  }
}

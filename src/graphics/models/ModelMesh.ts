import { InvalidOperationException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { PrimitiveType } from '../../gpu/enums.ts'
import type { BoundingSphere } from '../../math/geometry/BoundingSphere.ts'
import { ModelEffectCollection, ModelMeshPartCollection } from './collections.ts'
import type { ModelBone } from './ModelBone.ts'
import type { ModelMeshPart } from './ModelMeshPart.ts'
import type { ModelSkin } from './ModelSkin.ts'

/** A group of mesh parts that share a parent bone. */
export class ModelMesh {
  /** The mesh's name in the model file. */
  readonly name: string
  /** The bone that positions the mesh. */
  readonly parentBone: ModelBone
  /** One part for each material. */
  readonly meshParts: ModelMeshPartCollection
  /** The skin that deforms the mesh, or `null`. Only glTF models have skins. */
  readonly skin: ModelSkin | null
  /** Arbitrary data from the model file or the game. */
  tag: unknown = null
  readonly #boundingSphere: BoundingSphere
  #effects = new ModelEffectCollection([])
  /** The effect of each part when `#effects` was last rebuilt. */
  #cachedPartEffects: unknown[] = []

  /** @internal */
  constructor(
    name: string,
    parentBone: ModelBone,
    boundingSphere: BoundingSphere,
    parts: readonly ModelMeshPart[],
    skin?: ModelSkin,
  ) {
    this.skin = skin ?? null
    this.name = name
    this.parentBone = parentBone
    this.meshParts = new ModelMeshPartCollection(parts)
    this.#boundingSphere = boundingSphere.clone()
  }

  /** A copy of the mesh's bounding sphere, in the space of `parentBone`. */
  get boundingSphere(): BoundingSphere {
    return this.#boundingSphere.clone()
  }

  /** The distinct effects of the parts. Reflects changes to `ModelMeshPart.effect`. */
  get effects(): ModelEffectCollection {
    if (this.meshParts.some((part, index) => part.effect !== this.#cachedPartEffects[index])) {
      const effects = this.meshParts.map((part) => part.effect)
      this.#effects = new ModelEffectCollection(new Set(effects.filter((effect) => effect !== null)))
      this.#cachedPartEffects = effects
    }
    return this.#effects
  }

  /** Draws each part with every pass of its effect's current technique, using the effect's current parameters. */
  draw(): void {
    for (const part of this.meshParts) {
      const { effect, vertexOffset, numVertices, startIndex, primitiveCount } = part
      if (!effect)
        throw new InvalidOperationException(
          `ModelMesh.draw: a part of ${formatValue(this.name)} has no effect. Set ModelMeshPart.effect.`,
        )
      if (primitiveCount === 0) continue
      const device = effect.graphicsDevice
      device.setVertexBuffer(part.vertexBuffer)
      device.indices = part.indexBuffer
      for (const pass of effect.currentTechnique.passes) {
        pass.apply()
        device.drawIndexedPrimitives(
          PrimitiveType.TriangleList,
          vertexOffset,
          0,
          numVertices,
          startIndex,
          primitiveCount,
        )
      }
    }
  }
}

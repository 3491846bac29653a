import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { NamedCollection, ReadOnlyCollection } from '../effects/collections.ts'
import type { Effect } from '../effects/Effect.ts'
import type { ModelBone } from './ModelBone.ts'
import type { ModelMesh } from './ModelMesh.ts'
import type { ModelMeshPart } from './ModelMeshPart.ts'

/** A collection of bones or meshes, with lookup by name. */
export class ModelCollection<T extends { readonly name: string }> extends NamedCollection<T> {
  /** Returns the item whose name or index is `key`. If none exists, throws an error that lists the names. */
  override get(key: string | number): T {
    const item = super.get(key)
    if (item) return item
    const availableNames = this.map(({ name }) => formatValue(name)).join(', ') || 'none'
    throw new ArgumentException(
      `${this.constructor.name}.get: key ${formatValue(key)} matches no name or index. Available names: ${availableNames}`,
    )
  }

  /** Returns the item called `name`, or `null`. */
  tryGetValue(name: string): T | null {
    return super.get(name)
  }
}

/** The bones of a model, or the children of one bone. */
export class ModelBoneCollection extends ModelCollection<ModelBone> {}

/** The meshes of a model. */
export class ModelMeshCollection extends ModelCollection<ModelMesh> {}

/** The parts of a mesh. */
export class ModelMeshPartCollection extends ReadOnlyCollection<ModelMeshPart> {}

/** The distinct effects of a mesh's parts. */
export class ModelEffectCollection extends ReadOnlyCollection<Effect> {}

import type { BinaryReader } from '../../formats/BinaryReader.ts'
import type { Pixels } from '../../gpu/resources.ts'
import type { Color } from '../../math/Color.ts'
import type { Matrix } from '../../math/Matrix.ts'
import type { Quaternion } from '../../math/Quaternion.ts'
import type { Vector2 } from '../../math/Vector2.ts'
import type { Vector3 } from '../../math/Vector3.ts'
import type { Vector4 } from '../../math/Vector4.ts'
import type { AssetContext } from '../AssetContext.ts'
import type { AssetOf, AssetType } from '../AssetType.ts'

/** The members of `ContentReader` that the built-in readers use, so that they do not depend on `ContentManager`. */
export interface IXnbReader extends BinaryReader {
  readonly context: AssetContext
  readonly assetName: string
  readonly isXbox: boolean
  decodedPixels: Pixels[][] | undefined
  readObject<T = unknown>(): T
  readObject<Type extends AssetType>(type: Type): AssetOf<Type>
  readRawObject<Type extends AssetType>(type: Type): AssetOf<Type>
  readSharedResource<T = unknown>(fixup: (resource: T) => void): void
  readExternalReference<Type extends AssetType>(type: Type): AssetOf<Type> | null
  readVector2(): Vector2
  readVector3(): Vector3
  readVector4(): Vector4
  readQuaternion(): Quaternion
  readMatrix(): Matrix
  readColor(): Color
}

/** Built-in readers, keyed by the .NET type name without its namespace. The reader's class name appends `Reader`. */
export type ReaderTable = Record<string, readonly [type: AssetType, read: (input: IXnbReader) => unknown]>

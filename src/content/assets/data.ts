import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import { TimeSpan } from '../../core/TimeSpan.ts'
import { parseJsonFile } from '../../formats/json/parseJson.ts'
import { Color } from '../../math/Color.ts'
import { Curve } from '../../math/curves/Curve.ts'
import { CurveKey } from '../../math/curves/CurveKey.ts'
import { BoundingBox } from '../../math/geometry/BoundingBox.ts'
import { BoundingFrustum } from '../../math/geometry/BoundingFrustum.ts'
import { BoundingSphere } from '../../math/geometry/BoundingSphere.ts'
import { Plane } from '../../math/geometry/Plane.ts'
import { Ray } from '../../math/geometry/Ray.ts'
import { Matrix } from '../../math/Matrix.ts'
import { Point } from '../../math/Point.ts'
import { Quaternion } from '../../math/Quaternion.ts'
import { Rectangle } from '../../math/Rectangle.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { Vector3 } from '../../math/Vector3.ts'
import { Vector4 } from '../../math/Vector4.ts'
import { loadCodec } from '../../platform/currentHost.ts'
import type { AssetLoader, TypedLoader } from '../AssetContext.ts'
import type { IXnbReader, ReaderTable } from './IXnbReader.ts'

/** The time from .NET's epoch (the year 1) to the Unix epoch. */
const EPOCH_MILLISECONDS = 62_135_596_800_000

const textLoader: AssetLoader<string> = { extensions: ['.txt', ''], create: (file) => file.text }

const bytesLoader: AssetLoader<Uint8Array> = { extensions: ['.bin', ''], create: (file) => file.bytes }

const jsonLoader: AssetLoader<unknown> = {
  extensions: ['.json', ''],
  create: (file) => parseJsonFile(file.bytes, 'JSON', loadCodec),
}

export const dataLoaders: readonly TypedLoader[] = [
  [Object, jsonLoader],
  [Array, jsonLoader],
  [String, textLoader],
  [Uint8Array, bytesLoader],
]

/** The readers of .NET value types (structs). */
export const valueReaders: ReaderTable = {
  Boolean: [Boolean, (input) => input.readBoolean()],
  Byte: [Number, (input) => input.readByte()],
  SByte: [Number, (input) => input.readSByte()],
  Int16: [Number, (input) => input.readInt16()],
  UInt16: [Number, (input) => input.readUInt16()],
  Int32: [Number, (input) => input.readInt32()],
  UInt32: [Number, (input) => input.readUInt32()],
  Int64: [BigInt, (input) => input.readInt64()],
  UInt64: [BigInt, (input) => input.readUInt64()],
  Single: [Number, (input) => input.readSingle()],
  Double: [Number, (input) => input.readDouble()],
  Decimal: [Number, (input) => input.readDecimal()],
  // The target type is not `String`, which selects the reader of System.String.
  Char: [Object, (input) => input.readChar()],
  TimeSpan: [TimeSpan, (input) => TimeSpan.fromTicks(Number(input.readInt64()))],
  // The top two bits store the DateTimeKind.
  DateTime: [Date, (input) => new Date(Number(BigInt.asUintN(62, input.readUInt64()) / 10_000n) - EPOCH_MILLISECONDS)],
  Vector2: [Vector2, (input) => input.readVector2()],
  Vector3: [Vector3, (input) => input.readVector3()],
  Vector4: [Vector4, (input) => input.readVector4()],
  Matrix: [Matrix, (input) => input.readMatrix()],
  Quaternion: [Quaternion, (input) => input.readQuaternion()],
  Color: [Color, (input) => input.readColor()],
  Point: [Point, (input) => new Point(input.readInt32(), input.readInt32())],
  Rectangle: [Rectangle, (input) => new Rectangle(...input.readMany(4, () => input.readInt32()))],
  Plane: [Plane, (input) => new Plane(input.readVector3(), input.readSingle())],
  Ray: [Ray, (input) => new Ray(input.readVector3(), input.readVector3())],
  BoundingBox: [BoundingBox, (input) => new BoundingBox(input.readVector3(), input.readVector3())],
  BoundingSphere: [BoundingSphere, (input) => new BoundingSphere(input.readVector3(), input.readSingle())],
}

/** The readers of the classes that have no module of their own. */
export const objectReaders: ReaderTable = {
  String: [String, (input) => input.readString()],
  Curve: [Curve, readCurve],
  BoundingFrustum: [BoundingFrustum, (input) => new BoundingFrustum(input.readMatrix())],
  ExternalReference: [Object, (input) => input.readExternalReference(Object)],
  // Files list these base classes, but every value in them is of a subclass.
  Object: [Object, throwAbstractTypeError],
  Texture: [Object, throwAbstractTypeError],
  Video: [Object, throwUnsupportedVideoError],
}

function readCurve(input: IXnbReader): Curve {
  const curve = new Curve()
  curve.preLoop = input.readInt32()
  curve.postLoop = input.readInt32()
  input.readMany(input.readInt32(), () => {
    const [position, value, tangentIn, tangentOut] = input.readMany(4, () => input.readSingle())
    curve.keys.add(new CurveKey(position, value, tangentIn, tangentOut, input.readInt32()))
  })
  return curve
}

function throwAbstractTypeError(): never {
  throw new InvalidDataException('the data is corrupt: a value has an abstract type')
}

function throwUnsupportedVideoError(): never {
  throw new NotSupportedException('the file contains a Video, a type that cna-run does not support')
}

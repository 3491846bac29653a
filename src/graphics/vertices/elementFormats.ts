import { VertexElementFormat } from '../../gpu/enums.ts'
import { decodeHalfFloat, encodeHalfFloat } from '../../gpu/halfFloat.ts'

/** Reads and writes one component of a vertex element. */
export interface ScalarCodec {
  readonly size: number
  get(view: DataView, offset: number): number
  set(view: DataView, offset: number, value: number): void
}

export const FLOAT_CODEC: ScalarCodec = {
  size: 4,
  get: (view, offset) => view.getFloat32(offset, true),
  set: (view, offset, value) => view.setFloat32(offset, value, true),
}

export const HALF_FLOAT_CODEC: ScalarCodec = {
  size: 2,
  get: (view, offset) => decodeHalfFloat(view.getUint16(offset, true)),
  set: (view, offset, value) => view.setUint16(offset, encodeHalfFloat(value), true),
}

/** Creates a codec for an unsigned byte that stores the value multiplied by `scale`. */
function createByteCodec(scale: number): ScalarCodec {
  return {
    size: 1,
    get: (view, offset) => view.getUint8(offset) / scale,
    set: (view, offset, value) => view.setUint8(offset, Math.round(Math.min(Math.max(value * scale, 0), 255))),
  }
}

/** Creates a codec for a signed 16-bit integer that stores the value multiplied by `scale`. */
function createShortCodec(scale: number): ScalarCodec {
  return {
    size: 2,
    get: (view, offset) => view.getInt16(offset, true) / scale,
    set: (view, offset, value) =>
      view.setInt16(offset, Math.round(Math.min(Math.max(value * scale, -32768), 32767)), true),
  }
}

export const ELEMENT_FORMATS: Record<
  VertexElementFormat,
  { readonly codec: ScalarCodec; readonly componentCount: number }
> = {
  [VertexElementFormat.Single]: { codec: FLOAT_CODEC, componentCount: 1 },
  [VertexElementFormat.Vector2]: { codec: FLOAT_CODEC, componentCount: 2 },
  [VertexElementFormat.Vector3]: { codec: FLOAT_CODEC, componentCount: 3 },
  [VertexElementFormat.Vector4]: { codec: FLOAT_CODEC, componentCount: 4 },
  [VertexElementFormat.Color]: { codec: createByteCodec(255), componentCount: 4 },
  [VertexElementFormat.Byte4]: { codec: createByteCodec(1), componentCount: 4 },
  [VertexElementFormat.Short2]: { codec: createShortCodec(1), componentCount: 2 },
  [VertexElementFormat.Short4]: { codec: createShortCodec(1), componentCount: 4 },
  [VertexElementFormat.NormalizedShort2]: { codec: createShortCodec(32767), componentCount: 2 },
  [VertexElementFormat.NormalizedShort4]: { codec: createShortCodec(32767), componentCount: 4 },
  [VertexElementFormat.HalfVector2]: { codec: HALF_FLOAT_CODEC, componentCount: 2 },
  [VertexElementFormat.HalfVector4]: { codec: HALF_FLOAT_CODEC, componentCount: 4 },
}

/** Returns the size in bytes of an element of `format`. */
export function getElementSize(format: VertexElementFormat): number {
  const { codec, componentCount } = ELEMENT_FORMATS[format]
  return codec.size * componentCount
}

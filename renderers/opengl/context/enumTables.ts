// Maps the enums of src/gpu to OpenGL constants.
import {
  Blend,
  BlendFunction,
  CompareFunction,
  PrimitiveType,
  StencilOperation,
  TextureAddressMode,
  TextureFilter,
  VertexElementFormat,
} from '../../../src/gpu/enums.ts'
import type { DxtFormat, PixelFormat, TextureShape } from '../../../src/gpu/resources.ts'
import { GL } from './GL.ts'

export const BLEND_FACTORS: Record<Blend, GL> = {
  [Blend.One]: GL.ONE,
  [Blend.Zero]: GL.ZERO,
  [Blend.SourceColor]: GL.SRC_COLOR,
  [Blend.InverseSourceColor]: GL.ONE_MINUS_SRC_COLOR,
  [Blend.SourceAlpha]: GL.SRC_ALPHA,
  [Blend.InverseSourceAlpha]: GL.ONE_MINUS_SRC_ALPHA,
  [Blend.DestinationColor]: GL.DST_COLOR,
  [Blend.InverseDestinationColor]: GL.ONE_MINUS_DST_COLOR,
  [Blend.DestinationAlpha]: GL.DST_ALPHA,
  [Blend.InverseDestinationAlpha]: GL.ONE_MINUS_DST_ALPHA,
  [Blend.BlendFactor]: GL.CONSTANT_COLOR,
  [Blend.InverseBlendFactor]: GL.ONE_MINUS_CONSTANT_COLOR,
  [Blend.SourceAlphaSaturation]: GL.SRC_ALPHA_SATURATE,
}

export const BLEND_EQUATIONS: Record<BlendFunction, GL> = {
  [BlendFunction.Add]: GL.FUNC_ADD,
  [BlendFunction.Subtract]: GL.FUNC_SUBTRACT,
  [BlendFunction.ReverseSubtract]: GL.FUNC_REVERSE_SUBTRACT,
  [BlendFunction.Max]: GL.MAX,
  [BlendFunction.Min]: GL.MIN,
}

export const COMPARE_FUNCTIONS: Record<CompareFunction, GL> = {
  [CompareFunction.Always]: GL.ALWAYS,
  [CompareFunction.Never]: GL.NEVER,
  [CompareFunction.Less]: GL.LESS,
  [CompareFunction.LessEqual]: GL.LEQUAL,
  [CompareFunction.Equal]: GL.EQUAL,
  [CompareFunction.GreaterEqual]: GL.GEQUAL,
  [CompareFunction.Greater]: GL.GREATER,
  [CompareFunction.NotEqual]: GL.NOTEQUAL,
}

export const STENCIL_OPERATIONS: Record<StencilOperation, GL> = {
  [StencilOperation.Keep]: GL.KEEP,
  [StencilOperation.Zero]: GL.ZERO,
  [StencilOperation.Replace]: GL.REPLACE,
  [StencilOperation.Increment]: GL.INCR_WRAP,
  [StencilOperation.Decrement]: GL.DECR_WRAP,
  [StencilOperation.IncrementSaturation]: GL.INCR,
  [StencilOperation.DecrementSaturation]: GL.DECR,
  [StencilOperation.Invert]: GL.INVERT,
}

export const PRIMITIVE_MODES: Record<PrimitiveType, GL> = {
  [PrimitiveType.TriangleList]: GL.TRIANGLES,
  [PrimitiveType.TriangleStrip]: GL.TRIANGLE_STRIP,
  [PrimitiveType.LineList]: GL.LINES,
  [PrimitiveType.LineStrip]: GL.LINE_STRIP,
}

export const ADDRESS_MODES: Record<TextureAddressMode, GL> = {
  [TextureAddressMode.Wrap]: GL.REPEAT,
  [TextureAddressMode.Clamp]: GL.CLAMP_TO_EDGE,
  [TextureAddressMode.Mirror]: GL.MIRRORED_REPEAT,
  [TextureAddressMode.Border]: GL.CLAMP_TO_BORDER,
}

/** `min` is for textures with one mip level, which sample as black with a mipmap filter. */
export const FILTERS: Record<TextureFilter, { mag: GL; min: GL; minWithMips: GL }> = {
  [TextureFilter.Linear]: { mag: GL.LINEAR, min: GL.LINEAR, minWithMips: GL.LINEAR_MIPMAP_LINEAR },
  [TextureFilter.Point]: { mag: GL.NEAREST, min: GL.NEAREST, minWithMips: GL.NEAREST_MIPMAP_NEAREST },
  [TextureFilter.Anisotropic]: { mag: GL.LINEAR, min: GL.LINEAR, minWithMips: GL.LINEAR_MIPMAP_LINEAR },
  [TextureFilter.LinearMipPoint]: { mag: GL.LINEAR, min: GL.LINEAR, minWithMips: GL.LINEAR_MIPMAP_NEAREST },
  [TextureFilter.PointMipLinear]: { mag: GL.NEAREST, min: GL.NEAREST, minWithMips: GL.NEAREST_MIPMAP_LINEAR },
  [TextureFilter.MinLinearMagPointMipLinear]: { mag: GL.NEAREST, min: GL.LINEAR, minWithMips: GL.LINEAR_MIPMAP_LINEAR },
  [TextureFilter.MinLinearMagPointMipPoint]: { mag: GL.NEAREST, min: GL.LINEAR, minWithMips: GL.LINEAR_MIPMAP_NEAREST },
  [TextureFilter.MinPointMagLinearMipLinear]: {
    mag: GL.LINEAR,
    min: GL.NEAREST,
    minWithMips: GL.NEAREST_MIPMAP_LINEAR,
  },
  [TextureFilter.MinPointMagLinearMipPoint]: {
    mag: GL.LINEAR,
    min: GL.NEAREST,
    minWithMips: GL.NEAREST_MIPMAP_NEAREST,
  },
}

/** Indexed by `VertexElementFormat`. Half-float formats are converted before they reach a renderer. */
export const VERTEX_FORMATS: Record<number, { componentCount: number; type: GL; normalized: boolean }> = {
  [VertexElementFormat.Single]: { componentCount: 1, type: GL.FLOAT, normalized: false },
  [VertexElementFormat.Vector2]: { componentCount: 2, type: GL.FLOAT, normalized: false },
  [VertexElementFormat.Vector3]: { componentCount: 3, type: GL.FLOAT, normalized: false },
  [VertexElementFormat.Vector4]: { componentCount: 4, type: GL.FLOAT, normalized: false },
  [VertexElementFormat.Color]: { componentCount: 4, type: GL.UNSIGNED_BYTE, normalized: true },
  [VertexElementFormat.Byte4]: { componentCount: 4, type: GL.UNSIGNED_BYTE, normalized: false },
  [VertexElementFormat.Short2]: { componentCount: 2, type: GL.SHORT, normalized: false },
  [VertexElementFormat.Short4]: { componentCount: 4, type: GL.SHORT, normalized: false },
  [VertexElementFormat.NormalizedShort2]: { componentCount: 2, type: GL.SHORT, normalized: true },
  [VertexElementFormat.NormalizedShort4]: { componentCount: 4, type: GL.SHORT, normalized: true },
}

export const TEXTURE_TARGETS: Record<TextureShape, GL> = {
  '2d': GL.TEXTURE_2D,
  '3d': GL.TEXTURE_3D,
  cube: GL.TEXTURE_CUBE_MAP,
}

export const COMPRESSED_FORMATS: Record<DxtFormat, { internalFormat: GL; bytesPerBlock: number }> = {
  dxt1: { internalFormat: GL.COMPRESSED_RGBA_S3TC_DXT1, bytesPerBlock: 8 },
  dxt3: { internalFormat: GL.COMPRESSED_RGBA_S3TC_DXT3, bytesPerBlock: 16 },
  dxt5: { internalFormat: GL.COMPRESSED_RGBA_S3TC_DXT5, bytesPerBlock: 16 },
}

export const PIXEL_FORMATS: Record<PixelFormat, { type: GL; internalFormat: GL; bytesPerTexel: number }> = {
  rgba8: { type: GL.UNSIGNED_BYTE, internalFormat: GL.RGBA8, bytesPerTexel: 4 },
  rgba16f: { type: GL.HALF_FLOAT, internalFormat: GL.RGBA16F, bytesPerTexel: 8 },
  rgba32f: { type: GL.FLOAT, internalFormat: GL.RGBA32F, bytesPerTexel: 16 },
}

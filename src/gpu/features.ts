/** The features that only some renderers and OpenGL drivers support, each with its label for error messages. */
export const FEATURE_LABELS = {
  texture3D: 'Texture3D',
  occlusionQuery: 'OcclusionQuery',
  borderAddressing: 'TextureAddressMode.Border',
  mipBias: 'SamplerState.mipMapLevelOfDetailBias',
  mipLimit: 'SamplerState.maxMipLevel',
} as const

/** A feature that only some renderers and OpenGL drivers support. */
export type GraphicsFeature = keyof typeof FEATURE_LABELS

export const ALL_FEATURES = Object.keys(FEATURE_LABELS) as readonly GraphicsFeature[]

// The XNA enums used by the descriptors of `IGraphicsRenderer`.

/** A factor that blending multiplies the source or the destination by. */
export enum Blend {
  One = 0,
  Zero = 1,
  SourceColor = 2,
  InverseSourceColor = 3,
  SourceAlpha = 4,
  InverseSourceAlpha = 5,
  DestinationColor = 6,
  InverseDestinationColor = 7,
  DestinationAlpha = 8,
  InverseDestinationAlpha = 9,
  BlendFactor = 10,
  InverseBlendFactor = 11,
  SourceAlphaSaturation = 12,
}

/** How blending combines the weighted source and destination. */
export enum BlendFunction {
  Add = 0,
  Subtract = 1,
  ReverseSubtract = 2,
  Max = 3,
  Min = 4,
}

/** Flags that select the buffers to clear. */
export enum ClearOptions {
  Target = 1,
  DepthBuffer = 2,
  Stencil = 4,
}

/** Flags that select the colour channels that a draw writes. */
export enum ColorWriteChannels {
  None = 0,
  Red = 1,
  Green = 2,
  Blue = 4,
  Alpha = 8,
  All = 15,
}

/** The function that compares a depth, stencil or alpha value with the reference value. */
export enum CompareFunction {
  Always = 0,
  Never = 1,
  Less = 2,
  LessEqual = 3,
  Equal = 4,
  GreaterEqual = 5,
  Greater = 6,
  NotEqual = 7,
}

/** One of the six faces of a cube texture. */
export enum CubeMapFace {
  PositiveX = 0,
  NegativeX = 1,
  PositiveY = 2,
  NegativeY = 3,
  PositiveZ = 4,
  NegativeZ = 5,
}

/** Selects the triangles to cull, by screen-space winding order. */
export enum CullMode {
  None = 0,
  CullClockwiseFace = 1,
  CullCounterClockwiseFace = 2,
}

/** The depth and stencil bits of a back buffer or render target. */
export enum DepthFormat {
  None = 0,
  Depth16 = 1,
  Depth24 = 2,
  Depth24Stencil8 = 3,
}

/** Whether triangles are filled or outlined. */
export enum FillMode {
  Solid = 0,
  WireFrame = 1,
}

/** How vertices are assembled into triangles or lines. */
export enum PrimitiveType {
  TriangleList = 0,
  TriangleStrip = 1,
  LineList = 2,
  LineStrip = 3,
}

/** The operation applied to the stored stencil value after the stencil test. */
export enum StencilOperation {
  Keep = 0,
  Zero = 1,
  Replace = 2,
  Increment = 3,
  Decrement = 4,
  IncrementSaturation = 5,
  DecrementSaturation = 6,
  Invert = 7,
}

/** How texture coordinates outside the range 0 to 1 are resolved. */
export enum TextureAddressMode {
  Wrap = 0,
  Clamp = 1,
  Mirror = 2,
  /** Samples `SamplerState.borderColor`. An addition from MonoGame, which requires the system OpenGL driver. */
  Border = 3,
}

/** The filters for minification (min), magnification (mag) and interpolation between mip levels (mip). */
export enum TextureFilter {
  Linear = 0,
  Point = 1,
  Anisotropic = 2,
  LinearMipPoint = 3,
  PointMipLinear = 4,
  MinLinearMagPointMipLinear = 5,
  MinLinearMagPointMipPoint = 6,
  MinPointMagLinearMipLinear = 7,
  MinPointMagLinearMipPoint = 8,
}

/** The data format of a vertex element. */
export enum VertexElementFormat {
  Single = 0,
  Vector2 = 1,
  Vector3 = 2,
  Vector4 = 3,
  Color = 4,
  Byte4 = 5,
  Short2 = 6,
  Short4 = 7,
  NormalizedShort2 = 8,
  NormalizedShort4 = 9,
  HalfVector2 = 10,
  HalfVector4 = 11,
}

/** The shader semantic of a vertex element. */
export enum VertexElementUsage {
  Position = 0,
  Color = 1,
  TextureCoordinate = 2,
  Normal = 3,
  Binormal = 4,
  Tangent = 5,
  BlendIndices = 6,
  BlendWeight = 7,
  Depth = 8,
  Fog = 9,
  PointSize = 10,
  Sample = 11,
  TessellateFactor = 12,
}

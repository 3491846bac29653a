// The enums that renderers do not use. The others are in src/gpu.

/** Whether a buffer's data may be read back. */
export enum BufferUsage {
  None = 0,
  WriteOnly = 1,
}

/** Whether the device can draw. */
export enum GraphicsDeviceStatus {
  Normal = 0,
  Lost = 1,
  NotReset = 2,
}

/** XNA's hardware feature levels. The profile is reported, but its limits are not enforced. */
export enum GraphicsProfile {
  Reach = 0,
  HiDef = 1,
}

/** The size of an index. */
export enum IndexElementSize {
  SixteenBits = 0,
  ThirtyTwoBits = 1,
}

/** The number of vertical blanks that `present` waits for. `Default` is one. */
export enum PresentInterval {
  Default = 0,
  One = 1,
  Two = 2,
  Immediate = 3,
}

/**
 * Whether a surface preserves its contents when it is rebound. `DiscardContents` clears the surface to opaque black.
 */
export enum RenderTargetUsage {
  DiscardContents = 0,
  PreserveContents = 1,
  PlatformContents = 2,
}

/** Hints for writing to a dynamic buffer. After `Discard`, the bytes outside the written range are undefined. */
export enum SetDataOptions {
  None = 0,
  Discard = 1,
  NoOverwrite = 2,
}

/** Flags that flip a sprite. */
export enum SpriteEffects {
  None = 0,
  FlipHorizontally = 1,
  FlipVertically = 2,
}

/** When and in which order a batch draws its sprites. Sorting is stable. */
export enum SpriteSortMode {
  /** Draws at `end`, in call order. */
  Deferred = 0,
  /** Draws at each call, with the device's current states and effect. */
  Immediate = 1,
  /** Draws at `end`, grouped by texture. */
  Texture = 2,
  /** Draws at `end`, by descending layer depth. */
  BackToFront = 3,
  /** Draws at `end`, by ascending layer depth. */
  FrontToBack = 4,
}

/** The texel layout that `setData` and `getData` use. */
export enum SurfaceFormat {
  Color = 0,
  Bgr565 = 1,
  Bgra5551 = 2,
  Bgra4444 = 3,
  Dxt1 = 4,
  Dxt3 = 5,
  Dxt5 = 6,
  NormalizedByte2 = 7,
  NormalizedByte4 = 8,
  Rgba1010102 = 9,
  Rg32 = 10,
  Rgba64 = 11,
  Alpha8 = 12,
  Single = 13,
  Vector2 = 14,
  Vector4 = 15,
  HalfSingle = 16,
  HalfVector2 = 17,
  HalfVector4 = 18,
  HdrBlendable = 19,
}

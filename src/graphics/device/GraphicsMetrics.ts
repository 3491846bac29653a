/** The rendering statistics of one frame. */
export class GraphicsMetrics {
  /** The number of draw calls, including those of `SpriteBatch`. */
  drawCalls = 0
  /** The number of sprites, glyphs and shape quads, excluding culled ones. */
  sprites = 0
  /** The number of triangles and lines. A sprite counts as two triangles. */
  primitives = 0
  /** The number of times that a different texture was bound to a texture slot. */
  textureSwitches = 0
  /** The number of times that the bound render targets changed. */
  targetSwitches = 0
  /** The number of `clear` calls. */
  clears = 0
  /** The number of bytes of texel, vertex and index data uploaded. */
  uploadedBytes = 0
}

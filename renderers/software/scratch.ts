/** The maximum width or height of a texture or render target. */
export const MAX_SURFACE_SIZE = 16384

/**
 * The maximum number of a quad's pixels that are sampled in one band of rows. Must be at least the maximum row length.
 */
export const MAX_BAND_PIXELS = MAX_SURFACE_SIZE

/**
 * Scratch buffers for the inner loops. V8 compiles an access to a constant array of more than 64 bytes to one compare
 * and one move, versus about nine instructions for an array in a field, but only if the array is read into a local
 * before the loop. No contents are needed after a draw, so renderers can share the buffers. Untouched pages use no
 * physical memory.
 */
export const scratch = {
  /** The 2x4 row-major matrix that maps a quad vertex (x, y, z, 1) to screen x and y. */
  screenTransform: new Float64Array(16),
  /** The (x, y) pairs of the current polygon's corners, snapped to subpixels and within the guard band. */
  corners: new Float64Array(16),
  /** The first row at or below each corner. */
  cornerRows: new Int32Array(32),
  /** The polygon's span in row y: the start column at index 2y, and the exclusive end column at index 2y + 1. */
  spans: new Int32Array(2 * MAX_SURFACE_SIZE),
  /** The visible pixel runs of a quad, as (column, row, length) triples relative to its bounding box. */
  runs: new Int32Array(3 * MAX_BAND_PIXELS),
  /** The texture columns that an axis-aligned quad samples, in left-to-right screen order. */
  columns: new Int32Array(MAX_SURFACE_SIZE + 2),
  /** For each pixel column of an axis-aligned quad, its fractional index into `columns`, in units of 1/256. */
  columnPositions: new Int32Array(MAX_SURFACE_SIZE),
  /** Fragments pending blending, as (pixel index, packed colour) pairs. */
  fragments: new Int32Array(1 << 21),
  /** One bit per target pixel, set if an opaque texel of a later quad has already been drawn there. */
  occlusionMask: new Int32Array(1 << 19),
}

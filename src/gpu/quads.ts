// The quad format of `drawQuads`: a parallelogram with one colour, depth and texture slot. Corners 0 to 3 are top left,
// top right, bottom left and bottom right, in texture orientation.

/** The offset of each quad field, in 32-bit words. `Color` is RGBA bytes; every other field is a float. */
export enum Quad {
  /** The top left corner. */
  Left,
  Top,
  /** X of the top right corner and Y of the bottom left corner, so adjacent axis-aligned quads share edges exactly. */
  Right,
  Bottom,
  /** The X offset of the bottom corners from the top corners, and the Y offset of the right corners from the left. */
  ShearX,
  ShearY,
  Depth,
  /** The texture slot to sample, so that sprites with different textures can share a draw call. */
  Slot,
  /** The texture coordinates of corners 0 and 3. */
  U0,
  V0,
  U1,
  V1,
  Color,
  /** The number of words per quad. */
  WordCount,
}

/** The corner indices of a quad's two triangles. */
export const QUAD_TRIANGLE_INDICES = [0, 1, 2, 3, 2, 1]

/** The number of texture slots that one `drawQuads` call may sample. */
export const QUAD_TEXTURE_SLOT_COUNT = 8

// In these functions, `wordOffset` is the index of the quad's first word in `quads`.

/** Returns the X coordinate of `corner` (0 to 3). */
export const getCornerX = (quads: Float32Array, wordOffset: number, corner: number): number =>
  quads[wordOffset + (corner & 1 ? Quad.Right : Quad.Left)] + (corner & 2 ? quads[wordOffset + Quad.ShearX] : 0)

/** Returns the Y coordinate of `corner` (0 to 3). */
export const getCornerY = (quads: Float32Array, wordOffset: number, corner: number): number =>
  quads[wordOffset + (corner & 2 ? Quad.Bottom : Quad.Top)] + (corner & 1 ? quads[wordOffset + Quad.ShearY] : 0)

/** Returns the U texture coordinate of `corner` (0 to 3). */
export const getCornerU = (quads: Float32Array, wordOffset: number, corner: number): number =>
  quads[wordOffset + (corner & 1 ? Quad.U1 : Quad.U0)]

/** Returns the V texture coordinate of `corner` (0 to 3). */
export const getCornerV = (quads: Float32Array, wordOffset: number, corner: number): number =>
  quads[wordOffset + (corner & 2 ? Quad.V1 : Quad.V0)]

/** Returns the unsigned area of the quad. */
export const getQuadArea = (quads: Float32Array, wordOffset: number): number =>
  Math.abs(
    (quads[wordOffset + Quad.Right] - quads[wordOffset + Quad.Left]) *
      (quads[wordOffset + Quad.Bottom] - quads[wordOffset + Quad.Top]) -
      quads[wordOffset + Quad.ShearX] * quads[wordOffset + Quad.ShearY],
  )

const int32Views = new WeakMap<Float32Array, Int32Array>()

/** Returns a cached `Int32Array` view of `quads`, for access to `Quad.Color`. */
export function getInt32View(quads: Float32Array): Int32Array {
  let view = int32Views.get(quads)
  if (!view) {
    view = new Int32Array(quads.buffer, quads.byteOffset, quads.length)
    int32Views.set(quads, view)
  }
  return view
}

import assert from 'node:assert/strict'
import {
  Color,
  type Effect,
  type GraphicsDevice,
  PrimitiveType,
  Texture2D,
  VertexDeclaration,
  VertexElement,
  VertexElementFormat,
  VertexElementUsage,
} from 'cna-run'

const { Position, Normal, TextureCoordinate, BlendIndices, BlendWeight } = VertexElementUsage

export const SQUARE_LAYOUT = new VertexDeclaration(
  new VertexElement(0, VertexElementFormat.Vector3, Position, 0),
  new VertexElement(12, VertexElementFormat.Vector3, Normal, 0),
  new VertexElement(24, VertexElementFormat.Vector2, TextureCoordinate, 0),
  new VertexElement(32, VertexElementFormat.Vector2, TextureCoordinate, 1),
  new VertexElement(40, VertexElementFormat.Vector4, BlendIndices, 0),
  new VertexElement(56, VertexElementFormat.Vector4, BlendWeight, 0),
)

/**
 * Creates the vertices of a square from -`size` to `size` at Z = 0, facing +Z. U increases from left to right in
 * texture coordinate 0, and from right to left in texture coordinate 1. `weights` are the blend weights of bones 0 to
 * 3.
 */
export function createSquareVertices(size = 1, weights = [1, 0, 0, 0]): number[] {
  return [0, 1, 2, 3].flatMap((corner) => {
    const [u, v] = [corner & 1, corner >> 1]
    return [(2 * u - 1) * size, (1 - 2 * v) * size, 0, 0, 0, 1, u, v, 1 - u, v, 0, 1, 2, 3, ...weights]
  })
}

/** Draws the square from `createSquareVertices` with the currently applied effect. */
export function drawSquare(device: GraphicsDevice, size?: number, weights?: number[]): void {
  const vertices = Float32Array.from(createSquareVertices(size, weights))
  device.drawUserPrimitives(PrimitiveType.TriangleStrip, vertices, 0, 2, SQUARE_LAYOUT)
}

/** Clears to black, applies the effect's first pass and draws the square. */
export function clearAndDrawSquare(effect: Effect, size?: number, weights?: number[]): void {
  effect.graphicsDevice.clear(Color.Black)
  effect.currentTechnique.passes[0].apply()
  drawSquare(effect.graphicsDevice, size, weights)
}

/** Creates a texture that is one texel high. */
export function createStripeTexture(device: GraphicsDevice, ...colors: Color[]): Texture2D {
  const texture = new Texture2D(device, colors.length, 1)
  texture.setData(colors)
  return texture
}

/** Asserts the RGB value at (`x`, `y`) in the 160x120 back buffer, with a tolerance of 1 per channel. */
export function assertPixel(device: GraphicsDevice, x: number, y: number, expected: number[]): void {
  const pixels = new Uint8Array(160 * 120 * 4)
  device.getBackBufferData(pixels)
  const actual = [...pixels.subarray(4 * (160 * y + x)).subarray(0, 3)]
  assert.ok(
    actual.every((channel, i) => Math.abs(channel - expected[i]) <= 1),
    `(${x}, ${y}) is ${actual}, not ${expected}`,
  )
}

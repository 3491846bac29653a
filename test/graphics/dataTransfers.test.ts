// Strides, block rounding and bounds in setData and getData, and the layout of vertex data.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BasicEffect,
  Color,
  CubeMapFace,
  DynamicVertexBuffer,
  IndexBuffer,
  PrimitiveType,
  Rectangle,
  SurfaceFormat,
  Texture2D,
  TextureCube,
  Vector2,
  VertexBuffer,
  VertexDeclaration,
  VertexElement,
  VertexElementFormat,
  VertexElementUsage,
  VertexPositionTexture,
} from 'cna-run'
import { GraphicsFixture, testOnBothRenderers } from './GraphicsFixture.ts'

const OVERRUN_ERROR = { name: 'InvalidOperationException', message: /do not fit/ }

test('vertexStride is the distance between the elements of a typed array', () => {
  using fixture = new GraphicsFixture()
  for (const BufferClass of [VertexBuffer, DynamicVertexBuffer]) {
    const buffer = new BufferClass(fixture.device, VertexPositionTexture, 3)
    buffer.setData(0, new Float32Array(15).fill(9), 0, 15, 0)
    buffer.setData(16, Float32Array.of(0, 1, 2, 3), 1, 3, 20)
    const floats = new Float32Array(15)
    buffer.getData(floats)
    assert.deepEqual([...floats], [9, 9, 9, 9, 1, 9, 9, 9, 9, 2, 9, 9, 9, 9, 3])
    const column = new Float32Array(4)
    buffer.getData(16, column, 1, 2, 40)
    assert.deepEqual([...column], [0, 1, 3, 0])
  }
})

test("a typed array of whole vertices is contiguous at the buffer's own stride", () => {
  using fixture = new GraphicsFixture()
  const buffer = new DynamicVertexBuffer(fixture.device, VertexPositionTexture, 100)
  const twoVertices = Float32Array.from({ length: 10 }, (_, index) => index + 1)
  buffer.setData(20, twoVertices, 0, 10, 20)
  const floats = new Float32Array(20)
  buffer.getData(0, floats, 0, 20, 20)
  assert.deepEqual([...floats], [0, 0, 0, 0, 0, ...twoVertices, 0, 0, 0, 0, 0])
})

test('a draw whose vertices have no position throws', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  const declaration = new VertexDeclaration(
    new VertexElement(0, VertexElementFormat.Vector3, VertexElementUsage.Normal, 0),
  )
  const expected = { name: 'InvalidOperationException', message: /the effect reads Position 0/ }
  const normals = new VertexBuffer(device, declaration, 3)
  new BasicEffect(device).currentTechnique.passes[0].apply()
  assert.throws(
    () => device.drawUserPrimitives(PrimitiveType.TriangleList, new Float32Array(9), 0, 1, declaration),
    expected,
  )
  device.setVertexBuffer(normals)
  assert.throws(() => device.drawPrimitives(PrimitiveType.TriangleList, 0, 1), expected)
  device.setVertexBuffers(normals, new VertexBuffer(device, VertexPositionTexture, 3))
  device.drawPrimitives(PrimitiveType.TriangleList, 0, 1)
  assert.equal(device.metrics.drawCalls, 1)
})

test('a transfer that overruns a vertex or index buffer throws and changes nothing', () => {
  using fixture = new GraphicsFixture()
  const vertices = new VertexBuffer(fixture.device, VertexPositionTexture, 3)
  const indices = new IndexBuffer(fixture.device, Uint16Array, 3)
  const bytes = new Uint8Array(60).fill(7)
  for (const method of ['setData', 'getData'] as const) {
    assert.throws(() => vertices[method](0, bytes, 0, 2, 60), OVERRUN_ERROR)
    assert.throws(() => vertices[method](1, bytes, 0, 2, 59), OVERRUN_ERROR)
    assert.throws(() => vertices[method](1, bytes, 0, 60), OVERRUN_ERROR)
    assert.throws(() => vertices[method](12, [Vector2.One, Vector2.One], 0, 2, 44), OVERRUN_ERROR)
    assert.throws(() => vertices[method](0, new Float32Array(2), 0, 2, 3), /vertexStride must be/)
    assert.throws(() => vertices[method](bytes, 59, 2), { name: 'ArgumentOutOfRangeException' })
    assert.throws(() => indices[method](2, Uint16Array.of(1, 1, 1), 0, 3), OVERRUN_ERROR)
    assert.throws(() => indices[method]([1, 1, 1, 1]), OVERRUN_ERROR)
  }
  vertices.setData(0, bytes, 0, 2, 59)
  vertices.setData(0, bytes, 0, 1, 1000)
  vertices.getData(bytes)
  assert.deepEqual([...bytes], [7, ...new Array(58).fill(0), 7])
})

for (const [format, blockBytes] of [
  [SurfaceFormat.Dxt1, 8],
  [SurfaceFormat.Dxt3, 16],
  [SurfaceFormat.Dxt5, 16],
]) {
  test(`a rectangle of a ${SurfaceFormat[format]} texture is rounded to blocks at every mip level`, () => {
    using fixture = new GraphicsFixture('software')
    const texture = new Texture2D(fixture.device, 12, 10, true, format)
    const createBlocks = (...ids: number[]) => Uint8Array.from(ids.flatMap((id) => new Array(blockBytes).fill(id)))
    const assertBlocks = (level: number, rectangle: Rectangle | null, ...ids: number[]) => {
      const bytes = new Uint8Array(ids.length * blockBytes)
      texture.getData(level, rectangle, bytes)
      assert.deepEqual(bytes, createBlocks(...ids))
    }
    texture.setData(createBlocks(1, 2, 3, 4, 5, 6, 7, 8, 9))
    assertBlocks(0, new Rectangle(5, 6, 1, 1), 5)
    assertBlocks(0, new Rectangle(7, 3, 4, 4), 2)
    assertBlocks(0, new Rectangle(6, 5, 5, 5), 5, 6, 8, 9)
    texture.setData(0, new Rectangle(11, 9, 1, 1), createBlocks(20))
    assertBlocks(0, null, 1, 2, 3, 4, 5, 6, 7, 8, 20)
    texture.setData(1, new Rectangle(5, 1, 1, 2), createBlocks(21))
    assertBlocks(1, null, 0, 21, 0, 0)
    texture.setData(2, new Rectangle(1, 1, 1, 1), createBlocks(22))
    assertBlocks(2, new Rectangle(0, 0, 3, 2), 22)
    texture.setData(3, new Rectangle(0, 0, 1, 1), createBlocks(23))
    assertBlocks(3, null, 23)
    assert.throws(
      () => assertBlocks(0, new Rectangle(11, 0, 2, 1), 3),
      /rect must be a non-empty integer rectangle within 12x10/,
    )
    assert.throws(
      () => assertBlocks(2, new Rectangle(0, 0, 4, 4), 22),
      /rect must be a non-empty integer rectangle within 3x2/,
    )

    const cube = new TextureCube(fixture.device, 8, false, format)
    const face = createBlocks(9, 9, 9, 9)
    cube.setData(CubeMapFace.NegativeY, 0, new Rectangle(5, 1, 2, 2), createBlocks(3))
    cube.getData(CubeMapFace.NegativeY, face)
    assert.deepEqual(face, createBlocks(0, 3, 0, 0))
  })
}

testOnBothRenderers('writing one texel of a DXT texture replaces its whole block in the rendered image', (fixture) => {
  const texture = new Texture2D(fixture.device, 6, 6, false, SurfaceFormat.Dxt1)
  const redBlock = Uint16Array.of(0xf800, 0, 0, 0)
  texture.setData(0, new Rectangle(5, 1, 1, 1), redBlock)
  fixture.batch.begin()
  fixture.batch.draw(texture, Vector2.Zero, Color.White)
  fixture.batch.end()
  assert.deepEqual(
    [fixture.readPixel(4, 0), fixture.readPixel(5, 3), fixture.readPixel(3, 0), fixture.readPixel(4, 4)],
    [Color.Red, Color.Red, Color.Black, Color.Black],
  )
})

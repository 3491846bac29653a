import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BasicEffect,
  BufferUsage,
  Color,
  DynamicVertexBuffer,
  Effect,
  VertexElementFormat as Format,
  IndexBuffer,
  IndexElementSize,
  Matrix,
  PrimitiveType,
  SetDataOptions,
  VertexElementUsage as Usage,
  Vector2,
  Vector3,
  VertexBuffer,
  VertexBufferBinding,
  VertexDeclaration,
  VertexElement,
  VertexPositionColor,
} from 'cna-run'
import { createMask, GraphicsFixture, SIZE, testOnBothRenderers, testOnOpenGl } from './GraphicsFixture.ts'

const { TriangleList, TriangleStrip } = PrimitiveType
const QUAD_INDICES = [0, 1, 2, 3, 2, 1]

/** Creates a triangle strip for a 4x4 pixel square on the top edge. */
function createSquare(left: number, color = Color.White): VertexPositionColor[] {
  return [0, 1, 2, 3].map((i) => new VertexPositionColor(new Vector3(left + 4 * (i & 1), 4 * (i >> 1), 0), color))
}

function applyPixelEffect({ device }: GraphicsFixture): void {
  const effect = new BasicEffect(device)
  effect.vertexColorEnabled = true
  effect.projection = Matrix.createOrthographicOffCenter(0, SIZE, SIZE, 0, 0, 1)
  effect.currentTechnique.passes[0].apply()
}

testOnBothRenderers('offsets select the vertices in every type of draw call', (fixture) => {
  const { device } = fixture
  const colors = [Color.Red, Color.Lime, Color.Blue, Color.Yellow, Color.Cyan]
  const vertices = [Color.White, ...colors].flatMap((color, i) => createSquare(4 * i, color))
  const buffer = new DynamicVertexBuffer(device, VertexPositionColor, 70_000, BufferUsage.None)
  buffer.setData(vertices, 0, 8, SetDataOptions.Discard)
  buffer.setData(16 * 66_004, vertices, 8, 4, 16, SetDataOptions.NoOverwrite)
  device.indices = new IndexBuffer(device, IndexElementSize.ThirtyTwoBits, 9, BufferUsage.None)
  device.indices.setData(
    12,
    QUAD_INDICES.map((index) => index + 66_000),
    0,
    6,
  )
  applyPixelEffect(fixture)
  device.setVertexBuffer(buffer, 1)
  device.drawPrimitives(TriangleStrip, 3, 2)
  device.drawIndexedPrimitives(TriangleList, 3, 0, 4, 3, 2)
  device.drawUserPrimitives(TriangleStrip, vertices, 12, 2)
  device.drawUserIndexedPrimitives(TriangleList, vertices, 16, 4, Int16Array.of(9, ...QUAD_INDICES), 1, 2)
  const floats = new Float32Array(4 * vertices.length)
  buffer.setData(vertices)
  buffer.getData(floats)
  device.drawUserPrimitives(TriangleStrip, floats, 20, 2, VertexPositionColor.vertexDeclaration)
  assert.deepEqual(
    [0, 4, 8, 12, 16, 20].map((x) => fixture.readPixel(x + 1, 1)),
    [Color.Black, ...colors],
  )
})

testOnBothRenderers('a custom vertex class is packed in field order, including half floats', (fixture) => {
  class CompactVertex {
    static vertexDeclaration = new VertexDeclaration(
      new VertexElement(0, Format.HalfVector2, Usage.Position, 0),
      new VertexElement(4, Format.Color, Usage.Color, 0),
    )
    location = Vector2.Zero
    tint = Color.Red
  }
  const vertices = createSquare(8).map(({ position: { x, y } }) =>
    Object.assign(new CompactVertex(), { location: new Vector2(x, y) }),
  )
  const buffer = new VertexBuffer(fixture.device, CompactVertex, 4, BufferUsage.None)
  buffer.setData(vertices)
  applyPixelEffect(fixture)
  fixture.device.setVertexBuffer(buffer)
  fixture.device.drawPrimitives(TriangleStrip, 0, 2)
  assert.equal(
    fixture.readMask(),
    createMask((x, y) => x >= 8 && x < 12 && y < 4),
  )
  const readBackVertices = new Array(4)
  buffer.getData(readBackVertices)
  assert.deepEqual(readBackVertices, vertices)
})

testOnOpenGl('an instance buffer advances once per instance', (fixture) => {
  const { device } = fixture
  const meshBuffer = new VertexBuffer(device, VertexPositionColor, 4)
  const offsetBuffer = new VertexBuffer(
    device,
    new VertexDeclaration(new VertexElement(0, Format.Vector2, Usage.Normal)),
    2,
  )
  meshBuffer.setData(createSquare(0))
  offsetBuffer.setData([new Vector2(8, 0), new Vector2(20, 20)])
  device.indices = new IndexBuffer(device, Uint16Array, 6)
  device.indices.setData(QUAD_INDICES)
  device.setVertexBuffers(meshBuffer, new VertexBufferBinding(offsetBuffer, 0, 1))
  const vertex = `attribute vec4 aPosition; attribute vec2 aNormal;
    void main() { gl_Position = vec4((aPosition.xy + aNormal) / vec2(16.0, -16.0) + vec2(-1.0, 1.0), 0.0, 1.0); }`
  new Effect(device, {
    vertex,
    fragment: 'void main() { gl_FragColor = vec4(1.0); }',
  }).currentTechnique.passes[0].apply()
  device.drawInstancedPrimitives(TriangleList, 0, 0, 4, 0, 2, 2)
  assert.equal(
    fixture.readMask(),
    createMask((x, y) => ['2,0', '5,5'].includes(`${x >> 2},${y >> 2}`)),
  )
  assert.throws(() => device.drawInstancedPrimitives(TriangleList, 0, 0, 4, 0, 2, 3), /3 instances/)
})

test('a strided write changes one element of each vertex and preserves the others', () => {
  using fixture = new GraphicsFixture()
  const buffer = new VertexBuffer(fixture.device, VertexPositionColor, 4)
  buffer.setData(createSquare(0))
  buffer.setData(16 + 12, [Color.Red, Color.Blue], 0, 2, 32)
  const vertices = new Array(4)
  const positions = [Vector3.Zero, Vector3.Zero]
  buffer.getData(vertices)
  buffer.getData(32, positions, 0, 2, 16)
  assert.deepEqual(
    vertices.map(({ color }) => color),
    [Color.White, Color.Red, Color.White, Color.Blue],
  )
  assert.deepEqual(positions, [new Vector3(0, 4, 0), new Vector3(4, 4, 0)])
})

test('draws and writes that exceed an array or a buffer are rejected', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  const buffer = new VertexBuffer(device, VertexPositionColor, 4, BufferUsage.WriteOnly)
  const indices = new IndexBuffer(device, IndexElementSize.SixteenBits, 6)
  const drawIndexed = (baseVertex: number, startIndex: number) =>
    device.drawIndexedPrimitives(TriangleList, baseVertex, 0, 4, startIndex, 1)
  assert.throws(() => device.drawUserPrimitives(TriangleStrip, createSquare(0), 0, 2), /no effect is applied/)
  applyPixelEffect(fixture)
  assert.throws(() => device.drawPrimitives(TriangleList, 0, 1), /Call setVertexBuffer first/)
  device.setVertexBuffer(buffer)
  assert.throws(() => device.drawPrimitives(TriangleList, 2, 1), /needs 3 vertices from offset 2.* only 4/)
  assert.throws(() => device.drawPrimitives(TriangleList, 0, 0.5), /primitiveCount must be a whole number/)
  assert.throws(() => drawIndexed(0, 0), /no index buffer/)
  device.indices = indices
  indices.setData([0, 1, 2, 1, 2, 9])
  drawIndexed(1, 0)
  assert.throws(() => drawIndexed(2, 0), /the index 2 with baseVertex 2/)
  assert.throws(() => drawIndexed(0, 3), /the index 9/)
  assert.throws(() => drawIndexed(0, 4), /needs 3 indices/)
  indices.setData([7])
  assert.throws(() => drawIndexed(0, 0), /the index 7/)
  assert.throws(() => indices.setData([70_000]), /from 0 to 65535/)
  assert.throws(() => indices.setData(new Uint32Array(1)), /need a Uint16Array/)
  assert.throws(() => device.drawUserPrimitives(TriangleList, createSquare(0), 0, 2), /needs 6 vertices/)
  assert.throws(
    () => device.drawUserIndexedPrimitives(TriangleList, createSquare(0), 0, 4, [0, 1, 4], 0, 1),
    /the index 4/,
  )
  assert.throws(() => device.drawUserPrimitives(TriangleList, new Float32Array(12), 0, 1), /needs a vertexDeclaration/)
  assert.throws(() => buffer.setData([...createSquare(0), ...createSquare(0)]), /do not fit/)
  assert.throws(() => buffer.setData([createSquare(0)[0], null]), /data\[1\].position must be a Vector3/)
  assert.throws(() => buffer.getData(new Uint8Array(4)), /WriteOnly/)
  assert.throws(() => new VertexDeclaration(new VertexElement(0, Format.Vector3), new VertexElement(8)), /overlaps/)
  buffer.dispose()
  assert.throws(() => device.drawPrimitives(TriangleList, 0, 1), { name: 'ObjectDisposedException' })
  assert.equal(device.metrics.drawCalls, 1)
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BasicEffect,
  Color,
  Effect,
  VertexElementFormat as Format,
  IndexBuffer,
  Matrix,
  PrimitiveType,
  Rectangle,
  RenderTarget2D,
  VertexElementUsage as Usage,
  Vector2,
  Vector3,
  Vector4,
  VertexBuffer,
  VertexBufferBinding,
  VertexDeclaration,
  VertexElement,
  VertexPositionColor,
} from 'cna-run'
import { drawSquare } from './effects/drawing.ts'
import { createMask, GraphicsFixture, SIZE, testOnBothRenderers, testOnOpenGl } from './GraphicsFixture.ts'

const { Black, Blue, Lime, Red, White } = Color
const VERTEX_SHADER = 'attribute vec4 aPosition; void main() { gl_Position = aPosition; }'
const CORNERS = [
  [-1, 1],
  [1, 1],
  [-1, -1],
  [1, -1],
].map(([x, y]) => new VertexPositionColor(new Vector3(x, y, 0), White))
const QUAD_INDICES = [0, 1, 2, 3, 2, 1]

function readFirstTexel(target: RenderTarget2D): Color {
  const colors = [Black]
  target.getData(0, new Rectangle(0, 0, 1, 1), colors)
  return colors[0]
}

test('a texture parameter that is a bound render target or disposed throws only if a draw samples it', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  const createPass = (color: string) => ({
    vertex: VERTEX_SHADER,
    fragment: `uniform sampler2D Map; void main() { gl_FragColor = ${color}; }`,
  })
  const effect = new Effect(device, {
    techniques: { Write: createPass('vec4(1.0)'), Sample: createPass('texture2D(Map, vec2(0.0))') },
  })
  const renderTarget = new RenderTarget2D(device, 4, 4)
  const createDrawAction = (technique: string) => () => {
    effect.currentTechnique = effect.techniques.get(technique)
    effect.currentTechnique.passes[0].apply()
    drawSquare(device)
  }
  effect.parameters.get('Map')?.setValue(renderTarget)
  device.setRenderTarget(renderTarget)
  createDrawAction('Write')()
  assert.throws(createDrawAction('Sample'), /drawUserPrimitives: the sampler Map: .* is the bound render target/)
  renderTarget.dispose()
  createDrawAction('Write')()
  assert.throws(createDrawAction('Sample'), /the sampler Map: .* has been disposed/)
  assert.equal(device.metrics.drawCalls, 2)
})

testOnBothRenderers("a sprite's texture replaces a disposed texture in its effect", (fixture) => {
  const effect = new BasicEffect(fixture.device)
  effect.textureEnabled = true
  effect.projection = Matrix.createOrthographicOffCenter(0, SIZE, SIZE, 0, 0, 1)
  effect.texture = fixture.createTexture(Red)
  effect.texture.dispose()
  fixture.batch.begin({ effect })
  fixture.batch.draw(fixture.createTexture(Lime), Vector2.Zero, White)
  fixture.batch.end()
  assert.deepEqual(fixture.readPixel(0, 0), Lime)
})

testOnBothRenderers(
  'a draw preserves the render targets that its shader does not write, and clear fills all of them',
  (fixture) => {
    const { batch, device } = fixture
    const targets = [0, 1].map(() => new RenderTarget2D(device, 4, 4))
    device.setRenderTargets(...targets)
    for (const [background, color] of [
      [White, Red],
      [Blue, Lime],
    ]) {
      device.clear(background)
      batch.begin()
      batch.fillRectangle(new Rectangle(0, 0, 4, 4), color)
      batch.end()
    }
    device.setRenderTarget(null)
    assert.deepEqual(targets.map(readFirstTexel), [Lime, Blue])
  },
)

testOnOpenGl('a matrix attribute reads four elements, whose usage indices are reassigned on a conflict', (fixture) => {
  const { device } = fixture
  const meshBuffer = new VertexBuffer(device, VertexPositionColor, 4)
  const rows = [0, 1, 2, 3].map((row) => new VertexElement(16 * row, Format.Vector4, Usage.Position, row))
  const instanceBuffer = new VertexBuffer(device, new VertexDeclaration(rows), 2)
  meshBuffer.setData(CORNERS)
  instanceBuffer.setData([-0.5, 0.5].map((x) => Matrix.createScale(0.5).multiply(Matrix.createTranslation(x, -x, 0))))
  device.setVertexBuffers(meshBuffer, new VertexBufferBinding(instanceBuffer, 0, 1))
  device.indices = new IndexBuffer(device, Uint16Array, 6)
  device.indices.setData(QUAD_INDICES)
  new Effect(device, {
    vertex:
      'attribute vec4 aPosition; attribute mat4 aPosition1; void main() { gl_Position = aPosition1 * aPosition; }',
    fragment: 'void main() { gl_FragColor = vec4(1.0); }',
  }).currentTechnique.passes[0].apply()
  device.drawInstancedPrimitives(PrimitiveType.TriangleList, 0, 0, 4, 0, 2, 2)
  assert.equal(
    fixture.readMask(),
    createMask((x, y) => x >> 4 === y >> 4),
  )
})

testOnBothRenderers('a vertex array may have unset elements after the highest index', (fixture) => {
  const vertices = Object.assign(new Array(500), CORNERS)
  new BasicEffect(fixture.device).currentTechnique.passes[0].apply()
  const drawIndexed = (count: number) =>
    fixture.device.drawUserIndexedPrimitives(PrimitiveType.TriangleList, vertices, 0, count, QUAD_INDICES, 0, 2)
  drawIndexed(500)
  assert.deepEqual(fixture.readPixel(9, 9), White)
  assert.throws(() => drawIndexed(501), /needs 501 vertices/)
})

testOnBothRenderers('baseVertex may be negative, down to minus the minimum index', (fixture) => {
  const { device } = fixture
  const meshBuffer = new VertexBuffer(device, VertexPositionColor, 4)
  meshBuffer.setData(CORNERS)
  device.setVertexBuffer(meshBuffer)
  device.indices = new IndexBuffer(device, Uint16Array, 6)
  device.indices.setData(QUAD_INDICES.map((index) => index + 100))
  new BasicEffect(device).currentTechnique.passes[0].apply()
  const drawIndexed = (baseVertex: number) =>
    device.drawIndexedPrimitives(PrimitiveType.TriangleList, baseVertex, 100, 4, 0, 2)
  assert.throws(() => drawIndexed(-101), /the index 100 with baseVertex -101/)
  assert.throws(() => drawIndexed(-99), /the index 103 with baseVertex -99/)
  drawIndexed(-100)
  assert.equal(
    fixture.readMask(),
    createMask(() => true),
  )
})

test('empty geometry causes no upload and no draw call', () => {
  using fixture = new GraphicsFixture()
  const { device } = fixture
  const meshBuffer = new VertexBuffer(device, VertexPositionColor, 4)
  meshBuffer.setData([], 0, 0)
  device.setVertexBuffer(meshBuffer)
  device.indices = new IndexBuffer(device, Uint16Array, 6)
  device.indices.setData([])
  new BasicEffect(device).currentTechnique.passes[0].apply()
  for (const type of [PrimitiveType.TriangleList, PrimitiveType.LineStrip]) {
    device.drawUserPrimitives(type, [], 0, 0)
    device.drawUserIndexedPrimitives(type, [], 0, 0, [], 0, 0)
    device.drawPrimitives(type, 4, 0)
    device.drawIndexedPrimitives(type, 0, 0, 0, 6, 0)
    device.drawInstancedPrimitives(type, 0, 0, 4, 0, 2, 0)
  }
  assert.deepEqual([device.metrics.drawCalls, device.metrics.uploadedBytes], [0, 0])
})

testOnBothRenderers('NaN in an effect property does not throw or affect later draws', (fixture) => {
  const effect = Object.assign(new BasicEffect(fixture.device), { fogEnabled: true, fogEnd: Number.POSITIVE_INFINITY })
  for (const alpha of [Number.NaN, 1]) {
    effect.alpha = alpha
    effect.currentTechnique.passes[0].apply()
    drawSquare(fixture.device)
  }
  assert.deepEqual(fixture.readPixel(9, 9), White)
})

test('3-component and 4-component vectors are interchangeable as parameter values', () => {
  using fixture = new GraphicsFixture()
  const [vec3Parameter, vec4Parameter] = new Effect(fixture.device, 'uniform vec3 A; uniform vec4 B; void main() {}')
    .parameters
  vec4Parameter.setValue(Vector4.One)
  vec4Parameter.setValue(new Vector3(5, 6, 7))
  vec3Parameter.setValue(new Vector4(1, 2, 3, 4))
  assert.deepEqual(
    [vec3Parameter.getValueVector3(), vec4Parameter.getValueVector4()],
    [new Vector3(1, 2, 3), new Vector4(5, 6, 7, 1)],
  )
})

testOnOpenGl('shader source may contain a byte order mark, CRLF line endings and non-ASCII comments', (fixture) => {
  const fragment = '\uFEFF// café\r\nvoid main() {\r\n  gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0);\r\n}\r\n'
  new Effect(fixture.device, { vertex: `\uFEFF${VERTEX_SHADER}`, fragment }).currentTechnique.passes[0].apply()
  drawSquare(fixture.device)
  assert.deepEqual(fixture.readPixel(9, 9), Red)
})

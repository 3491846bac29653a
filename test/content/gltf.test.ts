import assert from 'node:assert/strict'
import { test } from 'node:test'
import { BlendState, Color, IndexElementSize, Matrix, Model, SamplerState, SkinnedEffect, Vector3 } from 'cna-run'
import { testWithDisplay } from '../support/display.ts'
import { assertLoadThrows, createPngRow, startContentGame } from './support/contentGame.ts'
import { GltfBuilder } from './support/GltfBuilder.ts'

/** Counterclockwise from the front. Fills the viewport. */
const SQUARE = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]
const [WHITE, RED, GREEN, BACKGROUND] = ['255,255,255', '255,0,0', '0,255,0', '0,0,255']
const redGreenPng = createPngRow([255, 0, 0, 255], [0, 255, 0, 0])

function createSquare(createAttributes = (_: GltfBuilder) => ({})) {
  const builder = new GltfBuilder()
  const primitive = {
    attributes: {
      POSITION: builder.addAccessor(3, SQUARE),
      TEXCOORD_0: builder.addAccessor(2, [0, 1, 1, 1, 1, 0, 0, 0]),
      ...createAttributes(builder),
    },
    indices: builder.addAccessor(1, Uint8Array.of(0, 1, 2, 0, 2, 3)),
  }
  return { builder, primitive }
}

/** Draws `model` on blue, and returns the colors at the upper left and lower right. */
function drawModel({ device }, model: Model, world = Matrix.Identity): string[] {
  device.clear(Color.Blue)
  device.samplerStates[0] = SamplerState.PointWrap
  const view = Matrix.createLookAt(new Vector3(0, 0, 5), Vector3.Zero, Vector3.Up)
  model.draw(world, view, Matrix.createOrthographic(2, 2, 1, 9))
  const pixels = new Uint8Array(16 * 16 * 4)
  device.getBackBufferData(pixels)
  return [2 * 16 + 2, 13 * 16 + 13].map((index) => pixels.slice(4 * index, 4 * index + 3).join())
}

function drawFile(game, data: string | Uint8Array, world?: Matrix): string[] {
  game.content.unload()
  game.writeFile('model.gltf', data)
  return drawModel(game, game.content.load(Model, 'model'), world)
}

/** The first `floatCount` floats from `offset` of each of the first part's vertices. */
function readVertexFloats(model: Model, offset: number, floatCount: number): number[] {
  const { vertexBuffer } = model.meshes[0].meshParts[0]
  const stride = vertexBuffer.vertexDeclaration.vertexStride / 4
  const floats = new Float32Array(vertexBuffer.vertexCount * stride)
  vertexBuffer.getData(floats)
  return [...floats]
    .filter((_, index) => index % stride >= offset && index % stride < offset + floatCount)
    .map((value) => value + 0)
}

function createTexturedMaterial(image: object, material = {}, textureInfo = {}) {
  const materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0, ...textureInfo } }, ...material }]
  return { materials, textures: [{ source: 0 }], images: [image] }
}

testWithDisplay('front faces are drawn and back faces are culled, also in strips, fans and mirrored nodes', (t) => {
  const game = startContentGame(t, {}, 'opengl')
  const { builder, primitive } = createSquare()
  const halfTurn = Matrix.createRotationY(Math.PI)
  for (const file of [
    builder.buildGltf(primitive),
    builder.buildGltf({ attributes: primitive.attributes, mode: 6 }),
    builder.buildGltf({ ...primitive, mode: 5, indices: builder.addAccessor(1, Uint16Array.of(0, 1, 3, 2)) }),
    builder.buildGltf(primitive, { nodes: [{ scale: [-1, 1, 1], children: [1] }, { mesh: 0 }] }),
  ]) {
    assert.deepEqual(
      [drawFile(game, file), drawFile(game, file, halfTurn)],
      [
        [WHITE, WHITE],
        [BACKGROUND, BACKGROUND],
      ],
    )
  }
  const doubleSidedFile = builder.buildGltf({ ...primitive, material: 0 }, { materials: [{ doubleSided: true }] })
  assert.deepEqual(drawFile(game, doubleSidedFile, halfTurn), [WHITE, WHITE])
})

testWithDisplay('textures load from buffer views, data URIs and external files', (t) => {
  const game = startContentGame(t, { 'Maps/my map.png': redGreenPng }, 'opengl')
  const { builder, primitive } = createSquare()
  const part = { ...primitive, material: 0 }
  const embeddedImage = { bufferView: builder.addBufferView(redGreenPng) }
  game.writeFile('model data.bin', builder.binaryChunk)
  for (const file of [
    builder.buildGlb(part, createTexturedMaterial(embeddedImage)),
    builder.buildGltf(
      part,
      createTexturedMaterial({ uri: `data:image/png;base64,${Buffer.from(redGreenPng).toString('base64')}` }),
    ),
    `\ufeff${builder.buildGltf(part, createTexturedMaterial({ uri: 'maps/my%20map.png' }), 'model data.bin')}\r\n`,
  ]) {
    assert.deepEqual(drawFile(game, file), [RED, GREEN])
  }
  assert.equal(game.content.loadedFiles.size, 3)
  const offsetTextureInfo = { extensions: { KHR_texture_transform: { offset: [0.5, 0] } } }
  assert.deepEqual(
    drawFile(game, builder.buildGlb(part, createTexturedMaterial(embeddedImage, {}, offsetTextureInfo))),
    [GREEN, RED],
  )
  assert.deepEqual(
    drawFile(game, builder.buildGlb(part, createTexturedMaterial(embeddedImage, { alphaMode: 'MASK' }))),
    [RED, BACKGROUND],
  )
  game.device.blendState = BlendState.AlphaBlend
  assert.deepEqual(
    drawFile(game, builder.buildGlb(part, createTexturedMaterial(embeddedImage, { alphaMode: 'BLEND' }))),
    [RED, BACKGROUND],
  )
})

testWithDisplay('linear colors of materials and vertices are converted to sRGB', (t) => {
  const game = startContentGame(t, {}, 'opengl')
  const { builder, primitive } = createSquare()
  const materials = [{ pbrMetallicRoughness: { baseColorFactor: [1, 0.216, 0, 0.5] } }]
  assert.equal(drawFile(game, builder.buildGltf({ ...primitive, material: 0 }, { materials }))[0], '255,128,0')
  // Packed, this color has the bits of a signalling NaN.
  const colors = Uint16Array.from({ length: 16 }, (_, i) => [65_535, 0, 14_146, 65_535][i % 4])
  const tintedSquare = createSquare((builder) => ({ COLOR_0: builder.addAccessor(4, colors, { normalized: true }) }))
  assert.equal(
    drawFile(
      game,
      tintedSquare.builder.buildGlb({ ...tintedSquare.primitive, material: 0 }, { materials: [{ doubleSided: true }] }),
    )[0],
    '255,0,128',
  )
})

testWithDisplay('a skinned mesh is transformed by its joints and not by its node', async (t) => {
  const { builder, primitive } = createSquare((builder) => ({
    JOINTS_0: builder.addAccessor(4, Uint8Array.of(0, 9, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0)),
    WEIGHTS_0: builder.addAccessor(
      4,
      Uint8Array.from({ length: 16 }, (_, i) => (i % 4 ? 0 : 250)),
      { normalized: true },
    ),
  }))
  const inverseBindMatrices = [Matrix.createTranslation(1, 0, 0), Matrix.createTranslation(-1, 0, 0)]
  const file = builder.buildGlb(primitive, {
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { mesh: 0, skin: 0, translation: [50, 0, 0] },
      { name: 'left', translation: [-1, 0, 0], children: [2] },
      { name: 'right', translation: [2, 0, 0] },
    ],
    skins: [
      {
        joints: [1, 2],
        inverseBindMatrices: builder.addAccessor(
          16,
          inverseBindMatrices.flatMap(({ elements }) => [...elements]),
        ),
      },
    ],
  })
  const game = startContentGame(t, { 'arm.glb': file }, 'opengl')
  const model = await game.content.loadAsync(Model, 'arm')
  const [{ skin, effects }] = model.meshes
  assert.ok(effects[0] instanceof SkinnedEffect)
  assert.deepEqual(
    [skin.joints.map(({ name }) => name), skin.inverseBindMatrices],
    [['left', 'right'], inverseBindMatrices],
  )
  assert.deepEqual(drawModel(game, model), [WHITE, WHITE])
  model.bones.get('right').transform = Matrix.createTranslation(1, 0, 0)
  skin.update()
  assert.deepEqual(drawModel(game, model), [WHITE, BACKGROUND])
})

test('a skin with more joints than an effect has bones is split into parts', (t) => {
  const builder = new GltfBuilder()
  const joints = [...Array(150).keys()]
  const attributes = {
    POSITION: builder.addAccessor(
      3,
      joints.flatMap((joint) => [joint, joint % 2, 0]),
    ),
    JOINTS_0: builder.addAccessor(4, Uint8Array.from(joints.flatMap((joint) => [joint, 0, 0, 0]))),
    WEIGHTS_0: builder.addAccessor(
      4,
      joints.flatMap(() => [1, 0, 0, 0]),
    ),
  }
  const nodes = [{ mesh: 0, skin: 0 }, ...joints.map((joint) => ({ translation: [joint, 0, 0] }))]
  const file = builder.buildGlb({ attributes }, { nodes, skins: [{ joints: joints.map((joint) => joint + 1) }] })
  const { meshParts, boundingSphere } = startContentGame(t, { 'a.glb': file }).content.load(Model, 'a').meshes[0]
  const jointTranslations = meshParts.flatMap(({ vertexBuffer, effect, numVertices }) => {
    const floats = new Float32Array(16 * numVertices)
    vertexBuffer.getData(floats)
    const bones = effect.getBoneTransforms(72)
    return Array.from({ length: numVertices }, (_, i) => [floats[16 * i], bones[floats[16 * i + 8]].m41])
  })
  assert.equal(meshParts.length, 3)
  assert.ok(Vector3.distance(boundingSphere.center, new Vector3(2 * 149, 1, 0)) <= boundingSphere.radius + 0.01)
  assert.deepEqual(
    jointTranslations.sort(([a], [b]) => a - b),
    joints.map((joint) => [joint, joint]),
  )
})

test("nodes become bones, and the scene's meshes share their buffers", (t) => {
  const { builder, primitive } = createSquare()
  const nodes = [
    { name: 'body', mesh: 0, children: [1], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2], scale: [2, 2, 2] },
    { name: 'wheel', mesh: 0, matrix: [...Matrix.createTranslation(3, 0, 0).elements], extras: { mass: 4 } },
    { name: 'elsewhere', mesh: 0 },
  ]
  const { content } = startContentGame(t, { 'car.glb': builder.buildGlb(primitive, { nodes }) })
  const model = content.load(Model, 'car')
  const [body, wheel] = model.meshes
  assert.deepEqual(
    model.meshes.flatMap(({ name, tag }) => [name, tag]),
    ['body', null, 'wheel', { mass: 4 }],
  )
  assert.deepEqual([wheel.parentBone.parent, body.parentBone.parent], [body.parentBone, model.root])
  const absoluteTransforms = []
  model.copyAbsoluteBoneTransformsTo(absoluteTransforms)
  assert.ok(Vector3.distance(absoluteTransforms[wheel.parentBone.index].translation, new Vector3(0, 6, 0)) < 1e-5)
  const { center, radius } = body.boundingSphere
  assert.ok(Vector3.distance(center, new Vector3(1, 1, 0)) <= radius + 1e-5 && radius < 2)
  const [{ vertexBuffer, indexBuffer, effect }] = wheel.meshParts
  assert.equal(body.meshParts[0].vertexBuffer, vertexBuffer)
  content.unload()
  assert.ok(vertexBuffer.isDisposed && indexBuffer.isDisposed && effect.isDisposed)
})

test('flat normals are generated if NORMAL is absent', (t) => {
  const builder = new GltfBuilder()
  const attributes = { POSITION: builder.addAccessor(3, [0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2]) }
  const file = builder.buildGlb({ attributes, indices: builder.addAccessor(1, Uint8Array.of(0, 1, 2, 0, 2, 3)) })
  const normals = readVertexFloats(startContentGame(t, { 'a.glb': file }).content.load(Model, 'a'), 3, 3)
  assert.equal(normals.join(''), '001001001100100100')
})

test('accessors may be quantised, interleaved and sparse, and morph targets have their default weights', (t) => {
  const builder = new GltfBuilder()
  const bufferView = builder.addBufferView(
    Int8Array.of(1, 2, 3, 0, 0, 0, -128, 0, 4, 5, 6, 0, 0, 127, 0, 0, 7, 8, 9, 0, 127, 0, 0, 0),
    { byteStride: 8 },
  )
  const sparse = {
    count: 1,
    indices: { bufferView: builder.addBufferView(Uint16Array.of(1)), componentType: 5123 },
    values: { bufferView: builder.addBufferView(Float32Array.of(20, 0, 0)) },
  }
  const attributes = {
    POSITION: builder.addAccessor(3, new Int8Array(9), { bufferView }),
    NORMAL: builder.addAccessor(3, new Int8Array(9), { bufferView, byteOffset: 4, normalized: true }),
  }
  const targets = [{ POSITION: builder.addAccessor(3, new Float32Array(9), { bufferView: undefined, sparse }) }]
  const meshes = [{ primitives: [{ attributes, targets }], weights: [0.5] }]
  const file = builder.buildGlb({}, { meshes, extensionsRequired: ['KHR_mesh_quantization'] })
  const model = startContentGame(t, { 'a.glb': file }).content.load(Model, 'a')
  assert.deepEqual(readVertexFloats(model, 0, 6), [1, 2, 3, 0, 0, -1, 14, 5, 6, 0, 1, 0, 7, 8, 9, 1, 0, 0])
})

testWithDisplay('a mesh with more than 65,535 vertices uses 32-bit indices', async (t) => {
  const builder = new GltfBuilder()
  const positions = new Float32Array(3 * 70_004)
  positions.set(SQUARE, 3 * 70_000)
  const attributes = { POSITION: builder.addAccessor(3, positions), NORMAL: builder.addAccessor(3, positions) }
  const indices = builder.addAccessor(
    1,
    // Degenerate triangles use the other vertices.
    Uint32Array.from([...[0, 1, 2, 0, 2, 3].map((index) => index + 70_000), ...Array(69_999).keys()]),
  )
  const game = startContentGame(t, { 'a.glb': builder.buildGlb({ attributes, indices }) }, 'opengl')
  const model = await game.content.loadAsync(Model, 'a')
  assert.equal(model.meshes[0].meshParts[0].indexBuffer.indexElementSize, IndexElementSize.ThirtyTwoBits)
  assert.deepEqual(drawModel(game, model), [WHITE, WHITE])
})

test('an invalid or unsupported model is rejected with the file name and the cause', (t) => {
  const { content, writeFile } = startContentGame(t)
  const { builder, primitive } = createSquare()
  const createWithPositions = (overrides: object, values = SQUARE) =>
    builder.buildGltf({ attributes: { POSITION: builder.addAccessor(3, values, overrides) } })
  const cases: [string | Uint8Array, RegExp][] = [
    ['solid cube', /not valid JSON at line 1, column 1/],
    ['null', /not glTF/],
    [builder.buildGlb(primitive).subarray(0, 99), /truncated/],
    [builder.buildGltf(primitive, { asset: { version: '1.0' } }), /glTF 1\.0/],
    [
      builder.buildGltf(primitive, { extensionsRequired: ['KHR_draco_mesh_compression'] }),
      /needs KHR_draco_mesh_compression/,
    ],
    [builder.buildGltf({ ...primitive, mode: 1 }), /drawn as lines/],
    [builder.buildGltf(primitive, {}, 'https://models.invalid/a.bin'), /remote URIs are not fetched/],
    [builder.buildGltf(primitive, {}, 'gone.bin'), /needs "gone\.bin"/],
    [builder.buildGltf(primitive, {}, 'data:;base64,AAAA'), /buffer with 3/],
    [
      builder.buildGltf({ ...primitive, material: 0 }, createTexturedMaterial({ bufferView: 0, name: 'bark' })),
      /image "bark"/,
    ],
    [builder.buildGltf({ ...primitive, material: 3 }), /materials\[3\]/],
    [builder.buildGltf({ ...primitive, indices: builder.addAccessor(1, Uint8Array.of(0, 1, 4)) }), /vertex 4 of 4/],
    [createWithPositions({ count: 5 }), /do not fit/],
    [createWithPositions({ count: 2 ** 31, bufferView: undefined }), /the limit is/],
    [createWithPositions({}, [Number.NaN, ...SQUARE.slice(1)]), /not a number/],
    [builder.buildGltf(primitive, { nodes: [{ children: [1] }, { children: [0] }] }), /tree/],
    [builder.buildGltf(primitive, { nodes: [{ scale: [1] }] }), /scale must be 3 numbers/],
  ]
  for (const [data, pattern] of cases) {
    writeFile('bad.gltf', data)
    assertLoadThrows(() => content.load(Model, 'bad'), /bad\.gltf/, pattern)
  }
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { type BasicEffect, Color, Matrix, Model, Vector3 } from 'cna-run'
import { encodePng } from '../support/codecs.ts'
import {
  assertLoadThrows,
  assertUnsupported,
  captureNotices,
  createPngRow,
  startContentGame,
} from './support/contentGame.ts'
import { GltfBuilder } from './support/GltfBuilder.ts'

const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0]
const createArray = <T>(length: number, createItem: (index: number) => T) =>
  Array.from({ length }, (_, i) => createItem(i))

function createTriangle() {
  const builder = new GltfBuilder()
  return { builder, primitive: { attributes: { POSITION: builder.addAccessor(3, TRIANGLE) } } }
}

function createInstancedNode(attributes: object) {
  return { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes } } }
}

test('EXT_mesh_gpu_instancing copies are drawn within their node, also when mirrored', (t) => {
  const takeNotices = captureNotices(t)
  const { builder, primitive } = createTriangle()
  const node = createInstancedNode({
    TRANSLATION: builder.addAccessor(3, [-1, 0, 0, -1, 0, 0, -1, 0, 0]),
    ROTATION: builder.addAccessor(4, Int8Array.of(0, 0, 0, 127, 0, 0, 0, 127, 0, 0, 127, 0), { normalized: true }),
    SCALE: builder.addAccessor(3, [1, 1, 1, -1, 1, 1, 1, 1, 1]),
  })
  const extensions = ['EXT_mesh_gpu_instancing']
  const overrides = {
    nodes: [{ ...node, translation: [1, 0, 0] }],
    extensionsUsed: extensions,
    extensionsRequired: extensions,
  }
  const { content, device } = startContentGame(t, { 'a.glb': builder.buildGlb(primitive, overrides) }, 'software')
  device.clear(Color.Black)
  const view = Matrix.createLookAt(new Vector3(0, 0, 5), Vector3.Zero, Vector3.Up)
  content.load(Model, 'a').draw(Matrix.Identity, view, Matrix.createOrthographic(2, 2, 1, 9))
  const pixels = new Uint8Array(16 * 16 * 4)
  device.getBackBufferData(pixels)
  const quadrants = [
    [9, 6],
    [6, 6],
    [6, 9],
    [9, 9],
  ].map(([x, y]) => pixels[4 * (16 * y + x)])
  assert.deepEqual([quadrants, takeNotices()], [[255, 255, 255, 0], []])
})

test("a node's morph target weights override its mesh's", (t) => {
  captureNotices(t)
  const { builder, primitive } = createTriangle()
  const targets = [{ POSITION: builder.addAccessor(3, [0, 0, 8, 0, 0, 8, 0, 0, 8]) }]
  const file = builder.buildGlb(
    {},
    {
      scenes: [{ nodes: [0, 1] }],
      nodes: [{ mesh: 0 }, { mesh: 0, weights: [1] }],
      meshes: [{ primitives: [{ ...primitive, targets }], weights: [0.5] }],
    },
  )
  const { meshes } = startContentGame(t, { 'a.glb': file }).content.load(Model, 'a')
  assert.deepEqual(
    meshes.map(({ boundingSphere }) => boundingSphere.center.z),
    [4, 8],
  )
})

test('all the skipped data of a model is listed in one notice, also through loadAsync', async (t) => {
  const takeNotices = captureNotices(t)
  const { builder, primitive } = createTriangle()
  const coordinates = builder.addAccessor(2, [0, 0, 1, 0, 0, 1])
  const attributes = { ...primitive.attributes, TEXCOORD_0: coordinates, TEXCOORD_1: coordinates }
  const images = [{ bufferView: builder.addBufferView(createPngRow([1, 2, 3, 4])) }]
  const primitives = [
    { attributes, material: 0, targets: [primitive.attributes] },
    { ...primitive, mode: 0 },
  ]
  const { content } = startContentGame(t, {
    'plain.glb': builder.buildGlb(primitive, {
      extensionsUsed: ['KHR_xmp_json_ld', 'KHR_materials_unlit'],
      extras: { a: 1 },
    }),
    'rich.glb': builder.buildGlb(
      {},
      {
        extensionsUsed: ['KHR_lights_punctual'],
        animations: [{}, {}],
        cameras: [{}],
        scenes: [{ nodes: [0] }, {}],
        meshes: [{ primitives }],
        materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, normalTexture: { index: 0 } }],
        textures: [{ source: 0, sampler: 0 }],
        samplers: [{ magFilter: 9728 }],
        images,
      },
    ),
  })
  content.load(Model, 'plain')
  assert.equal((await content.loadAsync(Model, 'rich')).meshes[0].meshParts.length, 1)
  const [notice, ...otherNotices] = takeNotices()
  const expected =
    '2 animations,1 camera,1 additional scene,KHR_lights_punctual,points,normal maps,wrap modes,TEXCOORD_1,morph'
  for (const text of ['rich.glb', ...expected.split(',')]) assert.ok(notice.includes(text), `${text} in ${notice}`)
  content.unload()
  content.load(Model, 'rich')
  assert.deepEqual([...otherNotices, ...takeNotices()], [])
})

test('an unsupported glTF variant is named, and a syntax error has its position', (t) => {
  const { content, writeFile } = startContentGame(t)
  const { builder, primitive } = createTriangle()
  const materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }]
  const createWithTexture = (texture: object) =>
    builder.buildGltf({ ...primitive, material: 0 }, { materials, textures: [texture], images: [{ uri: 'a.ktx2' }] })
  writeFile('a.ktx2', Buffer.from('\xabKTX 20\xbb', 'latin1'))
  const accessors = [{ type: 'VEC3', componentType: 5126, count: 3 }]
  for (const [file, expected] of [
    [builder.buildGlb(primitive).fill(1, 4, 5), /glTF 1\.0/],
    [builder.buildGltf(primitive, { extensionsRequired: ['EXT_meshopt_compression'] }), /meshopt compression/],
    [
      builder.buildGltf({ ...primitive, extensions: { KHR_draco_mesh_compression: {} } }, { accessors }),
      /Draco compression/,
    ],
    [createWithTexture({ extensions: { KHR_texture_basisu: { source: 0 } } }), /KTX2 textures/],
    [createWithTexture({ source: 0 }), /"a\.ktx2".*a KTX2 texture/],
    [builder.buildGltf({ ...primitive, mode: 0 }), /drawn as points/],
    [builder.buildGltf(primitive, {}, 'data:,%00'), /percent-encoded data URI/],
    ['Kaydara FBX Binary  \0', /an FBX model, not a glTF model/],
    ['{\n  "asset": NaN\n}', /line 2, column 12/],
  ] as const) {
    writeFile('a.gltf', file)
    assertUnsupported(() => content.load(Model, 'a'), expected)
  }
})

test('primitives that index one large accessor get only their own vertices, and equal ones share buffers', (t) => {
  const builder = new GltfBuilder()
  const positions = builder.addAccessor(
    3,
    createArray(90_000, (i) => i),
  )
  const attributes = { POSITION: positions, NORMAL: positions }
  const primitives = [
    ...createArray(500, (i) => ({
      attributes,
      indices: builder.addAccessor(1, Uint16Array.of(3 * i + 2, 3 * i, 3 * i + 1)),
    })),
    ...createArray(500, () => ({ attributes })),
  ]
  const { content } = startContentGame(t, { 'a.glb': builder.buildGlb({}, { meshes: [{ primitives }] }) })
  const { meshParts } = content.load(Model, 'a').meshes[0]
  const buffers = [...new Set(meshParts.map(({ vertexBuffer }) => vertexBuffer))]
  assert.deepEqual([meshParts.length, buffers.reduce((sum, { vertexCount }) => sum + vertexCount, 0)], [1000, 31_500])
  const [vertices, indices] = [new Float32Array(24), new Uint16Array(3)]
  meshParts[10].vertexBuffer.getData(vertices)
  meshParts[10].indexBuffer.getData(indices)
  assert.deepEqual(
    [...indices].map((index) => vertices[8 * index]),
    [96, 93, 90],
  )
})

test('many images that name one file are decoded once', (t) => {
  const { builder, primitive } = createTriangle()
  const images = createArray(20, (i) => ({ uri: `${'./'.repeat(i)}a.png` }))
  const file = builder.buildGlb(
    {},
    {
      meshes: [{ primitives: images.map((_, material) => ({ ...primitive, material })) }],
      materials: images.map((_, index) => ({ pbrMetallicRoughness: { baseColorTexture: { index } } })),
      textures: images.map((_, source) => ({ source })),
      images,
    },
  )
  const { effects } = startContentGame(t, { 'a.glb': file, 'a.png': createPngRow([1, 2, 3, 4]) }).content.load(
    Model,
    'a',
  ).meshes[0]
  assert.deepEqual([effects.length, new Set(effects.map((effect) => (effect as BasicEffect).texture)).size], [20, 1])
})

test('a small file that expands to a large model is rejected', (t) => {
  const { content, writeFile } = startContentGame(t)
  writeFile('a.png', encodePng({ width: 1024, height: 1024, pixels: new Uint8Array(4 << 20) }))
  const { builder, primitive } = createTriangle()
  const addZeros = (count: number, overrides = {}) =>
    builder.addAccessor(3, [], { bufferView: undefined, count, ...overrides })
  const createMesh = (length: number, createPrimitive: (index: number) => object) => ({
    meshes: [{ primitives: createArray(length, createPrimitive) }],
  })
  const createNodes = (length: number, createNode: (index: number) => object) => ({
    scenes: undefined,
    nodes: createArray(length, createNode),
  })
  const bufferView = builder.addBufferView(new Float32Array(30_000))
  const sparse = { count: 1, indices: { bufferView, componentType: 5121 }, values: { bufferView } }
  const cases: Record<string, object> = {
    'no buffer view': createMesh(1, () => ({ attributes: { POSITION: addZeros(2 ** 25) } })),
    'many small accessors': createMesh(100, () => ({ attributes: { POSITION: addZeros(60_000) } })),
    sparse: createMesh(1, () => ({ attributes: { POSITION: addZeros(2 ** 24, { sparse }) } })),
    'one buffer view': createMesh(500, () => ({ attributes: { POSITION: addZeros(10_000, { bufferView }) } })),
    instances: { nodes: [createInstancedNode({ TRANSLATION: addZeros(1_000_000) })] },
    'nodes times primitives': { ...createMesh(2000, () => primitive), ...createNodes(2000, () => ({ mesh: 0 })) },
    'nodes times joints': {
      ...createNodes(2000, () => ({ mesh: 0, skin: 0 })),
      skins: [{ joints: createArray(2000, (i) => i) }],
    },
    'alpha cutoffs': {
      ...createMesh(250, (material) => ({ ...primitive, material })),
      materials: createArray(250, (i) => ({
        alphaMode: 'MASK',
        alphaCutoff: i / 250,
        pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
      })),
      textures: [{ source: 0 }],
      images: [{ uri: 'a.png' }],
    },
  }
  writeFile('zeros.glb', builder.buildGlb({ attributes: { POSITION: addZeros(300_000) } }))
  assertLoadThrows(() => content.load(Model, 'zeros'), /300000 positions or indices with no data in the file/)
  for (const [name, overrides] of Object.entries(cases)) {
    writeFile(`${name}.glb`, builder.buildGlb(primitive, overrides))
    assertLoadThrows(
      () => content.load(Model, name, { generateMipmaps: false }),
      /the model expands from \d+ bytes .* the limit is 64 MiB/,
    )
  }
})

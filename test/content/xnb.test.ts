import assert from 'node:assert/strict'
import { type TestContext, test } from 'node:test'
import {
  type AssetType,
  BlendState,
  BoundingBox,
  BoundingFrustum,
  BoundingSphere,
  Color,
  ContentLoadException,
  ContentManager,
  type ContentReader,
  ContentTypeReader,
  Curve,
  Effect,
  Exception,
  GraphicsDevice,
  IndexBuffer,
  IndexElementSize,
  Matrix,
  Model,
  Plane,
  Point,
  Quaternion,
  Ray,
  Rectangle,
  ReflectiveReader,
  RenderTarget2D,
  Song,
  SoundEffect,
  SpriteBatch,
  SpriteFont,
  SurfaceFormat,
  Texture2D,
  TextureCube,
  TimeSpan,
  Vector2,
  Vector3,
  Vector4,
  VertexBuffer,
  VertexDeclaration,
  VertexElement,
  VertexElementFormat,
  VertexElementUsage,
} from 'cna-run'
import { type BinaryWriter, createWriter } from './support/BinaryWriter.ts'
import { assertLoadThrows, createPngRow, readTexels, startContentGame } from './support/contentGame.ts'
import { DXT1_BLOCK } from './support/dds.ts'
import { createMgfx } from './support/mgfx.ts'
import { fuzzParser } from './support/mutations.ts'
import {
  COMPRESSIONS,
  compressXnb,
  createFontXnb,
  createSilentWav,
  createTextureBody,
  createXnb,
  getReaderName,
  PCM_FORMAT,
  type XnbOptions,
} from './support/xnb.ts'

const XNA = 'Microsoft.Xna.Framework'
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]

/** Starts a game. The returned `loadXnb` compresses a file, saves it under a new name and loads it. */
function createXnbLoader(t: TestContext, compression: XnbOptions['compression'], files = {}) {
  const { content, writeFile } = startContentGame(t, files)
  let fileCount = 0
  const saveFile = (file: Uint8Array) => {
    writeFile(`built/${++fileCount}.xnb`, compressXnb(file, compression))
    return `built/${fileCount}`
  }
  const loadXnb = <Type extends AssetType>(type: Type, file: Uint8Array) => content.load(type, saveFile(file))
  const loadXnbAsync = <Type extends AssetType>(type: Type, file: Uint8Array) => content.loadAsync(type, saveFile(file))
  return { loadXnb, loadXnbAsync, content }
}

function testEachCompression(
  title: string,
  runTest: (t: TestContext, compression: XnbOptions['compression']) => void | Promise<void>,
): void {
  for (const compression of COMPRESSIONS)
    test(`${title} (${compression ?? 'uncompressed'})`, (t) => runTest(t, compression))
}

testEachCompression('primitives and math types load with their values', (t, compression) => {
  const { loadXnb } = createXnbLoader(t, compression)
  const cases: [string, BinaryWriter, unknown][] = [
    ['Boolean', createWriter().writeU8(1), true],
    ['Byte', createWriter().writeU8(254), 254],
    ['UInt16', createWriter().writeU16(65_534), 65_534],
    ['Int32', createWriter().writeI32(-2), -2],
    ['UInt64', createWriter().writeI64(-1n), 2n ** 64n - 1n],
    ['SByte', createWriter().writeU8(254), -2],
    ['Int16', createWriter().writeU16(65_534), -2],
    ['UInt32', createWriter().writeI32(-1), 2 ** 32 - 1],
    ['Int64', createWriter().writeI64(-(2n ** 62n) - 1n), -(2n ** 62n) - 1n],
    ['Double', createWriter().writeI64(0x3ff8_0000_0000_0000n), 1.5],
    ['Decimal', createWriter().writeI32(12_345, 0, 0, 0x8002_0000), -123.45],
    ['Char', createWriter().writeBytes(Buffer.from('€')), '€'],
    ['String', createWriter().writeStrings('é'.repeat(100)), 'é'.repeat(100)],
    ['TimeSpan', createWriter().writeI64(15_000_000n), TimeSpan.fromSeconds(1.5)],
    ['DateTime', createWriter().writeI64(630_822_816_000_000_000n | (1n << 62n)), new Date('2000-01-01T00:00:00Z')],
    ['Vector2', createWriter().writeF32(1, 2), new Vector2(1, 2)],
    ['Vector3', createWriter().writeF32(1, 2, 3), new Vector3(1, 2, 3)],
    ['Plane', createWriter().writeF32(0, 1, 0, 4), new Plane(Vector3.UnitY, 4)],
    ['Ray', createWriter().writeF32(1, 2, 3, 0, 0, 1), new Ray(new Vector3(1, 2, 3), Vector3.UnitZ)],
    ['BoundingSphere', createWriter().writeF32(1, 2, 3, 4), new BoundingSphere(new Vector3(1, 2, 3), 4)],
    ['Vector4', createWriter().writeF32(1, 2, 3, 4), new Vector4(1, 2, 3, 4)],
    ['Quaternion', createWriter().writeF32(1, 2, 3, 4), new Quaternion(1, 2, 3, 4)],
    ['Matrix', createWriter().writeF32(...IDENTITY.with(12, 5)), Matrix.createTranslation(5, 0, 0)],
    ['Color', createWriter().writeU8(1, 2, 3, 4), new Color(1, 2, 3, 4)],
    ['Point', createWriter().writeI32(1, -2), new Point(1, -2)],
    ['Rectangle', createWriter().writeI32(1, 2, 3, 4), new Rectangle(1, 2, 3, 4)],
    ['BoundingBox', createWriter().writeF32(0, 0, 0, 1, 1, 1), new BoundingBox(Vector3.Zero, Vector3.One)],
  ]
  for (const [kind, body, expected] of cases)
    assert.deepEqual(loadXnb(Object, createXnb([getReaderName(kind)], body)), expected, kind)
  assert.equal(loadXnb(Number, createXnb([getReaderName('Single')], createWriter().writeF32(0.5))), 0.5)
  const frustum = loadXnb(
    BoundingFrustum,
    createXnb([getReaderName('BoundingFrustum')], createWriter().writeF32(...IDENTITY.with(12, 5))),
  )
  assert.deepEqual(frustum.matrix, Matrix.createTranslation(5, 0, 0))
  const curve = createWriter().writeI32(0, 0, 2).writeF32(0, 1, 0, 0).writeI32(1).writeF32(2, 5, 0, 0).writeI32(0)
  assert.deepEqual(
    [1, 2].map((position) => loadXnb(Curve, createXnb([getReaderName('Curve')], curve)).evaluate(position)),
    [1, 5],
  )
})

testEachCompression('collections store structs without a type header, and other values with one', (t, compression) => {
  const { loadXnb } = createXnbLoader(t, compression)
  const [intType, stringType, enumType] = ['System.Int32', 'System.String', 'Cards.Suit']
  const cases: [string[], BinaryWriter, unknown][] = [
    [[getReaderName('List', `${XNA}.Vector2`)], createWriter().writeI32(1).writeF32(1, 2), [new Vector2(1, 2)]],
    [
      [getReaderName('Array', stringType), getReaderName('String')],
      createWriter().writeI32(2).writeU8(2).writeStrings('a').writeU8(0),
      ['a', null],
    ],
    [[getReaderName('Array', 'System.Byte')], createWriter().writeSizedBytes([1, 2]), Uint8Array.of(1, 2)],
    [
      [getReaderName('Array', `${intType}[]`), getReaderName('Array', intType)],
      createWriter().writeI32(1).writeU8(2).writeI32(2, 7, 8),
      [[7, 8]],
    ],
    [[getReaderName('Enum', enumType)], createWriter().writeI32(3), 3],
    [[getReaderName('Nullable', intType)], createWriter().writeU8(1).writeI32(9), 9],
    [[getReaderName('List', enumType), getReaderName('Enum', enumType)], createWriter().writeI32(2, 3, 1), [3, 1]],
    [
      [getReaderName('List', `System.Nullable\`1[[${intType}]]`)],
      createWriter().writeI32(2).writeU8(0, 1).writeI32(9),
      [null, 9],
    ],
    [
      [getReaderName('MultiArray', intType)],
      createWriter().writeI32(2, 2, 3, 1, 2, 3, 4, 5, 6),
      [
        [1, 3, 5],
        [2, 4, 6],
      ],
    ],
    [
      [
        getReaderName('Dictionary', stringType, 'System.Object'),
        getReaderName('String'),
        getReaderName('Int32'),
        getReaderName('Reflective', 'System.Object'),
      ],
      createWriter().writeI32(1).writeU8(2).writeStrings('lives').writeU8(3).writeI32(5),
      new Map([['lives', 5]]),
    ],
  ]
  for (const [readers, body, expected] of cases)
    assert.deepEqual(loadXnb(Object, createXnb(readers, body)), expected, readers[0])
})

testEachCompression(
  "a Texture2D loads for every platform, and in MonoGame's additional surface formats",
  (t, compression) => {
    const { loadXnb } = createXnbLoader(t, compression)
    const loadTexture = (body: BinaryWriter, options = {}) =>
      loadXnb(Texture2D, createXnb([`${getReaderName('Texture2D')}, MonoGame.Framework`], body, options))
    for (const platform of 'wmadiXWnPvOSGbVU')
      assert.deepEqual(readTexels(loadTexture(createTextureBody(0, 1, 1, [1, 2, 3, 4]), { platform })), [1, 2, 3, 4])
    const uniformTexels = Array(64).fill(9)
    assert.deepEqual(readTexels(loadTexture(createTextureBody(0, 4, 4, uniformTexels))), uniformTexels)
    assert.deepEqual(readTexels(loadTexture(createTextureBody(0, 1, 1, [4, 3, 2, 1]), { platform: 'x' })), [1, 2, 3, 4])
    assert.deepEqual(readTexels(loadTexture(createTextureBody(21, 1, 1, [3, 2, 1, 4]))), [1, 2, 3, 4])
    assert.deepEqual(readTexels(loadTexture(createTextureBody(3, 1, 1, [1, 2])), 2), [1, 2])
    const { format, levelCount } = loadTexture(createTextureBody(70, 4, 2, DXT1_BLOCK, DXT1_BLOCK, DXT1_BLOCK))
    assert.deepEqual([format, levelCount], [SurfaceFormat.Dxt1, 3])
    assertLoadThrows(() => loadTexture(createTextureBody(60, 4, 4, DXT1_BLOCK)), /surface format 60.*ETC/)
  },
)

const cubeXnb = createXnb(
  [getReaderName('TextureCube')],
  [0, 1, 2, 3, 4, 5].reduce((body, n) => body.writeSizedBytes([n, n, n, n]), createWriter().writeI32(0, 1, 1)),
)

testEachCompression('a TextureCube loads its faces in CubeMapFace order', (t, compression) => {
  const texel = new Uint8Array(4)
  createXnbLoader(t, compression).loadXnb(TextureCube, cubeXnb).getData(4, texel)
  assert.deepEqual([...texel], [4, 4, 4, 4])
})

testEachCompression('a font has its metrics and default character, and unload disposes its atlas', (t, compression) => {
  const { loadXnb, content } = createXnbLoader(t, compression)
  const font = loadXnb(SpriteFont, createFontXnb())
  assert.deepEqual([font.lineSpacing, font.spacing, font.defaultCharacter], [5, 1, 'é'])
  assert.deepEqual(font.measureString('A?'), new Vector2(5, 5))
  const onResourceDestroyed = t.mock.fn()
  content.serviceProvider.getService(GraphicsDevice)?.resourceDestroyed.add(onResourceDestroyed)
  content.unload()
  assert.equal(onResourceDestroyed.mock.callCount(), 1)
})

const soundXnb = createXnb(
  [getReaderName('SoundEffect')],
  createWriter().writeSizedBytes(PCM_FORMAT).writeSizedBytes(new Uint8Array(160)).writeI32(0, 80, 10),
)

testEachCompression('a SoundEffect loads, and a Song opens its referenced file or a sibling file', (t, compression) => {
  const { loadXnb } = createXnbLoader(t, compression, {
    'built/Theme.wav': createSilentWav(8000),
    'built/theme.wma': 'x',
  })
  assert.equal(loadXnb(SoundEffect, soundXnb).duration.totalMilliseconds, 10)
  const loadSong = (name: string) =>
    loadXnb(
      Song,
      createXnb(
        [getReaderName('Song'), getReaderName('Int32')],
        createWriter().writeStrings(name).writeU8(2).writeI32(1000),
      ),
    )
  for (const name of ['Theme.wav', 'theme.wma', 'theme.mp3']) assert.equal(loadSong(name).duration.totalSeconds, 1)
  assertLoadThrows(() => loadSong('boss.wma'), /"boss.wma" is WMA.*ffmpeg -i "boss.wma" "boss.ogg"/)
  assertLoadThrows(() => loadSong('boss.mp3'), /needs "boss.mp3".*no such file/)
})

/** One triangle on the second of two bones. `effect` is the last shared resource. `effectReaders` start at ID 6. */
function createModelXnb(effectReaders: string[], effect: BinaryWriter): Buffer {
  const body = createWriter()
    .writeI32(2)
    .writeU8(0)
    .writeF32(...IDENTITY)
    .writeU8(2)
    .writeStrings('arm')
    .writeF32(...IDENTITY)
  body.writeU8(0).writeI32(1).writeU8(2, 1).writeI32(0)
  body
    .writeI32(1)
    .writeU8(2)
    .writeStrings('hand')
    .writeU8(2)
    .writeF32(0, 0, 0, 7)
    .writeU8(0)
    .writeI32(1, 0, 3, 0, 1)
    .writeU8(0, 1, 2, 3)
  body.writeU8(1, 2).writeStrings('tag')
  body
    .writeU8(3)
    .writeI32(12, 1, 0, 2, 0, 0, 3)
    .writeF32(0, 0, 0, 0, 1, 0, 1, 0, 0)
    .writeU8(5, 1)
    .writeI32(6)
    .writeU16(0, 1, 2)
    .writeU8(6)
    .writeBytes(effect)
  const readers = ['Model', 'String', 'VertexBuffer', 'VertexDeclaration', 'IndexBuffer'].map((kind) =>
    getReaderName(kind),
  )
  return createXnb([...readers, ...effectReaders], body, { sharedResourceCount: 3 })
}

const basicModelXnb = createModelXnb(
  [getReaderName('BasicEffect')],
  createWriter().writeStrings('..\\Skin').writeF32(1, 0, 0, 0, 1, 0, 0, 0, 1, 8, 0.5).writeU8(0),
)
const dependencies = {
  'skin.png': createPngRow([1, 2, 3, 255]),
  'sky.xnb': cubeXnb,
  'fx.xnb': createXnb([getReaderName('Effect')], createWriter().writeSizedBytes(createMgfx(10))),
}

testEachCompression('a model has its bones, shared resources and external texture', (t, compression) => {
  const { loadXnb, content } = createXnbLoader(t, compression, dependencies)
  const { root, meshes, tag } = loadXnb(Model, basicModelXnb)
  const [{ name, parentBone, boundingSphere, meshParts }] = meshes
  assert.deepEqual([tag, name, parentBone.name, boundingSphere.radius], ['tag', 'hand', 'arm', 7])
  assert.equal(parentBone.parent, root)
  const [{ vertexBuffer, indexBuffer, effect }] = meshParts
  const { texture, textureEnabled, emissiveColor, specularPower, alpha } = Object(effect)
  assert.deepEqual([vertexBuffer.vertexCount, indexBuffer.indexCount], [3, 3])
  assert.deepEqual([textureEnabled, emissiveColor, specularPower, alpha], [true, Vector3.UnitY, 8, 0.5])
  assert.equal(texture, content.load(Texture2D, 'skin'))
  content.unload()
  assert.ok([vertexBuffer, indexBuffer, effect].every((part) => part?.isDisposed))
})

testEachCompression('the other stock effects and an EffectMaterial load with their parameters', (t, compression) => {
  const { loadXnb, content } = createXnbLoader(t, compression, dependencies)
  const loadEffect = (readers: string[], body: BinaryWriter) =>
    Object(loadXnb(Model, createModelXnb(readers, body)).meshes[0].effects[0])
  const skin = content.load(Texture2D, 'skin')
  const cases: [string, BinaryWriter, object][] = [
    [
      'AlphaTestEffect',
      createWriter().writeStrings('').writeI32(2, 9).writeF32(1, 1, 1, 0.5).writeU8(1),
      { alphaFunction: 2, referenceAlpha: 9 },
    ],
    [
      'DualTextureEffect',
      createWriter().writeStrings('', '../skin').writeF32(1, 1, 1, 0.5).writeU8(1),
      { texture: null, texture2: skin },
    ],
    [
      'SkinnedEffect',
      createWriter()
        .writeStrings('')
        .writeI32(2)
        .writeF32(...Array(9).fill(1), 3, 0.5),
      { weightsPerVertex: 2, specularPower: 3 },
    ],
    [
      'EnvironmentMapEffect',
      createWriter().writeStrings('', '../sky').writeF32(0.25, 0, 0, 0, 2, 1, 1, 1, 0, 0, 0, 0.5),
      { environmentMap: content.load(TextureCube, 'sky'), environmentMapAmount: 0.25, fresnelFactor: 2 },
    ],
  ]
  for (const [kind, body, expected] of cases) {
    const effect = loadEffect([getReaderName(kind)], body)
    for (const [key, value] of Object.entries({ ...expected, alpha: 0.5 }))
      assert.equal(effect[key], value, `${kind}.${key}`)
  }
  const readers = [
    getReaderName('EffectMaterial'),
    getReaderName('Dictionary', 'System.String', 'System.Object'),
    getReaderName('Vector4'),
    getReaderName('ExternalReference'),
  ]
  const values = createWriter()
    .writeStrings('../fx')
    .writeU8(7)
    .writeI32(3)
    .writeU8(2)
    .writeStrings('Tint')
    .writeU8(8)
    .writeF32(1, 2, 3, 4)
  values
    .writeU8(2)
    .writeStrings('Mask')
    .writeU8(9)
    .writeStrings('../skin')
    .writeU8(2)
    .writeStrings('Unused')
    .writeU8(8)
    .writeF32(0, 0, 0, 0)
  const { parameters } = loadEffect(readers, values)
  assert.deepEqual(parameters.get('Tint').getValueVector3(), new Vector3(1, 2, 3))
  assert.equal(parameters.get('Mask').getValueTexture2D(), skin)
})

testEachCompression(
  'a file that fails after an external reference does not dispose the referenced asset',
  (t, compression) => {
    const { loadXnb, content } = createXnbLoader(t, compression, dependencies)
    const skin = content.load(Texture2D, 'skin')
    const file = createXnb(
      [getReaderName('List', 'System.Object'), getReaderName('ExternalReference')],
      createWriter().writeI32(2).writeU8(2).writeStrings('../skin'),
    )
    assertLoadThrows(() => loadXnb(Array, file), /truncated/)
    assert.equal(skin.isDisposed, false)
  },
)

testEachCompression('vertex declarations, vertex buffers and index buffers have their data', (t, compression) => {
  const { loadXnb } = createXnbLoader(t, compression)
  const elements = [
    new VertexElement(0, VertexElementFormat.Single, VertexElementUsage.Position, 0),
    new VertexElement(4, VertexElementFormat.Vector2, VertexElementUsage.TextureCoordinate, 1),
  ]
  const createDeclarationBody = () => createWriter().writeI32(12, 2, 0, 0, 0, 0, 4, 1, 2, 1)
  const declaration = loadXnb(
    VertexDeclaration,
    createXnb([getReaderName('VertexDeclaration')], createDeclarationBody()),
  )
  assert.deepEqual([declaration.vertexStride, declaration.getVertexElements()], [12, elements])

  const vertexBody = createDeclarationBody().writeI32(2).writeF32(1, 2, 3, 4, 5, 6)
  const vertices = new Float32Array(6)
  loadXnb(VertexBuffer, createXnb([getReaderName('VertexBuffer')], vertexBody)).getData(vertices)
  assert.deepEqual([...vertices], [1, 2, 3, 4, 5, 6])

  for (const [expected, indexElementSize] of [
    [Uint16Array.of(2, 0, 65_535), IndexElementSize.SixteenBits],
    [Uint32Array.of(2, 0, 70_000), IndexElementSize.ThirtyTwoBits],
  ] as const) {
    const body = createWriter()
      .writeU8(Number(indexElementSize === IndexElementSize.SixteenBits))
      .writeSizedBytes(new Uint8Array(expected.buffer))
    const buffer = loadXnb(IndexBuffer, createXnb([getReaderName('IndexBuffer')], body))
    const indices = expected.slice().fill(0)
    buffer.getData(indices)
    assert.deepEqual([buffer.indexElementSize, indices], [indexElementSize, expected])
  }
})

testEachCompression('abstract types, unsupported types and Xbox 360 geometry are rejected', (t, compression) => {
  const { loadXnb } = createXnbLoader(t, compression)
  for (const [kind, platform, pattern] of [
    ['Object', 'w', /abstract type/],
    ['Texture', 'w', /abstract type/],
    ['Video', 'w', /contains a Video/],
    ['VertexBuffer', 'x', /Xbox 360's byte order/],
    ['IndexBuffer', 'x', /Xbox 360's byte order/],
  ] as const) {
    assertLoadThrows(() => loadXnb(Object, createXnb([getReaderName(kind)], createWriter(), { platform })), pattern)
  }
})

testEachCompression('loadAsync loads every asset type', async (t, compression) => {
  const { loadXnbAsync, content } = createXnbLoader(t, compression, dependencies)
  // 100 KiB spans four LZX frames, and exceeds the size from which the worker transfers a buffer.
  const texels = Uint8Array.from({ length: 160 * 160 * 4 }, (_, i) => (i * (i >> 9)) % 251)
  const texture = await loadXnbAsync(
    Texture2D,
    createXnb([getReaderName('Texture2D')], createTextureBody(0, 160, 160, texels)),
  )
  assert.deepEqual(readTexels(texture), [...texels])
  const texel = new Uint8Array(4)
  const cube = await loadXnbAsync(TextureCube, cubeXnb)
  cube.getData(5, texel)
  assert.deepEqual([...texel], [5, 5, 5, 5])
  assert.deepEqual((await loadXnbAsync(SpriteFont, createFontXnb(3))).measureString('Aé'), new Vector2(7, 5))
  assert.equal((await loadXnbAsync(SoundEffect, soundXnb)).duration.totalMilliseconds, 10)
  const { parameters } = await loadXnbAsync(Effect, dependencies['fx.xnb'])
  assert.deepEqual(parameters.get('Scales')?.getValueSingleArray(), [1, 1])
  const { meshes } = await loadXnbAsync(Model, basicModelXnb)
  assert.equal(Object(meshes[0].effects[0]).texture, content.load(Texture2D, 'skin'))
  assert.deepEqual(
    await loadXnbAsync(Array, createXnb([getReaderName('List', 'System.Int32')], createWriter().writeI32(2, 7, 8))),
    [7, 8],
  )
})

test('DXT1, DXT3 and DXT5 textures draw their colors and alpha', async (t) => {
  const { content, device, writeFile } = startContentGame(t, {}, 'software')
  using target = new RenderTarget2D(device, 4, 1)
  using batch = new SpriteBatch(device)
  for (const [format, alphaBlock, alpha] of [
    [SurfaceFormat.Dxt1, [], 255],
    [SurfaceFormat.Dxt3, Array(8).fill(0x88), 0x88],
    [SurfaceFormat.Dxt5, [200, 0, 0, 0, 0, 0, 0, 0], 200],
  ] as const) {
    const body = createTextureBody(format, 4, 4, [...alphaBlock, ...DXT1_BLOCK])
    writeFile(`${format}.xnb`, createXnb([getReaderName('Texture2D')], body, { compression: 'lzx' }))
    for (const method of ['load', 'loadAsync'] as const) {
      const texture = await content[method](Texture2D, `${format}`)
      device.setRenderTarget(target)
      batch.begin({ blendState: BlendState.Opaque })
      batch.draw(texture, Vector2.Zero, Color.White)
      batch.end()
      device.setRenderTarget(null)
      const expected = [255, 0, 170, 85].flatMap((red) => [red, 0, 255 - red, alpha])
      assert.deepEqual(readTexels(target), expected, `${method} of ${SurfaceFormat[format]}`)
      content.unload()
    }
  }
})

class Room {
  name = ''
  spawn: Vector2 | null = null
  doors: Door[] = []
  next: Room | null = null
}

class Door {
  key = 0
}

testEachCompression('a custom ContentTypeReader is found regardless of its assembly name', (t, compression) => {
  class RoomReader extends ContentTypeReader<Room> {
    read(input: ContentReader): Room {
      const room = Object.assign(new Room(), { name: input.readObject(String), spawn: input.readObject(Vector2) })
      input.readSharedResource<Room>((next) => {
        room.next = next
      })
      return room
    }
  }
  const { loadXnb, content } = createXnbLoader(t, compression)
  const createRoomBody = (name: string) =>
    createWriter().writeU8(2).writeStrings(name).writeU8(3).writeF32(1, 2).writeU8(1)
  const file = createXnb(
    ['Quest.RoomReader, Quest, Version=1.0.0.0', getReaderName('String'), getReaderName('Vector2')],
    createRoomBody('hall').writeU8(1).writeBytes(createRoomBody('cell')),
    { sharedResourceCount: 1 },
  )
  assertLoadThrows(() => loadXnb(Room, file), /not registered: Quest\.RoomReader.*registerReader\('Quest\.RoomReader'/)
  content.registerReader('Quest.RoomReader, QuestWindows', new RoomReader())
  const { name, spawn, next } = loadXnb(Room, file)
  assert.deepEqual([name, spawn, next?.name], ['hall', new Vector2(1, 2), 'cell'])
  assert.equal(next?.next, next)
  content.registerReader('Quest.RoomReader', Object.assign(new RoomReader(), { typeVersion: 2 }))
  assertLoadThrows(() => loadXnb(Room, file), /version 0 of Quest\.RoomReader, whose typeVersion is 2/)
})

testEachCompression(
  'a struct has a header when it is read by its type, and none when read raw or by its reader',
  (t, compression) => {
    const { loadXnb, content } = createXnbLoader(t, compression)
    content.registerReader('Quest.MixReader', {
      read: (input) => [
        input.readObject(Number),
        input.readObject(Vector2).x,
        input.readRawObject(Vector2).x,
        input.readObject(input.readers.getTypeReader('Int32')),
      ],
    })
    const body = createWriter().writeU8(2).writeI32(1).writeU8(3).writeF32(2, 0, 3, 0).writeI32(4)
    assert.deepEqual(
      loadXnb(Array, createXnb(['Quest.MixReader', getReaderName('Int32'), getReaderName('Vector2')], body)),
      [1, 2, 3, 4],
    )
  },
)

testEachCompression('ReflectiveReader loads a type from a list of its members', (t, compression) => {
  const { loadXnb, content } = createXnbLoader(t, compression)
  const readers = [
    getReaderName('Reflective', 'Quest.Room'),
    getReaderName('String'),
    getReaderName('List', 'Quest.Door'),
    getReaderName('Reflective', 'Quest.Door'),
  ]
  const file = createXnb(
    readers,
    createWriter().writeU8(2).writeStrings('hall').writeU8(1).writeF32(1, 2).writeU8(3).writeI32(2, 5, 6).writeU8(0),
  )
  assertLoadThrows(
    () => loadXnb(Room, file),
    /ReflectiveReader<Quest\.Room>, .*<Quest\.Door>.*registerReader\('Quest\.Room'/,
  )
  content.registerReader(
    'Quest.Room',
    new ReflectiveReader(Room, { name: 'string', spawn: 'Vector2?', doors: 'object', next: 'shared' }),
  )
  content.registerReader('Quest.Door', new ReflectiveReader(Door, { key: 'int' }, 'Quest.Door'))
  const doors = [5, 6].map((key) => Object.assign(new Door(), { key }))
  assert.deepEqual(loadXnb(Room, file), Object.assign(new Room(), { name: 'hall', spawn: new Vector2(1, 2), doors }))
})

testEachCompression(
  'sizes and depths that exceed the limits are rejected before anything is allocated',
  (t, compression) => {
    const { loadXnb } = createXnbLoader(t, compression)
    const assertRejected = (readers: string[], body: BinaryWriter, pattern: RegExp) =>
      assertLoadThrows(() => loadXnb(Object, createXnb(readers, body)), pattern)
    assertRejected(
      [getReaderName('Texture2D')],
      createTextureBody(0, 2 ** 30, 2 ** 30, []),
      /limit is 16384 per dimension/,
    )
    assertRejected([getReaderName('Texture2D')], createTextureBody(0, 8192, 8192, [0]), /has 1 of its 268435456 bytes/)
    assertRejected([getReaderName('List', 'System.Int32')], createWriter().writeI32(2 ** 31 - 1), /limit is 16777216/)
    assertRejected([getReaderName('List', 'System.Int32')], createWriter().writeI32(1_000_000), /truncated or corrupt/)
    assertRejected(
      [getReaderName('List', 'System.Object')],
      createWriter().writeBytes(...Array(1000).fill([1, 0, 0, 0, 1])),
      /nest deeper/,
    )
    assertRejected([getReaderName('ExternalReference')], createWriter().writeStrings('6'), /circular reference/)
    assertRejected([getReaderName('Video')], createWriter(), /contains a Video/)
  },
)

test('corrupt files load or are rejected with a specific cause', (t) => {
  const { game } = startContentGame(t, dependencies)
  let currentFile: Uint8Array
  class InMemoryContentManager extends ContentManager {
    protected override openStream(name: string): Uint8Array {
      return name === 'built/a' ? currentFile : super.openStream(name)
    }
  }
  const content = new InMemoryContentManager(game.services)
  const texture = createXnb([getReaderName('Texture2D')], createTextureBody(4, 2, 2, DXT1_BLOCK, DXT1_BLOCK))
  const loadXnb = (file: Uint8Array) => {
    currentFile = file
    content.unload()
    content.load(Object, 'built/a')
  }
  // A TypeError or RangeError would mean that a check is missing.
  const isExpectedError = (error: unknown) => error instanceof ContentLoadException && error.cause instanceof Exception
  fuzzParser([texture, cubeXnb, createFontXnb(), soundXnb, basicModelXnb], loadXnb, isExpectedError, 3000)
  fuzzParser(
    [8, 11].map((version) => createXnb([getReaderName('Effect')], createWriter().writeSizedBytes(createMgfx(version)))),
    loadXnb,
    isExpectedError,
    3000,
  )
})

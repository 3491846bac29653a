import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import type { Bitmap } from '../../core/imageTypes.ts'
import { reportSkippedData } from '../../core/reportSkippedData.ts'
import type { GeometryData, MaterialData, ModelData, PartData } from '../../formats/gltf/ModelData.ts'
import { VertexElementFormat as Format, VertexElementUsage as Usage } from '../../gpu/enums.ts'
import { Effect } from '../../graphics/effects/Effect.ts'
import { AlphaTestEffect } from '../../graphics/effects/stock/AlphaTestEffect.ts'
import { BasicEffect } from '../../graphics/effects/stock/BasicEffect.ts'
import { SkinnedEffect } from '../../graphics/effects/stock/SkinnedEffect.ts'
import type { StockEffect } from '../../graphics/effects/stock/StockEffect.ts'
import { IndexElementSize, SurfaceFormat } from '../../graphics/enums.ts'
import { Model } from '../../graphics/models/Model.ts'
import { ModelBone } from '../../graphics/models/ModelBone.ts'
import { ModelMesh } from '../../graphics/models/ModelMesh.ts'
import { ModelMeshPart } from '../../graphics/models/ModelMeshPart.ts'
import { ModelSkin } from '../../graphics/models/ModelSkin.ts'
import type { Texture2D } from '../../graphics/textures/Texture2D.ts'
import { IndexBuffer } from '../../graphics/vertices/IndexBuffer.ts'
import { VertexBuffer } from '../../graphics/vertices/VertexBuffer.ts'
import { VertexDeclaration } from '../../graphics/vertices/VertexDeclaration.ts'
import { VertexElement } from '../../graphics/vertices/VertexElement.ts'
import { BoundingSphere } from '../../math/geometry/BoundingSphere.ts'
import { Matrix } from '../../math/Matrix.ts'
import { Vector3 } from '../../math/Vector3.ts'
import type { AssetContext, AssetLoader, TypedLoader } from '../AssetContext.ts'
import { checkAssetInstance } from '../AssetType.ts'
import { createDecodeSteps, type DecodedModel } from '../decoders.ts'
import type { IXnbReader, ReaderTable } from './IXnbReader.ts'
import { createTexture } from './texture.ts'

const gltfLoader: AssetLoader<Model, DecodedModel> = {
  extensions: ['.glb', '.gltf'],
  ...createDecodeSteps('gltf'),
  create(data, context) {
    for (const path of data.paths) context.paths.add(path)
    const bones = data.bones.map(({ name, transform }, index) => new ModelBone(index, name, toMatrix(transform)))
    for (const [index, { parent }] of data.bones.entries()) bones[parent]?.addChild(bones[index])
    const effects = new ModelEffectFactory(data, context)
    const geometries = new Set(data.shapes.flat().map(({ geometry }) => geometry))
    const buffers = new Map([...geometries].map((geometry) => [geometry, createBuffers(geometry, context)]))
    const spheres = computeBoundingSpheres(data.shapes)

    const meshes = data.meshes.map(({ name, bone, shape, skin, extras }) => {
      const sourceParts = data.shapes[shape]
      const parts = sourceParts.map(
        (part) => new ModelMeshPart({ ...buffers.get(part.geometry), effect: effects.getEffect(part) }),
      )
      const modelSkin =
        skin &&
        new ModelSkin(
          skin.bones.map((index) => bones[index]),
          skin.inverseBindMatrices.map(toMatrix),
          parts.map((part, i) => [part, sourceParts[i].geometry.palette ?? []]),
        )
      const sphere = modelSkin?.computePosedBounds(spheres[shape]) ?? spheres[shape]
      return Object.assign(new ModelMesh(name, bones[bone], sphere, parts, modelSkin), { tag: extras ?? null })
    })
    reportSkippedData(context.file.path, data.skippedData)
    return new Model(bones, meshes)
  },
}

export const modelLoaders: readonly TypedLoader[] = [[Model, gltfLoader]]

export const modelReaders: ReaderTable = {
  Model: [Model, readModel],
  VertexDeclaration: [VertexDeclaration, readVertexDeclaration],
  VertexBuffer: [VertexBuffer, readVertexBuffer],
  IndexBuffer: [IndexBuffer, readIndexBuffer],
}

/** A sphere for each shape. The vertices of geometry that several shapes share are iterated at most twice. */
function computeBoundingSpheres(shapes: readonly (readonly PartData[])[]): BoundingSphere[] {
  const visitedGeometries = new Set<GeometryData>()
  const spheresByGeometry = new Map<GeometryData, BoundingSphere>()
  const getSphere = (geometry: GeometryData) => {
    const sphere = spheresByGeometry.get(geometry) ?? BoundingSphere.createFromPoints(iteratePositions([geometry]))
    spheresByGeometry.set(geometry, sphere)
    return sphere
  }
  return shapes.map((parts) => {
    const geometries = [...new Set(parts.map(({ geometry }) => geometry))]
    if (geometries.length === 0) return new BoundingSphere()
    const isShared = geometries.some((geometry) => visitedGeometries.has(geometry))
    for (const geometry of geometries) visitedGeometries.add(geometry)
    if (!isShared) return BoundingSphere.createFromPoints(iteratePositions(geometries))
    return geometries.map(getSphere).reduce((a, b) => BoundingSphere.createMerged(a, b))
  })
}

function createBuffers(geometry: GeometryData, context: AssetContext): Partial<ModelMeshPart> {
  const { vertices, vertexCount, indices } = geometry
  const device = context.graphicsDevice
  const vertexBuffer = context.own(new VertexBuffer(device, createDeclaration(geometry), vertexCount))
  vertexBuffer.setData(vertices)
  const indexElementSize =
    indices instanceof Uint16Array ? IndexElementSize.SixteenBits : IndexElementSize.ThirtyTwoBits
  const indexBuffer = context.own(new IndexBuffer(device, indexElementSize, indices.length))
  indexBuffer.setData(indices)
  return { vertexBuffer, indexBuffer, numVertices: vertexCount, primitiveCount: indices.length / 3 }
}

function createDeclaration({ hasColors, palette }: GeometryData): VertexDeclaration {
  const elements = [
    new VertexElement(0, Format.Vector3, Usage.Position),
    new VertexElement(12, Format.Vector3, Usage.Normal),
    new VertexElement(24, Format.Vector2, Usage.TextureCoordinate),
  ]
  if (hasColors) elements.push(new VertexElement(32, Format.Color, Usage.Color))
  if (palette) {
    const offset = hasColors ? 36 : 32
    elements.push(new VertexElement(offset, Format.Vector4, Usage.BlendIndices))
    elements.push(new VertexElement(offset + 16, Format.Vector4, Usage.BlendWeight))
  }
  return new VertexDeclaration(elements)
}

function* iteratePositions(geometries: readonly GeometryData[]): Generator<Vector3> {
  for (const { vertices, vertexCount } of geometries) {
    for (let offset = 0; offset < vertices.length; offset += vertices.length / vertexCount) {
      yield new Vector3(vertices[offset], vertices[offset + 1], vertices[offset + 2])
    }
  }
}

function toMatrix(elements: readonly number[]): Matrix {
  const matrix = new Matrix()
  matrix.elements.set(elements)
  return matrix
}

/** Creates the stock effects that best approximate a model's materials. */
class ModelEffectFactory {
  readonly #context: AssetContext
  readonly #materials: readonly MaterialData[]
  readonly #textures: Texture2D[]
  readonly #sharedEffects = new Map<string, StockEffect>()
  #cachedWhiteTexture: Texture2D | undefined

  constructor({ materials, textures }: ModelData, context: AssetContext) {
    this.#context = context
    this.#materials = materials
    this.#textures = textures.map((levels) => this.#createTexture(levels))
  }

  /** Parts with one material share an effect, unless they are skinned and so need bones of their own. */
  getEffect(part: PartData): StockEffect {
    if (part.geometry.palette) return this.#createEffect(part)
    const key = `${part.material} ${part.geometry.hasColors}`
    const effect = this.#sharedEffects.get(key) ?? this.#createEffect(part)
    this.#sharedEffects.set(key, effect)
    return effect
  }

  #createEffect({ material, geometry: { palette, hasColors } }: PartData): StockEffect {
    const { name, color, emissive, alpha, isAlphaTested, texture: index } = this.#materials[material]
    const texture = index === undefined ? null : this.#textures[index]
    const EffectType = palette ? SkinnedEffect : isAlphaTested && texture ? AlphaTestEffect : BasicEffect
    const effect = this.#context.own(new EffectType(this.#context.graphicsDevice))
    Object.assign(effect, { name, alpha, texture, diffuseColor: new Vector3(...color) })
    if (effect instanceof AlphaTestEffect) effect.referenceAlpha = 127
    else {
      effect.emissiveColor = new Vector3(...emissive)
      effect.specularColor = Vector3.Zero
    }
    if (effect instanceof BasicEffect) effect.textureEnabled = texture !== null
    if (effect instanceof SkinnedEffect) {
      // A SkinnedEffect is always lit and textured. White light and a white texture match BasicEffect's defaults.
      effect.ambientLightColor = Vector3.One
      effect.directionalLight0.enabled = false
      effect.texture ??= this.#whiteTexture
    } else effect.vertexColorEnabled = hasColors
    return effect
  }

  get #whiteTexture(): Texture2D {
    this.#cachedWhiteTexture ??= this.#createTexture([{ width: 1, height: 1, pixels: new Uint8Array(4).fill(255) }])
    return this.#cachedWhiteTexture
  }

  #createTexture(levels: readonly Bitmap[]): Texture2D {
    const [{ width, height }] = levels
    const faces = [levels.map(({ pixels }) => pixels)]
    return createTexture(
      { width, height, format: SurfaceFormat.Color, faces, isTransferable: true },
      this.#context,
    ) as Texture2D
  }
}

function readModel(input: IXnbReader): Model {
  const readName = () => input.readObject<string | null>() ?? ''
  const bones = input.readMany(input.readInt32(), (index) => new ModelBone(index, readName(), input.readMatrix()))
  /** Bones are numbered from 1, and 0 means no bone. */
  const readBoneId = () => (bones.length < 255 ? input.readByte() : input.readInt32())
  const readBone = (): ModelBone => {
    const boneId = readBoneId()
    const bone = bones[boneId - 1]
    if (bone) return bone
    throw new InvalidDataException(`the model is corrupt: a bone ID must be from 1 to ${bones.length}, not ${boneId}`)
  }
  for (const bone of bones) {
    readBoneId() // The parent, which is redundant with the lists of children
    input.readMany(input.readInt32(), () => bone.addChild(readBone()))
  }
  const meshes = input.readMany(input.readInt32(), () => {
    const [name, bone, sphere, tag] = [readName(), readBone(), input.readRawObject(BoundingSphere), input.readObject()]
    const parts = input.readMany(input.readInt32(), () => readPart(input))
    return Object.assign(new ModelMesh(name, bone, sphere, parts), { tag })
  })
  return Object.assign(new Model(bones, meshes, readBone()), { tag: input.readObject() })
}

function readPart(input: IXnbReader): ModelMeshPart {
  const [vertexOffset, numVertices, startIndex, primitiveCount] = input.readMany(4, () => input.readInt32())
  const part = new ModelMeshPart({ vertexOffset, numVertices, startIndex, primitiveCount, tag: input.readObject() })
  for (const [key, type] of Object.entries({ vertexBuffer: VertexBuffer, indexBuffer: IndexBuffer, effect: Effect })) {
    input.readSharedResource((resource) => {
      checkAssetInstance(type, resource)
      Object.assign(part, { [key]: resource })
    })
  }
  return part
}

function readVertexDeclaration(input: IXnbReader): VertexDeclaration {
  const stride = input.readInt32()
  const readElement = () => new VertexElement(...input.readMany(4, () => input.readInt32()))
  return new VertexDeclaration(stride, input.readMany(input.readInt32(), readElement))
}

function readVertexBuffer(input: IXnbReader): VertexBuffer {
  throwIfXboxFormat(input)
  const declaration = readVertexDeclaration(input)
  const vertexCount = input.readInt32()
  const bytes = input.readBytes(vertexCount * declaration.vertexStride)
  const buffer = input.context.own(new VertexBuffer(input.context.graphicsDevice, declaration, vertexCount))
  buffer.setData(bytes)
  return buffer
}

function readIndexBuffer(input: IXnbReader): IndexBuffer {
  throwIfXboxFormat(input)
  const is16Bit = input.readBoolean()
  const bytes = input.readBytes(input.readInt32())
  const indexElementSize = is16Bit ? IndexElementSize.SixteenBits : IndexElementSize.ThirtyTwoBits
  const buffer = input.context.own(
    new IndexBuffer(input.context.graphicsDevice, indexElementSize, bytes.length / (is16Bit ? 2 : 4)),
  )
  buffer.setData(bytes)
  return buffer
}

function throwIfXboxFormat({ isXbox }: IXnbReader): void {
  if (isXbox) throw new NotSupportedException("the geometry is in the Xbox 360's byte order. Rebuild it for Windows")
}

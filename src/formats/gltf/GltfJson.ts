// The parts of glTF 2.0 that are read. A numeric field such as `mesh` is an index into the matching list.

export interface GltfJson {
  asset?: { version?: string }
  extensionsRequired?: string[]
  extensionsUsed?: string[]
  animations?: unknown[]
  cameras?: unknown[]
  samplers?: { magFilter?: number; wrapS?: number; wrapT?: number }[]
  scene?: number
  scenes?: { name?: string; nodes?: number[] }[]
  nodes?: GltfNode[]
  meshes?: { name?: string; primitives: GltfPrimitive[]; weights?: number[] }[]
  skins?: { joints: number[]; inverseBindMatrices?: number }[]
  materials?: GltfMaterial[]
  textures?: { source?: number; sampler?: number; extensions?: { EXT_texture_webp?: { source: number } } }[]
  images?: { name?: string; uri?: string; bufferView?: number }[]
  accessors?: GltfAccessor[]
  bufferViews?: { buffer: number; byteOffset?: number; byteLength: number; byteStride?: number; extensions?: object }[]
  buffers?: { uri?: string }[]
}

export interface GltfNode {
  name?: string
  children?: number[]
  mesh?: number
  skin?: number
  matrix?: number[]
  translation?: number[]
  rotation?: number[]
  scale?: number[]
  weights?: number[]
  extensions?: { EXT_mesh_gpu_instancing?: { attributes?: Record<string, number | undefined> } }
  extras?: unknown
}

export interface GltfPrimitive {
  attributes: Record<string, number | undefined>
  indices?: number
  material?: number
  mode?: number
  targets?: Record<string, number | undefined>[]
  extensions?: object
}

export interface GltfMaterial {
  name?: string
  pbrMetallicRoughness?: {
    baseColorFactor?: number[]
    baseColorTexture?: GltfTextureInfo
    metallicRoughnessTexture?: GltfTextureInfo
  }
  normalTexture?: GltfTextureInfo
  occlusionTexture?: GltfTextureInfo
  emissiveFactor?: number[]
  emissiveTexture?: GltfTextureInfo
  alphaMode?: 'OPAQUE' | 'MASK' | 'BLEND'
  alphaCutoff?: number
  doubleSided?: boolean
  extensions?: {
    KHR_materials_pbrSpecularGlossiness?: {
      diffuseFactor?: number[]
      diffuseTexture?: GltfTextureInfo
      specularGlossinessTexture?: GltfTextureInfo
    }
  }
}

export interface GltfTextureInfo {
  index: number
  texCoord?: number
  extensions?: { KHR_texture_transform?: GltfTextureTransform }
}

export interface GltfTextureTransform {
  offset?: number[]
  rotation?: number
  scale?: number[]
  texCoord?: number
}

/** The location and component type of an accessor's data. */
export interface GltfStorage {
  bufferView?: number
  byteOffset?: number
  componentType: number
  normalized?: boolean
}

export interface GltfAccessor extends GltfStorage {
  count: number
  type: string
  sparse?: { count: number; indices: GltfStorage; values: Omit<GltfStorage, 'componentType'> }
}

import type { Bitmap } from '../../core/imageTypes.ts'

/** A model as plain data, in XNA's conventions: clockwise triangles, sRGB colours and premultiplied alpha. */
export interface ModelData {
  /** Index 0 is the root. */
  readonly bones: readonly BoneData[]
  readonly meshes: readonly MeshData[]
  /** Lists of parts, which several meshes may share. */
  readonly shapes: readonly (readonly PartData[])[]
  readonly materials: readonly MaterialData[]
  /** Indexed by texture and then by mip level. */
  readonly textures: readonly (readonly Bitmap[])[]
  /** Descriptions of the data in the file that was not loaded. */
  readonly skippedData: readonly string[]
}

export interface BoneData {
  readonly name: string
  readonly parent: number
  /** A 4x4 matrix in XNA's row-major order. */
  readonly transform: readonly number[]
}

export interface MeshData {
  readonly name: string
  readonly bone: number
  readonly shape: number
  readonly skin: SkinData | undefined
  readonly extras: unknown
}

export interface SkinData {
  /** The bone index of each joint. */
  readonly bones: readonly number[]
  readonly inverseBindMatrices: readonly (readonly number[])[]
}

export interface PartData {
  /** May be shared by several parts. */
  readonly geometry: GeometryData
  readonly material: number
}

export interface GeometryData {
  /** Position, normal and texture coordinate; then a colour if `hasColors`; then four joints and weights if skinned. */
  readonly vertices: Float32Array
  readonly vertexCount: number
  readonly indices: Uint16Array | Uint32Array
  readonly hasColors: boolean
  /** In a skinned part, the skin's joint for each of the effect's bones. */
  readonly palette: readonly number[] | undefined
}

export interface MaterialData {
  readonly name: string
  readonly color: readonly number[]
  readonly emissive: readonly number[]
  readonly alpha: number
  readonly isAlphaTested: boolean
  readonly texture: number | undefined
}

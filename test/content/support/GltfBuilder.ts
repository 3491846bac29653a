const COMPONENT_TYPES = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array]

type ComponentArray = InstanceType<(typeof COMPONENT_TYPES)[number]>

/** Builds glTF fixtures, including low-level and invalid structures that a glTF library would not write. */
export class GltfBuilder {
  readonly #views: object[] = []
  readonly #accessors: object[] = []
  binaryChunk = Buffer.alloc(0)

  addBufferView({ buffer, byteOffset, byteLength }: ArrayBufferView, overrides = {}): number {
    const index = this.#views.push({ buffer: 0, byteOffset: this.binaryChunk.length, byteLength, ...overrides }) - 1
    this.binaryChunk = Buffer.concat([
      this.binaryChunk,
      new Uint8Array(buffer, byteOffset, byteLength),
      Buffer.alloc(-byteLength & 3),
    ])
    return index
  }

  /** Plain numbers are stored as floats. */
  addAccessor(componentCount: number, values: number[] | ComponentArray, overrides = {}): number {
    const data = Array.isArray(values) ? Float32Array.from(values) : values
    const componentType = 5120 + COMPONENT_TYPES.findIndex((type) => data instanceof type)
    const type = componentCount === 1 ? 'SCALAR' : componentCount === 16 ? 'MAT4' : `VEC${componentCount}`
    return (
      this.#accessors.push({
        bufferView: this.addBufferView(data),
        componentType,
        type,
        count: data.length / componentCount,
        ...overrides,
      }) - 1
    )
  }

  /** Returns a document with one node and one primitive. `overrides` replaces its top-level properties. */
  buildGltf(
    primitive: object,
    overrides = {},
    uri: string | null = `data:application/octet-stream;base64,${this.binaryChunk.toString('base64')}`,
  ): string {
    return JSON.stringify({
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [primitive] }],
      accessors: this.#accessors,
      bufferViews: this.#views,
      buffers: [{ uri: uri ?? undefined, byteLength: this.binaryChunk.length }],
      ...overrides,
    })
  }

  buildGlb(primitive: object, overrides = {}): Buffer {
    const text = this.buildGltf(primitive, overrides, null)
    const json = Buffer.from(text + ' '.repeat(-text.length & 3))
    const encodeUint32s = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer)
    const header = encodeUint32s(0x46546c67, 2, 28 + json.length + this.binaryChunk.length, json.length, 0x4e4f534a)
    return Buffer.concat([header, json, encodeUint32s(this.binaryChunk.length, 0x004e4942), this.binaryChunk])
  }
}

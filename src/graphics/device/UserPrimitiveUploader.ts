import { ArgumentException, ArgumentOutOfRangeException } from '../../core/errors.ts'
import type { PrimitiveType } from '../../gpu/enums.ts'
import type { BufferDescriptor, GpuBuffer, VertexStream } from '../../gpu/resources.ts'
import { getArrayLength, getByteView, isTypedArray } from '../arrays.ts'
import { findMaxIndex, type IndexData, toUnsignedIndices } from '../vertices/indexData.ts'
import type { VertexData } from '../vertices/VertexBuffer.ts'
import { getVertexDeclaration, type VertexDeclaration } from '../vertices/VertexDeclaration.ts'
import { VertexPacker } from '../vertices/VertexPacker.ts'
import type { DeviceCore } from './DeviceCore.ts'
import { checkCount, createRangeError, getElementCount, type VertexInputState } from './VertexInputState.ts'

/** Implements the `drawUser*` calls by uploading the game's vertex and index arrays into reusable buffers. */
export class UserPrimitiveUploader {
  readonly #core: DeviceCore
  readonly #vertexInput: VertexInputState
  /** One buffer per use and power-of-two size, so that a small draw never discards a large buffer. */
  readonly #buffers: Record<BufferDescriptor['use'], Map<number, GpuBuffer>> = {
    vertices: new Map(),
    indices16: new Map(),
    indices32: new Map(),
  }
  #packedVertices = new Uint8Array(0)

  constructor(core: DeviceCore, vertexInput: VertexInputState) {
    this.#core = core
    this.#vertexInput = vertexInput
  }

  draw(
    type: PrimitiveType,
    vertices: VertexData,
    vertexOffset: number,
    primitiveCount: number,
    declaration: VertexDeclaration | undefined,
  ): void {
    const methodName = 'GraphicsDevice.drawUserPrimitives'
    this.#core.checkNotDisposed(methodName)
    const elementCount = getElementCount(methodName, type, primitiveCount)
    if (elementCount === 0) return
    const streams = this.#uploadVertices(methodName, vertices, vertexOffset, elementCount, elementCount, declaration)
    this.#vertexInput.submitDraw(methodName, streams, null, type, primitiveCount, 0, 0, 1)
  }

  drawIndexed(
    type: PrimitiveType,
    vertices: VertexData,
    vertexOffset: number,
    vertexCount: number,
    indexData: IndexData,
    indexOffset: number,
    primitiveCount: number,
    declaration: VertexDeclaration | undefined,
  ): void {
    const methodName = 'GraphicsDevice.drawUserIndexedPrimitives'
    this.#core.checkNotDisposed(methodName)
    const elementCount = getElementCount(methodName, type, primitiveCount)
    const length = getArrayLength(`${methodName}: indexData`, indexData)
    checkCount(methodName, 'indexOffset', indexOffset)
    checkCount(methodName, 'numVertices', vertexCount)
    if (indexOffset + elementCount > length)
      throw createRangeError(methodName, 'indices', indexOffset, elementCount, length)
    if (elementCount === 0) return
    const indices = toUnsignedIndices(methodName, indexData, indexOffset, elementCount, vertexCount > 0xffff ? 4 : 2)
    const maxIndex = findMaxIndex(indices)
    if (maxIndex >= vertexCount) {
      throw new ArgumentOutOfRangeException(
        `${methodName}: the index ${maxIndex} must be below numVertices (${vertexCount})`,
      )
    }
    const streams = this.#uploadVertices(methodName, vertices, vertexOffset, vertexCount, maxIndex + 1, declaration)
    const buffer = this.#uploadBytes(indices instanceof Uint16Array ? 'indices16' : 'indices32', getByteView(indices))
    this.#vertexInput.submitDraw(methodName, streams, buffer, type, primitiveCount, 0, 0, 1)
  }

  /** Frees the buffers. The next draw recreates them. */
  destroyBuffers(): void {
    for (const buffers of Object.values(this.#buffers)) {
      for (const buffer of buffers.values()) this.#core.renderer.destroyBuffer(buffer)
      buffers.clear()
    }
  }

  /** `vertices` must contain `declaredCount` vertices. Only the first `usedCount` are read; the rest may be unset. */
  #uploadVertices(
    methodName: string,
    vertices: VertexData,
    vertexOffset: number,
    declaredCount: number,
    usedCount: number,
    explicitDeclaration: VertexDeclaration | undefined,
  ): VertexStream[] {
    const length = getArrayLength(`${methodName}: vertexData`, vertices)
    checkCount(methodName, 'vertexOffset', vertexOffset)
    const isTyped = isTypedArray(vertices)
    if (isTyped && !explicitDeclaration)
      throw new ArgumentException(`${methodName}: a typed array needs a vertexDeclaration as the last argument`)
    if (!isTyped && vertexOffset + declaredCount > length)
      throw createRangeError(methodName, 'vertices', vertexOffset, declaredCount, length)
    const declaration = getVertexDeclaration(methodName, explicitDeclaration ?? vertices[vertexOffset])
    const stride = declaration.vertexStride
    let bytes: Uint8Array
    if (isTyped) {
      const availableCount = Math.floor(vertices.byteLength / stride)
      if (vertexOffset + declaredCount > availableCount)
        throw createRangeError(methodName, 'vertices', vertexOffset, declaredCount, availableCount)
      bytes = getByteView(vertices).subarray(vertexOffset * stride, (vertexOffset + usedCount) * stride)
    } else {
      if (this.#packedVertices.length < usedCount * stride)
        this.#packedVertices = new Uint8Array(2 * usedCount * stride)
      bytes = this.#packedVertices.subarray(0, usedCount * stride).fill(0)
      VertexPacker.getOrCreate(methodName, declaration, vertices[vertexOffset], 0).pack(
        methodName,
        vertices,
        vertexOffset,
        usedCount,
        bytes,
        stride,
      )
    }
    const buffer = this.#uploadBytes('vertices', declaration.widenHalfFloats(bytes))
    return [{ buffer, layout: declaration.layout, byteOffset: 0, instanceFrequency: 0 }]
  }

  #uploadBytes(use: BufferDescriptor['use'], bytes: Uint8Array): GpuBuffer {
    const { renderer, metrics } = this.#core
    const byteLength = 2 ** Math.max(32 - Math.clz32(bytes.length - 1), 10)
    let buffer = this.#buffers[use].get(byteLength)
    if (!buffer) {
      buffer = renderer.createBuffer({ use, byteLength, dynamic: true })
      this.#buffers[use].set(byteLength, buffer)
    }
    renderer.writeBuffer(buffer, 0, bytes, true)
    metrics.uploadedBytes += bytes.length
    return buffer
  }
}

import { checkInstance, checkInteger } from '../../core/checks.ts'
import { VertexBuffer } from './VertexBuffer.ts'

/** An immutable vertex buffer, vertex offset and instance frequency, for `setVertexBuffers`. */
export class VertexBufferBinding {
  /** The vertex buffer. */
  readonly vertexBuffer: VertexBuffer
  /** The number of vertices to skip at the start of the buffer. */
  readonly vertexOffset: number = 0
  /** 0 to advance with each vertex, or N to advance with every Nth instance. */
  readonly instanceFrequency: number = 0

  constructor(vertexBuffer: VertexBuffer, vertexOffset = 0, instanceFrequency = 0) {
    this.vertexBuffer = checkInstance('VertexBufferBinding: vertexBuffer', vertexBuffer, VertexBuffer)
    this.vertexOffset = checkInteger('VertexBufferBinding: vertexOffset', vertexOffset, 0, vertexBuffer.vertexCount - 1)
    this.instanceFrequency = checkInteger('VertexBufferBinding: instanceFrequency', instanceFrequency, 0, 2 ** 31 - 1)
  }

  /** Whether the other binding has the same buffer, vertex offset and instance frequency. */
  equals({ vertexBuffer, vertexOffset, instanceFrequency }: VertexBufferBinding): boolean {
    return (
      vertexBuffer === this.vertexBuffer &&
      vertexOffset === this.vertexOffset &&
      instanceFrequency === this.instanceFrequency
    )
  }
}

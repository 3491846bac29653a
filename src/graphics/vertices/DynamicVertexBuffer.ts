import { GameEvent } from '../../core/GameEvent.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { BufferUsage, type SetDataOptions } from '../enums.ts'
import { VertexBuffer, type VertexData } from './VertexBuffer.ts'
import type { IVertexType, VertexDeclaration } from './VertexDeclaration.ts'

/** A vertex buffer that is rewritten often. */
export class DynamicVertexBuffer extends VertexBuffer {
  /** Always false, because the vertices are restored after a device loss. */
  readonly isContentLost: boolean = false
  /** Never raised, because the vertices are restored after a device loss. */
  readonly contentLost = new GameEvent()

  /** Creates a zero-filled buffer. `type` is a declaration, or a class such as `VertexPositionColor`. */
  constructor(
    graphicsDevice: GraphicsDevice,
    type: VertexDeclaration | IVertexType,
    vertexCount: number,
    usage = BufferUsage.None,
  ) {
    super(graphicsDevice, type, vertexCount, usage, true)
  }

  /** Writes vertices at the start of the buffer. `Discard` avoids stalling on draws that still use the old contents. */
  override setData(data: VertexData, startIndex?: number, elementCount?: number, options?: SetDataOptions): void
  /** Writes vertices at `offsetInBytes`. */
  override setData(
    offsetInBytes: number,
    data: VertexData,
    startIndex: number,
    elementCount: number,
    vertexStride?: number,
    options?: SetDataOptions,
  ): void
  override setData(...args: unknown[]): void {
    super.setData(...(args as [VertexData]))
  }
}

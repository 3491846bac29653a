import { GameEvent } from '../../core/GameEvent.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { BufferUsage, type SetDataOptions } from '../enums.ts'
import { IndexBuffer, type IndexType } from './IndexBuffer.ts'
import type { IndexData } from './indexData.ts'

/** An index buffer that is rewritten often. */
export class DynamicIndexBuffer extends IndexBuffer {
  /** Always false, because the indices are restored after a device loss. */
  readonly isContentLost: boolean = false
  /** Never raised, because the indices are restored after a device loss. */
  readonly contentLost = new GameEvent()

  /** Creates a zero-filled buffer. */
  constructor(graphicsDevice: GraphicsDevice, type: IndexType, indexCount: number, usage = BufferUsage.None) {
    super(graphicsDevice, type, indexCount, usage, true)
  }

  /** Writes indices at the start of the buffer. `Discard` avoids stalling on draws that still use the old contents. */
  override setData(
    data: IndexData | Uint8Array,
    startIndex?: number,
    elementCount?: number,
    options?: SetDataOptions,
  ): void
  /** Writes indices at `offsetInBytes`. */
  override setData(
    offsetInBytes: number,
    data: IndexData | Uint8Array,
    startIndex: number,
    elementCount: number,
    options?: SetDataOptions,
  ): void
  override setData(...args: unknown[]): void {
    super.setData(...(args as [IndexData]))
  }
}

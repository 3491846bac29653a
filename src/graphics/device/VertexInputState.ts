import { checkEnum, checkInteger } from '../../core/checks.ts'
import { ArgumentOutOfRangeException, InvalidOperationException } from '../../core/errors.ts'
import { PrimitiveType, VertexElementUsage } from '../../gpu/enums.ts'
import type { GpuBuffer, VertexLayout, VertexLayoutElement, VertexStream } from '../../gpu/resources.ts'
import { checkResource } from '../GraphicsResource.ts'
import type { IndexBuffer } from '../vertices/IndexBuffer.ts'
import { VertexBuffer } from '../vertices/VertexBuffer.ts'
import type { VertexBufferBinding } from '../vertices/VertexBufferBinding.ts'
import type { DeviceCore } from './DeviceCore.ts'
import type { DeviceStateTracker } from './DeviceStateTracker.ts'
import type { GraphicsDevice } from './GraphicsDevice.ts'

const MAX_STREAMS = 16
const MAX_INSTANCES = 2 ** 31 - 1

/** Tracks the bound vertex and index buffers, and issues bounds-checked draw calls that read them. */
export class VertexInputState {
  indices: IndexBuffer | null = null
  #bindings: readonly VertexBufferBinding[] = []
  #streams: readonly VertexStream[] = []
  readonly #core: DeviceCore
  readonly #stateTracker: DeviceStateTracker

  constructor(core: DeviceCore, stateTracker: DeviceStateTracker) {
    this.#core = core
    this.#stateTracker = stateTracker
  }

  get bindings(): readonly VertexBufferBinding[] {
    return this.#bindings
  }

  bindVertexBuffers(methodName: string, device: GraphicsDevice, bindings: readonly VertexBufferBinding[]): void {
    if (bindings.length > MAX_STREAMS)
      checkInteger(`${methodName}: the number of buffers`, bindings.length, 0, MAX_STREAMS)
    for (const { vertexBuffer } of bindings) checkResource(methodName, vertexBuffer, VertexBuffer, device)
    const currentBindings = this.#bindings
    if (
      bindings.length === currentBindings.length &&
      bindings.every((binding, i) => binding.equals(currentBindings[i]))
    )
      return
    this.#bindings = bindings
    this.rebuildStreams()
  }

  /** Must be called whenever the bindings or their buffers' handles change. */
  rebuildStreams(): void {
    const usedElements: VertexLayoutElement[] = []
    this.#streams = this.#bindings.map(({ vertexBuffer, vertexOffset, instanceFrequency }) => {
      const declaredLayout = vertexBuffer.vertexDeclaration.layout
      const layout = this.#bindings.length > 1 ? assignUniqueUsageIndices(declaredLayout, usedElements) : declaredLayout
      return {
        buffer: vertexBuffer.storage.handle,
        layout,
        byteOffset: vertexOffset * layout.stride,
        instanceFrequency,
      }
    })
  }

  draw(type: PrimitiveType, startVertex: number, primitiveCount: number): void {
    const methodName = 'GraphicsDevice.drawPrimitives'
    const elementCount = getElementCount(methodName, type, primitiveCount)
    checkInteger('GraphicsDevice.drawPrimitives: startVertex', startVertex, 0)
    const availableCount = this.#getAvailableVertexCount(methodName, 1)
    if (startVertex + elementCount > availableCount)
      throw createRangeError(methodName, 'vertices', startVertex, elementCount, availableCount)
    this.submitDraw(methodName, this.#streams, null, type, primitiveCount, startVertex, 0, 1)
  }

  drawIndexed(
    methodName: string,
    type: PrimitiveType,
    baseVertex: number,
    startIndex: number,
    primitiveCount: number,
    instanceCount: number,
  ): void {
    const elementCount = getElementCount(methodName, type, primitiveCount)
    if (!Number.isInteger(baseVertex)) checkInteger(`${methodName}: baseVertex`, baseVertex, Number.NEGATIVE_INFINITY)
    checkCount(methodName, 'startIndex', startIndex)
    checkCount(methodName, 'instanceCount', instanceCount, MAX_INSTANCES)
    const availableCount = this.#getAvailableVertexCount(methodName, instanceCount)
    const { indices } = this
    if (!indices)
      throw new InvalidOperationException(`${methodName}: no index buffer is bound. Set GraphicsDevice.indices.`)
    indices.checkNotDisposed(methodName)
    if (startIndex + elementCount > indices.indexCount)
      throw createRangeError(methodName, 'indices', startIndex, elementCount, indices.indexCount)
    if (elementCount > 0 && (baseVertex < 0 || baseVertex + indices.indexUpperBound >= availableCount)) {
      const { minIndex, maxIndex } = indices.getIndexRange(startIndex, elementCount)
      const index = baseVertex + minIndex < 0 ? minIndex : maxIndex
      if (baseVertex + index < 0 || baseVertex + index >= availableCount) {
        throw new ArgumentOutOfRangeException(
          `${methodName}: the index ${index} with baseVertex ${baseVertex} is out of range for the ${availableCount} bound vertices`,
        )
      }
    }
    this.submitDraw(
      methodName,
      this.#streams,
      indices.storage.handle,
      type,
      primitiveCount,
      baseVertex,
      startIndex,
      instanceCount,
    )
  }

  /** Issues a draw call whose ranges the caller has validated. */
  submitDraw(
    methodName: string,
    streams: readonly VertexStream[],
    indices: GpuBuffer | null,
    type: PrimitiveType,
    primitiveCount: number,
    firstVertex: number,
    firstIndex: number,
    instanceCount: number,
  ): void {
    if (primitiveCount * instanceCount === 0 || !this.#stateTracker.applyDrawState(methodName)) return
    const attributes = this.#stateTracker.program?.descriptor.attributes
    if (!streams.some(hasPosition) && attributes?.some(isPosition)) {
      throw new InvalidOperationException(
        `${methodName}: the effect reads Position 0, and the vertex declaration has no element with that usage and index`,
      )
    }
    const { renderer, metrics } = this.#core
    const elementCount = getElementCount(methodName, type, primitiveCount)
    renderer.setVertexStreams(streams)
    if (indices) {
      renderer.setIndexBuffer(indices)
      renderer.drawIndexed(type, firstVertex, firstIndex, elementCount, instanceCount)
    } else {
      renderer.draw(type, firstVertex, elementCount)
    }
    metrics.drawCalls++
    metrics.primitives += primitiveCount * instanceCount
  }

  /** Returns the minimum vertex count of the per-vertex buffers, and bounds-checks the per-instance buffers. */
  #getAvailableVertexCount(methodName: string, instanceCount: number): number {
    let availableCount = Number.POSITIVE_INFINITY
    for (const { vertexBuffer, vertexOffset, instanceFrequency } of this.#bindings) {
      vertexBuffer.checkNotDisposed(methodName)
      const vertexCount = vertexBuffer.vertexCount - vertexOffset
      if (instanceFrequency === 0) availableCount = Math.min(availableCount, vertexCount)
      else if (instanceCount > vertexCount * instanceFrequency)
        throw createRangeError(methodName, 'instances', 0, instanceCount, vertexCount)
    }
    if (Number.isFinite(availableCount)) return availableCount
    throw new InvalidOperationException(`${methodName}: no per-vertex buffer is bound. Call setVertexBuffer first.`)
  }
}

function isPosition({ usage, usageIndex }: Pick<VertexLayoutElement, 'usage' | 'usageIndex'>): boolean {
  return usage === VertexElementUsage.Position && usageIndex === 0
}

function hasPosition({ layout }: VertexStream): boolean {
  return layout.elements.some(isPosition)
}

/** As in FNA, an element whose usage and index are already in `usedElements` gets the first free usage index. */
function assignUniqueUsageIndices(layout: VertexLayout, usedElements: VertexLayoutElement[]): VertexLayout {
  const elements = layout.elements.map((element) => {
    const isIndexUsed = (index: number) =>
      usedElements.some((other) => other.usage === element.usage && other.usageIndex === index)
    let { usageIndex } = element
    if (isIndexUsed(usageIndex)) for (usageIndex = 0; isIndexUsed(usageIndex); ) usageIndex++
    usedElements.push(usageIndex === element.usageIndex ? element : { ...element, usageIndex })
    return usedElements[usedElements.length - 1]
  })
  return elements.every((element, i) => element === layout.elements[i]) ? layout : { ...layout, elements }
}

/** Returns the number of vertices or indices in `primitiveCount` primitives of `type`. */
export function getElementCount(methodName: string, type: PrimitiveType, primitiveCount: number): number {
  checkCount(methodName, 'primitiveCount', primitiveCount)
  if (type === PrimitiveType.TriangleList) return 3 * primitiveCount
  if (type === PrimitiveType.LineList) return 2 * primitiveCount
  checkEnum(`${methodName}: primitiveType`, type, PrimitiveType, 'PrimitiveType')
  return primitiveCount && primitiveCount + (type === PrimitiveType.TriangleStrip ? 2 : 1)
}

/** Checks that `value` is an integer from 0 to `max`. The error label is built only on failure. */
export function checkCount(methodName: string, name: string, value: number, max = Number.POSITIVE_INFINITY): void {
  if (!(Number.isInteger(value) && value >= 0 && value <= max)) checkInteger(`${methodName}: ${name}`, value, 0, max)
}

export function createRangeError(
  methodName: string,
  elementName: string,
  start: number,
  elementCount: number,
  availableCount: number,
): Error {
  return new ArgumentOutOfRangeException(
    `${methodName}: the draw needs ${elementCount} ${elementName} from offset ${start}, but only ${availableCount} are available`,
  )
}

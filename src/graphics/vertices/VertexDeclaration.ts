import { checkEnum, checkInstance, checkInteger } from '../../core/checks.ts'
import { ArgumentException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { createView } from '../../formats/binary.ts'
import { VertexElementFormat, VertexElementUsage } from '../../gpu/enums.ts'
import type { VertexLayout, VertexLayoutElement } from '../../gpu/resources.ts'
import { copyRows } from '../arrays.ts'
import { GraphicsResource } from '../GraphicsResource.ts'
import { ELEMENT_FORMATS, FLOAT_CODEC, getElementSize, HALF_FLOAT_CODEC } from './elementFormats.ts'
import { VertexElement } from './VertexElement.ts'

/** A vertex or vertex class with a declaration. The vertex's fields correspond to the elements in order of offset. */
export interface IVertexType {
  /** The layout of one vertex. */
  readonly vertexDeclaration: VertexDeclaration
}

const MAX_STRIDE = 252

/** The immutable byte layout of one vertex. A declaration owns no resources, so disposing it is optional. */
export class VertexDeclaration extends GraphicsResource<null> {
  /** The size of one vertex, in bytes. */
  readonly vertexStride: number = 0
  /** @internal The elements in order of offset. */
  readonly elements: readonly VertexLayoutElement[]
  /**
   * @internal The layout passed to the renderer. Half-float elements are widened to floats and appended to the vertex.
   */
  readonly layout: VertexLayout
  readonly #originalElements: readonly VertexElement[]

  /** Creates a layout whose stride is the end of the last element. Pass `elements` as arguments or as an array. */
  constructor(...elements: VertexElement[] | [readonly VertexElement[]])
  /** Creates a layout that may have padding. `vertexStride` must be a multiple of 4, at most 252. */
  constructor(vertexStride: number, ...elements: VertexElement[] | [readonly VertexElement[]])
  constructor(...args: (number | VertexElement | readonly VertexElement[])[]) {
    super(null, 'deviceless')
    const stride = typeof args[0] === 'number' ? (args.shift() as number) : undefined
    this.#originalElements = args.flat().map((element) => checkElement(element).clone())
    this.elements = this.#originalElements
      .map(({ offset, vertexElementFormat: format, vertexElementUsage: usage, usageIndex }) => {
        return { offset, format, usage, usageIndex }
      })
      .sort((a, b) => a.offset - b.offset)
    const endOffset = checkElementsCompatible(this.elements)
    this.vertexStride = checkAligned('vertexStride', stride ?? endOffset, endOffset)
    this.layout = widenLayout(this.elements, this.vertexStride)
  }

  /** Returns copies of the elements. */
  getVertexElements(): VertexElement[] {
    return this.#originalElements.map((element) => element.clone())
  }

  /** @internal Converts whole vertices to `layout`. Returns `bytes` itself if there are no half-float elements. */
  widenHalfFloats(bytes: Uint8Array): Uint8Array {
    const { layout, vertexStride } = this
    if (layout.stride === vertexStride) return bytes
    const vertexCount = bytes.length / vertexStride
    const widenedBytes = new Uint8Array(vertexCount * layout.stride)
    copyRows(bytes, vertexStride, widenedBytes, layout.stride, vertexStride, vertexCount)
    const [sourceView, destinationView] = [createView(bytes), createView(widenedBytes)]
    this.elements.forEach(({ offset, format }, index) => {
      const { codec, componentCount } = ELEMENT_FORMATS[format]
      if (codec !== HALF_FLOAT_CODEC) return
      for (let vertexIndex = 0; vertexIndex < vertexCount; vertexIndex++) {
        for (let i = 0; i < componentCount; i++) {
          const value = HALF_FLOAT_CODEC.get(sourceView, vertexIndex * vertexStride + offset + 2 * i)
          FLOAT_CODEC.set(destinationView, vertexIndex * layout.stride + layout.elements[index].offset + 4 * i, value)
        }
      }
    })
    return widenedBytes
  }
}

/** Returns the `vertexDeclaration` of `source` or of its class, or `source` itself if it is a declaration. */
export function getVertexDeclaration(methodName: string, source: unknown): VertexDeclaration {
  const vertexType = source as (Partial<IVertexType> & { constructor?: Partial<IVertexType> }) | null | undefined
  const declaration = vertexType?.vertexDeclaration ?? vertexType?.constructor?.vertexDeclaration ?? source
  if (declaration instanceof VertexDeclaration) return declaration
  throw new ArgumentException(
    `${methodName}: ${formatValue(source)} is not a VertexDeclaration and has no vertexDeclaration`,
  )
}

function checkElement(value: unknown): VertexElement {
  const label = 'new VertexDeclaration: an element'
  const element = checkInstance(label, value, VertexElement)
  checkAligned("an element's offset", element.offset, 0)
  checkEnum(`${label}'s format`, element.vertexElementFormat, VertexElementFormat, 'VertexElementFormat')
  checkEnum(`${label}'s usage`, element.vertexElementUsage, VertexElementUsage, 'VertexElementUsage')
  checkInteger(`${label}'s usageIndex`, element.usageIndex, 0, 15)
  return element
}

function checkAligned(name: string, bytes: number, minBytes: number): number {
  const label = `new VertexDeclaration: ${name}`
  if (checkInteger(label, bytes, Math.min(minBytes, MAX_STRIDE), MAX_STRIDE) % 4 === 0 && bytes >= minBytes)
    return bytes
  throw new ArgumentException(`${label} must be a multiple of 4 and at least ${minBytes}, not ${bytes}`)
}

/** Rejects an empty list, and overlapping or duplicate elements. Returns the end offset of the last element. */
function checkElementsCompatible(elements: readonly VertexLayoutElement[]): number {
  const createError = (reason: string) => new ArgumentException(`new VertexDeclaration: ${reason}`)
  if (elements.length === 0) throw createError('elements must not be empty')
  const seenSemantics = new Set<string>()
  let endOffset = 0
  for (const { offset, format, usage, usageIndex } of elements) {
    const name = `${VertexElementUsage[usage]} ${usageIndex}`
    if (offset < endOffset)
      throw createError(`${name} at offset ${offset} overlaps the previous element, which ends at ${endOffset}`)
    if (seenSemantics.has(name))
      throw createError(
        `two elements have the same usage and usageIndex, ${name}. Use a different usageIndex for each.`,
      )
    seenSemantics.add(name)
    endOffset = offset + getElementSize(format)
  }
  return endOffset
}

function widenLayout(elements: readonly VertexLayoutElement[], vertexStride: number): VertexLayout {
  let stride = vertexStride
  const widenedElements = elements.map((element) => {
    const { codec, componentCount } = ELEMENT_FORMATS[element.format]
    if (codec !== HALF_FLOAT_CODEC) return element
    stride += 4 * componentCount
    const format = componentCount === 2 ? VertexElementFormat.Vector2 : VertexElementFormat.Vector4
    return { ...element, offset: stride - 4 * componentCount, format }
  })
  checkInteger('new VertexDeclaration: the stride, plus 4 bytes for each half float,', stride, 4, MAX_STRIDE)
  return { stride, elements: widenedElements }
}

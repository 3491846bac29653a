import { VertexElementFormat, VertexElementUsage } from '../../gpu/enums.ts'

/** One attribute of a vertex, such as its position. */
export class VertexElement {
  /** The byte offset within the vertex. Must be a multiple of 4. */
  offset = 0
  /** The data format. */
  vertexElementFormat: VertexElementFormat = VertexElementFormat.Single
  /** The shader semantic. */
  vertexElementUsage: VertexElementUsage = VertexElementUsage.Position
  /** Distinguishes elements that have the same usage. */
  usageIndex = 0

  constructor(offset = 0, format = VertexElementFormat.Single, usage = VertexElementUsage.Position, usageIndex = 0) {
    this.offset = offset
    this.vertexElementFormat = format
    this.vertexElementUsage = usage
    this.usageIndex = usageIndex
  }

  /** Returns a copy. */
  clone(): VertexElement {
    return new VertexElement(this.offset, this.vertexElementFormat, this.vertexElementUsage, this.usageIndex)
  }

  /** Whether `other` is an element with the same offset, format, usage and usage index. */
  equals(other: unknown): boolean {
    return other instanceof VertexElement && other.toString() === this.toString()
  }

  /** Formats the element as XNA does. */
  toString(): string {
    const format = VertexElementFormat[this.vertexElementFormat]
    const usage = VertexElementUsage[this.vertexElementUsage]
    return `{Offset:${this.offset} Format:${format} Usage:${usage} UsageIndex:${this.usageIndex}}`
  }
}

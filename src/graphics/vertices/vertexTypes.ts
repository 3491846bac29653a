import { VertexElementFormat, VertexElementUsage } from '../../gpu/enums.ts'
import { Color } from '../../math/Color.ts'
import { Vector2 } from '../../math/Vector2.ts'
import { Vector3 } from '../../math/Vector3.ts'
import { getElementSize } from './elementFormats.ts'
import { type IVertexType, VertexDeclaration } from './VertexDeclaration.ts'
import { VertexElement } from './VertexElement.ts'

const POSITION = new VertexElement(0, VertexElementFormat.Vector3, VertexElementUsage.Position)
const COLOR = new VertexElement(0, VertexElementFormat.Color, VertexElementUsage.Color)
const NORMAL = new VertexElement(0, VertexElementFormat.Vector3, VertexElementUsage.Normal)
const TEXTURE_COORDINATE = new VertexElement(0, VertexElementFormat.Vector2, VertexElementUsage.TextureCoordinate)

/** The base class of the built-in vertex types. Their constructors copy their vector arguments. */
abstract class Vertex implements IVertexType {
  /** The layout of this vertex type. */
  get vertexDeclaration(): VertexDeclaration {
    return (this.constructor as unknown as IVertexType).vertexDeclaration
  }

  /** Returns a deep copy. */
  clone(): this {
    return new (this.constructor as new (...fields: unknown[]) => this)(...Object.values(this))
  }

  /** Whether `other` is a vertex of the same class with equal fields. */
  equals(other: unknown): boolean {
    if (!(other instanceof Vertex) || other.constructor !== this.constructor) return false
    const otherFields = Object.values(other)
    return Object.values(this).every((field, i) => field.equals(otherFields[i]))
  }

  /** Formats the vertex as XNA does. */
  toString(): string {
    const fields = Object.entries(this).map(([key, value]) => `${key[0].toUpperCase()}${key.slice(1)}:${value}`)
    return `{${fields.join(' ')}}`
  }
}

/** A vertex with a position and a colour. */
export class VertexPositionColor extends Vertex {
  /** The 16-byte layout of this vertex type. */
  static readonly vertexDeclaration = createSequentialDeclaration(POSITION, COLOR)

  /** The position in object space. */
  position: Vector3
  /** The vertex colour. */
  color: Color

  constructor(position = Vector3.Zero, color = Color.Transparent) {
    super()
    this.position = position.clone()
    this.color = color
  }
}

/** A vertex with a position, a colour and a texture coordinate. */
export class VertexPositionColorTexture extends Vertex {
  /** The 24-byte layout of this vertex type. */
  static readonly vertexDeclaration = createSequentialDeclaration(POSITION, COLOR, TEXTURE_COORDINATE)

  /** The position in object space. */
  position: Vector3
  /** The vertex colour. */
  color: Color
  /** The texture coordinate, from (0, 0) at the top left to (1, 1) at the bottom right. */
  textureCoordinate: Vector2

  constructor(position = Vector3.Zero, color = Color.Transparent, textureCoordinate = Vector2.Zero) {
    super()
    this.position = position.clone()
    this.color = color
    this.textureCoordinate = textureCoordinate.clone()
  }
}

/** A vertex with a position, a normal and a texture coordinate. */
export class VertexPositionNormalTexture extends Vertex {
  /** The 32-byte layout of this vertex type. */
  static readonly vertexDeclaration = createSequentialDeclaration(POSITION, NORMAL, TEXTURE_COORDINATE)

  /** The position in object space. */
  position: Vector3
  /** The unit surface normal. */
  normal: Vector3
  /** The texture coordinate, from (0, 0) at the top left to (1, 1) at the bottom right. */
  textureCoordinate: Vector2

  constructor(position = Vector3.Zero, normal = Vector3.Zero, textureCoordinate = Vector2.Zero) {
    super()
    this.position = position.clone()
    this.normal = normal.clone()
    this.textureCoordinate = textureCoordinate.clone()
  }
}

/** A vertex with a position and a texture coordinate. */
export class VertexPositionTexture extends Vertex {
  /** The 20-byte layout of this vertex type. */
  static readonly vertexDeclaration = createSequentialDeclaration(POSITION, TEXTURE_COORDINATE)

  /** The position in object space. */
  position: Vector3
  /** The texture coordinate, from (0, 0) at the top left to (1, 1) at the bottom right. */
  textureCoordinate: Vector2

  constructor(position = Vector3.Zero, textureCoordinate = Vector2.Zero) {
    super()
    this.position = position.clone()
    this.textureCoordinate = textureCoordinate.clone()
  }
}

function createSequentialDeclaration(...elements: VertexElement[]): VertexDeclaration {
  let endOffset = 0
  return new VertexDeclaration(
    elements.map(({ vertexElementFormat: format, vertexElementUsage: usage }) => {
      endOffset += getElementSize(format)
      return new VertexElement(endOffset - getElementSize(format), format, usage)
    }),
  )
}

import { Document, type Node, NodeIO } from '@gltf-transform/core'
import { Matrix, Vector3 } from 'cna-run'
import { createColor } from '../../shared/assets/Bitmap.ts'

type Vector3Tuple = [x: number, y: number, z: number]

/** Builds a flat-shaded mesh and its child meshes. Each mesh loads in the game on a bone called `name`. */
export class MeshBuilder {
  readonly #positions: number[] = []
  readonly #colors: number[] = []
  readonly #indices: number[] = []
  /** Maps a vertex's position and colour to its index, to deduplicate vertices. */
  readonly #vertexIndices = new Map<string, number>()
  readonly #children: MeshBuilder[] = []

  /** `pivot` is the mesh's origin and centre of rotation, in the parent's coordinate space. */
  constructor(
    readonly name: string,
    readonly pivot: Vector3Tuple = [0, 0, 0],
  ) {}

  addChildren(...children: MeshBuilder[]): this {
    this.#children.push(...children)
    return this
  }

  /** Adds a convex polygon. `corners` are in counter-clockwise order, viewed from outside. */
  addFace(color: number, corners: readonly Vector3[]): this {
    for (let index = 2; index < corners.length; index++) {
      const [firstCorner, secondCorner, thirdCorner] = [corners[0], corners[index - 1], corners[index]]
      if (Vector3.cross(secondCorner.subtract(firstCorner), thirdCorner.subtract(firstCorner)).length() < 1e-7) continue
      for (const corner of [firstCorner, secondCorner, thirdCorner])
        this.#indices.push(this.#getOrAddVertex(corner, color))
    }
    return this
  }

  /** Adds a capped surface of revolution about Y. `profile` lists `[radius, y]` pairs from bottom to top. */
  addLathe(
    color: number,
    sideCount: number,
    profile: [number, number][],
    transform: Vector3Tuple | Matrix = [0, 0, 0],
  ): this {
    const matrix = transform instanceof Matrix ? transform : Matrix.createTranslation(...transform)
    const rings = profile.map(([radius, y]) =>
      Array.from({ length: sideCount }, (_, side) => {
        const angle = ((side + 0.5) / sideCount) * 2 * Math.PI
        return Vector3.transform(new Vector3(radius * Math.sin(angle), y, radius * Math.cos(angle)), matrix)
      }),
    )
    for (const [ringIndex, upperRing] of rings.slice(1).entries()) {
      const lowerRing = rings[ringIndex]
      for (let side = 0; side < sideCount; side++) {
        const nextSide = (side + 1) % sideCount
        this.addFace(color, [lowerRing[side], lowerRing[nextSide], upperRing[nextSide], upperRing[side]])
      }
    }
    return this.addFace(color, rings[0].toReversed()).addFace(color, rings[rings.length - 1])
  }

  /** Adds a cylinder or cone with `sideCount` sides, whose base is centred on the origin of `transform`. */
  addCylinder(
    color: number,
    sideCount: number,
    bottomRadius: number,
    topRadius: number,
    height: number,
    transform?: Vector3Tuple | Matrix,
  ): this {
    return this.addLathe(
      color,
      sideCount,
      [
        [bottomRadius, 0],
        [topRadius, height],
      ],
      transform,
    )
  }

  addBox(color: number, size: Vector3Tuple, center: Vector3Tuple, yaw = 0): this {
    const transform = Matrix.createTranslation(0, -0.5, 0).multiply(createTransform(size, center, yaw))
    return this.addCylinder(color, 4, Math.SQRT1_2, Math.SQRT1_2, 1, transform)
  }

  addEllipsoid(color: number, radii: Vector3Tuple, center: Vector3Tuple, sideCount = 6): this {
    return this.addLathe(
      color,
      sideCount,
      [
        [0.5, -0.9],
        [1, -0.25],
        [0.88, 0.45],
        [0.4, 0.95],
      ],
      createTransform(radii, center, center[0] * 5),
    )
  }

  addBipyramid(color: number, radius: number, height: number, center: Vector3Tuple = [0, 0, 0]): this {
    return this.addLathe(
      color,
      5,
      [
        [0, -height / 2],
        [radius, 0],
        [0, height / 2],
      ],
      center,
    )
  }

  /** Encodes a binary glTF file. Normals are omitted, which in glTF specifies flat shading. */
  toGlb(): Promise<Uint8Array> {
    const document = new Document()
    document.createBuffer()
    document.createMaterial('paint').setMetallicFactor(0)
    document.getRoot().setDefaultScene(document.createScene().addChild(this.#toNode(document)))
    return new NodeIO().writeBinary(document)
  }

  #getOrAddVertex({ x, y, z }: Vector3, color: number): number {
    const key = `${x} ${y} ${z} ${color}`
    const existingIndex = this.#vertexIndices.get(key)
    if (existingIndex !== undefined) return existingIndex
    const { r, g, b } = createColor(color)
    this.#positions.push(x, y, z)
    this.#colors.push(convertSrgbToLinear(r), convertSrgbToLinear(g), convertSrgbToLinear(b), 65_535)
    return this.#vertexIndices.set(key, this.#vertexIndices.size).size - 1
  }

  #toNode(document: Document): Node {
    const positions = document.createAccessor().setType('VEC3').setArray(new Float32Array(this.#positions))
    const colors = document.createAccessor().setType('VEC4').setArray(new Uint16Array(this.#colors)).setNormalized(true)
    const primitive = document.createPrimitive().setAttribute('POSITION', positions).setAttribute('COLOR_0', colors)
    primitive.setIndices(document.createAccessor().setArray(new Uint16Array(this.#indices)))
    primitive.setMaterial(document.getRoot().listMaterials()[0])
    const node = document.createNode(this.name).setTranslation(this.pivot)
    for (const child of this.#children) node.addChild(child.#toNode(document))
    return node.setMesh(document.createMesh(this.name).addPrimitive(primitive))
  }
}

/** Creates a transform that rotates +Y to +Z (forward) and then translates to `origin`. */
export function createForwardTransform(...origin: Vector3Tuple): Matrix {
  return Matrix.createRotationX(Math.PI / 2).multiply(Matrix.createTranslation(...origin))
}

function createTransform(scale: Vector3Tuple, center: Vector3Tuple, yaw: number): Matrix {
  return Matrix.createScale(...scale)
    .multiply(Matrix.createRotationY(yaw))
    .multiply(Matrix.createTranslation(...center))
}

/** Converts an 8-bit sRGB channel to the 16-bit linear value of a glTF vertex colour. */
function convertSrgbToLinear(byte: number): number {
  const value = byte / 255
  return Math.round(65_535 * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
}

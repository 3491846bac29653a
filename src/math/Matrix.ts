import { mat4 } from 'gl-matrix'
import { checkInteger } from '../core/checks.ts'
import { ArgumentOutOfRangeException } from '../core/errors.ts'
import { INSPECT } from '../core/formatValue.ts'
import { formatSingle } from './formatSingle.ts'
import type { Plane } from './geometry/Plane.ts'
import { MathHelper } from './MathHelper.ts'
import { decomposeBasis, getViewDirection, readRow, writeRow, writeWorldMatrix } from './matrixBasis.ts'

import { Quaternion } from './Quaternion.ts'
import { Vector3 } from './Vector3.ts'

/** The cosine of the angle below which a constrained billboard treats two directions as parallel. */
const PARALLEL_COSINE_THRESHOLD = 0.9982547

/**
 * A mutable 4x4 matrix of 32-bit floats, with XNA's conventions: row vectors, so `a.multiply(b)` applies `a` first;
 * right-handed; depth from 0 to 1; angles in radians. Static methods write to `result`, which may alias an input, and
 * return it.
 */
export class Matrix {
  /** @internal m11, m12, ... m44. gl-matrix reads the same order as the transpose, for column vectors. */
  readonly elements = new Float32Array(16)

  /** Row 1, column 1. */
  declare m11: number
  /** Row 1, column 2. */
  declare m12: number
  /** Row 1, column 3. */
  declare m13: number
  /** Row 1, column 4. */
  declare m14: number
  /** Row 2, column 1. */
  declare m21: number
  /** Row 2, column 2. */
  declare m22: number
  /** Row 2, column 3. */
  declare m23: number
  /** Row 2, column 4. */
  declare m24: number
  /** Row 3, column 1. */
  declare m31: number
  /** Row 3, column 2. */
  declare m32: number
  /** Row 3, column 3. */
  declare m33: number
  /** Row 3, column 4. */
  declare m34: number
  /** Row 4, column 1. */
  declare m41: number
  /** Row 4, column 2. */
  declare m42: number
  /** Row 4, column 3. */
  declare m43: number
  /** Row 4, column 4. */
  declare m44: number

  static {
    for (let index = 0; index < 16; index++) {
      Object.defineProperty(Matrix.prototype, `m${getElementSuffix(index)}`, {
        get(this: Matrix) {
          return this.elements[index]
        },
        set(this: Matrix, value: number) {
          this.elements[index] = value
        },
      })
    }
  }

  /** Creates the zero matrix: see `Identity`. */
  constructor()
  /** Creates a matrix from its elements in row-major order. */
  // biome-ignore format: one matrix row per line
  constructor(
    m11: number, m12: number, m13: number, m14: number,
    m21: number, m22: number, m23: number, m24: number,
    m31: number, m32: number, m33: number, m34: number,
    m41: number, m42: number, m43: number, m44: number,
  )
  constructor(...values: number[]) {
    if (values.length === 0) return
    checkInteger('new Matrix: the number of arguments', values.length, 16, 16)
    mat4.copy(this.elements, values)
  }

  /** A new identity matrix. */
  static get Identity(): Matrix {
    return Matrix.createScale(1)
  }

  /** A translation by `position`. */
  static createTranslation(position: Vector3, result?: Matrix): Matrix
  /** A translation along each axis. */
  static createTranslation(x: number, y: number, z: number, result?: Matrix): Matrix
  static createTranslation(x: number | Vector3, y?: number | Matrix, z = 0, result?: Matrix): Matrix {
    if (typeof x !== 'number') return Matrix.createTranslation(x.x, x.y, x.z, y as Matrix | undefined)
    const matrix = result ?? new Matrix()
    const m = mat4.identity(matrix.elements)
    m[12] = x
    m[13] = y as number
    m[14] = z
    return matrix
  }

  /** A scale about the origin. */
  static createScale(scale: number | Vector3, result?: Matrix): Matrix
  /** A scale along each axis. */
  static createScale(x: number, y: number, z: number, result?: Matrix): Matrix
  static createScale(x: number | Vector3, y?: number | Matrix, z = 1, result?: Matrix): Matrix {
    if (typeof y !== 'number') {
      return typeof x === 'number' ? Matrix.createScale(x, x, x, y) : Matrix.createScale(x.x, x.y, x.z, y)
    }
    const matrix = result ?? new Matrix()
    const m = mat4.identity(matrix.elements)
    m[0] = x as number
    m[5] = y
    m[10] = z
    return matrix
  }

  /** A rotation about the X axis, from Y towards Z. */
  static createRotationX(radians: number, result = new Matrix()): Matrix {
    mat4.fromXRotation(result.elements, radians)
    return result
  }

  /** A rotation about the Y axis, from Z towards X. */
  static createRotationY(radians: number, result = new Matrix()): Matrix {
    mat4.fromYRotation(result.elements, radians)
    return result
  }

  /** A rotation about the Z axis, from X towards Y. */
  static createRotationZ(radians: number, result = new Matrix()): Matrix {
    mat4.fromZRotation(result.elements, radians)
    return result
  }

  /** A rotation about a unit `axis`. */
  static createFromAxisAngle(axis: Vector3, angle: number, result = new Matrix()): Matrix {
    // gl-matrix would normalize `axis` and reject a zero vector. XNA does neither.
    const { x, y, z } = axis
    const sin = Math.sin(angle)
    const cos = Math.cos(angle)
    const t = 1 - cos
    // biome-ignore format: one matrix row per line
    mat4.set(
      result.elements,
      t * x * x + cos, t * x * y + sin * z, t * x * z - sin * y, 0,
      t * x * y - sin * z, t * y * y + cos, t * y * z + sin * x, 0,
      t * x * z + sin * y, t * y * z - sin * x, t * z * z + cos, 0,
      0, 0, 0, 1,
    )
    return result
  }

  /** The rotation of a unit quaternion. */
  static createFromQuaternion(rotation: Quaternion, result = new Matrix()): Matrix {
    mat4.fromQuat(result.elements, rotation.toArray())
    return result
  }

  /** Roll about Z, then pitch about X, then yaw about Y. */
  static createFromYawPitchRoll(yaw: number, pitch: number, roll: number, result?: Matrix): Matrix {
    return Matrix.createFromQuaternion(Quaternion.createFromYawPitchRoll(yaw, pitch, roll), result)
  }

  /** The world matrix of an object at `position` that faces `forward`. */
  static createWorld(position: Vector3, forward: Vector3, up: Vector3, result = new Matrix()): Matrix {
    writeWorldMatrix(result.elements, position, Vector3.normalize(forward.negate()), up)
    return result
  }

  /** The view matrix of a camera at `position` that faces `target`. */
  static createLookAt(position: Vector3, target: Vector3, up: Vector3, result = new Matrix()): Matrix {
    mat4.lookAt(
      result.elements,
      [position.x, position.y, position.z],
      [target.x, target.y, target.z],
      [up.x, up.y, up.z],
    )
    return result
  }

  /** A spherical billboard that faces the camera. `cameraForward` is the fallback if the two positions coincide. */
  static createBillboard(
    position: Vector3,
    cameraPosition: Vector3,
    cameraUp: Vector3,
    cameraForward: Vector3 | null = null,
    result = new Matrix(),
  ): Matrix {
    writeWorldMatrix(result.elements, position, getViewDirection(position, cameraPosition, cameraForward), cameraUp)
    return result
  }

  /** A billboard constrained to the unit `axis`. `objectForward` is the fallback if the camera is on `axis`. */
  static createConstrainedBillboard(
    position: Vector3,
    cameraPosition: Vector3,
    axis: Vector3,
    cameraForward: Vector3 | null = null,
    objectForward: Vector3 | null = null,
    result = new Matrix(),
  ): Matrix {
    const candidates = [getViewDirection(position, cameraPosition, cameraForward), objectForward, Vector3.Forward]
    const facingDirection =
      candidates.find(
        (candidate) => candidate && Math.abs(Vector3.dot(axis, candidate)) <= PARALLEL_COSINE_THRESHOLD,
      ) ?? Vector3.Right
    writeWorldMatrix(
      result.elements,
      position,
      Vector3.normalize(Vector3.cross(Vector3.cross(axis, facingDirection), axis)),
      axis,
    )
    result.up = axis
    return result
  }

  /** An orthographic projection centered on the view axis. */
  static createOrthographic(width: number, height: number, near: number, far: number, result?: Matrix): Matrix {
    return Matrix.createOrthographicOffCenter(-width / 2, width / 2, -height / 2, height / 2, near, far, result)
  }

  /** An orthographic projection of the given view volume. */
  static createOrthographicOffCenter(
    left: number,
    right: number,
    bottom: number,
    top: number,
    near: number,
    far: number,
    result = new Matrix(),
  ): Matrix {
    mat4.orthoZO(result.elements, left, right, bottom, top, near, far)
    return result
  }

  /** A perspective projection whose near plane has the given size. Requires 0 < `near` < `far`. */
  static createPerspective(width: number, height: number, near: number, far: number, result?: Matrix): Matrix {
    return Matrix.createPerspectiveOffCenter(-width / 2, width / 2, -height / 2, height / 2, near, far, result)
  }

  /** A perspective projection with a vertical field of view between 0 and π. Requires 0 < `near` < `far`. */
  static createPerspectiveFieldOfView(
    fieldOfView: number,
    aspectRatio: number,
    near: number,
    far: number,
    result?: Matrix,
  ): Matrix {
    if (fieldOfView <= 0 || fieldOfView >= Math.PI) {
      throw new ArgumentOutOfRangeException(
        `Matrix.createPerspectiveFieldOfView: fieldOfView must be between 0 and π radians, not ${fieldOfView}. MathHelper.toRadians converts degrees.`,
      )
    }
    const height = 2 * near * Math.tan(fieldOfView / 2)
    return Matrix.createPerspective(height * aspectRatio, height, near, far, result)
  }

  /** A perspective projection whose near plane has the given edges. Requires 0 < `near` < `far`. */
  static createPerspectiveOffCenter(
    left: number,
    right: number,
    bottom: number,
    top: number,
    near: number,
    far: number,
    result = new Matrix(),
  ): Matrix {
    if (near <= 0 || far <= near) {
      throw new ArgumentOutOfRangeException(
        `A perspective Matrix requires 0 < near < far, not near ${near} and far ${far}`,
      )
    }
    // `mat4.frustum` maps depth to [-1, 1], so replace the depth terms to map it to [0, 1].
    const m = mat4.frustum(result.elements, left, right, bottom, top, near, far)
    const depthScale = 1 / (near / far - 1)
    m[10] = depthScale
    m[14] = near * depthScale
    return result
  }

  /** Projects geometry onto `plane`. `lightDirection` points towards the light. */
  static createShadow(lightDirection: Vector3, plane: Plane, result?: Matrix): Matrix {
    const lightDotNormal = Vector3.dot(Vector3.normalize(plane.normal), lightDirection)
    return createPlaneShear(plane, lightDirection, lightDotNormal, result)
  }

  /** Reflects geometry across `plane`. */
  static createReflection(plane: Plane, result?: Matrix): Matrix {
    return createPlaneShear(plane, Vector3.normalize(plane.normal).multiply(2), 1, result)
  }

  /** `a + b`, element-wise. */
  static add(a: Matrix, b: Matrix, result = new Matrix()): Matrix {
    mat4.add(result.elements, a.elements, b.elements)
    return result
  }

  /** `a - b`, element-wise. */
  static subtract(a: Matrix, b: Matrix, result = new Matrix()): Matrix {
    mat4.subtract(result.elements, a.elements, b.elements)
    return result
  }

  /** The transform `a` followed by `b`, or every element of `a` multiplied by a scalar. */
  static multiply(a: Matrix, b: Matrix | number, result = new Matrix()): Matrix {
    if (typeof b === 'number') mat4.multiplyScalar(result.elements, a.elements, b)
    else mat4.multiply(result.elements, b.elements, a.elements)
    return result
  }

  /** `a / b`, by a scalar or element-wise. */
  static divide(a: Matrix, b: Matrix | number, result = new Matrix()): Matrix {
    for (let i = 0; i < 16; i++) result.elements[i] = a.elements[i] / (typeof b === 'number' ? b : b.elements[i])
    return result
  }

  /** Every element negated. */
  static negate(matrix: Matrix, result?: Matrix): Matrix {
    return Matrix.multiply(matrix, -1, result)
  }

  /** Element-wise linear interpolation. */
  static lerp(a: Matrix, b: Matrix, amount: number, result = new Matrix()): Matrix {
    for (let i = 0; i < 16; i++) result.elements[i] = MathHelper.lerp(a.elements[i], b.elements[i], amount)
    return result
  }

  /** The inverse of `matrix`. All elements are NaN if `matrix` is singular. */
  static invert(matrix: Matrix, result = new Matrix()): Matrix {
    if (!mat4.invert(result.elements, matrix.elements)) result.elements.fill(Number.NaN)
    return result
  }

  /** The transpose of `matrix`. */
  static transpose(matrix: Matrix, result = new Matrix()): Matrix {
    mat4.transpose(result.elements, matrix.elements)
    return result
  }

  /** The transform `matrix` followed by `rotation`. */
  static transform(matrix: Matrix, rotation: Quaternion, result?: Matrix): Matrix {
    return Matrix.multiply(matrix, Matrix.createFromQuaternion(rotation), result)
  }

  /** The first row, as a copy. */
  get right(): Vector3 {
    return readRow(this.elements, 0, 1)
  }

  set right(value: Vector3) {
    writeRow(this.elements, 0, value, 1)
  }

  /** The first row, negated, as a copy. */
  get left(): Vector3 {
    return readRow(this.elements, 0, -1)
  }

  set left(value: Vector3) {
    writeRow(this.elements, 0, value, -1)
  }

  /** The second row, as a copy. */
  get up(): Vector3 {
    return readRow(this.elements, 1, 1)
  }

  set up(value: Vector3) {
    writeRow(this.elements, 1, value, 1)
  }

  /** The second row, negated, as a copy. */
  get down(): Vector3 {
    return readRow(this.elements, 1, -1)
  }

  set down(value: Vector3) {
    writeRow(this.elements, 1, value, -1)
  }

  /** The third row, as a copy. */
  get backward(): Vector3 {
    return readRow(this.elements, 2, 1)
  }

  set backward(value: Vector3) {
    writeRow(this.elements, 2, value, 1)
  }

  /** The third row, negated, as a copy. */
  get forward(): Vector3 {
    return readRow(this.elements, 2, -1)
  }

  set forward(value: Vector3) {
    writeRow(this.elements, 2, value, -1)
  }

  /** The fourth row, as a copy. */
  get translation(): Vector3 {
    return readRow(this.elements, 3, 1)
  }

  set translation(value: Vector3) {
    writeRow(this.elements, 3, value, 1)
  }

  /** A new matrix: this plus `other`. */
  add(other: Matrix): Matrix {
    return Matrix.add(this, other)
  }

  /** A new matrix: this minus `other`. */
  subtract(other: Matrix): Matrix {
    return Matrix.subtract(this, other)
  }

  /** A new matrix: this transform followed by `by`, or every element multiplied by a scalar. */
  multiply(by: Matrix | number): Matrix {
    return Matrix.multiply(this, by)
  }

  /** A new matrix: this divided by a scalar, or element-wise. */
  divide(by: Matrix | number): Matrix {
    return Matrix.divide(this, by)
  }

  /** A new matrix with every element negated. */
  negate(): Matrix {
    return Matrix.negate(this)
  }

  /** The determinant, which is negative for a reflection and 0 for a singular matrix. */
  determinant(): number {
    return mat4.determinant(this.elements)
  }

  /** Decomposes this matrix into scale, rotation and translation, or returns `null` for a shear. Scales may be 0. */
  decompose(): { scale: Vector3; rotation: Quaternion; translation: Vector3 } | null
  /** Writes the decomposition to the arguments. For a shear, sets `rotation` to the identity and returns false. */
  decompose(scale: Vector3, rotation: Quaternion, translation: Vector3): boolean
  decompose(scaleResult?: Vector3, rotation = new Quaternion(), translation = new Vector3()): object | boolean | null {
    const basis = decomposeBasis([this.right, this.up, this.backward])
    const rotationMatrix = Matrix.Identity
    for (const [row, axis] of basis.axes?.entries() ?? []) writeRow(rotationMatrix.elements, row, axis, 1)
    Quaternion.createFromRotationMatrix(rotationMatrix, rotation)
    translation.copyFrom(this.translation)
    const scale = scaleResult?.copyFrom(basis.scale) ?? basis.scale
    if (scaleResult) return basis.axes !== null
    return basis.axes && { scale, rotation, translation }
  }

  /** Copies the elements of `other`, and returns this matrix. */
  copyFrom(other: Matrix): this {
    mat4.copy(this.elements, other.elements)
    return this
  }

  /** Returns a copy. */
  clone(): Matrix {
    return new Matrix().copyFrom(this)
  }

  /** Whether `other` is a matrix with exactly the same elements. */
  equals(other: unknown): boolean {
    return other instanceof Matrix && mat4.exactEquals(this.elements, other.elements)
  }

  /** `{ {M11:1 M12:0 M13:0 M14:0} {M21:0 ...} ... }`. */
  toString(): string {
    const formattedElements = Array.from(
      this.elements,
      (value, index) => `M${getElementSuffix(index)}:${formatSingle(value)}`,
    )
    return `{ ${[0, 4, 8, 12].map((start) => `{${formattedElements.slice(start, start + 4).join(' ')}}`).join(' ')} }`
  }

  /** @internal */
  [INSPECT](): string {
    return `Matrix ${this}`
  }
}

function getElementSuffix(index: number): string {
  return `${(index >> 2) + 1}${(index & 3) + 1}`
}

/** The matrix that scales a point by `scale`, then subtracts `direction` times its signed distance from `plane`. */
function createPlaneShear(plane: Plane, direction: Vector3, scale: number, result = new Matrix()): Matrix {
  const { normal, d } = plane
  const m = result.elements.fill(0)
  for (const [row, weight] of [normal.x, normal.y, normal.z, d].entries()) {
    writeRow(m, row, direction, -weight / normal.length())
    m[5 * row] += scale
  }
  return result
}

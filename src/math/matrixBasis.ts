// Operations on the basis vectors (rows) of a `Matrix`.
import { Vector3 } from './Vector3.ts'

/** XNA ignores the direction of a row that is shorter than this. */
const MIN_ROW_LENGTH = 1e-4
/** The maximum deviation of the determinant of the unit axes from 1 or -1. */
const DETERMINANT_TOLERANCE = 0.01

/** Splits three matrix rows into scales and right-handed unit axes. `axes` is `null` if the rows shear. */
export function decomposeBasis(rows: readonly Vector3[]): { scale: Vector3; axes: Vector3[] | null } {
  const scales = rows.map((row) => row.length())
  // Use the direction of a short row if it is consistent with the others, so a near-zero scale preserves the rotation.
  const axes = [0, MIN_ROW_LENGTH]
    .map((minLength) => completeAxes(rows.map((row, i) => (scales[i] <= minLength ? null : row.divide(scales[i])))))
    .find((candidate) => Math.abs(Math.abs(getDeterminant(candidate)) - 1) <= DETERMINANT_TOLERANCE)
  if (getDeterminant(axes ?? rows) < 0) {
    // Any one axis could carry a reflection. XNA assigns it to the longest.
    const longestIndex = scales.indexOf(Math.max(...scales))
    scales[longestIndex] *= -1
    if (axes) axes[longestIndex] = axes[longestIndex].negate()
  }
  return { scale: new Vector3(scales[0], scales[1], scales[2]), axes: axes ?? null }
}

/** Replaces each `null` with a unit vector that is perpendicular to the other axes and makes them right-handed. */
function completeAxes(partialAxes: readonly (Vector3 | null)[]): Vector3[] {
  const identityAxes = [Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ]
  const definedIndex = partialAxes.findIndex((axis) => axis !== null)
  if (definedIndex < 0) return identityAxes
  const axes = [...partialAxes]
  if (axes.filter((axis) => axis !== null).length === 1) {
    // The rotation about `definedAxis` is arbitrary. Orthogonalize the identity axis that is least parallel to it.
    const definedAxis = axes[definedIndex] as Vector3
    const dotProducts = identityAxes.map((axis) => Vector3.dot(axis, definedAxis))
    const [firstIndex, secondIndex] = [(definedIndex + 1) % 3, (definedIndex + 2) % 3]
    const index = Math.abs(dotProducts[firstIndex]) <= Math.abs(dotProducts[secondIndex]) ? firstIndex : secondIndex
    axes[index] = Vector3.normalize(identityAxes[index].subtract(definedAxis.multiply(dotProducts[index])))
  }
  return axes.map(
    (axis, i) => axis ?? Vector3.normalize(Vector3.cross(axes[(i + 1) % 3] as Vector3, axes[(i + 2) % 3] as Vector3)),
  )
}

function getDeterminant([x, y, z]: readonly Vector3[]): number {
  return Vector3.dot(Vector3.cross(x, y), z)
}

/** The first three elements of a row, times `scale`. */
export function readRow(elements: Float32Array, row: number, scale: number): Vector3 {
  const offset = 4 * row
  // Adding zero converts -0 to 0.
  return new Vector3(elements[offset] * scale + 0, elements[offset + 1] * scale + 0, elements[offset + 2] * scale + 0)
}

export function writeRow(elements: Float32Array, row: number, value: Vector3, scale: number): void {
  elements[4 * row] = value.x * scale + 0
  elements[4 * row + 1] = value.y * scale + 0
  elements[4 * row + 2] = value.z * scale + 0
}

/** Writes a world matrix at `position` whose Z axis is the unit `backward` and whose Y axis is closest to `up`. */
export function writeWorldMatrix(elements: Float32Array, position: Vector3, backward: Vector3, up: Vector3): void {
  const right = Vector3.cross(up, backward)
  right.normalize()
  elements.fill(0)
  writeRow(elements, 0, right, 1)
  writeRow(elements, 1, Vector3.cross(backward, right), 1)
  writeRow(elements, 2, backward, 1)
  writeRow(elements, 3, position, 1)
  elements[15] = 1
}

/** The unit direction from a camera to a billboard, with a fallback if their positions coincide. */
export function getViewDirection(
  objectPosition: Vector3,
  cameraPosition: Vector3,
  cameraForward: Vector3 | null,
): Vector3 {
  const direction = objectPosition.subtract(cameraPosition)
  if (direction.lengthSquared() >= 1e-4) return Vector3.normalize(direction, direction)
  return cameraForward?.negate() ?? Vector3.Forward
}

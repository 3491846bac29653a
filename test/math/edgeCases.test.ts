// XNA's results for degenerate and out-of-range arguments.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BoundingBox,
  BoundingFrustum,
  BoundingSphere,
  Color,
  ContainmentType,
  Matrix,
  Quaternion,
  Rectangle,
  Vector3,
  Vector4,
} from 'cna-run'
import fc from 'fast-check'
import { assertClose } from '../support/referenceSteps.ts'

const { Contains, Disjoint } = ContainmentType
const angles = fc.integer({ min: -16, max: 16 }).map((step) => (step * Math.PI) / 16)
const rotations = fc.tuple(angles, angles, angles).map((values) => Matrix.createFromYawPitchRoll(...values))
const coordinates = fc.integer({ min: -10_000, max: 10_000 }).map((value) => value / 100)
const vectors = fc.tuple(coordinates, coordinates, coordinates).map((values) => new Vector3(...values))

test('decompose reproduces a matrix with any combination of zero, near-zero and negative scales', () => {
  const scales = fc.constantFrom(0, 0, 1e-6, 0.5, 3, -1, -2)
  const property = fc.property(scales, scales, scales, rotations, vectors, (x, y, z, rotation, translation) => {
    const matrix = Matrix.createScale(x, y, z).multiply(rotation).multiply(Matrix.createTranslation(translation))
    const decomposition = matrix.decompose()
    assert.ok(decomposition)
    const product = Matrix.createScale(decomposition.scale).multiply(
      Matrix.createFromQuaternion(decomposition.rotation),
    )
    product.translation = decomposition.translation
    assertClose([...product.elements], [...matrix.elements])
    assertClose(decomposition.rotation.length(), 1)
    if ([x, y, z].filter((scale) => scale > 0).length >= 2 && Math.min(x, y, z) >= 0) {
      assertClose([...Matrix.createFromQuaternion(decomposition.rotation).elements], [...rotation.elements])
    }
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

test('decompose finds no rotation in a pure scale, ignores a row of rounding error, and rejects a singular shear', () => {
  for (const scale of [
    Vector3.Zero,
    new Vector3(2, 0, 0),
    new Vector3(0, 2, 0),
    new Vector3(0, 0, 2),
    new Vector3(2, 0, 3),
  ]) {
    assertClose(Matrix.createScale(scale).decompose(), { scale, rotation: Quaternion.Identity })
  }
  assertClose(Object.assign(Matrix.createScale(1, 1, 0), { m31: 1e-8 }).decompose()?.rotation, Quaternion.Identity)
  assert.equal(Object.assign(Matrix.createScale(1, 1, 0), { m21: 1 }).decompose(), null)
  assert.equal(Object.assign(Matrix.createScale(1, 0, 0), { m21: 1 }).decompose(), null)
  assert.equal(Matrix.createScale(Number.NaN).decompose(), null)
})

test('color arithmetic clamps its result and not its arguments', () => {
  assert.deepEqual(Color.fromNonPremultiplied(300, 2000, -5, 51), new Color(60, 255, 0, 51))
  assert.deepEqual(Color.fromNonPremultiplied(100, 200, 0, 510), new Color(200, 255, 0, 255))
  assert.deepEqual(Color.fromNonPremultiplied(-100, 100, 0, -255), new Color(100, 0, 0, 0))
  assert.deepEqual(Color.fromNonPremultiplied(2 ** 31 - 1, 0, 1, 2 ** 31 - 1), new Color(255, 0, 255, 255))
  assert.deepEqual(Color.fromNonPremultiplied(new Vector4(2, 9, -1, 0.2)), new Color(102, 255, 0, 51))
  assert.throws(() => Color.fromNonPremultiplied(0.5, 0, 0, 255), /must be integers/)
  const color = new Color(0, 1, 100, 200)
  assert.deepEqual(color.multiply(2), new Color(0, 2, 200, 255))
  assert.deepEqual(color.multiply(Number.POSITIVE_INFINITY), new Color(0, 255, 255, 255))
  assert.deepEqual(color.multiply(-3), Color.Transparent)
  assert.deepEqual(
    [-2, Number.NaN, 7].map((amount) => Color.lerp(color, Color.Red, amount)),
    [color, color, Color.Red],
  )
})

test('the intersection of two rectangles is the bounds of the pixels that both contain, for sizes of any sign', () => {
  const values = fc.integer({ min: -4, max: 6 })
  const rectangles = fc.tuple(values, values, values, values).map((fields) => new Rectangle(...fields))
  const pixels = Array.from({ length: 400 }, (_, i) => new Rectangle((i % 20) - 8, Math.floor(i / 20) - 8, 1, 1))
  const property = fc.property(rectangles, rectangles, (a, b) => {
    const commonPixels = pixels.filter(({ x, y }) => a.contains(x, y) && b.contains(x, y))
    const expected = commonPixels.reduce(
      (bounds, pixel) => Rectangle.union(bounds, pixel),
      commonPixels[0] ?? Rectangle.Empty,
    )
    assert.deepEqual(Rectangle.intersect(a, b), expected)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

test('intersects, contains and union compare the edges of a negative-size rectangle without normalizing it', () => {
  const invertedRectangle = new Rectangle(6, 6, -2, -2)
  const outerRectangle = new Rectangle(0, 0, 10, 10)
  assert.deepEqual(
    [
      outerRectangle.intersects(invertedRectangle),
      outerRectangle.contains(invertedRectangle),
      invertedRectangle.contains(5, 5),
    ],
    [true, true, false],
  )
  assert.deepEqual(Rectangle.union(invertedRectangle, new Rectangle(0, 0, 1, 1)), new Rectangle(0, 0, 4, 4))
})

test('a volume created from points, a box, a sphere or a merge contains its inputs', () => {
  const pointSets = fc
    .tuple(fc.array(vectors, { minLength: 1 }), fc.constantFrom(1e-9, 1, 1e9), fc.constantFrom(0, 1e6))
    .map(([points, scale, offset]) => points.map((point) => point.multiply(scale).add(new Vector3(offset))))
  const property = fc.property(pointSets, pointSets, (points, otherPoints) => {
    const [box, otherBox] = [points, otherPoints].map((set) => BoundingBox.createFromPoints(set))
    const [sphere, otherSphere] = [points, otherPoints].map((set) => BoundingSphere.createFromPoints(set))
    const aliasedSphere = sphere.clone()
    for (const [volume, inputs] of [
      [box, points],
      [sphere, points],
      [BoundingSphere.createFromBoundingBox(box), [box, ...box.getCorners()]],
      [BoundingBox.createFromSphere(sphere), [sphere]],
      [BoundingBox.createMerged(box, otherBox), [box, otherBox]],
      [BoundingSphere.createMerged(sphere, otherSphere), [sphere, otherSphere]],
      [BoundingSphere.createMerged(aliasedSphere, otherSphere, aliasedSphere), [sphere, otherSphere]],
    ] as const) {
      for (const input of inputs) assert.equal(volume.contains(input), Contains, `${volume} and ${input}`)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('a volume created from a frustum contains the frustum and its corners', () => {
  const property = fc.property(rotations, vectors, fc.integer({ min: 2, max: 5000 }), (rotation, position, far) => {
    const projection = Matrix.createPerspectiveFieldOfView(1, 1.5, 0.5, far)
    const frustum = new BoundingFrustum(Matrix.createTranslation(position).multiply(rotation).multiply(projection))
    const corners = frustum.getCorners()
    for (const volume of [frustum, BoundingSphere.createFromFrustum(frustum), BoundingBox.createFromPoints(corners)]) {
      for (const input of [frustum, ...corners]) assert.equal(volume.contains(input), Contains)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})

test('BoundingSphere.createFromPoints increases radius only by the rounding error', () => {
  const sphere = BoundingSphere.createFromPoints([new Vector3(-2, 0, 0), new Vector3(2, 0, 0)])
  assert.equal(sphere.radius, 2 + 2 * Number.EPSILON)
  const point = BoundingSphere.createFromPoints([Vector3.One])
  assert.deepEqual([point.radius, point.contains(Vector3.One), point.contains(Vector3.Zero)], [0, Contains, Disjoint])
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BoundingBox,
  BoundingFrustum,
  BoundingSphere,
  ContainmentType,
  Matrix,
  Plane,
  Random,
  Ray,
  Vector3,
} from 'cna-run'
import { assertClose } from '../support/referenceSteps.ts'

const { Contains, Intersects, Disjoint } = ContainmentType
const createCube = (center: Vector3, halfExtent: number) =>
  BoundingBox.createFromSphere(new BoundingSphere(center, halfExtent))
/** The same volume as `createCube(Vector3.Zero, 1)`. */
const frustum = new BoundingFrustum(Matrix.createOrthographic(2, 2, -1, 1))

test('a box-shaped frustum returns the same intersections as that box for spheres, boxes and rays', () => {
  const box = createCube(Vector3.Zero, 1)
  const random = new Random(3)
  const createRandomPoint = () =>
    new Vector3(random.nextDouble(), random.nextDouble(), random.nextDouble()).multiply(5).subtract(new Vector3(2.5))
  for (let i = 0; i < 500; i++) {
    const sphere = new BoundingSphere(createRandomPoint(), 1.5 * random.nextDouble())
    for (const shape of [
      sphere,
      BoundingBox.createFromSphere(sphere),
      new Ray(createRandomPoint(), Vector3.normalize(createRandomPoint())),
    ]) {
      assertClose(shape.intersects(frustum), shape.intersects(box), `${shape}`)
    }
  }
})

test('contains returns Contains, Intersects or Disjoint for every pair of volume types', () => {
  const volumeFactories = [
    (x: number, size: number) => createCube(new Vector3(x, 0, 0), size),
    (x: number, size: number) => new BoundingSphere(new Vector3(x, 0, 0), size),
    (x: number, size: number) =>
      new BoundingFrustum(Matrix.createOrthographicOffCenter(x - size, x + size, -size, size, -size, size)),
  ]
  for (const createOuter of volumeFactories) {
    for (const createInner of volumeFactories) {
      const results = [createInner(0, 1), createInner(4, 1), createInner(0, 20), createInner(6, 1)].map((shape) =>
        createOuter(0, 4).contains(shape),
      )
      assert.deepEqual(results, [Contains, Intersects, Intersects, Disjoint])
    }
  }
})

test('a ray parallel to a face or plane intersects only a shape that the ray touches', () => {
  const box = createCube(Vector3.Zero, 1)
  assert.equal(new Ray(new Vector3(-3, 1, 0), Vector3.UnitX).intersects(box), 2)
  assert.equal(new Ray(new Vector3(-3, 1.5, 0), Vector3.UnitX).intersects(box), null)
  const floor = new Plane(Vector3.Zero, Vector3.UnitZ, Vector3.UnitX)
  assertClose(floor.normal, Vector3.Up)
  assert.deepEqual(
    [Vector3.Down, Vector3.Up, Vector3.Left].map((direction) => new Ray(Vector3.Up, direction).intersects(floor)),
    [1, null, null],
  )
})

test('createFromPoints returns a volume that contains every point', () => {
  const random = new Random(5)
  const points = Array.from({ length: 100 }, () => new Vector3(random.next(9), random.next(20), random.next(5)))
  const { center, radius } = BoundingSphere.createFromPoints(points)
  assert.ok(radius < 13 && points.every((point) => Vector3.distance(point, center) <= radius + 1e-9))
  assert.deepEqual(BoundingBox.createFromPoints(points), new BoundingBox(Vector3.Zero, new Vector3(8, 19, 4)))
  assert.throws(() => BoundingSphere.createFromPoints([]), /at least one point/)
})

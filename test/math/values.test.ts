import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  Color,
  Curve,
  CurveContinuity,
  CurveKey,
  CurveLoopType,
  CurveTangent,
  MathHelper,
  Matrix,
  Quaternion,
  Random,
  Rectangle,
  Vector2,
  Vector3,
  Vector4,
} from 'cna-run'
import { assertClose } from '../support/referenceSteps.ts'

const sampleRotation = Quaternion.createFromYawPitchRoll(0.3, -1.1, 2)
const sampleTransform = Matrix.createScale(1, 2, 3)
  .multiply(Matrix.createFromQuaternion(sampleRotation))
  .multiply(Matrix.createTranslation(4, 5, 6))

test('the result argument may alias an input', () => {
  const testCases = [
    [Vector2, new Vector2(1, 2), new Vector2(-3, 5), ['add', 'divide', 'reflect', 'min']],
    [Vector3, new Vector3(1, 2, 3), new Vector3(-3, 5, 7), ['cross', 'reflect', 'multiply']],
    [Quaternion, sampleRotation, new Quaternion(1, 2, 3, 4), ['multiply', 'concatenate', 'divide']],
    [Matrix, sampleTransform, Matrix.createRotationX(1), ['multiply', 'subtract']],
    [Rectangle, new Rectangle(0, 0, 9, 9), new Rectangle(4, 5, 9, 9), ['intersect', 'union']],
  ] as const
  for (const [type, a, b, methods] of testCases) {
    for (const method of methods) {
      for (const aliasIndex of [0, 1]) {
        const inputs = [a.clone(), b.clone()]
        assert.equal(type[method](...inputs, inputs[aliasIndex]), inputs[aliasIndex])
        assert.deepEqual(inputs[aliasIndex], type[method](a, b), `${type.name}.${method}`)
      }
    }
  }
  for (const method of ['invert', 'transpose']) {
    const copy = sampleTransform.clone()
    assert.deepEqual(Matrix[method](copy, copy), Matrix[method](sampleTransform))
  }
})

test('constants return new instances, and operator methods do not mutate their receiver', () => {
  const origin = Vector2.Zero
  origin.x = 1
  assert.deepEqual(origin.add(Vector2.One).multiply(2), new Vector2(4, 2))
  assert.deepEqual([origin, Vector2.Zero], [new Vector2(1, 0), new Vector2()])
  assert.equal(`${new Vector4(new Vector3(new Vector2(0.1), 2), 3)}`, '{X:0.1 Y:0.1 Z:2 W:3}')
})

test('transform accepts an entire vector array or a range', () => {
  const points = [Vector3.UnitX, Vector3.UnitY]
  const destination = new Array(3).fill(null)
  Vector3.transform(points, 1, Matrix.createTranslation(1, 0, 0), destination, 2, 1)
  assert.deepEqual(destination, [null, null, new Vector3(1, 1, 0)])
  Vector3.transformNormal(points, Matrix.createScale(2), points)
  assert.deepEqual(points[1], new Vector3(0, 2, 0))
  assert.throws(() => Vector3.transform(points, sampleRotation, []), /at least 2, not 0/)
})

test('Color clamps bytes, and rejects a fraction with an error that names fromFloats', () => {
  assert.equal(new Color(300, -4, 1).packedValue, 0xff0100ff)
  assert.throws(() => new Color(0.5, 0, 0), /fromFloats/)
  assert.equal(`${Color.fromFloats(0.5, 2, -1, 0.2)}`, '{R:128 G:255 B:0 A:51}')
  assert.ok(new Color(Color.Peru.toVector4()).equals(Color.Peru))
  assert.equal(`${Color.fromNonPremultiplied(255, 100, 1, 128)}`, '{R:128 G:50 B:0 A:128}')
})

test('decompose recovers the components, preserves a reflection, and rejects a shear', () => {
  const { scale, rotation, translation } = sampleTransform.decompose()
  assertClose(
    [scale, translation, Math.abs(Quaternion.dot(rotation, sampleRotation))],
    [new Vector3(1, 2, 3), new Vector3(4, 5, 6), 1],
  )
  assertClose(Matrix.createScale(1, -3, 2).decompose().scale, new Vector3(1, -3, 2))
  const shear = Object.assign(Matrix.Identity, { m21: 1 })
  assert.equal(shear.decompose(new Vector3(), new Quaternion(), new Vector3()), false)
  assert.ok(Number.isNaN(Matrix.invert(new Matrix()).m11))
  assert.throws(() => Matrix.createPerspectiveFieldOfView(45, 1, 1, 10), /toRadians/)
})

test('createBillboard and createConstrainedBillboard face the camera', () => {
  const camera = new Vector3(3, 4, 0)
  assertClose(Matrix.createBillboard(Vector3.Zero, camera, Vector3.Up, null).forward, new Vector3(0.6, 0.8, 0))
  assertClose(Matrix.createConstrainedBillboard(Vector3.Zero, camera, Vector3.Up).forward, Vector3.UnitX)
  assertClose(Matrix.createConstrainedBillboard(Vector3.Zero, Vector3.Up, Vector3.Up).backward, Vector3.Forward)
})

test('wrapAngle maps both π and -π to π', () => {
  assertClose([Math.PI, -Math.PI, 7, -7].map(MathHelper.wrapAngle), [Math.PI, Math.PI, 0.71681, -0.71681])
})

test('Curve.evaluate applies tangents, CurveContinuity.Step and each CurveLoopType', () => {
  const curve = new Curve()
  assert.equal(curve.evaluate(1), 0)
  curve.keys.add(new CurveKey(3, 30))
  curve.keys.add(new CurveKey(1, 10))
  assert.equal(curve.evaluate(1.5), 13.125)
  curve.computeTangents(CurveTangent.Linear)
  const extrapolatedValues = {
    Constant: [10, 30],
    Cycle: [25, 15],
    CycleOffset: [5, 35],
    Oscillate: [15, 25],
    Linear: [10, 30],
  }
  for (const [loopType, values] of Object.entries(extrapolatedValues)) {
    curve.preLoop = curve.postLoop = CurveLoopType[loopType]
    assertClose([curve.evaluate(0.5), curve.evaluate(3.5)], values, loopType)
  }
  curve.keys[0].continuity = CurveContinuity.Step
  assert.deepEqual([curve.evaluate(2.9), curve.evaluate(3)], [10, 30])
  curve.keys[0] = new CurveKey(5, 0)
  assert.deepEqual(
    [...curve.keys].map((key) => key.position),
    [3, 5],
  )
})

test('an unseeded Random is seeded from Math.random, and ranges are checked', (t) => {
  t.mock.method(Math, 'random', () => 0.25)
  assert.equal(new Random().next(), new Random(2 ** 29 - 1).next())
  const random = new Random(1)
  assert.equal(random.next(0), 0)
  assert.throws(() => random.next(5, 4), /max must be a whole number from 5/)
  const samples = Array.from({ length: 50 }, () => random.next(-2e9, 2e9))
  assert.ok(
    Math.min(...samples) < -1e9 && Math.max(...samples) > 1e9 && samples.every((value) => Math.abs(value) <= 2e9),
  )
})

import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { type BoundingFrustum, ContainmentType, type Ray } from 'cna-run'
import { assertClose, readCases, referenceDirectory, runSteps, type Step } from '../support/referenceSteps.ts'

describe('math results match FNA', () => {
  for (const { name, steps, expect } of readCases(referenceDirectory, 'math.json')) {
    test(name, () => assertClose(runSteps(steps), expect === null ? computeXnaResult(name, steps[0]) : expect))
  }
})

/**
 * FNA returns `null` for every ray that starts outside a frustum, even if the ray intersects it. XNA returns the
 * distance, which this function computes by ray marching.
 */
function computeXnaResult(name: string, callStep: Step): number | null {
  if (!name.includes('Ray') || !name.includes('BoundingFrustum')) return null
  assert.ok(Array.isArray(callStep))
  const shapes = [runSteps([callStep[1]]), runSteps([callStep[3]])]
  const [ray, frustum] = (name.startsWith('Ray') ? shapes : shapes.reverse()) as [Ray, BoundingFrustum]
  for (let distance = 0; distance < 60; distance += 0.001) {
    if (frustum.contains(ray.position.add(ray.direction.multiply(distance))) === ContainmentType.Contains)
      return distance
  }
  return null
}

import { checkInteger } from '../../core/checks.ts'
import { CurveContinuity, CurveLoopType, CurveTangent } from '../enums.ts'
import { MathHelper } from '../MathHelper.ts'
import { CurveKeyCollection } from './CurveKeyCollection.ts'

/** A scalar function that is defined by keys and interpolated with Hermite splines. */
export class Curve {
  /** The keys, in order of position. */
  readonly keys = new CurveKeyCollection()
  /** The extrapolation before the first key. */
  preLoop = CurveLoopType.Constant
  /** The extrapolation after the last key. */
  postLoop = CurveLoopType.Constant

  /** Whether there is at most one key. */
  get isConstant(): boolean {
    return this.keys.count <= 1
  }

  /** Returns a shallow copy that shares the key objects, as in XNA. */
  clone(): Curve {
    const copy = new Curve()
    copy.preLoop = this.preLoop
    copy.postLoop = this.postLoop
    for (const key of this.keys) copy.keys.add(key)
    return copy
  }

  /** The value at `position`. Returns 0 if the curve has no keys. */
  evaluate(position: number): number {
    const keys = this.keys.sortedKeys
    if (this.isConstant) return keys[0]?.value ?? 0
    const firstKey = keys[0]
    const lastKey = keys[keys.length - 1]
    const isBeforeStart = position < firstKey.position
    if (!isBeforeStart && position <= lastKey.position) return this.#interpolate(position)

    const loopType = isBeforeStart ? this.preLoop : this.postLoop
    const endKey = isBeforeStart ? firstKey : lastKey
    const span = lastKey.position - firstKey.position
    if (loopType === CurveLoopType.Linear)
      return endKey.value + (position - endKey.position) * (isBeforeStart ? endKey.tangentIn : endKey.tangentOut)
    if (loopType === CurveLoopType.Constant || span === 0) return endKey.value

    // A `position` that is an exact multiple of `span` before the first key maps to the end of a cycle, not its start.
    const cycle = Math.trunc((position - firstKey.position) / span - (isBeforeStart ? 1 : 0))
    const cycleOffset = position - firstKey.position - cycle * span
    if (loopType === CurveLoopType.Oscillate && cycle % 2 !== 0)
      return this.#interpolate(lastKey.position - cycleOffset)
    const valueOffset = loopType === CurveLoopType.CycleOffset ? cycle * (lastKey.value - firstKey.value) : 0
    return valueOffset + this.#interpolate(firstKey.position + cycleOffset)
  }

  /** Sets the tangents of every key. `tangentOut` defaults to `tangentIn`. */
  computeTangents(tangentIn: CurveTangent, tangentOut = tangentIn): void {
    for (let index = 0; index < this.keys.count; index++) this.computeTangent(index, tangentIn, tangentOut)
  }

  /** Sets the tangents of the key at `index`. `tangentOut` defaults to `tangentIn`. */
  computeTangent(index: number, tangentIn: CurveTangent, tangentOut = tangentIn): void {
    const keys = this.keys.sortedKeys
    const key = keys[checkInteger('Curve.computeTangent: index', index, 0, keys.length - 1)]
    const previousKey = keys[index - 1] ?? key
    const nextKey = keys[index + 1] ?? key
    const span = nextKey.position - previousKey.position
    const slope = span === 0 ? 0 : (nextKey.value - previousKey.value) / span
    key.tangentIn = selectTangent(
      tangentIn,
      key.value - previousKey.value,
      slope * (key.position - previousKey.position),
    )
    key.tangentOut = selectTangent(tangentOut, nextKey.value - key.value, slope * (nextKey.position - key.position))
  }

  #interpolate(position: number): number {
    const keys = this.keys.sortedKeys
    let low = 0
    let high = keys.length - 1
    while (high - low > 1) {
      const middle = (low + high) >> 1
      if (keys[middle].position >= position) high = middle
      else low = middle
    }
    const startKey = keys[low]
    const endKey = keys[high]
    const amount =
      endKey.position > startKey.position ? (position - startKey.position) / (endKey.position - startKey.position) : 0
    if (startKey.continuity === CurveContinuity.Step) return amount < 1 ? startKey.value : endKey.value
    return MathHelper.hermite(startKey.value, startKey.tangentOut, endKey.value, endKey.tangentIn, amount)
  }
}

function selectTangent(tangentType: CurveTangent, linearTangent: number, smoothTangent: number): number {
  if (tangentType === CurveTangent.Flat) return 0
  return tangentType === CurveTangent.Linear ? linearTangent : smoothTangent
}

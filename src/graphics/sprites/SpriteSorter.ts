import { Quad } from '../../gpu/quads.ts'
import { SpriteSortMode } from '../enums.ts'
import type { Texture2D } from '../textures/Texture2D.ts'
import type { SpriteQueue } from './SpriteQueue.ts'

const DIGIT_BITS = 11
const RADIX = 1 << DIGIT_BITS
const SIGN_BIT = 1 << 31
/** Up to this sprite count, insertion sort is faster than radix sort. */
const INSERTION_SORT_THRESHOLD = 100

/** Sorts a queue's sprites into draw order. Every sort is stable. */
export class SpriteSorter {
  /** The queue indices of the sprites, in sorted order. */
  #order = new Int32Array(0)
  #spareOrder = new Int32Array(0)
  #keys = new Int32Array(0)
  #spareKeys = new Int32Array(0)
  #bucketOffsets = new Int32Array(0)

  /** If `shouldCull` is true, also removes the sprites outside `queue.view`. */
  sortQueue(queue: SpriteQueue, mode: SpriteSortMode, shouldCull: boolean): void {
    const keepsOrder = queue.count < 2 || mode === SpriteSortMode.Deferred || mode === SpriteSortMode.Immediate
    if (keepsOrder && !shouldCull) return
    if (this.#order.length < queue.count) this.#order = new Int32Array(2 * queue.count)
    const order = this.#order
    let count = 0
    for (let i = 0; i < queue.count; i++) if (!shouldCull || queue.isInView(i)) order[count++] = i
    if (!keepsOrder) this.#sortOrder(queue, mode, count)
    if (!keepsOrder || count < queue.count) queue.reorder(this.#order, count)
  }

  #sortOrder(queue: SpriteQueue, mode: SpriteSortMode, count: number): void {
    const order = this.#order
    if (this.#keys.length < order.length) {
      this.#keys = new Int32Array(order.length)
      this.#spareKeys = new Int32Array(order.length)
      this.#spareOrder = new Int32Array(order.length)
    }
    if (mode === SpriteSortMode.Texture) this.#computeTextureKeys(queue, count)
    else this.#computeDepthKeys(queue, count, mode === SpriteSortMode.BackToFront ? -1 : 0)
    if (count <= INSERTION_SORT_THRESHOLD) this.#insertionSort(count)
    else for (let shift = 0; shift < 32; shift += DIGIT_BITS) this.#sortByDigit(count, shift)
  }

  /** Ranks textures by first use, merging the duplicate entries of a texture that another batch drew in between. */
  #computeTextureKeys({ floats, textures }: SpriteQueue, count: number): void {
    const firstUseIndices = new Map<Texture2D, number>()
    for (let i = textures.length - 1; i >= 0; i--) firstUseIndices.set(textures[i], i)
    const ranks = textures.map((texture) => firstUseIndices.get(texture) as number)
    const order = this.#order
    for (let i = 0; i < count; i++) {
      const slotOffset = order[i] * Quad.WordCount + Quad.Slot
      this.#keys[i] = floats[slotOffset] = ranks[floats[slotOffset]]
    }
  }

  /** A float's bits sort as an unsigned integer after flipping the sign bit, or all bits if the float is negative. */
  #computeDepthKeys({ words }: SpriteQueue, count: number, invertMask: number): void {
    const order = this.#order
    const keys = this.#keys
    for (let i = 0; i < count; i++) {
      const bits = words[order[i] * Quad.WordCount + Quad.Depth]
      const isMinusZero = bits === SIGN_BIT
      keys[i] = (isMinusZero ? SIGN_BIT : bits ^ ((bits >> 31) | SIGN_BIT)) ^ invertMask
    }
  }

  #insertionSort(count: number): void {
    const order = this.#order
    const keys = this.#keys
    for (let i = 1; i < count; i++) {
      const key = keys[i]
      const index = order[i]
      let targetIndex = i
      for (; targetIndex > 0 && keys[targetIndex - 1] >>> 0 > key >>> 0; targetIndex--) {
        keys[targetIndex] = keys[targetIndex - 1]
        order[targetIndex] = order[targetIndex - 1]
      }
      keys[targetIndex] = key
      order[targetIndex] = index
    }
  }

  /** One pass of a radix sort. */
  #sortByDigit(count: number, shift: number): void {
    if (this.#bucketOffsets.length === 0) this.#bucketOffsets = new Int32Array(RADIX)
    const order = this.#order
    const keys = this.#keys
    const bucketOffsets = this.#bucketOffsets.fill(0)
    for (let i = 0; i < count; i++) bucketOffsets[(keys[i] >>> shift) & (RADIX - 1)]++
    if (bucketOffsets[(keys[0] >>> shift) & (RADIX - 1)] === count) return
    for (let digit = 0, start = 0; digit < RADIX; digit++) {
      const bucketSize = bucketOffsets[digit]
      bucketOffsets[digit] = start
      start += bucketSize
    }
    const sortedKeys = this.#spareKeys
    const sortedOrder = this.#spareOrder
    for (let i = 0; i < count; i++) {
      const key = keys[i]
      const targetIndex = bucketOffsets[(key >>> shift) & (RADIX - 1)]++
      sortedKeys[targetIndex] = key
      sortedOrder[targetIndex] = order[i]
    }
    this.#spareKeys = keys
    this.#keys = sortedKeys
    this.#spareOrder = order
    this.#order = sortedOrder
  }
}

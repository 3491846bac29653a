import { getInt32View, Quad } from '../../gpu/quads.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { SpriteEffects } from '../enums.ts'
import { checkResource } from '../GraphicsResource.ts'
import { Texture2D } from '../textures/Texture2D.ts'
import { CulledSpriteLog } from './CulledSpriteLog.ts'
import { Sprite } from './Sprite.ts'
import { SpriteView, type ViewBounds } from './SpriteView.ts'

/** Below the maximum 32-bit float, even when two such values are added. */
const MAX_COORDINATE = 1e37
/** A sprite with a larger extent is never culled: rounding its corners to 32 bits could move them into view. */
const MAX_CULLED_EXTENT = 1e6
/** A sentinel that is unequal to any `texture` argument. */
const NO_TEXTURE = {}

/** A batch's sprites in the renderer's quad format. Until a quad is drawn, its slot is an index into `textures`. */
export class SpriteQueue {
  readonly sprite = new Sprite()
  readonly view = new SpriteView()
  readonly culledSprites = new CulledSpriteLog()
  readonly textures: Texture2D[] = []
  count = 0
  floats: Float32Array = new Float32Array(16 * Quad.WordCount)
  words = getInt32View(this.floats)
  /** The texture for subsequently added sprites. */
  texture: object = NO_TEXTURE
  textureIndex = 0
  textureWidth = 0
  textureHeight = 0
  #spareFloats: Float32Array = new Float32Array(0)
  #texelWidth = Number.NaN
  #texelHeight = Number.NaN
  readonly #device: GraphicsDevice

  constructor(device: GraphicsDevice) {
    this.#device = device
  }

  selectTexture(label: string, texture: Texture2D): void {
    const { textures } = this
    const index = texture?.batchIndex
    if (!(index < textures.length && textures[index] === texture)) {
      checkResource(label, texture, Texture2D, this.#device).batchIndex = textures.push(texture) - 1
    }
    this.selectTextureAt(texture.batchIndex)
  }

  selectTextureAt(index: number): void {
    const texture = this.textures[index]
    const { width, height } = texture.storage.descriptor
    this.texture = texture
    this.textureWidth = width
    this.textureHeight = height
    this.textureIndex = index
    this.#texelWidth = 1 / width
    this.#texelHeight = 1 / height
  }

  /** Queues `sprite`, unless it is culled or has a non-finite value. */
  add(needsTransform = false, isAxisAligned = false): void {
    const { sprite, view } = this
    const bounds = view.visibleBounds
    // These steps are here, not in `draw`, so that they do not use V8's budget for inlining `draw` into a game's loop.
    if (needsTransform) sprite.applyTransform()
    else if (
      isAxisAligned &&
      (sprite.y > bounds.bottom || sprite.x > bounds.right) &&
      isDefinitelyOutside(sprite, bounds)
    ) {
      this.culledSprites.recordAxisAlignedSprite(this)
      return
    }
    const { cos, sin } = sprite
    const widthAxisX = sprite.width * cos
    const widthAxisY = sprite.width * sin
    const heightAxisX = -sprite.height * sin
    const heightAxisY = sprite.height * cos
    const x = sprite.x + sprite.left * cos - sprite.top * sin
    const y = sprite.y + sprite.left * sin + sprite.top * cos
    const centerX = x + (widthAxisX + heightAxisX) * 0.5
    const centerY = y + (widthAxisY + heightAxisY) * 0.5
    const halfExtentX = (Math.abs(widthAxisX) + Math.abs(heightAxisX)) * 0.5
    const halfExtentY = (Math.abs(widthAxisY) + Math.abs(heightAxisY)) * 0.5
    const { left, top, right, bottom } = bounds
    const isOutsideY = centerY - halfExtentY > bottom || centerY + halfExtentY < top
    const isOutside = isOutsideY || centerX - halfExtentX > right || centerX + halfExtentX < left
    if (isOutside && halfExtentX + halfExtentY < MAX_CULLED_EXTENT) {
      const maximumBounds = view.maximumBounds
      const overlapsY = centerY - halfExtentY <= maximumBounds.bottom && centerY + halfExtentY >= maximumBounds.top
      if (overlapsY && centerX - halfExtentX <= maximumBounds.right && centerX + halfExtentX >= maximumBounds.left) {
        this.culledSprites.recordSprite(this)
      }
      return
    }

    const u = sprite.sourceX * this.#texelWidth
    const v = sprite.sourceY * this.#texelHeight
    const endU = u + sprite.sourceWidth * this.#texelWidth
    const endV = v + sprite.sourceHeight * this.#texelHeight
    const magnitude = Math.abs(centerX) + Math.abs(centerY) + halfExtentX + halfExtentY + Math.abs(sprite.depth)
    if (!(magnitude + Math.abs(u) + Math.abs(v) + Math.abs(endU) + Math.abs(endV) < MAX_COORDINATE)) return

    const offset = this.count * Quad.WordCount
    if (offset === this.floats.length) this.#growBuffer()
    const { floats, words } = this
    const flipsU = sprite.effects & SpriteEffects.FlipHorizontally
    const flipsV = sprite.effects & SpriteEffects.FlipVertically
    floats[offset + Quad.Left] = x
    floats[offset + Quad.Top] = y
    floats[offset + Quad.Right] = x + widthAxisX
    floats[offset + Quad.Bottom] = y + heightAxisY
    floats[offset + Quad.ShearX] = heightAxisX
    floats[offset + Quad.ShearY] = widthAxisY
    floats[offset + Quad.U0] = flipsU ? endU : u
    floats[offset + Quad.V0] = flipsV ? endV : v
    floats[offset + Quad.U1] = flipsU ? u : endU
    floats[offset + Quad.V1] = flipsV ? v : endV
    floats[offset + Quad.Depth] = sprite.depth
    words[offset + Quad.Color] = sprite.color
    floats[offset + Quad.Slot] = this.textureIndex
    this.count++
  }

  /** Queues `sprite` with no rotation or origin. A sprite outside `maximumBounds` is dropped without calling `add`. */
  addAxisAligned(): void {
    const { sprite } = this
    if (isDefinitelyOutside(sprite, this.view.maximumBounds)) return
    sprite.resetTransform()
    this.add(false, true)
  }

  /** Whether the queued sprite `index` may overlap the visible bounds. */
  isInView(index: number): boolean {
    const { floats } = this
    const { left, top, right, bottom } = this.view.visibleBounds
    const offset = index * Quad.WordCount
    const width = floats[offset + Quad.Right] - floats[offset + Quad.Left]
    const height = floats[offset + Quad.Bottom] - floats[offset + Quad.Top]
    const centerX = floats[offset + Quad.Left] + (width + floats[offset + Quad.ShearX]) * 0.5
    const centerY = floats[offset + Quad.Top] + (height + floats[offset + Quad.ShearY]) * 0.5
    const halfExtentX = (Math.abs(width) + Math.abs(floats[offset + Quad.ShearX])) * 0.5
    const halfExtentY = (Math.abs(height) + Math.abs(floats[offset + Quad.ShearY])) * 0.5
    if (halfExtentX + halfExtentY >= MAX_CULLED_EXTENT) return true
    const isInsideX = centerX - halfExtentX <= right && centerX + halfExtentX >= left
    return isInsideX && centerY - halfExtentY <= bottom && centerY + halfExtentY >= top
  }

  /** Rebuilds the queue from the sprites at the first `count` indices in `order`. */
  reorder(order: Int32Array, count: number): void {
    const sourceWords = this.swapBuffers()
    const targetWords = this.words
    for (let i = 0; i < count; i++) {
      const source = order[i] * Quad.WordCount
      const target = i * Quad.WordCount
      for (let word = 0; word < Quad.WordCount; word++)
        targetWords[(target + word) | 0] = sourceWords[(source + word) | 0]
    }
    this.count = count
  }

  /** Switches to an empty buffer of the same capacity. Returns the previous buffer, valid until the next swap. */
  swapBuffers(): Int32Array {
    const { floats, words } = this
    this.#setBuffer(this.#spareFloats.length === floats.length ? this.#spareFloats : new Float32Array(floats.length))
    this.#spareFloats = floats
    this.count = 0
    return words
  }

  /** Appends the quads of `sourceWords` from index `start` to `end`, exclusive. */
  appendQuads(sourceWords: Int32Array, start: number, end: number): void {
    let target = this.count * Quad.WordCount
    this.count += (end - start) | 0
    while (this.count * Quad.WordCount > this.words.length) this.#growBuffer()
    const { words } = this
    for (let source = start * Quad.WordCount; source < end * Quad.WordCount; source++)
      words[target++] = sourceWords[source]
  }

  clear(): void {
    this.count = 0
    this.culledSprites.clear()
    this.texture = NO_TEXTURE
    // Setting `length` to 0 would free the array's backing store, which the next batch would have to reallocate.
    while (this.textures.length > 0) this.textures.pop()
  }

  #growBuffer(): void {
    const { words } = this
    this.#setBuffer(new Float32Array(2 * words.length))
    this.words.set(words)
  }

  #setBuffer(floats: Float32Array): void {
    this.floats = floats
    this.words = getInt32View(floats)
  }
}

/** A cheap, conservative culling test for a sprite with no rotation or origin. */
function isDefinitelyOutside({ x, y, width, height }: Sprite, bounds: ViewBounds): boolean {
  const extent = Math.abs(width) + Math.abs(height)
  return y - extent > bounds.bottom || y + extent < bounds.top || x - extent > bounds.right || x + extent < bounds.left
}

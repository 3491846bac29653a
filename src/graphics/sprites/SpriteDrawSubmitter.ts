import { getQuadArea, QUAD_TEXTURE_SLOT_COUNT, Quad } from '../../gpu/quads.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import type { ShaderProgram } from '../device/ShaderProgram.ts'
import type { Texture2D } from '../textures/Texture2D.ts'
import type { ISpriteEffect } from './SpritePass.ts'
import type { SpriteQueue } from './SpriteQueue.ts'
import { createSpriteProgram } from './spriteShaders.ts'

// Selecting among several textures has a per-pixel cost, which doubles the shading time on a software driver.
// Consecutive sprites with one texture get a separate draw call once their count or their area reaches these limits.
const SEPARATE_DRAW_MIN_COUNT = 32
const SEPARATE_DRAW_MIN_AREA = 256 * 256

/** Submits sorted sprites in as few draw calls as their textures allow. */
export class SpriteDrawSubmitter {
  readonly #device: GraphicsDevice
  /** The built-in programs, indexed by the base-2 logarithm of their texture count. */
  readonly #programs: ShaderProgram[] = []
  readonly #uniformValues = new Float32Array(16)
  /** The current run's textures by slot: as indices into `queue.textures`, and as objects. */
  readonly #runIndices = new Int32Array(QUAD_TEXTURE_SLOT_COUNT)
  readonly #runTextures: Texture2D[] = []

  constructor(device: GraphicsDevice) {
    this.#device = device
  }

  /** Sets the device's program to the built-in one for `textureCount` textures. */
  useProgram(textureCount: number): void {
    const log2TextureCount = 32 - Math.clz32(textureCount - 1)
    this.#device.useProgram(
      this.#programs[log2TextureCount] ?? this.#compileProgram(log2TextureCount),
      this.#uniformValues,
    )
  }

  /** `shading` selects an effect, the built-in programs, or the device's current program. */
  submitDraws(methodName: string, queue: SpriteQueue, shading: ISpriteEffect | 'built-in' | 'current'): void {
    const { stateTracker } = this.#device
    const { floats } = queue
    const textures = this.#runTextures
    for (let firstSprite = 0; firstSprite < queue.count; ) {
      const count = this.#collectRun(queue, firstSprite, shading === 'built-in' ? QUAD_TEXTURE_SLOT_COUNT : 1)
      if (typeof shading === 'object') {
        for (const pass of shading.currentTechnique.passes) {
          pass.apply()
          this.#drawWithCurrentProgram(methodName, floats, firstSprite, count)
        }
      } else if (shading === 'current') {
        this.#drawWithCurrentProgram(methodName, floats, firstSprite, count)
      } else {
        this.useProgram(textures.length)
        if (stateTracker.applyWithTextures(methodName, textures)) stateTracker.drawQuads(floats, firstSprite, count)
      }
      firstSprite += count
    }
  }

  #drawWithCurrentProgram(methodName: string, quads: Float32Array, firstSprite: number, count: number): void {
    const { stateTracker } = this.#device
    stateTracker.textures.values[0] = this.#runTextures[0]
    if (stateTracker.applyDrawState(methodName)) stateTracker.drawQuads(quads, firstSprite, count)
  }

  #compileProgram(log2TextureCount: number): ShaderProgram {
    this.#programs[log2TextureCount] = this.#device.getSharedProgram(`SpriteBatch ${log2TextureCount}`, () =>
      createSpriteProgram(1 << log2TextureCount),
    )
    return this.#programs[log2TextureCount]
  }

  /** Assigns slots to sprites from index `firstSprite` until `slotCount` is exceeded, and returns the number of sprites. */
  #collectRun(queue: SpriteQueue, firstSprite: number, slotCount: number): number {
    const { floats, count: end } = queue
    const indices = this.#runIndices
    const textures = this.#runTextures
    while (textures.length > 0) textures.pop()
    if (queue.textures.length === 1) {
      textures.push(queue.textures[0])
      return end - firstSprite
    }
    let currentTextureIndex = -1
    let slot = 0
    let isSeparateDraw = false
    let i = firstSprite
    for (; i < end; i++) {
      const slotOffset = i * Quad.WordCount + Quad.Slot
      const textureIndex = floats[slotOffset] | 0
      if (textureIndex !== currentTextureIndex) {
        if (isSeparateDraw) break
        isSeparateDraw = slotCount === 1 || needsSeparateDrawCall(queue, i)
        if (isSeparateDraw && i > firstSprite) break
        for (slot = 0; slot < textures.length && indices[slot] !== textureIndex; ) slot++
        if (slot === slotCount) break
        if (slot === textures.length) textures.push(queue.textures[textureIndex])
        indices[slot] = currentTextureIndex = textureIndex
      }
      floats[slotOffset] = slot
    }
    return i - firstSprite
  }
}

/**
 * Whether the consecutive sprites that share the texture of sprite `firstSprite` reach the limits for a separate draw call.
 */
function needsSeparateDrawCall({ floats, count }: SpriteQueue, firstSprite: number): boolean {
  const textureIndex = floats[firstSprite * Quad.WordCount + Quad.Slot]
  let area = 0
  for (let i = firstSprite; i < count && floats[i * Quad.WordCount + Quad.Slot] === textureIndex; i++) {
    area += getQuadArea(floats, i * Quad.WordCount)
    if (area >= SEPARATE_DRAW_MIN_AREA || i - firstSprite + 1 === SEPARATE_DRAW_MIN_COUNT) return true
  }
  return false
}

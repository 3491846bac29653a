import type { Sprite } from './Sprite.ts'
import type { SpriteQueue } from './SpriteQueue.ts'
import { addRingRows } from './shapes.ts'

/** The fields that consecutive culled sprites share. */
enum RunField {
  /** The offset of the run's first sprite in `#instances`. */
  InstanceOffset,
  /** The queue index at which the run is inserted on replay. */
  QueueIndex,
  /** `AXIS_ALIGNED_SPRITE`, `TRANSFORMED_SPRITE`, or the number of queued quads of a ring. */
  Kind,
  TextureIndex,
  Color,
  Width,
  Height,
  SourceWidth,
  SourceHeight,
  Left,
  Top,
  Cos,
  Sin,
  Depth,
  Effects,
  Length,
}

/** The fields of each culled sprite. */
enum InstanceField {
  X,
  Y,
  SourceX,
  SourceY,
  Length,
}

/** A sprite with no rotation, origin, flip or depth. Only such sprites share runs. */
const AXIS_ALIGNED_SPRITE = -1
const TRANSFORMED_SPRITE = -2

/** The values that an axis-aligned sprite must match to extend the last run. Faster to read than `#runs`. */
class AxisAlignedRun {
  /** -1 if the last run cannot be extended. */
  queueIndex = -1
  textureIndex = 0
  color = 0
  width = Number.NaN
  height = Number.NaN
  sourceWidth = Number.NaN
  sourceHeight = Number.NaN
}

/**
 * A run-length encoded log of the sprites outside the viewport that was assumed at `begin`. The log is replayed if the
 * viewport at `end` is larger. Recording a sprite costs less than queuing it and culling it at `end`.
 */
export class CulledSpriteLog {
  /** False during a replay, and while adding the rows of a ring, which has a single record. */
  isRecording = true
  #runs: Float64Array = new Float64Array(RunField.Length)
  #runsLength = 0
  #instances: Float64Array = new Float64Array(InstanceField.Length)
  #instancesLength = 0
  readonly #axisAlignedRun = new AxisAlignedRun()

  /** Records `queue.sprite`, whose transform must already be applied. */
  recordSprite(queue: SpriteQueue): void {
    if (!this.isRecording) return
    this.#appendRun(queue, TRANSFORMED_SPRITE)
    this.#appendInstance(queue.sprite)
  }

  /** Records `queue.sprite`, which must have no rotation, origin, flip or depth. */
  recordAxisAlignedSprite(queue: SpriteQueue): void {
    const { sprite } = queue
    const run = this.#axisAlignedRun
    const extendsRun =
      run.queueIndex === queue.count &&
      run.textureIndex === queue.textureIndex &&
      run.color === sprite.color &&
      run.width === sprite.width &&
      run.height === sprite.height &&
      run.sourceWidth === sprite.sourceWidth &&
      run.sourceHeight === sprite.sourceHeight
    if (!extendsRun) this.#appendRun(queue, AXIS_ALIGNED_SPRITE)
    this.#appendInstance(sprite)
  }

  /** Records the ring that `queue.sprite` describes (see `addRingRows`), after `quadCount` of its quads were queued. */
  recordRing(queue: SpriteQueue, quadCount: number): void {
    this.#appendRun(queue, quadCount)
    this.#appendInstance(queue.sprite)
  }

  /**
   * Queues the recorded sprites that are now visible in `queue.view`, at their original positions in the draw order.
   */
  replaySprites(queue: SpriteQueue): void {
    if (this.#runsLength === 0) return
    const { sprite, count: queuedCount } = queue
    const runs = this.#runs
    const instances = this.#instances
    const queuedWords = queue.swapBuffers()
    let copiedCount = 0
    this.isRecording = false
    for (let offset = 0; offset < this.#runsLength; offset += RunField.Length) {
      const queueIndex = runs[offset + RunField.QueueIndex]
      const kind = runs[offset + RunField.Kind]
      const nextOffset = offset + RunField.Length
      const end = nextOffset < this.#runsLength ? runs[nextOffset + RunField.InstanceOffset] : this.#instancesLength
      queue.appendQuads(queuedWords, copiedCount, queueIndex)
      copiedCount = queueIndex + Math.max(kind, 0)
      this.#loadRun(queue, offset)
      for (let index = runs[offset + RunField.InstanceOffset]; index < end; index += InstanceField.Length) {
        sprite.x = instances[index + InstanceField.X]
        sprite.y = instances[index + InstanceField.Y]
        sprite.sourceX = instances[index + InstanceField.SourceX]
        sprite.sourceY = instances[index + InstanceField.SourceY]
        if (kind < 0) queue.add()
        else addRingRows(queue, 0)
      }
    }
    queue.appendQuads(queuedWords, copiedCount, queuedCount)
  }

  clear(): void {
    this.isRecording = true
    this.#runsLength = this.#instancesLength = 0
    this.#axisAlignedRun.queueIndex = -1
  }

  #appendInstance(sprite: Sprite): void {
    const offset = this.#instancesLength
    if (offset === this.#instances.length) this.#instances = doubleCapacity(this.#instances)
    const instances = this.#instances
    instances[offset + InstanceField.X] = sprite.x
    instances[offset + InstanceField.Y] = sprite.y
    instances[offset + InstanceField.SourceX] = sprite.sourceX
    instances[offset + InstanceField.SourceY] = sprite.sourceY
    this.#instancesLength = offset + InstanceField.Length
  }

  #appendRun({ sprite, textureIndex, count }: SpriteQueue, kind: number): void {
    const offset = this.#runsLength
    if (offset === this.#runs.length) this.#runs = doubleCapacity(this.#runs)
    const runs = this.#runs
    const run = this.#axisAlignedRun
    run.queueIndex = kind === AXIS_ALIGNED_SPRITE ? count : -1
    runs[offset + RunField.InstanceOffset] = this.#instancesLength
    runs[offset + RunField.QueueIndex] = count - Math.max(kind, 0)
    runs[offset + RunField.Kind] = kind
    runs[offset + RunField.TextureIndex] = run.textureIndex = textureIndex
    runs[offset + RunField.Color] = run.color = sprite.color
    runs[offset + RunField.Width] = run.width = sprite.width
    runs[offset + RunField.Height] = run.height = sprite.height
    runs[offset + RunField.SourceWidth] = run.sourceWidth = sprite.sourceWidth
    runs[offset + RunField.SourceHeight] = run.sourceHeight = sprite.sourceHeight
    runs[offset + RunField.Left] = sprite.left
    runs[offset + RunField.Top] = sprite.top
    runs[offset + RunField.Cos] = sprite.cos
    runs[offset + RunField.Sin] = sprite.sin
    runs[offset + RunField.Depth] = sprite.depth
    runs[offset + RunField.Effects] = sprite.effects
    this.#runsLength = offset + RunField.Length
  }

  #loadRun(queue: SpriteQueue, offset: number): void {
    const { sprite } = queue
    const runs = this.#runs
    queue.selectTextureAt(runs[offset + RunField.TextureIndex] | 0)
    sprite.color = runs[offset + RunField.Color] | 0
    sprite.width = runs[offset + RunField.Width]
    sprite.height = runs[offset + RunField.Height]
    sprite.sourceWidth = runs[offset + RunField.SourceWidth]
    sprite.sourceHeight = runs[offset + RunField.SourceHeight]
    sprite.left = runs[offset + RunField.Left]
    sprite.top = runs[offset + RunField.Top]
    sprite.cos = runs[offset + RunField.Cos]
    sprite.sin = runs[offset + RunField.Sin]
    sprite.depth = runs[offset + RunField.Depth]
    sprite.effects = runs[offset + RunField.Effects] | 0
  }
}

function doubleCapacity(values: Float64Array): Float64Array {
  const grownValues = new Float64Array(2 * values.length)
  grownValues.set(values)
  return grownValues
}

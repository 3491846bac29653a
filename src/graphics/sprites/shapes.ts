// Tessellates shapes into non-overlapping quads, so that translucent shapes blend uniformly. The caller sets the
// colour, depth and source rectangle of `queue.sprite`, and resets its transform.
import type { Rectangle } from '../../math/Rectangle.ts'
import type { Vector2 } from '../../math/Vector2.ts'
import type { SpriteQueue } from './SpriteQueue.ts'

/** Limits the number of quads for a circle that is far larger than any screen. */
const MAX_RING_ROWS = 16_384

export function addLine(queue: SpriteQueue, from: Vector2, to: Vector2, thickness: number): void {
  const { sprite } = queue
  const dx = to.x - from.x
  const dy = to.y - from.y
  const length = Math.sqrt(dx * dx + dy * dy)
  // A thin line on integer coordinates lies midway between two rows of pixel centres. The bias selects the later row.
  const bias = queue.view.rowHeight / 64
  sprite.x = from.x + bias
  sprite.y = from.y + bias
  sprite.cos = dx / length
  sprite.sin = dy / length
  sprite.top = -thickness / 2
  sprite.width = length
  sprite.height = thickness
  if (thickness > 0) queue.add()
}

/** Queues the outline inside a rectangle. A `thickness` of half the shorter side or more fills the rectangle. */
export function addRectangleOutline(queue: SpriteQueue, { x, y, width, height }: Rectangle, thickness: number): void {
  if (2 * thickness >= Math.min(width, height)) {
    addRectangle(queue, x, y, width, height)
    return
  }
  addRectangle(queue, x, y, width, thickness)
  addRectangle(queue, x, y + thickness, thickness, height - 2 * thickness)
  addRectangle(queue, x + width - thickness, y + thickness, thickness, height - 2 * thickness)
  addRectangle(queue, x, y + height - thickness, width, thickness)
}

/**
 * Queues the outline inside a circle as one or two spans per pixel row, so that it is round at any zoom. `minRowCount`
 * sets the resolution when an effect makes the scale unknown.
 */
export function addRing(queue: SpriteQueue, center: Vector2, radius: number, thickness: number, minRowCount: number) {
  const { sprite, culledSprites, count: queueIndex } = queue
  const { left, top, right, bottom } = queue.view.visibleBounds
  const { x, y } = center
  sprite.x = x
  sprite.y = y
  sprite.width = radius
  sprite.height = thickness
  culledSprites.isRecording = false
  addRingRows(queue, minRowCount)
  culledSprites.isRecording = true
  if (x - radius < left || x + radius > right || y - radius < top || y + radius > bottom) {
    culledSprites.recordRing(queue, queue.count - queueIndex)
  }
}

/**
 * Queues the visible rows of the ring that `queue.sprite` describes, and preserves the sprite's fields: `x` and `y` are
 * the centre, `width` is the radius and `height` is the thickness.
 */
export function addRingRows(queue: SpriteQueue, minRowCount: number): void {
  const { sprite, view } = queue
  const { x: centerX, y: centerY, width: radius, height: thickness } = sprite
  const bounds = view.visibleBounds
  const top = Math.max(centerY - radius, bounds.top)
  const bottom = Math.min(centerY + radius, bounds.bottom)
  if (!(bottom > top && thickness > 0 && centerX + radius > bounds.left && centerX - radius < bounds.right)) return
  const rowStep = Math.max(Math.min(view.rowHeight, (2 * radius) / minRowCount), (bottom - top) / MAX_RING_ROWS)
  const { rowOrigin } = view
  // A row's position is computed from its absolute index, so that it does not depend on the bounds.
  const firstRow = Math.floor((top - rowOrigin) / rowStep)
  const rowCount = Math.min(Math.ceil((bottom - rowOrigin) / rowStep) - firstRow, MAX_RING_ROWS + 1)
  const innerRadius = Math.max(radius - thickness, 0)
  for (let row = 0; row < rowCount; row++) {
    const y = rowOrigin + (firstRow + row) * rowStep
    const offsetY = y + rowStep / 2 - centerY
    const outerHalfWidth = Math.sqrt(radius * radius - offsetY * offsetY)
    if (Math.abs(offsetY) >= innerRadius) addRectangle(queue, centerX - outerHalfWidth, y, 2 * outerHalfWidth, rowStep)
    else {
      const innerHalfWidth = Math.sqrt(innerRadius * innerRadius - offsetY * offsetY)
      addRectangle(queue, centerX - outerHalfWidth, y, outerHalfWidth - innerHalfWidth, rowStep)
      addRectangle(queue, centerX + innerHalfWidth, y, outerHalfWidth - innerHalfWidth, rowStep)
    }
  }
  sprite.x = centerX
  sprite.y = centerY
  sprite.width = radius
  sprite.height = thickness
}

function addRectangle(queue: SpriteQueue, x: number, y: number, width: number, height: number): void {
  const { sprite } = queue
  sprite.x = x
  sprite.y = y
  sprite.width = width
  sprite.height = height
  if (width > 0 && height > 0) queue.add()
}

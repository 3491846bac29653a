import { Color, type SpriteBatch, Vector2 } from 'cna-run'
import { palette } from '../palette.ts'
import { FIELD } from '../rules/field.ts'

const CELL_SIZE = 28
const COLUMN_COUNT = FIELD.width / CELL_SIZE + 1
const ROW_COUNT = FIELD.height / CELL_SIZE + 1
/** The spring stiffness between neighbouring points, the stiffness towards the rest position, and the damping. */
const [NEIGHBOR_STIFFNESS, REST_STIFFNESS, DAMPING] = [80, 18, 3.6]

/** Line colours, indexed by displacement from the rest position. */
const LINE_COLORS = Array.from({ length: 48 }, (_, index) => Color.lerp(Color.Black, palette.grid, 0.28 + index / 70))

class GridPoint {
  readonly position: Vector2
  readonly offset = Vector2.Zero
  readonly velocity = Vector2.Zero

  constructor(readonly restPosition: Vector2) {
    this.position = restPosition.clone()
  }
}

/** The background grid: a mass-spring system with fixed edges, displaced by explosions. */
export class SpringGrid {
  readonly #points = Array.from(
    { length: COLUMN_COUNT * ROW_COUNT },
    (_, index) =>
      new GridPoint(
        new Vector2(
          FIELD.x + (index % COLUMN_COUNT) * CELL_SIZE,
          FIELD.y + Math.floor(index / COLUMN_COUNT) * CELL_SIZE,
        ),
      ),
  )

  /** Applies an outward impulse to the points within `radius` of `center`, or an inward impulse if `speed` < 0. */
  applyImpulse(center: Vector2, radius: number, speed: number): void {
    const getStartIndex = (offset: number) => Math.max(1, Math.ceil((offset - radius) / CELL_SIZE))
    const getEndIndex = (offset: number, count: number) => Math.min(count - 1, (offset + radius) / CELL_SIZE)
    const [left, right] = [getStartIndex(center.x - FIELD.x), getEndIndex(center.x - FIELD.x, COLUMN_COUNT)]
    const [top, bottom] = [getStartIndex(center.y - FIELD.y), getEndIndex(center.y - FIELD.y, ROW_COUNT)]
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const { restPosition, velocity } = this.#points[row * COLUMN_COUNT + column]
        const distance = Vector2.distance(restPosition, center)
        const impulse = (speed * Math.max(0, 1 - distance / radius)) / (distance + CELL_SIZE)
        velocity.x += (restPosition.x - center.x) * impulse
        velocity.y += (restPosition.y - center.y) * impulse
      }
    }
  }

  update(elapsedSeconds: number): void {
    const points = this.#points
    for (let row = 1; row < ROW_COUNT - 1; row++) {
      for (let index = row * COLUMN_COUNT + 1; index < (row + 1) * COLUMN_COUNT - 1; index++) {
        const { offset, velocity } = points[index]
        const left = points[index - 1].offset
        const right = points[index + 1].offset
        const upperOffset = points[index - COLUMN_COUNT].offset
        const lowerOffset = points[index + COLUMN_COUNT].offset
        const forceX =
          NEIGHBOR_STIFFNESS * (left.x + right.x + upperOffset.x + lowerOffset.x - 4 * offset.x) -
          REST_STIFFNESS * offset.x
        const forceY =
          NEIGHBOR_STIFFNESS * (left.y + right.y + upperOffset.y + lowerOffset.y - 4 * offset.y) -
          REST_STIFFNESS * offset.y
        velocity.x += (forceX - DAMPING * velocity.x) * elapsedSeconds
        velocity.y += (forceY - DAMPING * velocity.y) * elapsedSeconds
      }
    }
    // Positions update after all velocities: using a neighbour's updated position would add energy to the system.
    for (const { restPosition, position, offset, velocity } of points) {
      offset.x += velocity.x * elapsedSeconds
      offset.y += velocity.y * elapsedSeconds
      position.x = restPosition.x + offset.x
      position.y = restPosition.y + offset.y
    }
  }

  draw(batch: SpriteBatch): void {
    const points = this.#points
    for (let index = 0; index < points.length; index++) {
      const { position, offset } = points[index]
      const color =
        LINE_COLORS[Math.min(LINE_COLORS.length - 1, Math.floor(2 * (Math.abs(offset.x) + Math.abs(offset.y))))]
      if ((index + 1) % COLUMN_COUNT > 0) batch.drawLine(position, points[index + 1].position, color)
      if (index + COLUMN_COUNT < points.length) batch.drawLine(position, points[index + COLUMN_COUNT].position, color)
    }
  }
}

import { Vector2 } from '../../math/Vector2.ts'
import type { DisplayOrientation } from '../../platform/DisplayOrientation.ts'
import { TouchLocationState } from '../enums.ts'
import { type InputView, type Position, toBackBufferPosition } from '../InputView.ts'
import { TouchCollection } from './TouchCollection.ts'
import { TouchLocation } from './TouchLocation.ts'

interface TrackedTouch {
  readonly id: number
  readonly startPosition: Vector2
  position: Vector2
  isReleased: boolean
  /** The location that was published for the current update. */
  publishedLocation?: TouchLocation
}

/** Derives `state` from touch events. Even the shortest touch is `Pressed` for one update and `Released` for one. */
export class TouchTracker {
  state: TouchCollection
  displayWidth: number | undefined
  displayHeight: number | undefined
  displayOrientation: DisplayOrientation | undefined

  /** The active touches by platform id. The platform may reuse an id immediately. */
  readonly #activeTouches = new Map<number, TrackedTouch>()
  #trackedTouches: TrackedTouch[] = []
  #nextId = 1
  #isUpToDate = true

  constructor(hasTouchScreen: boolean) {
    this.state = new TouchCollection([], hasTouchScreen)
  }

  /** Converts `clientPosition` to the touch coordinate space. */
  toTouchPosition({ backBuffer, destination }: InputView, clientPosition: Position): Vector2 {
    const displaySize = {
      width: this.displayWidth ?? backBuffer.width,
      height: this.displayHeight ?? backBuffer.height,
    }
    const { x, y } = toBackBufferPosition({ backBuffer: displaySize, destination }, clientPosition)
    // XNA's positions are single-precision, which also removes the rounding error of scaling.
    return new Vector2(Math.fround(x), Math.fround(y))
  }

  pressTouch(platformId: number, position: Vector2): void {
    this.releaseTouch(platformId)
    const touch = { id: this.#nextId++, startPosition: position, position, isReleased: false }
    this.#activeTouches.set(platformId, touch)
    this.#trackedTouches.push(touch)
    this.#isUpToDate = false
  }

  moveTouch(platformId: number, position: Vector2): void {
    const touch = this.#activeTouches.get(platformId)
    if (!touch) return
    touch.position = position
    this.#isUpToDate = false
  }

  releaseTouch(platformId: number): void {
    const touch = this.#activeTouches.get(platformId)
    if (!touch) return
    touch.isReleased = true
    this.#activeTouches.delete(platformId)
    this.#isUpToDate = false
  }

  releaseAll(): void {
    for (const platformId of this.#activeTouches.keys()) this.releaseTouch(platformId)
  }

  publishState(): void {
    if (this.#isUpToDate) return
    const locations = this.#trackedTouches.map(publishTouchLocation)
    this.state = new TouchCollection(locations)
    this.#trackedTouches = this.#trackedTouches.filter(
      ({ publishedLocation }) => publishedLocation?.state !== TouchLocationState.Released,
    )
    this.#isUpToDate = locations.every(isStationary)
  }
}

function publishTouchLocation(touch: TrackedTouch): TouchLocation {
  const { id, startPosition, position, isReleased, publishedLocation } = touch
  const nextState = isReleased ? TouchLocationState.Released : TouchLocationState.Moved
  touch.publishedLocation = publishedLocation
    ? new TouchLocation(id, nextState, position, publishedLocation.state, publishedLocation.position)
    : new TouchLocation(id, TouchLocationState.Pressed, startPosition)
  return touch.publishedLocation
}

/** Whether the next update would publish a location equal to `touch`. */
function isStationary(touch: TouchLocation): boolean {
  const previousLocation = touch.tryGetPreviousLocation()
  return (
    touch.state === TouchLocationState.Moved &&
    previousLocation?.state === touch.state &&
    previousLocation.position.equals(touch.position)
  )
}

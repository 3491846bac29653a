import { MathHelper, type Vector2 } from 'cna-run'
import { Body } from './Body.ts'
import { createPolarVector, getAngle, getFieldCenter } from './field.ts'

const MAX_SPEED = 380
const BULLET_SPEED = 950
const RELOAD_SECONDS = 0.1
const SHIELD_SECONDS = 2.5

/** The player input for one tick. */
export interface ShipInput {
  /** The movement direction, with a length of at most 1. */
  direction: Vector2
  /** In radians, or `null` when not firing. */
  fireAngle: number | null
  bombPressed: boolean
}

/** The player's ship. Each life uses a new instance. */
export class Ship extends Body {
  heading = -MathHelper.PiOver2
  #secondsUntilReloaded = 0

  constructor(position = getFieldCenter()) {
    super(position, 10)
  }

  /** True for `SHIELD_SECONDS` after spawning. The ship takes no damage during that time. */
  get isShielded(): boolean {
    return this.ageSeconds < SHIELD_SECONDS
  }

  update({ direction, fireAngle }: ShipInput, elapsedSeconds: number): void {
    this.steerTowards(direction.multiply(MAX_SPEED), 12 * elapsedSeconds)
    this.move(elapsedSeconds)
    this.#secondsUntilReloaded -= elapsedSeconds
    const targetHeading = fireAngle ?? (direction.length() > 0 ? getAngle(direction) : this.heading)
    this.heading += MathHelper.wrapAngle(targetHeading - this.heading) * 20 * elapsedSeconds
  }

  /** Returns `gunCount` bullets spread around `angle`, or an empty array while reloading. */
  fireVolley(angle: number, gunCount: number): Body[] {
    if (this.#secondsUntilReloaded > 0) return []
    this.#secondsUntilReloaded = RELOAD_SECONDS
    return Array.from({ length: gunCount }, (_, gunIndex) => {
      const offset = gunIndex - (gunCount - 1) / 2
      return new Body(
        this.position.add(createPolarVector(angle + offset * 0.5, 18)),
        5,
        createPolarVector(angle + offset * 0.05, BULLET_SPEED),
      )
    })
  }
}

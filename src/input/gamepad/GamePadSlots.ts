import type { IPlatformGamepads } from '../../platform/IPlatform.ts'
import type { PlatformEvent } from '../../platform/PlatformEvent.ts'
import { PlayerIndex } from '../enums.ts'
import { GamePadTracker } from './GamePadTracker.ts'

const PLAYER_INDICES = [PlayerIndex.One, PlayerIndex.Two, PlayerIndex.Three, PlayerIndex.Four]

/** Assigns each gamepad a player slot until it is disconnected. A fifth gamepad is queued until a slot is free. */
export class GamePadSlots {
  readonly #service: IPlatformGamepads
  readonly #eventBatch: PlatformEvent[] = []
  /** The connected gamepads by id, in connection order. */
  readonly #trackersById = new Map<number, GamePadTracker>()
  /** A disconnected gamepad remains until its slot is reassigned, so that its button releases are reported. */
  readonly #slots: GamePadTracker[] = []

  /** Polls immediately, so the first `GamePad` query reports the gamepads that are already connected. */
  constructor(service: IPlatformGamepads) {
    this.#service = service
    this.pollEvents()
    this.publishState()
  }

  getTracker(playerIndex: PlayerIndex): GamePadTracker | undefined {
    return this.#slots[playerIndex]
  }

  setRumble(tracker: GamePadTracker, lowFrequencySpeed: number, highFrequencySpeed: number): boolean {
    return tracker.isDeviceAttached && this.#service.rumble(tracker.id, lowFrequencySpeed, highFrequencySpeed)
  }

  pollEvents(): void {
    this.#service.pollEvents(this.#eventBatch)
    if (this.#eventBatch.length > 0) for (const event of this.#eventBatch.splice(0)) this.#handleEvent(event)
  }

  publishState(): void {
    for (const tracker of this.#slots) tracker.publishState()
  }

  #handleEvent(event: PlatformEvent): void {
    switch (event.type) {
      case 'gamepadAdded':
        this.#trackersById.set(event.id, new GamePadTracker(event.id, event.description))
        this.#assignFreeSlot()
        break
      case 'gamepadRemoved':
        this.#trackersById.get(event.id)?.detachDevice()
        this.#trackersById.delete(event.id)
        this.#assignFreeSlot()
        break
      case 'gamepadButtonDown':
      case 'gamepadButtonUp':
        this.#trackersById.get(event.id)?.setButton(event.button, event.type === 'gamepadButtonDown')
        break
      case 'gamepadAxis':
        this.#trackersById.get(event.id)?.setAxis(event.axis, event.value)
        break
    }
  }

  #assignFreeSlot(): void {
    const freeSlot = PLAYER_INDICES.find((slot) => !this.getTracker(slot)?.isDeviceAttached)
    const unassignedTracker = [...this.#trackersById.values()].find((tracker) => !this.#slots.includes(tracker))
    if (freeSlot === undefined || !unassignedTracker) return
    // Discard the presses that were latched while the gamepad had no slot.
    unassignedTracker.buttons.publishState()
    this.#slots[freeSlot] = unassignedTracker
  }
}

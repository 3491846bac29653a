const NO_BUTTONS: readonly never[] = []

/**
 * Converts asynchronous press and release events into per-update button state. A press is latched until it is
 * published, so a button that is released before the next poll is still down for one update.
 */
export class ButtonLatch<T> {
  /** The buttons that are down in the current update. The array is replaced only when its contents change. */
  down: readonly T[] = NO_BUTTONS
  /** The buttons that were pressed since the previous update. */
  pressed: readonly T[] = NO_BUTTONS
  /** The buttons that were down in the previous update and have since been released. */
  released: readonly T[] = NO_BUTTONS

  readonly #heldButtons = new Set<T>()
  readonly #latchedPresses = new Set<T>()
  #isUpToDate = true

  setButton(button: T, isDown: boolean): void {
    if (isDown === this.#heldButtons.has(button)) return
    this.#isUpToDate = false
    if (isDown) {
      this.#heldButtons.add(button)
      this.#latchedPresses.add(button)
    } else {
      this.#heldButtons.delete(button)
    }
  }

  /** Releases every button and discards the unpublished presses. */
  releaseAll(): void {
    this.#heldButtons.clear()
    this.#latchedPresses.clear()
    this.#isUpToDate = false
  }

  /** Publishes `down`, `pressed` and `released` for the next update. Returns whether `down` changed. */
  publishState(): boolean {
    if (this.#isUpToDate) return false
    const previousDown = this.down
    const currentDown = new Set([...this.#heldButtons, ...this.#latchedPresses])
    this.pressed = [...this.#latchedPresses]
    this.released = previousDown.filter((button) => !currentDown.has(button) || this.#latchedPresses.has(button))
    this.#latchedPresses.clear()
    this.#isUpToDate = this.pressed.length === 0 && this.released.length === 0
    if (currentDown.size === previousDown.length && previousDown.every((button) => currentDown.has(button)))
      return false
    this.down = [...currentDown]
    return true
  }
}

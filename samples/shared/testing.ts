// Helpers for the samples' tests.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestContext } from 'node:test'
import { Buttons, Keys, Random } from 'cna-run'
import type { Play, VirtualGamePad } from 'cna-run/testing'

/** 30 minutes of game time at 60 ticks per second. */
export const SOAK_TEST_TICKS = 30 * 60 * 60

const KEYS = [Keys.Up, Keys.Down, Keys.Left, Keys.Right, Keys.W, Keys.A, Keys.S, Keys.D, Keys.Space]
const BUTTONS = [Buttons.A, Buttons.B, Buttons.X, Buttons.Y, Buttons.DPadUp, Buttons.DPadDown, Buttons.RightShoulder]
const MENU_KEYS = [Keys.Enter, Keys.Escape, Keys.P]

export interface MonkeyTesterOptions {
  seed?: number
  /** Keys to press and release in addition to the arrow keys, WASD and Space. */
  keys?: readonly Keys[]
}

/**
 * Sends seeded random keyboard, mouse and gamepad input. At random intervals it also pauses the game, disconnects the
 * gamepad, removes window focus and simulates device loss (which requires the `dev` option).
 */
export class MonkeyTester {
  readonly #play: Play
  readonly #random: Random
  readonly #keys: readonly Keys[]
  #gamePad: VirtualGamePad

  constructor(play: Play, { seed = 1, keys = [] }: MonkeyTesterOptions = {}) {
    this.#play = play
    this.#random = new Random(seed)
    this.#keys = [...KEYS, ...keys]
    this.#gamePad = play.connectGamePad()
    play.game.exit = () => {} // keep running when the random input selects "Quit"
  }

  /** Runs `tickCount` ticks with random input, and calls `onTick` after each. */
  async runTicks(tickCount: number, onTick?: () => void): Promise<void> {
    for (let tick = 0; tick < tickCount; tick++) {
      this.#sendGameplayInput()
      this.#sendInterruptions()
      // Yield to the event loop every 20 ticks, so that asynchronous loads complete.
      if (tick % 20 === 0) await this.#play.stepAsync()
      else this.#play.step()
      onTick?.()
    }
  }

  #sendGameplayInput(): void {
    const [play, gamePad, random] = [this.#play, this.#gamePad, this.#random]
    const { width, height } = play.game.graphicsDevice.presentationParameters.bounds
    if (this.#shouldTrigger(0.15)) play[this.#pickRandom(['keyDown', 'keyUp'] as const)](this.#pickRandom(this.#keys))
    if (this.#shouldTrigger(0.3))
      gamePad[this.#pickRandom(['buttonDown', 'buttonUp'] as const)](this.#pickRandom(BUTTONS))
    if (this.#shouldTrigger(0.5))
      gamePad.moveStick(
        this.#pickRandom(['left', 'right'] as const),
        this.#getRandomAxisValue(),
        this.#getRandomAxisValue(),
      )
    if (this.#shouldTrigger(1)) gamePad.pullTrigger(this.#pickRandom(['left', 'right'] as const), random.next(2))
    if (this.#shouldTrigger(0.5)) play.mouseMove(random.next(width), random.next(height))
    if (this.#shouldTrigger(1)) play[this.#pickRandom(['mouseDown', 'mouseUp'] as const)]()
  }

  #sendInterruptions(): void {
    const play = this.#play
    if (this.#shouldTrigger(15)) play.pressKey(this.#pickRandom(MENU_KEYS))
    if (this.#shouldTrigger(60)) this.#gamePad.press(Buttons.Start)
    if (this.#shouldTrigger(120)) {
      this.#gamePad.disconnect()
      play.step()
      this.#gamePad = play.connectGamePad()
    }
    if (this.#shouldTrigger(120)) {
      play.blur()
      play.step()
      play.focus()
    }
    if (this.#shouldTrigger(120)) {
      play.pressKey(Keys.F9)
      play.step(3)
      play.pressKey(Keys.F10)
    }
  }

  /** Returns true once per `meanIntervalSeconds` on average, when called once per tick. */
  #shouldTrigger(meanIntervalSeconds: number): boolean {
    return this.#random.nextDouble() * meanIntervalSeconds * 60 < 1
  }

  #pickRandom<T>(choices: readonly T[]): T {
    return choices[this.#random.next(choices.length)]
  }

  /** Returns 0 with probability 0.5, and otherwise a value from -1 to 1. */
  #getRandomAxisValue(): number {
    return this.#random.next(2) * (this.#random.nextDouble() * 2 - 1)
  }
}

/** Presses each of `keys` in order, and runs two ticks after each. */
export function pressKeys(play: Play, ...keys: Keys[]): void {
  for (const key of keys) {
    play.pressKey(key)
    play.step(2)
  }
}

/** Creates a directory that is deleted when the test `t` ends. */
export function createTemporaryDirectory(t: TestContext): string {
  const directory = mkdtempSync(join(tmpdir(), 'cna-run-sample-'))
  t.after(() => rmSync(directory, { recursive: true }))
  return directory
}

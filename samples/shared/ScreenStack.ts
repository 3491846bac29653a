import type { DrawableGameComponent, Game } from 'cna-run'

/** A stack of screens in `game.components`. All screens draw, bottom first; only the top screen updates. */
export class ScreenStack {
  readonly #game: Game
  readonly #stack: DrawableGameComponent[] = []

  constructor(game: Game) {
    this.#game = game
  }

  get top(): DrawableGameComponent | undefined {
    return this.#stack.at(-1)
  }

  /** Disposes all screens and pushes `screen`. */
  replaceAll(screen: DrawableGameComponent): void {
    while (this.top) this.pop()
    this.push(screen)
  }

  /** Disables the top screen and pushes `screen`. */
  push(screen: DrawableGameComponent): void {
    if (this.top) this.top.enabled = false
    this.#stack.push(screen)
    this.#game.components.add(screen)
  }

  /** Disposes the top screen, which removes it from `game.components`, and enables the new top screen. */
  pop(): void {
    this.#stack.pop()?.dispose()
    if (this.top) this.top.enabled = true
  }
}

import { checkNotNull, checkNumber } from '../../core/checks.ts'
import { EventArgs, GameEvent } from '../../core/GameEvent.ts'
import type { IDisposable } from '../../core/IDisposable.ts'
import { runAllSteps } from '../../core/runAllSteps.ts'
import type { Game } from '../Game.ts'
import { contextsByGame } from '../GameContext.ts'
import type { GameTime } from '../GameTime.ts'
import { disposedComponents } from './GameComponentCollection.ts'
import type { IGameComponent, IUpdateable } from './interfaces.ts'

/** A component that `Game.update` updates while it is in `game.components`. `G` is the type of `game`. */
export class GameComponent<G extends Game = Game> implements IGameComponent, IUpdateable, IDisposable {
  /** Raised when `enabled` changes. */
  readonly enabledChanged = new GameEvent()
  /** Raised when `updateOrder` changes. */
  readonly updateOrderChanged = new GameEvent()
  /** Raised once, at the end of `dispose`. */
  readonly disposed = new GameEvent()
  readonly #game: G
  #enabled = true
  #updateOrder = 0

  constructor(game: G) {
    this.#game = checkNotNull(`new ${new.target.name}: game`, game)
  }

  /** The game that this component belongs to. */
  get game(): G {
    return this.#game
  }

  /** Whether `Game.update` updates this component. Defaults to true. */
  get enabled(): boolean {
    return this.#enabled
  }

  set enabled(value: boolean) {
    if (value === this.#enabled) return
    this.#enabled = value
    this.onEnabledChanged(this, EventArgs.Empty)
  }

  /** Components are updated in ascending `updateOrder`, and in insertion order where it is equal. */
  get updateOrder(): number {
    return this.#updateOrder
  }

  set updateOrder(value: number) {
    if (value === this.#updateOrder) return
    this.#updateOrder = checkNumber('GameComponent.updateOrder', value)
    this.onUpdateOrderChanged(this, EventArgs.Empty)
  }

  /** Called once, before the first update. */
  initialize(): void {}

  /** Called by `Game.update` while `enabled`. */
  update(_gameTime: GameTime): void {}

  /** Runs `onDispose`, removes this component from `game.components` and raises `disposed`. Later calls do nothing. */
  dispose(): void {
    if (disposedComponents.has(this)) return
    disposedComponents.add(this)
    const shutdownHooks = contextsByGame.get(this.#game)?.shutdownHooks
    shutdownHooks?.trackHandlers(this.disposed, `${this.constructor.name}.disposed`)
    runAllSteps([
      () => {
        const result = this.onDispose()
        shutdownHooks?.track(result, this, 'onDispose')
      },
      () => this.#game.components.remove(this),
      () => this.disposed.raise(this, EventArgs.Empty),
    ])
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose()
  }

  /** XNA's `Dispose(bool)`. Override to release the component's resources. May be `async`. */
  protected onDispose(): void {}

  /** Raises `enabledChanged`. */
  protected onEnabledChanged(_sender: unknown, args: EventArgs): void {
    this.enabledChanged.raise(this, args)
  }

  /** Raises `updateOrderChanged`, which re-sorts the game's components. */
  protected onUpdateOrderChanged(_sender: unknown, args: EventArgs): void {
    this.updateOrderChanged.raise(this, args)
  }
}

import { checkNumber } from '../../core/checks.ts'
import { EventArgs, GameEvent } from '../../core/GameEvent.ts'
import type { GraphicsDevice } from '../../graphics/index.ts'
import type { Game } from '../Game.ts'
import { contextsByGame } from '../GameContext.ts'
import type { GameTime } from '../GameTime.ts'
import { throwIfPromise } from '../promises.ts'
import { runWhenDeviceExists } from '../runWhenDeviceExists.ts'
import { GameComponent } from './GameComponent.ts'
import type { IDrawable } from './interfaces.ts'

/** A component that also loads content and is drawn with the game. */
export class DrawableGameComponent<G extends Game = Game> extends GameComponent<G> implements IDrawable {
  /** Raised when `visible` changes. */
  readonly visibleChanged = new GameEvent()
  /** Raised when `drawOrder` changes. */
  readonly drawOrderChanged = new GameEvent()
  #visible = true
  #drawOrder = 0
  #stopWaitingForDevice: (() => void) | undefined

  /** The game's device. */
  get graphicsDevice(): GraphicsDevice {
    return this.game.graphicsDevice
  }

  /** Whether `Game.draw` draws this component. Defaults to true. */
  get visible(): boolean {
    return this.#visible
  }

  set visible(value: boolean) {
    if (value === this.#visible) return
    this.#visible = value
    this.onVisibleChanged(this, EventArgs.Empty)
  }

  /** Components are drawn in ascending `drawOrder`, and in insertion order where it is equal. */
  get drawOrder(): number {
    return this.#drawOrder
  }

  set drawOrder(value: number) {
    if (value === this.#drawOrder) return
    this.#drawOrder = checkNumber('DrawableGameComponent.drawOrder', value)
    this.onDrawOrderChanged(this, EventArgs.Empty)
  }

  /** Calls `loadContent`, on the first call only. An override must call `super.initialize()`. */
  override initialize(): void {
    if (this.#stopWaitingForDevice) return
    this.#stopWaitingForDevice = () => {}
    this.#stopWaitingForDevice = runWhenDeviceExists(this.game.services, () =>
      throwIfPromise(this.loadContent(), this, 'loadContent'),
    )
  }

  /** Called by `Game.draw` while `visible`. */
  draw(_gameTime: GameTime): void {}

  /** Called once, when the component is initialised and the device exists. */
  protected loadContent(): void {}

  /** Called once, when an initialised component is disposed. May be `async`. */
  protected unloadContent(): void {}

  /** Calls `unloadContent`. An override must call `super.onDispose()`. */
  protected override onDispose(): void {
    if (!this.#stopWaitingForDevice) return
    this.#stopWaitingForDevice()
    const result = this.unloadContent()
    contextsByGame.get(this.game)?.shutdownHooks.track(result, this, 'unloadContent')
  }

  /** Raises `visibleChanged`. */
  protected onVisibleChanged(_sender: unknown, args: EventArgs): void {
    this.visibleChanged.raise(this, args)
  }

  /** Raises `drawOrderChanged`, which re-sorts the game's components. */
  protected onDrawOrderChanged(_sender: unknown, args: EventArgs): void {
    this.drawOrderChanged.raise(this, args)
  }
}

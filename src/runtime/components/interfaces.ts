import type { GameEvent } from '../../core/GameEvent.ts'
import type { GameTime } from '../GameTime.ts'

/** An object that can be added to `game.components`. */
export interface IGameComponent {
  /** Called once, before the first update or draw. */
  initialize(): void
}

/** A component that `Game.update` updates. */
export interface IUpdateable {
  /** Whether `update` is called. */
  readonly enabled: boolean
  /** Components are updated in ascending `updateOrder`. */
  readonly updateOrder: number
  /** Raised when `enabled` changes. */
  readonly enabledChanged: GameEvent
  /** Raised when `updateOrder` changes. */
  readonly updateOrderChanged: GameEvent
  /** Advances the component by one step. */
  update(gameTime: GameTime): void
}

/** A component that `Game.draw` draws. */
export interface IDrawable {
  /** Whether `draw` is called. */
  readonly visible: boolean
  /** Components are drawn in ascending `drawOrder`. */
  readonly drawOrder: number
  /** Raised when `visible` changes. */
  readonly visibleChanged: GameEvent
  /** Raised when `drawOrder` changes. */
  readonly drawOrderChanged: GameEvent
  /** Draws the component. */
  draw(gameTime: GameTime): void
}

import { Keys } from '../../platform/Keys.ts'
import type { PlatformEvent } from '../../platform/PlatformEvent.ts'
import type { GameContext } from '../GameContext.ts'

/** The methods of the game loop that platform events call. */
export interface LoopEventHandler {
  exit(): void
  setActive(isActive: boolean): void
  setSuspended(isSuspended: boolean): void
}

/** Polls the platform, and dispatches each event to `InputState`, then to the loop and the window. */
export class EventPump {
  readonly #context: GameContext
  readonly #handler: LoopEventHandler
  /** Undefined during `pumpEvents()`, so a re-entrant call from an event handler allocates its own batch. */
  #reusableBatch: PlatformEvent[] | undefined = []
  readonly #bufferedEvents: PlatformEvent[] = []

  constructor(context: GameContext, handler: LoopEventHandler) {
    this.#context = context
    this.#handler = handler
  }

  pumpEvents(): void {
    const context = this.#context
    const batch = this.#reusableBatch ?? []
    this.#reusableBatch = undefined
    context.window.syncTextInput()
    if (context.isDisposed) return
    context.platform.pollEvents(batch)
    if (this.#bufferedEvents.length > 0) batch.unshift(...this.#bufferedEvents.splice(0))
    for (const event of batch) {
      context.input.handleEvent(event)
      this.#dispatchEvent(event)
      if (context.isDisposed) return
    }
    context.input.pollControllers()
    this.#reusableBatch = batch
  }

  /** Buffers events for the first tick, to keep the window responsive. Returns true if an event requests an exit. */
  bufferEvents(): boolean {
    const batch: PlatformEvent[] = []
    this.#context.window.syncTextInput()
    this.#context.platform.pollEvents(batch)
    this.#bufferedEvents.push(...batch)
    return batch.some(({ type }) => type === 'quit' || type === 'closeRequested')
  }

  #dispatchEvent(event: PlatformEvent): void {
    const handler = this.#handler
    const { capabilities, window, isDev } = this.#context
    switch (event.type) {
      case 'quit':
      case 'closeRequested':
        handler.exit()
        break
      case 'focusGained':
      case 'focusLost':
        handler.setActive(event.type === 'focusGained')
        break
      case 'willEnterBackground':
      case 'didEnterForeground':
        if (capabilities.mobileLifecycle) handler.setSuspended(event.type === 'willEnterBackground')
        break
      case 'terminating':
        if (capabilities.mobileLifecycle) handler.exit()
        break
      case 'keyDown':
        if (isDev && !event.repeat) this.#handleDevKey(event.key)
        break
    }
    if (!this.#context.isDisposed) window.handleEvent(event)
  }

  #handleDevKey(key: Keys): void {
    if (key === Keys.F9) this.#context.device.simulateDeviceLoss()
    else if (key === Keys.F10) this.#context.device.restoreDevice()
  }
}

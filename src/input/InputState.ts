import type { IPlatform } from '../platform/IPlatform.ts'
import type { IPlatformWindow } from '../platform/IPlatformWindow.ts'
import { Keys } from '../platform/Keys.ts'
import type { PlatformEvent } from '../platform/PlatformEvent.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { ButtonLatch } from './ButtonLatch.ts'
import { GamePadSlots } from './gamepad/GamePadSlots.ts'
import { IDENTITY_VIEW, type InputView, type Position, toClientPosition } from './InputView.ts'
import { JoystickSlots } from './joystick/JoystickSlots.ts'
import { KeyboardState } from './keyboard/KeyboardState.ts'
import { MouseTracker } from './mouse/MouseTracker.ts'
import { TouchTracker } from './touch/TouchTracker.ts'

/**
 * The input state of one game, derived entirely from platform events. In each tick the runtime calls `handleEvent` for
 * every event, then `pollControllers`, then `publishState` before each update. `Keyboard`, `Mouse`, `GamePad`,
 * `Joystick` and `TouchPanel` read the published state.
 */
export class InputState {
  readonly keyboard = new KeyboardTracker()
  readonly physicalKeyboard = new KeyboardTracker()
  readonly mouse = new MouseTracker()
  readonly touch: TouchTracker
  window: IPlatformWindow | undefined

  readonly #platform: IPlatform
  #view = IDENTITY_VIEW
  #gamepads: GamePadSlots | undefined
  #joysticks: JoystickSlots | undefined

  constructor(scope: PlatformScope) {
    this.#platform = scope.platform
    this.touch = new TouchTracker(scope.capabilities.touchScreen)
  }

  /** Returns the input state of the current game. Throws an error that names `methodName` if there is no game. */
  static getCurrent(methodName: string): InputState {
    return PlatformScope.requireCurrent(methodName).get(InputState)
  }

  get view(): InputView {
    return this.#view
  }

  get windowHandle(): Uint8Array | null {
    const nativeHandle = this.window?.nativeHandle
    return nativeHandle ? new Uint8Array(nativeHandle) : null
  }

  /** The gamepad slots. The first access opens the platform's gamepad service. */
  get gamepads(): GamePadSlots {
    this.#gamepads ??= new GamePadSlots(this.#platform.openGamepads())
    return this.#gamepads
  }

  /** The joystick slots. The first access opens the platform's joystick service. */
  get joysticks(): JoystickSlots {
    this.#joysticks ??= new JoystickSlots(this.#platform.openJoysticks?.())
    return this.#joysticks
  }

  attachWindow(window: IPlatformWindow): void {
    this.window = window
  }

  /** Sets the mapping from back buffer to window. Ignores an empty view, as in a minimized window. */
  setView({ backBuffer, destination }: InputView): void {
    const { x, y, width, height } = destination
    if (!(width > 0 && height > 0 && backBuffer.width > 0 && backBuffer.height > 0)) return
    this.#view = {
      backBuffer: { width: backBuffer.width, height: backBuffer.height },
      destination: { x, y, width, height },
    }
    this.mouse.setView(this.#view)
  }

  /** Converts the back-buffer position (`x`, `y`) to client coordinates. */
  toClientPosition(x: number, y: number): Position {
    return toClientPosition(this.#view, { x, y })
  }

  handleEvent(event: PlatformEvent): void {
    switch (event.type) {
      case 'keyDown':
      case 'keyUp':
        this.keyboard.setKey(event.key, event.type === 'keyDown')
        this.physicalKeyboard.setKey(event.physicalKey ?? event.key, event.type === 'keyDown')
        break
      case 'mouseMove':
        this.mouse.moveCursorTo(event)
        break
      case 'mouseDelta':
        this.mouse.addRelativeMotion(event)
        break
      case 'mouseDown':
      case 'mouseUp':
        this.mouse.buttons.setButton(event.button, event.type === 'mouseDown')
        break
      case 'mouseWheel':
        this.mouse.addScroll(event.x ?? 0, event.y ?? 0)
        break
      case 'touchDown':
        this.touch.pressTouch(event.id, this.touch.toTouchPosition(this.#view, event))
        break
      case 'touchMove':
      case 'touchUp':
        this.touch.moveTouch(event.id, this.touch.toTouchPosition(this.#view, event))
        if (event.type === 'touchUp') this.touch.releaseTouch(event.id)
        break
      case 'focusLost':
      case 'willEnterBackground':
        this.#releaseAll()
        break
    }
  }

  /** Polls `gamepads` and `joysticks`, each only after its first access. */
  pollControllers(): void {
    this.#gamepads?.pollEvents()
    this.#joysticks?.pollEvents()
  }

  /** Publishes the state of every device for the next update. */
  publishState(): void {
    this.keyboard.publishState()
    this.physicalKeyboard.publishState()
    this.mouse.publishState()
    this.touch.publishState()
    this.#gamepads?.publishState()
    this.#joysticks?.publishState()
  }

  /** Clears `window`, which is about to be destroyed and must not be used afterwards. */
  dispose(): void {
    this.window = undefined
  }

  /** Release events go only to the focused window, so they would be lost. Gamepads report without focus. */
  #releaseAll(): void {
    this.keyboard.keys.releaseAll()
    this.physicalKeyboard.keys.releaseAll()
    this.mouse.buttons.releaseAll()
    this.touch.releaseAll()
  }
}

/** Derives the keyboard state for one key mapping: layout-dependent keycodes or physical scancodes. */
class KeyboardTracker {
  readonly keys = new ButtonLatch<Keys>()
  state = new KeyboardState()

  setKey(key: Keys, isDown: boolean): void {
    if (key !== Keys.None) this.keys.setButton(key, isDown)
  }

  publishState(): void {
    if (this.keys.publishState()) this.state = new KeyboardState(this.keys.down)
  }
}

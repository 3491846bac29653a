import type { ImageCursor, SystemCursor } from '../../src/platform/IPlatformWindow.ts'
import { PIXEL_FORMAT_RGBA, type SdlBindings, tryCall } from './SdlBindings.ts'

/** In the order of `SDL_SystemCursor`. */
const SYSTEM_CURSORS: readonly SystemCursor[] = [
  'arrow',
  'iBeam',
  'wait',
  'crosshair',
  'waitArrow',
  'sizeNWSE',
  'sizeNESW',
  'sizeWE',
  'sizeNS',
  'sizeAll',
  'no',
  'hand',
]

/** SDL's mouse cursor, which all windows share. */
export class SdlCursor {
  readonly #sdl: SdlBindings
  #shape: SystemCursor | ImageCursor = 'arrow'

  constructor(sdl: SdlBindings) {
    this.#sdl = sdl
  }

  setCursor(shape: SystemCursor | ImageCursor, isVisible: boolean): void {
    this.#sdl.mouse_showCursor(isVisible)
    // Games set their cursor in every update, and the addon creates a new cursor on each call.
    if (shape === this.#shape) return
    this.#shape = shape
    // A cursor theme may not define every shape.
    tryCall(() => this.#setShape(shape))
  }

  #setShape(shape: SystemCursor | ImageCursor): void {
    if (shape === 'arrow') {
      this.#sdl.mouse_resetCursor()
    } else if (typeof shape === 'string') {
      this.#sdl.mouse_setCursor(SYSTEM_CURSORS.indexOf(shape))
    } else {
      const { width, height, pixels } = shape.image
      this.#sdl.mouse_setCursorImage(width, height, width * 4, PIXEL_FORMAT_RGBA, pixels, shape.x, shape.y)
    }
  }
}

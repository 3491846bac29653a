import { loadAddon } from '../addons/loadAddon.ts'
import { openSdlHandle } from './SdlLibrary.ts'
import { SdlSession } from './SdlSession.ts'

const SDL_MESSAGEBOX_ERROR = 0x10

/**
 * Shows a modal error dialog and blocks until the user closes it. SDL need not be initialised. Returns false if the
 * dialog cannot be shown, for example without a display, the SDL addon or koffi. Never throws.
 */
export function showErrorMessageBox(title: string, message: string): boolean {
  try {
    if (SdlSession.current?.isDisplayLost) return false
    const showMessageBox = openSdlHandle(loadAddon('sdl').path).func(
      'int SDL_ShowSimpleMessageBox(uint32_t, const char *, const char *, void *)',
    )
    // A NUL character would terminate the C string.
    const [titleText, messageText] = [title, message].map((text) => text.replaceAll('\0', '\uFFFD'))
    return showMessageBox(SDL_MESSAGEBOX_ERROR, titleText, messageText, null) === 0
  } catch {
    return false
  }
}

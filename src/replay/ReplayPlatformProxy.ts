import { scaleArea } from '../core/imageTypes.ts'
import type { IGraphicsRenderer } from '../gpu/IGraphicsRenderer.ts'
import type { IPlatform } from '../platform/IPlatform.ts'
import type { IPlatformWindow } from '../platform/IPlatformWindow.ts'
import type { PlatformEvent } from '../platform/PlatformEvent.ts'
import { createOverrideProxy } from './interceptPlatform.ts'
import type { RecordingStart, WindowState } from './recording.ts'

/** Wraps the platform in a replay. The game cannot move the cursor, set the clipboard or resize the window. */
export class ReplayPlatformProxy {
  readonly platform: IPlatform
  readonly #realPlatform: IPlatform
  readonly #events: PlatformEvent[] = []
  #window: IPlatformWindow | undefined

  constructor(realPlatform: IPlatform, { locales, displays, touchScreen }: RecordingStart) {
    this.#realPlatform = realPlatform
    this.platform = createOverrideProxy(realPlatform, {
      locales,
      displays,
      capabilities: { ...realPlatform.capabilities, touchScreen },
      clipboardText: '',
      createWindow: (descriptor) => {
        this.#window = realPlatform.createWindow(descriptor)
        const ignoreCall = () => {}
        return createOverrideProxy(this.#window, {
          setClientSize: ignoreCall,
          setFullScreen: ignoreCall,
          setResizable: ignoreCall,
          setMousePosition: ignoreCall,
        })
      },
    })
  }

  /** Resizes the real window to the recorded `clientSize`. */
  resizeWindow({ clientSize: { width, height } }: WindowState): void {
    const currentSize = this.#window?.clientSize
    if (width > 0 && height > 0 && (width !== currentSize?.width || height !== currentSize.height)) {
      this.#window?.setClientSize(width, height)
    }
  }

  /** Drains the real events, and returns whether the user has closed the window. */
  pollCloseRequest(): boolean {
    this.#realPlatform.pollEvents(this.#events)
    return this.#events.some(({ type }) => type === 'quit' || type === 'closeRequested')
  }

  /** Wraps `renderer` to scale each `Presentation` from the recorded window's pixel size to the real window's. */
  scalePresentation(renderer: IGraphicsRenderer): IGraphicsRenderer {
    return createOverrideProxy(renderer, {
      setPresentation: (recordedPresentation) => {
        const windowSize = this.#window?.pixelSize ?? recordedPresentation.windowSize
        const destination = scaleArea(recordedPresentation.destination, recordedPresentation.windowSize, windowSize)
        renderer.setPresentation({ ...recordedPresentation, windowSize, destination })
      },
    })
  }
}

import { isSameSize, type Size } from '../../src/core/imageTypes.ts'
import type { PlatformDisplay } from '../../src/platform/IPlatform.ts'
import { type SdlBindings, tryCall } from './SdlBindings.ts'
import type { SdlLibrary } from './SdlLibrary.ts'

/** The display list, cached until `invalidateCache()`. */
export class SdlDisplays {
  readonly #sdl: SdlBindings
  readonly #library: SdlLibrary | null
  /** The size of each display in the units of window sizes. */
  #bounds: readonly Size[] = []
  #cachedDisplays: readonly PlatformDisplay[] = []
  #isStale = true

  constructor(sdl: SdlBindings, library: SdlLibrary | null) {
    this.#sdl = sdl
    this.#library = library
  }

  get all(): readonly PlatformDisplay[] {
    if (this.#isStale) {
      // While the only display is disconnected or in standby, the previous list stays cached.
      const displays = this.#cachedDisplays.length > 0 ? tryCall(() => this.#readDisplays()) : this.#readDisplays()
      if (displays?.length) this.#cachedDisplays = displays
      this.#isStale = false
    }
    return this.#cachedDisplays
  }

  invalidateCache(): void {
    this.#isStale = true
  }

  /**
   * Scales a window's `size` down to fit on a display whose modes are in pixels and whose windows are in larger units,
   * as on Windows at 150%. A window with the size of `currentDisplayMode` then covers the display exactly.
   */
  fitWindowSize(displayIndex: number, size: Size): Size {
    const display = this.all[displayIndex]
    const bounds = this.#bounds[displayIndex]
    if (!display || !bounds || display.width <= bounds.width) return size
    if (isSameSize(size, display)) return bounds
    const scale = Math.min(1, bounds.width / size.width, bounds.height / size.height)
    return { width: Math.round(size.width * scale) || 1, height: Math.round(size.height * scale) || 1 }
  }

  #readDisplays(): PlatformDisplay[] {
    const displays = this.#sdl.video_getDisplays()
    this.#bounds = displays.map(({ geometry: { width, height } }) => ({ width, height }))
    return displays.map(({ name, frequency, geometry }, index) => {
      // `geometry` is in scaled units on Windows, where the mode list is in pixels.
      const mode = new Int32Array(6)
      const hasMode = this.#library?.getCurrentDisplayMode(index, mode) === 0
      const { width, height } = hasMode ? { width: mode[1], height: mode[2] } : geometry
      const readModes = () => this.#readModes(index, { width, height })
      let modes: Size[] | undefined
      return {
        name: name ?? `Display ${index + 1}`,
        width,
        height,
        refreshRate: frequency,
        // Lazy, because few games read `modes`, and SDL queries the system for it.
        get modes() {
          modes ??= readModes()
          return modes
        },
      }
    })
  }

  /** Returns the distinct mode sizes in ascending order. */
  #readModes(displayIndex: number, currentSize: Size): Size[] {
    const sizes = new Map([[`${currentSize.width}x${currentSize.height}`, currentSize]])
    const library = this.#library
    const mode = new Int32Array(6)
    for (let index = (library?.getNumDisplayModes(displayIndex) ?? 0) - 1; index >= 0; index--) {
      if (library?.getDisplayMode(displayIndex, index, mode) !== 0) continue
      const [, width, height] = mode
      sizes.set(`${width}x${height}`, { width, height })
    }
    return [...sizes.values()].sort((a, b) => a.width - b.width || a.height - b.height)
  }
}

import type { GameEvent } from '../../core/GameEvent.ts'
import type { Area } from '../../core/imageTypes.ts'
import type { InputState } from '../../input/InputState.ts'
import type { InputView } from '../../input/InputView.ts'
import { Keys } from '../../platform/Keys.ts'
import type { PlatformEvent } from '../../platform/PlatformEvent.ts'
import { TextEditingEventArgs, TextInputEventArgs } from './windowEventArgs.ts'

/** Platforms send no text event for these keys, but a text box needs them in order with other text, with repeats. */
const EDITING_CHARACTERS: Partial<Record<Keys, string>> = {
  [Keys.Back]: '\b',
  [Keys.Tab]: '\t',
  [Keys.Enter]: '\r',
  [Keys.Delete]: '\x7f',
}

/** The sender of the text events: the `GameWindow`. */
interface TextEventSource {
  readonly textInput: GameEvent<TextInputEventArgs>
  readonly textEditing: GameEvent<TextEditingEventArgs>
}

/** Starts and stops the platform's text input, and raises a window's text events. */
export class TextInputController {
  readonly #source: TextEventSource
  readonly #input: InputState
  /** Undefined until the first `setActive`. */
  #isRequested: boolean | undefined
  /** In back-buffer pixels. */
  #area: Area | null = null
  /** The values that the platform window's state was last computed from. */
  #appliedState: { isActive: boolean; area: Area | null; view?: InputView } = { isActive: false, area: null }
  #isComposing = false
  #isDetached = false

  constructor(source: TextEventSource, input: InputState) {
    this.#source = source
    this.#input = input
  }

  get isActive(): boolean {
    if (this.#isDetached) return false
    return this.#isRequested ?? this.#source.textInput.count + this.#source.textEditing.count > 0
  }

  setActive(isActive: boolean, area: Area | null): void {
    this.#isRequested = isActive
    if (JSON.stringify(area) !== JSON.stringify(this.#area)) this.#area = area
    this.syncPlatformWindow()
  }

  syncPlatformWindow(): void {
    if (this.#isDetached) return
    const { isActive } = this
    const area = this.#area
    const view = area ? this.#input.view : undefined
    if (
      isActive === this.#appliedState.isActive &&
      area === this.#appliedState.area &&
      view === this.#appliedState.view
    )
      return
    this.#appliedState = { isActive, area, view }
    this.#input.window?.setTextInput?.(isActive, area && this.#toClientArea(area))
    if (!isActive) this.#endComposition()
  }

  handleEvent(event: PlatformEvent): void {
    if (!this.isActive) return
    switch (event.type) {
      case 'keyDown':
        // During a composition these keys edit or commit the uncommitted text. macOS reports them nevertheless.
        if (!this.#isComposing) this.#raiseCharacters(EDITING_CHARACTERS[event.key] ?? '')
        break
      case 'textInput':
        this.#endComposition()
        this.#raiseCharacters(event.text)
        break
      case 'textEditing':
        if (event.text) this.#raiseComposition(event.text, event.start, event.length)
        else this.#endComposition()
        break
      case 'focusLost':
        this.#endComposition()
        break
    }
  }

  /** Stops all events and platform calls, because the platform window is about to be disposed. */
  detachPlatformWindow(): void {
    this.#isDetached = true
  }

  /** A handler may stop text input or dispose the game, so `isActive` is checked for each character. */
  #raiseCharacters(text: string): void {
    for (const character of text) {
      if (this.isActive) this.#source.textInput.raise(this.#source, new TextInputEventArgs(character))
    }
  }

  #raiseComposition(text: string, start: number, length: number): void {
    this.#isComposing = text !== ''
    this.#source.textEditing.raise(this.#source, new TextEditingEventArgs(text, start, length))
  }

  /** Input methods send the end of a composition once, repeatedly or never. The game receives it exactly once. */
  #endComposition(): void {
    if (this.#isComposing) this.#raiseComposition('', 0, 0)
  }

  #toClientArea({ x, y, width, height }: Area): Area {
    const topLeft = this.#input.toClientPosition(x, y)
    const bottomRight = this.#input.toClientPosition(x + width, y + height)
    const [left, top, right, bottom] = [topLeft.x, topLeft.y, bottomRight.x, bottomRight.y].map(Math.round)
    return { x: left, y: top, width: right - left, height: bottom - top }
  }
}

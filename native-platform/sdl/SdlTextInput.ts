import type { Area } from '../../src/core/imageTypes.ts'
import type { SdlEvent, SdlTextEditingEvent } from './SdlBindings.ts'
import type { SdlLibrary } from './SdlLibrary.ts'

/** `SDL_EventType` values. A composition of more than 31 bytes arrives as `TEXT_EDITING_EXT`. */
const TEXT_EDITING = 0x302
const TEXT_EDITING_EXT = 0x305
const LAST_EVENT_TYPE = 0xffff
/** `SDL_eventaction` values. */
const PEEK_EVENT = 1
const GET_EVENT = 2

/** SDL's text input state, which all windows share, and the composition events, which the addon discards. */
export class SdlTextInput {
  readonly #library: SdlLibrary
  /** The ids of the windows that have started text input. */
  readonly #activeWindowIds = new Set<number>()
  /** An `SDL_Event`. */
  readonly #event = Buffer.alloc(56)

  constructor(library: SdlLibrary) {
    this.#library = library
    // The addon starts text input when it initialises SDL.
    library.stopTextInput()
  }

  get isActive(): boolean {
    return this.#activeWindowIds.size > 0
  }

  setActive(windowId: number, isActive: boolean, area: Area | null): void {
    const wasActive = this.isActive
    if (isActive) this.#activeWindowIds.add(windowId)
    else this.#activeWindowIds.delete(windowId)
    if (this.isActive && !wasActive) this.#library.startTextInput()
    else if (wasActive && !this.isActive) this.#library.stopTextInput()
    if (isActive && area) this.#library.setTextInputRect(Int32Array.of(area.x, area.y, area.width, area.height))
  }

  /**
   * Fills SDL's queue from the system, and returns whether it contains an event. If so, the addon's next poll only
   * drains the queue, so no composition event can reach the head of the queue unseen by `takeEditingEvents`.
   */
  beginPoll(): boolean {
    return this.#library.pollEvent(null) !== 0
  }

  /** Moves the composition events at the head of SDL's queue to `events`. */
  takeEditingEvents(events: SdlEvent[]): void {
    while (this.#library.peepEvents(this.#event, 1, PEEK_EVENT, 0, LAST_EVENT_TYPE) === 1) {
      const type = this.#event.readUInt32LE(0)
      if (type !== TEXT_EDITING && type !== TEXT_EDITING_EXT) return
      this.#library.peepEvents(this.#event, 1, GET_EVENT, type, type)
      events.push(this.#decodeEvent(type === TEXT_EDITING_EXT))
    }
  }

  /** Decodes an `SDL_TextEditingEvent`, or an `SDL_TextEditingExtEvent` if `isExtended`. */
  #decodeEvent(isExtended: boolean): SdlTextEditingEvent {
    const event = this.#event
    const text = isExtended
      ? this.#library.takeString(event.readBigUInt64LE(16))
      : event.toString('utf8', 12, event.indexOf(0, 12))
    const selectionOffset = isExtended ? 24 : 44
    const reportedStart = event.readInt32LE(selectionOffset)
    const reportedLength = Math.max(event.readInt32LE(selectionOffset + 4), 0)
    // A negative start means that the input method shows no cursor.
    const start = reportedStart < 0 ? text.length : toStringIndex(text, reportedStart)
    const end = reportedStart < 0 ? start : toStringIndex(text, reportedStart + reportedLength)
    return { family: 'textEditing', windowId: event.readUInt32LE(8), text, start, length: end - start }
  }
}

/** SDL counts `position` in code points on Linux, and in UTF-16 code units on Windows and macOS. */
function toStringIndex(text: string, position: number): number {
  return process.platform === 'linux' ? [...text].slice(0, position).join('').length : Math.min(position, text.length)
}

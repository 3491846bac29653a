import { EventArgs } from '../../core/GameEvent.ts'

/** The arguments of `GameWindow.textInput`. */
export class TextInputEventArgs extends EventArgs {
  /** One code point, or `'\b'`, `'\t'`, `'\r'` or `'\x7f'` for Backspace, Tab, Enter and Delete. */
  readonly character: string

  constructor(character: string) {
    super()
    this.character = character
  }
}

/** The arguments of `GameWindow.textEditing`. */
export class TextEditingEventArgs extends EventArgs {
  /** The whole uncommitted text, which replaces that of the previous event. Empty when the composition has ended. */
  readonly text: string
  /** The index in `text` of the cursor, or of the start of the selection. */
  readonly start: number
  /** The length of the selection in UTF-16 code units, or 0. */
  readonly length: number

  constructor(text: string, start: number, length: number) {
    super()
    this.text = text
    this.start = start
    this.length = length
  }
}

/** The arguments of `GameWindow.fileDrop`. */
export class FileDropEventArgs extends EventArgs {
  /** The paths of the dropped files. */
  readonly files: readonly string[]

  constructor(files: readonly string[]) {
    super()
    this.files = [...files]
  }
}

/** The arguments of `GameWindow.textDrop`. */
export class TextDropEventArgs extends EventArgs {
  /** The dropped text. */
  readonly text: string

  constructor(text: string) {
    super()
    this.text = text
  }
}

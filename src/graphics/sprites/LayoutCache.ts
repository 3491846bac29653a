import type { CachedGlyph } from './GlyphCache.ts'

const MAX_CACHED_LAYOUTS = 2048
const MAX_CACHED_TEXT_LENGTH = 200

/** The glyph positions and size of one string. */
export class TextLayout {
  /** The cache key, while the layout is stored. */
  text: string | undefined
  glyphCount = 0
  readonly glyphs: CachedGlyph[] = []
  /** The top left corner of each glyph, as interleaved x and y. */
  readonly corners: number[] = []
  width = 0
  height = 0
}

/** A ring buffer of a font's recent layouts, because most text is drawn again in the next frame. */
export class LayoutCache {
  readonly #layoutsByText = new Map<string, TextLayout>()
  readonly #ringBuffer: TextLayout[] = []
  readonly #uncachedLayout = new TextLayout()
  #nextIndex = 0

  findLayout(text: string): TextLayout | undefined {
    return text.length > MAX_CACHED_TEXT_LENGTH ? undefined : this.#layoutsByText.get(text)
  }

  /** Returns a reusable layout for `text`. The caller fills it in and passes it to `storeLayout`. */
  acquireLayout(text: string): TextLayout {
    if (text.length > MAX_CACHED_TEXT_LENGTH) return this.#uncachedLayout
    this.#ringBuffer[this.#nextIndex] ??= new TextLayout()
    const layout = this.#ringBuffer[this.#nextIndex]
    if (layout.text !== undefined) this.#layoutsByText.delete(layout.text)
    layout.text = undefined
    return layout
  }

  storeLayout(text: string, layout: TextLayout): void {
    if (layout === this.#uncachedLayout) return
    layout.text = text
    this.#layoutsByText.set(text, layout)
    this.#nextIndex = (this.#nextIndex + 1) % MAX_CACHED_LAYOUTS
  }

  clear(): void {
    for (const layout of this.#layoutsByText.values()) layout.text = undefined
    this.#layoutsByText.clear()
  }
}

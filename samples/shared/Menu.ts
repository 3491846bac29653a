import { Color, Mouse, Rectangle, type SoundEffect, type SpriteBatch, type SpriteFont } from 'cna-run'
import { controls } from './controls.ts'
import { drawText } from './drawText.ts'

export interface MenuItem {
  label: string
  onSelect(): void
  /** A disabled item is drawn grey and cannot be selected. */
  disabled?: boolean
}

export interface MenuStyle {
  font: SpriteFont
  /** The colour of the selected item. */
  accentColor: Color
  /** The width of the selection highlight, in pixels. Defaults to 280. */
  width?: number
  moveSound?: SoundEffect
  confirmSound?: SoundEffect
}

/** A vertical menu for keyboard, gamepad and mouse input. At least one of `items` must be enabled. */
export class Menu {
  selectedItem: MenuItem
  /** The bounds of each item in the last `draw()`, for mouse hit testing. */
  readonly #itemBounds = new Map<MenuItem, Rectangle>()
  #previousMousePosition = Mouse.getState().position

  constructor(
    readonly items: readonly MenuItem[],
    readonly style: MenuStyle,
  ) {
    this.selectedItem = this.#enabledItems[0]
  }

  get #enabledItems(): MenuItem[] {
    return this.items.filter((item) => !item.disabled)
  }

  update(): void {
    const wasClicked = this.#updateMouseSelection()
    const indexDelta = Number(controls.down.wasPressed) - Number(controls.up.wasPressed)
    if (indexDelta !== 0) {
      const enabledItems = this.#enabledItems
      this.selectedItem =
        enabledItems[(enabledItems.indexOf(this.selectedItem) + indexDelta + enabledItems.length) % enabledItems.length]
      this.style.moveSound?.play()
    } else if (controls.confirm.wasPressed || wasClicked) {
      this.style.confirmSound?.play()
      this.selectedItem.onSelect()
    }
  }

  /** Draws the items downwards from `top`, centred on `x`. Call `batch.begin()` first. */
  draw(batch: SpriteBatch, x: number, top: number): void {
    const { font, accentColor, width = 280 } = this.style
    const rowHeight = font.lineSpacing + 12
    for (const [row, item] of this.items.entries()) {
      const bounds = new Rectangle(Math.round(x - width / 2), top + row * rowHeight, width, rowHeight - 2)
      this.#itemBounds.set(item, bounds)
      if (item === this.selectedItem) {
        batch.fillRectangle(bounds, accentColor.multiply(0.18))
        batch.drawRectangle(bounds, accentColor, 2)
      }
      const color = item === this.selectedItem ? accentColor : Color.White.multiply(item.disabled ? 0.35 : 0.9)
      drawText(batch, font, item.label, x, bounds.center.y, color)
    }
  }

  /** Selects the item under the cursor if the mouse moved or clicked. Returns true if an item was clicked. */
  #updateMouseSelection(): boolean {
    const [mousePosition, previousPosition] = [Mouse.getState().position, this.#previousMousePosition]
    this.#previousMousePosition = mousePosition
    const item = this.#enabledItems.find((candidate) => this.#itemBounds.get(candidate)?.contains(mousePosition))
    if (!item || (mousePosition.equals(previousPosition) && !Mouse.wasPressed())) return false
    if (item !== this.selectedItem) this.style.moveSound?.play()
    this.selectedItem = item
    return Mouse.wasPressed()
  }
}

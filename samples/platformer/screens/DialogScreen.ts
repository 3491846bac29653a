import { DrawableGameComponent, Rectangle } from 'cna-run'
import { controls } from '../../shared/controls.ts'
import { drawText } from '../../shared/drawText.ts'
import type { Menu, MenuItem } from '../../shared/Menu.ts'
import type Emberfox from '../game.ts'
import { PANEL_COLOR } from '../SharedResources.ts'
import { ACCENT_COLOR } from '../view/WorldView.ts'

export interface DialogOptions {
  heading: string
  subtitle: string
  items: MenuItem[]
  /** Called when Escape, P, B or Start is pressed. */
  onCancel?: () => void
}

/** The pause, victory or defeat menu, drawn over the paused level. */
export class DialogScreen extends DrawableGameComponent<Emberfox> {
  readonly #menu: Menu

  constructor(
    game: Emberfox,
    readonly options: DialogOptions,
  ) {
    super(game)
    this.#menu = game.resources.createMenu([
      ...options.items,
      { label: 'Back to the title', onSelect: () => game.showTitleScreen() },
    ])
  }

  override update(): void {
    if (controls.back.wasPressed || controls.pause.wasPressed) this.options.onCancel?.()
    else this.#menu.update()
  }

  override draw(): void {
    const { resources } = this.game
    resources.beginOverlay()
    resources.batch.fillRectangle(this.graphicsDevice.viewport.bounds, PANEL_COLOR.multiply(0.45))
    resources.batch.fillRectangle(
      new Rectangle(190, 110, 420, 144 + this.#menu.items.length * 38),
      PANEL_COLOR.multiply(0.85),
    )
    drawText(resources.batch, resources.fonts.heading, this.options.heading, 400, 156, ACCENT_COLOR)
    drawText(resources.batch, resources.fonts.small, this.options.subtitle, 400, 198)
    this.#menu.draw(resources.batch, 400, 230)
    resources.batch.end()
  }
}

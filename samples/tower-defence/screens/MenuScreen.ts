import { Color, DrawableGameComponent } from 'cna-run'
import { controls } from '../../shared/controls.ts'
import { drawText } from '../../shared/drawText.ts'
import { Menu, type MenuItem } from '../../shared/Menu.ts'
import type Skyhold from '../game.ts'
import { ACCENT_COLOR, PANEL_COLOR, SCREEN_WIDTH } from '../view/Hud.ts'

interface MenuScreenOptions {
  heading: string
  subtitle: string
  items: MenuItem[]
  /** Called when Escape, P, B or Start is pressed. */
  onCancel?(): void
}

/** The pause, victory or defeat menu, drawn over the dimmed battle. */
export class MenuScreen extends DrawableGameComponent<Skyhold> {
  readonly #options: MenuScreenOptions
  readonly #menu: Menu

  constructor(game: Skyhold, options: MenuScreenOptions) {
    super(game)
    this.#options = options
    this.#menu = createMenu(game, options.items)
  }

  override update(): void {
    if (controls.pause.wasPressed || controls.back.wasPressed) this.#options.onCancel?.()
    else this.#menu.update()
  }

  override draw(): void {
    const { batch, assets } = this.game
    batch.begin()
    batch.fillRectangle(this.graphicsDevice.viewport.bounds, PANEL_COLOR.multiply(0.85))
    drawText(batch, assets.titleFont, this.#options.heading, SCREEN_WIDTH / 2, 160, ACCENT_COLOR)
    drawText(batch, assets.font, this.#options.subtitle, SCREEN_WIDTH / 2, 220, Color.White)
    this.#menu.draw(batch, SCREEN_WIDTH / 2, 280)
    batch.end()
  }
}

export function createMenu({ assets }: Skyhold, items: MenuItem[]): Menu {
  return new Menu(items, {
    font: assets.font,
    accentColor: ACCENT_COLOR,
    width: 220,
    moveSound: assets.getSound('move'),
    confirmSound: assets.getSound('choose'),
  })
}

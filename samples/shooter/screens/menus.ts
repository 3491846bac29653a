import { Color, DrawableGameComponent } from 'cna-run'
import { controls } from '../../shared/controls.ts'
import { drawText } from '../../shared/drawText.ts'
import { Menu, type MenuItem } from '../../shared/Menu.ts'
import type Afterglow from '../game.ts'
import { palette } from '../palette.ts'
import { SCREEN } from '../rules/field.ts'

/** The pause, victory or defeat menu, drawn over the paused game. */
export class MenuOverlay extends DrawableGameComponent<Afterglow> {
  readonly #menu: Menu

  constructor(
    game: Afterglow,
    readonly heading: string,
    readonly subtitle: string,
    items: MenuItem[],
    /** Called when Escape, P, B or Start is pressed. */
    readonly onCancel?: () => void,
  ) {
    super(game)
    this.#menu = createMenu(game, items)
  }

  override update(): void {
    if (this.onCancel && (controls.back.wasPressed || controls.pause.wasPressed)) this.onCancel()
    else this.#menu.update()
  }

  override draw(): void {
    const { batch, assets } = this.game
    const centerX = SCREEN.center.x
    batch.begin()
    batch.fillRectangle(SCREEN, Color.Black.multiply(0.65))
    drawText(batch, assets.fonts.large, this.heading, centerX, 225)
    drawText(batch, assets.fonts.medium, this.subtitle, centerX, 295, palette.gem)
    this.#menu.draw(batch, centerX, 370)
    batch.end()
  }
}

export function createMenu({ assets: { fonts, sounds } }: Afterglow, items: MenuItem[]): Menu {
  const style = { font: fonts.medium, accentColor: palette.seeker, width: 380 }
  return new Menu(items, { ...style, moveSound: sounds.move, confirmSound: sounds.choose })
}

/** Creates the item that toggles bloom and saves the setting. Disabled if the renderer does not support shaders. */
export function createBloomMenuItem({ bloom, profile, graphicsDevice }: Afterglow): MenuItem {
  return {
    disabled: !graphicsDevice.supportsShaders,
    get label() {
      return this.disabled ? 'Bloom needs OpenGL' : `Bloom: ${bloom.isEnabled ? 'on' : 'off'}`
    },
    onSelect() {
      bloom.isEnabled = !bloom.isEnabled
      profile.isBloomEnabled = bloom.isEnabled
      profile.save()
    },
  }
}

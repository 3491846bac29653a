import { Color, DrawableGameComponent, type GameTime, Rectangle, Vector2 } from 'cna-run'
import { drawText } from '../../shared/drawText.ts'
import type { Menu } from '../../shared/Menu.ts'
import type Emberfox from '../game.ts'
import { formatTime, PANEL_COLOR } from '../SharedResources.ts'
import { drawBackground, type Theme } from '../view/Theme.ts'
import { ACCENT_COLOR } from '../view/WorldView.ts'
import { Tile } from '../world/Level.ts'

/** The title and the level selection menu, over a scrolling background. */
export class EmberfoxTitleScreen extends DrawableGameComponent<Emberfox> {
  readonly menu: Menu
  /** The description of each level, by level index. */
  readonly #levelDescriptions: string[]

  constructor(
    game: Emberfox,
    readonly theme: Theme,
  ) {
    super(game)
    const { levels, progress } = game
    const items = levels.map(({ name }, index) => ({
      label: name,
      disabled: !progress.isUnlocked(index),
      onSelect: () => game.startLevel(index),
    }))
    this.menu = game.resources.createMenu([...items, { label: 'Quit', onSelect: () => game.exit() }])
    this.menu.selectedItem = items[progress.bestResults.length] ?? items[0]
    this.#levelDescriptions = levels.map((level, index) => {
      const bestResult = progress.bestResults[index]
      if (!bestResult) return 'Gather the embers, and find the way home'
      return `Best: ${bestResult.embers} of ${level.findTilePositions(Tile.Ember).length} embers, ${formatTime(bestResult.seconds)}`
    })
  }

  override update(): void {
    this.menu.update()
  }

  override draw(gameTime: GameTime): void {
    const { resources } = this.game
    const { batch, fonts } = resources
    const timeSeconds = gameTime.totalGameTime.totalSeconds
    drawBackground(batch, this.theme, timeSeconds * 60, 0, timeSeconds)

    resources.beginOverlay()
    batch.fillRectangle(new Rectangle(170, 96, 460, 352), PANEL_COLOR.multiply(0.82))
    resources.sprites.draw('idle', new Vector2(400, 96), timeSeconds, { scale: 3 })
    drawText(batch, fonts.title, 'Emberfox', 400, 150, ACCENT_COLOR)
    drawText(
      batch,
      fonts.small,
      this.#levelDescriptions[this.menu.items.indexOf(this.menu.selectedItem)] ?? '',
      400,
      206,
    )
    this.menu.draw(batch, 400, 238)
    drawText(batch, fonts.small, 'Arrows or stick to run, Space or (A) to jump', 400, 418, Color.White.multiply(0.6))
    batch.end()
  }
}

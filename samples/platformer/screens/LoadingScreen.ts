import { DrawableGameComponent, type GameTime, MediaPlayer, Rectangle, Song, Vector2 } from 'cna-run'
import { drawText } from '../../shared/drawText.ts'
import type Emberfox from '../game.ts'
import { PANEL_COLOR } from '../SharedResources.ts'
import { loadTheme, type Theme } from '../view/Theme.ts'
import { ACCENT_COLOR } from '../view/WorldView.ts'
import type { Level } from '../world/Level.ts'

/** The minimum display time of a non-empty `caption`. */
const MIN_CAPTION_SECONDS = 0.8

/** Draws a progress bar while the textures and music of `level` load asynchronously, then shows the next screen. */
export class LoadingScreen extends DrawableGameComponent<Emberfox> {
  #loadedAssets: [Theme, Song] | undefined
  #elapsedSeconds = 0

  constructor(
    game: Emberfox,
    readonly level: Level,
    readonly createNextScreen: (theme: Theme) => DrawableGameComponent,
    readonly caption = '',
  ) {
    super(game)
  }

  protected override loadContent(): void {
    // A failed load is an unhandled rejection, which exits the game with the loader's error message.
    void this.#loadLevelAssets()
  }

  async #loadLevelAssets(): Promise<void> {
    const content = this.game.sceneContent
    MediaPlayer.stop()
    content.unload()
    this.#loadedAssets = await Promise.all([
      loadTheme(content, this.level.theme),
      content.loadAsync(Song, `music/${this.level.music}`),
    ])
  }

  override update(gameTime: GameTime): void {
    this.#elapsedSeconds += gameTime.elapsedGameTime.totalSeconds
    if (!this.#loadedAssets || (this.caption && this.#elapsedSeconds < MIN_CAPTION_SECONDS)) return
    const [theme, song] = this.#loadedAssets
    MediaPlayer.play(song)
    this.game.screens.replaceAll(this.createNextScreen(theme))
  }

  override draw(): void {
    const { resources, sceneContent } = this.game
    const filledWidth = Math.round(320 * Math.min(sceneContent.progress, this.#elapsedSeconds / MIN_CAPTION_SECONDS))
    this.graphicsDevice.clear(PANEL_COLOR)
    resources.beginOverlay()
    drawText(resources.batch, resources.fonts.heading, this.caption, 400, 180)
    resources.batch.fillRectangle(new Rectangle(240, 290, 320, 6), ACCENT_COLOR.multiply(0.2))
    resources.batch.fillRectangle(new Rectangle(240, 290, filledWidth, 6), ACCENT_COLOR)
    resources.sprites.draw('run', new Vector2(240 + filledWidth, 288), this.#elapsedSeconds, { scale: 2 })
    resources.batch.end()
  }
}

import { type ContentManager, Song, SoundEffect, type SpriteFont, Texture2D } from 'cna-run'

/** The fonts, icons and sounds. `SceneRenderer` loads the models. */
export class Assets {
  readonly smallFont: SpriteFont
  readonly font: SpriteFont
  readonly titleFont: SpriteFont
  readonly heartIcon: Texture2D
  readonly coinIcon: Texture2D
  readonly music: Song
  readonly #sounds: Map<string, SoundEffect>

  constructor(content: ContentManager) {
    this.smallFont = content.loadDefaultFont(13)
    this.font = content.loadDefaultFont(20, { bold: true })
    this.titleFont = content.loadDefaultFont(68, { bold: true })
    this.heartIcon = content.load(Texture2D, 'heart')
    this.coinIcon = content.load(Texture2D, 'coin')
    this.music = content.load(Song, 'sounds/theme')
    const soundNames =
      'move choose refuse build sell wave kill breach ballista-shot cannon-shot cannon-hit frost-shot won lost'
    this.#sounds = new Map(soundNames.split(' ').map((name) => [name, content.load(SoundEffect, `sounds/${name}`)]))
  }

  /** Returns the sound `name`, or undefined for an event that has no sound. */
  getSound(name: string): SoundEffect | undefined {
    return this.#sounds.get(name)
  }
}

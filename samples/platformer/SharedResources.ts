import { Color, type Game, SamplerState, SoundEffect, SpriteBatch, type SpriteFont, Texture2D } from 'cna-run'
import { Menu, type MenuItem } from '../shared/Menu.ts'
import { SpriteSheet } from './view/SpriteSheet.ts'
import { ACCENT_COLOR } from './view/WorldView.ts'

export const PANEL_COLOR = new Color(24, 16, 38)
const SOUND_NAMES = [
  'jump',
  'land',
  'spring',
  'ember',
  'heart',
  'lantern',
  'stomp',
  'hurt',
  'win',
  'move',
  'choose',
] as const
export type SoundName = (typeof SOUND_NAMES)[number]

/** The sprite batch, sprites, fonts and sounds that all screens use. Loaded once. */
export class SharedResources {
  readonly batch: SpriteBatch
  readonly sprites: SpriteSheet
  readonly fonts: Record<'small' | 'menu' | 'heading' | 'title', SpriteFont>
  readonly sounds: Record<string, SoundEffect>

  constructor({ content, graphicsDevice }: Game) {
    const loadFont = (fontSize: number) => content.loadDefaultFont(fontSize, { bold: true })
    this.batch = new SpriteBatch(graphicsDevice)
    this.sprites = new SpriteSheet(this.batch, content.load(Texture2D, 'sprites'))
    this.fonts = { small: loadFont(16), menu: loadFont(22), heading: loadFont(40), title: loadFont(76) }
    this.sounds = Object.fromEntries(SOUND_NAMES.map((name) => [name, content.load(SoundEffect, `sounds/${name}`)]))
  }

  createMenu(items: MenuItem[]): Menu {
    const { move, choose } = this.sounds
    return new Menu(items, {
      font: this.fonts.menu,
      accentColor: ACCENT_COLOR,
      width: 320,
      moveSound: move,
      confirmSound: choose,
    })
  }

  /** Begins `batch` in screen coordinates, for text and icons. */
  beginOverlay(): void {
    this.batch.begin({ samplerState: SamplerState.PointClamp })
  }
}

/** Formats `seconds` as minutes, seconds and tenths, for example `1:07.5`. */
export function formatTime(seconds: number): string {
  const totalTenths = Math.floor(seconds * 10)
  return `${Math.floor(totalTenths / 600)}:${((totalTenths % 600) / 10).toFixed(1).padStart(4, '0')}`
}

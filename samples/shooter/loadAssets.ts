import { type ContentManager, Song, SoundEffect, Texture2D } from 'cna-run'

const ENEMY_NAMES = ['drifter', 'seeker', 'dodger', 'dart', 'splitter', 'shard', 'ember', 'core'] as const
const SPRITE_NAMES = [
  ...ENEMY_NAMES,
  'ship',
  'bullet',
  'gem',
  'bomb',
  'spark',
  'glow',
  'ring',
  'logo',
  'nebula',
  'cursor',
] as const
const SOUND_NAMES = ['shot', 'hit', 'kill', 'gem', 'warp', 'blast', 'wave', 'move', 'choose'] as const

export type Assets = ReturnType<typeof loadAssets>

export function loadAssets(content: ContentManager) {
  return {
    sprites: loadByName(SPRITE_NAMES, (name) => content.load(Texture2D, `sprites/${name}`)),
    sounds: loadByName(SOUND_NAMES, (name) => content.load(SoundEffect, `sounds/${name}`)),
    music: content.load(Song, 'music'),
    fonts: {
      small: content.loadDefaultFont(17, { bold: true }),
      medium: content.loadDefaultFont(28, { bold: true }),
      large: content.loadDefaultFont(60, { bold: true, italic: true }),
    },
  }
}

function loadByName<Name extends string, Asset>(names: readonly Name[], loadAsset: (name: Name) => Asset) {
  return Object.fromEntries(names.map((name) => [name, loadAsset(name)])) as Record<Name, Asset>
}

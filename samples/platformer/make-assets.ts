// Generates all files in Content except the levels: npx tsx samples/platformer/make-assets.ts
import { writeAssets } from '../shared/assets/writeAssets.ts'
import {
  createCloudImage,
  createForestImage,
  createHillImage,
  createMountainImage,
  createSkyImage,
} from './art/backgrounds.ts'
import { palettes } from './art/palettes.ts'
import { music, sounds } from './art/sounds.ts'
import { createSpriteSheetImage } from './art/sprites.ts'
import { createTileSheetImage, createTreeImage } from './art/tiles.ts'

writeAssets(import.meta.url, { 'sprites.png': createSpriteSheetImage() })
for (const [name, sound] of Object.entries(sounds)) writeAssets(import.meta.url, { [`sounds/${name}.wav`]: sound })
for (const [name, song] of Object.entries(music)) writeAssets(import.meta.url, { [`music/${name}.wav`]: song })
for (const [name, palette] of Object.entries(palettes)) {
  writeAssets(import.meta.url, {
    [`themes/${name}/sky.png`]: createSkyImage(palette),
    [`themes/${name}/clouds.png`]: createCloudImage(palette),
    [`themes/${name}/far.png`]: createMountainImage(palette),
    [`themes/${name}/middle.png`]: createHillImage(palette),
    [`themes/${name}/near.png`]: createForestImage(palette),
    [`themes/${name}/tiles.png`]: createTileSheetImage(palette),
    [`themes/${name}/tree.png`]: createTreeImage(palette),
  })
}

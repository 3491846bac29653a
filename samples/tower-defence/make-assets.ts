// Generates the Content directory: node --import tsx samples/tower-defence/make-assets.ts
import { Color } from 'cna-run'
import { Bitmap, createColor } from '../shared/assets/Bitmap.ts'
import { writeAssets } from '../shared/assets/writeAssets.ts'
import { GOLD, NEAR_BLACK } from './assets/palette.ts'
import * as scenery from './assets/scenery.ts'
import { sounds } from './assets/sounds.ts'
import * as unitModels from './assets/unitModels.ts'

const PINK = createColor(0xff6f91)

writeAssets(import.meta.url, {
  'sky.png': new Bitmap(1, 128).fill((_, y) =>
    y < 72
      ? Color.lerp(createColor(0x4f97e8), createColor(0xb4dcf8), y / 72)
      : Color.lerp(createColor(0xb4dcf8), createColor(0xffe4d2), (y - 72) / 55),
  ),
  'coin.png': new Bitmap(96, 96)
    .fillEllipse(48, 48, 44, 44, createColor(GOLD))
    .fillEllipse(48, 48, 31, 31, createColor(NEAR_BLACK, 0.2))
    .drawLine(48, 32, 48, 64, 12, createColor(0xfff0b0))
    .downsample(4),
  'heart.png': new Bitmap(96, 96)
    .fillEllipse(28, 34, 25, 25, PINK)
    .fillEllipse(68, 34, 25, 25, PINK)
    .fillPolygon(
      [
        [9, 51],
        [48, 30],
        [87, 51],
        [48, 92],
      ],
      PINK,
    )
    .downsample(4),
})
for (const [name, sound] of Object.entries(sounds)) writeAssets(import.meta.url, { [`sounds/${name}.wav`]: sound })
for (const [name, mesh] of Object.entries({ ...unitModels, ...scenery })) {
  writeAssets(import.meta.url, { [`models/${name}.glb`]: await mesh.toGlb() })
}

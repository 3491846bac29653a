import { Bitmap, createColor } from '../../shared/assets/Bitmap.ts'
import { ANIMATIONS, type Animation, CELL_SIZE } from '../view/SpriteSheet.ts'
import { OUTLINE_COLOR } from './palettes.ts'

const [FUR_COLOR, DARK_FUR_COLOR, CREAM_COLOR, PAW_COLOR] = [
  createColor(0xf5822f),
  createColor(0xcc5526),
  createColor(0xfff3dc),
  createColor(0x5a2f2f),
]
const [SCARF_COLOR, FLAME_COLOR, FLAME_CORE_COLOR] = [
  createColor(0x2fc4b8),
  createColor(0xffc53d),
  createColor(0xfffbe0),
]

const HEAD_IMAGE = Bitmap.fromRows(
  [
    '.p.....p.....',
    '.pp....pp....',
    '.fcf...fcf...',
    '.fccfffffff..',
    '.ffffffffff..',
    'dffffkfffkf..',
    'dffffkfffkff.',
    'cdfccfffffffk',
    '.cccccccccccc',
    '..cccccccc...',
  ],
  { f: FUR_COLOR, d: DARK_FUR_COLOR, c: CREAM_COLOR, p: PAW_COLOR, k: OUTLINE_COLOR },
)

const HEART_IMAGE = Bitmap.fromRows(
  ['.rrr.rrr..', 'rwwrrrrrr.', 'rwrrrrrrr.', 'rrrrrrrrd.', '.rrrrrrd..', '..rrrrd...', '...rrd....', '....d.....'],
  { r: createColor(0xff4f6d), w: createColor(0xffd9e0), d: createColor(0xc22a55) },
)

const createCell = () => new Bitmap(CELL_SIZE, CELL_SIZE)

/** `legOffset` is the leg offset, `bodyOffsetY` the body offset and `tailOffsetY` the tail offset, all in pixels. */
function createFoxFrame(legOffset: number, bodyOffsetY: number, tailOffsetY: number): Bitmap {
  const hipY = 27 - bodyOffsetY
  return createCell()
    .drawLine(13, hipY - 1, 8, hipY - 2 - tailOffsetY * 0.5, 4, DARK_FUR_COLOR)
    .drawLine(9, hipY - 2.5 - tailOffsetY * 0.5, 6, hipY - 3 - tailOffsetY, 5.5, FUR_COLOR)
    .drawLine(5.5, hipY - 3 - tailOffsetY, 3.5, hipY - 3.5 - tailOffsetY * 1.4, 4, CREAM_COLOR)
    .drawLine(17.5, hipY, 17.5 - legOffset, 30 - Math.max(0, legOffset / 3), 2.2, PAW_COLOR)
    .fillEllipse(16, hipY - 2, 4, 4, FUR_COLOR)
    .fillEllipse(17.5, hipY - 2, 2, 3, CREAM_COLOR)
    .drawLine(14.5, hipY + 1, 14.5 + legOffset, 30 - Math.max(0, -legOffset / 3), 2.2, PAW_COLOR)
    .drawImage(HEAD_IMAGE, 11, hipY - 15)
    .drawLine(12.5, hipY - 4.5, 19.5, hipY - 4.5, 2, SCARF_COLOR)
    .drawLine(12.5, hipY - 4.5, 10, hipY - 5 - tailOffsetY * 0.4, 2, SCARF_COLOR)
    .drawOutline(OUTLINE_COLOR)
}

function createBeetleFrame(phase: number): Bitmap {
  const image = createCell()
  for (const legIndex of [0, 1, 2]) {
    image.drawLine(
      11 + legIndex * 4,
      27,
      11 + legIndex * 4 + 1.5 * Math.sin(phase + legIndex * Math.PI),
      30.5,
      1.4,
      PAW_COLOR,
    )
  }
  return image
    .drawLine(23, 24, 25, 20, 1.5, CREAM_COLOR)
    .fillEllipse(21.5, 25.5, 3.5, 3, createColor(0x54386b))
    .fillShape(
      (x, y) => y < 28 && Math.hypot(x - 14.5, y - 27) < 7.5,
      (_, y) => createColor(y > 25 ? 0x7c2f9e : 0xb455d6),
    )
    .fillEllipse(13, 22.5, 2.5, 1.2, createColor(0xf0c2ff))
    .fillRectangle(22, 24, 2, 2, FLAME_CORE_COLOR)
    .fillRectangle(23, 25, 1, 1, OUTLINE_COLOR)
    .drawOutline(OUTLINE_COLOR)
}

function createBatFrame(phase: number): Bitmap {
  const [image, tipPosition] = [createCell(), 23 + 5 * Math.sin(phase)]
  for (const side of [-1, 1]) {
    image.fillPolygon(
      [
        [16, 24],
        [16 + side * 7, tipPosition - 3],
        [16 + side * 13, tipPosition + 1],
        [16 + side * 8, tipPosition + 2],
        [16, 29],
      ],
      createColor(0xc874e0),
    )
    image.drawLine(16 + side * 2, 23, 16 + side * 3, 20, 1.6, createColor(0x8a45b5))
  }
  return image
    .fillEllipse(16, 26, 4, 4.4, createColor(0x8a45b5))
    .fillRectangle(14, 24, 1, 2, FLAME_CORE_COLOR)
    .fillRectangle(18, 24, 1, 2, FLAME_CORE_COLOR)
    .drawOutline(OUTLINE_COLOR)
}

/** Draws a flame on `image`. `phase`, in radians, sets the position of the tip. */
function drawFlame(image: Bitmap, baseY: number, outerRadius: number, phase: number): Bitmap {
  for (const [scale, color] of [
    [1, FUR_COLOR],
    [0.75, FLAME_COLOR],
    [0.4, FLAME_CORE_COLOR],
  ] as const) {
    const radius = outerRadius * scale
    const tipPosition = [
      16 + Math.sin(phase) * radius * 0.5,
      baseY - radius * (2.3 + 0.3 * Math.cos(phase * 2)),
    ] as const
    image
      .fillEllipse(16, baseY, radius, radius, color)
      .fillPolygon([[16 - radius, baseY - 1], tipPosition, [16 + radius, baseY - 1]], color)
  }
  return image
}

function createSpringFrame(phase: number): Bitmap {
  const [baseY, width] = [26 + Math.round(Math.sin(phase)), 8.5 + Math.sin(phase) * 0.7]
  return createCell()
    .fillRectangle(13, 24, 6, 7, CREAM_COLOR)
    .fillShape(
      (x, y) => y < baseY && Math.hypot((x - 16) / width, (y - baseY) / 7) < 1,
      (_, y) => createColor(y > baseY - 2 ? 0xb82850 : 0xf5486a),
    )
    .fillEllipse(12, baseY - 3, 1.5, 1.5, CREAM_COLOR)
    .fillEllipse(18.5, baseY - 4, 2, 1.5, CREAM_COLOR)
    .drawOutline(OUTLINE_COLOR)
}

function createLanternFrame(glassColor: number): Bitmap {
  const ironColor = createColor(0x6b5670)
  return createCell()
    .fillRectangle(15, 16, 2, 15, ironColor)
    .fillRectangle(13, 29, 6, 2, ironColor)
    .fillRectangle(11, 6, 10, 11, ironColor)
    .fillPolygon(
      [
        [9, 7],
        [16, 1],
        [23, 7],
      ],
      createColor(0xc9483f),
    )
    .fillRectangle(12, 7, 8, 9, createColor(glassColor))
    .drawOutline(OUTLINE_COLOR)
}

function createDenFrame(): Bitmap {
  const createArchMask = (radius: number) => (x: number, y: number) =>
    y < 31 && Math.hypot(x - 16, Math.min(0, y - 22)) < radius
  const getStoneColor = (x: number, y: number) =>
    createColor(y % 5 === 0 || (x + Math.floor(y / 5) * 3) % 7 === 0 ? 0x6f6785 : 0xa59db5)
  return createCell()
    .fillRectangle(22, 3, 4, 10, createColor(0xb5533f))
    .fillShape(createArchMask(14.5), getStoneColor)
    .fillShape((x, y) => createArchMask(15)(x, y) && y < 13 + Math.sin(x) + Math.abs(x - 16) / 3, createColor(0x58ac48))
    .fillShape(createArchMask(7.5), PAW_COLOR)
    .fillShape(createArchMask(6), (_, y) => (y > 26 ? FLAME_CORE_COLOR : y > 20 ? FLAME_COLOR : FUR_COLOR))
    .drawOutline(OUTLINE_COLOR)
}

/** Each function creates the frame at `phase`, the position in the animation loop from 0 to 2π. */
const FRAME_FACTORIES: Record<Animation, (phase: number) => Bitmap> = {
  idle: (phase) => createFoxFrame(0, Math.sin(phase) > 0.1 ? 1 : 0, 3 + 1.5 * Math.cos(phase)),
  run: (phase) => createFoxFrame(4 * Math.sin(phase), Math.abs(Math.sin(phase)) > 0.5 ? 1 : 0, 1 + Math.cos(phase)),
  rise: () => createFoxFrame(-4, 1, -2),
  fall: (phase) => createFoxFrame(3, 1, 5 + Math.cos(phase)),
  beetle: createBeetleFrame,
  bat: createBatFrame,
  ember: (phase) => drawFlame(createCell(), 26, 3.8, phase).drawOutline(createColor(0x9c3a22)),
  heart: () => createCell().drawImage(HEART_IMAGE, 12, 20).drawOutline(OUTLINE_COLOR),
  spring: createSpringFrame,
  lantern: () => createLanternFrame(0x39405e),
  litLantern: (phase) => drawFlame(createLanternFrame(0xffe9a0), 13, 2.8, phase),
  den: createDenFrame,
  glow: () =>
    createCell().fill((x, y) => createColor(0xffffff, Math.max(0, 1 - Math.hypot(x - 15.5, y - 15.5) / 16) ** 1.6)),
}

export function createSpriteSheetImage(): Bitmap {
  const animationEntries = Object.entries(ANIMATIONS)
  const sheet = new Bitmap(
    CELL_SIZE * Math.max(...animationEntries.map(([, { frameCount }]) => frameCount)),
    CELL_SIZE * animationEntries.length,
  )
  for (const [row, [name, { frameCount }]] of animationEntries.entries()) {
    for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
      sheet.drawImage(
        FRAME_FACTORIES[name as Animation]((2 * Math.PI * frameIndex) / frameCount),
        frameIndex * CELL_SIZE,
        row * CELL_SIZE,
      )
    }
  }
  return sheet
}

import { Color, MathHelper, Random } from 'cna-run'
import { Bitmap, createColor } from '../../shared/assets/Bitmap.ts'
import { VIEW_SIZE } from '../view/Camera.ts'
import type { Palette } from './palettes.ts'

/** The horizontal period of the background layers, in pixels. */
const LAYER_WIDTH = 512

/** Quantises `amount` (0 to 1) to `bandCount` levels, with checkerboard dithering at the boundaries. */
function quantizeWithDither(amount: number, bandCount: number, x: number, y: number): number {
  return Math.floor(MathHelper.clamp(amount, 0, 1) * bandCount + ((x + y) % 2) * 0.3) / bandCount
}

/** Returns a function of x with the range -1 to 1 and the period `LAYER_WIDTH`. */
function createHeightFunction(
  random: Random,
  waveform: (angle: number) => number,
  frequencies: number[],
): (x: number) => number {
  const harmonics = frequencies.map((frequency) => ({ frequency, phase: random.nextDouble() * 2 * Math.PI }))
  const totalAmplitude = frequencies.reduce((sum, frequency) => sum + 1 / frequency, 0)
  return (x) =>
    harmonics.reduce(
      (sum, { frequency, phase }) => sum + waveform((2 * Math.PI * frequency * x) / LAYER_WIDTH + phase) / frequency,
      0,
    ) / totalAmplitude
}

/** Calls `draw` at `x`, and at the wrapped position when `x` is near an edge, so that the layer tiles seamlessly. */
function drawWrapped(x: number, draw: (x: number) => void): void {
  for (const wrappedX of [x - LAYER_WIDTH, x, x + LAYER_WIDTH])
    if (wrappedX > -60 && wrappedX < LAYER_WIDTH + 60) draw(wrappedX)
}

export function createSkyImage({ skyColors, sun, starCount, seed }: Palette): Bitmap {
  const random = new Random(seed)
  const image = new Bitmap(VIEW_SIZE.width, VIEW_SIZE.height).fill((x, y) => {
    const gradientPosition = quantizeWithDither(y / 165, 21, x, y) * (skyColors.length - 1)
    return Color.lerp(
      skyColors[Math.floor(gradientPosition)],
      skyColors[Math.ceil(gradientPosition)],
      gradientPosition % 1,
    )
  })
  for (let starIndex = 0; starIndex < starCount; starIndex++) {
    const [x, y] = [random.next(VIEW_SIZE.width), random.next(starCount)]
    image.fillRectangle(x, y, 1, 1, createColor(0xffffff, random.nextDouble() * (1.2 - y / starCount)))
  }
  for (const radiusScale of [2.6, 1.9, 1.35]) {
    image.fillEllipse(sun.x, sun.y, sun.radius * radiusScale, sun.radius * radiusScale, new Color(sun.color, 24))
  }
  return image.fillEllipse(sun.x, sun.y, sun.radius, sun.radius, sun.color)
}

export function createCloudImage({ cloudColor, seed }: Palette): Bitmap {
  const random = new Random(seed)
  const mask = new Bitmap(LAYER_WIDTH, 84)
  for (let left = 8; left < LAYER_WIDTH - 80; left += 75 + random.next(40)) {
    const [baseY, circleCount] = [28 + random.next(54), 4 + random.next(3)]
    for (let circleIndex = 0; circleIndex < circleCount; circleIndex++) {
      const radius = 5 + 8 * Math.sin((Math.PI * (circleIndex + 0.3)) / circleCount) * (0.6 + 0.5 * random.nextDouble())
      const centerX = left + 10 + circleIndex * 10
      mask.fillShape((x, y) => y < baseY && Math.hypot((x - centerX) / 1.3, y - baseY + 2) < radius, Color.White)
    }
  }
  const undersideColor = new Color(cloudColor, Math.round(cloudColor.a * 0.65))
  return new Bitmap(LAYER_WIDTH, 84).fill((x, y) =>
    !mask.getPixel(x, y).a ? null : mask.getPixel(x + 1, y + 3).a ? cloudColor : undersideColor,
  )
}

export function createMountainImage({
  mountainColors: [snowColor, litColor, shadedColor],
  skyColors,
  seed,
}: Palette): Bitmap {
  const random = new Random(seed)
  const image = new Bitmap(LAYER_WIDTH, 170)
  const fogColor = skyColors[skyColors.length - 1]
  for (const [index, slotIndex] of [0, 2, 4, 6, 1, 3, 5, 7].entries()) {
    const top = (index < 4 ? 6 : 34) + random.next(24)
    const slope = 0.95 + random.nextDouble() * 0.4
    const getRoughness = createHeightFunction(random, (angle) => Math.asin(Math.sin(angle)), [13, 29, 47])
    const peakX = slotIndex * 64 + random.next(30)
    image.fill((x, y) => {
      const offsetX = ((x - peakX + 1.5 * LAYER_WIDTH) % LAYER_WIDTH) - LAYER_WIDTH / 2
      const offsetY = y - top
      if (Math.abs(offsetX) > offsetY * slope + getRoughness(y + Math.sign(offsetX) * 50) * Math.min(offsetY / 4, 4))
        return null
      const isLit = offsetX > getRoughness(y * 2) * offsetY * 0.14
      const rockColor = isLit ? litColor : shadedColor
      const color = y < 40 + getRoughness(x * 3) * 5 ? Color.lerp(rockColor, snowColor, isLit ? 1 : 0.5) : rockColor
      return Color.lerp(color, fogColor, 0.6 * quantizeWithDither((y - 45) / 80, 8, x, y))
    })
  }
  return image
}

export function createHillImage({ hillColor, skyColors, seed }: Palette): Bitmap {
  const random = new Random(seed + 1)
  const getCrestHeight = createHeightFunction(random, Math.sin, [2, 3, 7])
  const image = new Bitmap(LAYER_WIDTH, 122).fillShape((x, y) => y > 28 + 18 * getCrestHeight(x), hillColor)
  for (let treeIndex = 0; treeIndex < 70; treeIndex++) {
    const height = 6 + random.next(7)
    drawWrapped(random.next(LAYER_WIDTH), (x) => drawPine(image, x, 31 + 18 * getCrestHeight(x), height, hillColor))
  }
  return applyFog(image, skyColors[skyColors.length - 1], 0.4)
}

export function createForestImage({ forestColor, hillColor, hasPines, seed }: Palette): Bitmap {
  const random = new Random(seed + 2)
  const getCrestHeight = createHeightFunction(random, Math.sin, [2, 5])
  const image = new Bitmap(LAYER_WIDTH, 104).fillShape((x, y) => y > 50 + 10 * getCrestHeight(x), forestColor)
  for (let treeIndex = 0; treeIndex < 44; treeIndex++) {
    const [height, isPine] = [16 + random.next(24), hasPines || random.next(3) === 0]
    drawWrapped(random.next(LAYER_WIDTH), (x) => {
      const baseY = 54 + 10 * getCrestHeight(x)
      if (isPine) return drawPine(image, x, baseY, height, forestColor)
      const [crownY, radius] = [baseY - height * 0.6, height * 0.26]
      image
        .fillRectangle(x - 1, crownY, 2, height, forestColor)
        .fillEllipse(x, crownY - radius * 0.5, radius, radius, forestColor)
      for (const side of [-0.7, 0.7])
        image.fillEllipse(x + side * radius, crownY + 2, radius * 0.8, radius * 0.7, forestColor)
    })
  }
  return applyFog(image, hillColor, 0.6)
}

function drawPine(image: Bitmap, centerX: number, baseY: number, height: number, color: Color): void {
  const top = Math.round(baseY - height)
  const getHalfWidth = (offsetY: number) => 0.3 + offsetY * 0.2 + (offsetY % 5) * 0.4
  image.fillRectangle(centerX - 12, top, 24, height, (x, y) =>
    Math.abs(x - centerX) < getHalfWidth(y - top) ? color : null,
  )
}

/** Blends the lower part of `image` towards `fogColor`, by at most `amount`. */
function applyFog(image: Bitmap, fogColor: Color, amount: number): Bitmap {
  return image.fill((x, y) => {
    const color = image.getPixel(x, y)
    return color.a
      ? Color.lerp(color, fogColor, amount * quantizeWithDither((y / image.height - 0.35) * 1.8, 6, x, y))
      : null
  })
}

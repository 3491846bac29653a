import { type Color, Random } from 'cna-run'
import { Bitmap, createColor } from '../../shared/assets/Bitmap.ts'
import { OpenSide, TileRow } from '../view/drawTiles.ts'
import { TILE_SIZE } from '../world/Level.ts'
import { OUTLINE_COLOR, type Palette } from './palettes.ts'

const WOOD_COLORS = [createColor(0xe6b573), createColor(0xb87c4b), createColor(0x7c4a36), createColor(0x553030)]

export function createTileSheetImage(palette: Palette): Bitmap {
  const random = new Random(palette.seed)
  const sheet = new Bitmap(16 * TILE_SIZE, 5 * TILE_SIZE).drawImage(createSpikesTile(), 0, TileRow.Spikes * TILE_SIZE)
  for (let column = 0; column < 16; column++) {
    const drawCell = (image: Bitmap, row: number) => sheet.drawImage(image, column * TILE_SIZE, row * TILE_SIZE)
    drawCell(createGroundTile(palette, column, random), TileRow.Ground)
    drawCell(createGroundTile(palette, column, random), TileRow.Ground + 1)
    drawCell(createPlankTile(column), TileRow.Plank)
    drawCell(createPlantTile(palette, column, random), TileRow.Plants)
  }
  return sheet
}

function createGroundTile({ turfColors, soilColors }: Palette, openSides: number, random: Random): Bitmap {
  const soilImage = new Bitmap(TILE_SIZE, TILE_SIZE).fill(soilColors[1])
  for (let speckIndex = 0; speckIndex < 5; speckIndex++)
    soilImage.fillRectangle(random.next(14), random.next(16), 2, 1, soilColors[2])
  const [stoneX, stoneY] = [4 + random.next(8), 4 + random.next(8)]
  if (openSides || random.next(2))
    soilImage.fillEllipse(stoneX, stoneY + 1, 3, 2, soilColors[2]).fillEllipse(stoneX, stoneY, 2.5, 1.6, soilColors[0])

  const getEdgeDistance = (sideFlag: number, distance: number) => (openSides & sideFlag ? distance : TILE_SIZE)
  return new Bitmap(TILE_SIZE, TILE_SIZE).fill((x, y) => {
    const sideDistance = Math.min(getEdgeDistance(OpenSide.Left, x), getEdgeDistance(OpenSide.Right, TILE_SIZE - 1 - x))
    const [topDistance, bottomDistance] = [
      getEdgeDistance(OpenSide.Top, y),
      getEdgeDistance(OpenSide.Bottom, TILE_SIZE - 1 - y),
    ]
    const turfDepth = [4, 5, 6, 5, 4, 4, 5, 4][x % 8] + (sideDistance < 2 ? 2 : 0)
    if (sideDistance + topDistance < 1 || sideDistance + bottomDistance < 2) return null
    if (topDistance < turfDepth)
      return turfColors[
        topDistance < 2 && sideDistance > 0 ? 0 : topDistance < turfDepth - 1 && sideDistance > 0 ? 1 : 2
      ]
    if (sideDistance === 0 || bottomDistance === 0 || sideDistance + bottomDistance === 2 || topDistance === turfDepth)
      return soilColors[3]
    if (sideDistance === 1 || bottomDistance < 3 || topDistance < turfDepth + 3) return soilColors[2]
    return soilImage.getPixel(x, y)
  })
}

function createPlankTile(openSides: number): Bitmap {
  const image = new Bitmap(TILE_SIZE, TILE_SIZE).fillRectangle(
    0,
    0,
    TILE_SIZE,
    6,
    (_, y) => WOOD_COLORS[[0, 1, 1, 1, 2, 3][y]],
  )
  image.fillRectangle(7, 1, 1, 4, WOOD_COLORS[2]).fillRectangle(15, 1, 1, 4, WOOD_COLORS[2])
  if (openSides & OpenSide.Left)
    image.fillRectangle(0, 0, 1, 6, WOOD_COLORS[3]).fillRectangle(3, 6, 3, 3, WOOD_COLORS[3])
  if (openSides & OpenSide.Right)
    image.fillRectangle(15, 0, 1, 6, WOOD_COLORS[3]).fillRectangle(10, 6, 3, 3, WOOD_COLORS[3])
  return image
}

function createSpikesTile(): Bitmap {
  const getSteelColor = (x: number) => createColor(x % 5 === 4 || x % 5 === 0 ? 0x9aa3c0 : 0xf4f7ff)
  return new Bitmap(TILE_SIZE, TILE_SIZE)
    .fillShape((x, y) => x > 1 && Math.abs(((x - 1) % 5) - 2.5) < (y - 6) / 4.4, getSteelColor)
    .drawOutline(OUTLINE_COLOR)
}

/** Creates a decoration tile. `variantIndex` selects whether a flower, bush or stone is added to the grass. */
function createPlantTile(
  { turfColors, leafColors, flowerColors, soilColors }: Palette,
  variantIndex: number,
  random: Random,
): Bitmap {
  const image = new Bitmap(TILE_SIZE, TILE_SIZE)
  if (variantIndex === 0 || variantIndex === 7) {
    for (const [x, y] of [
      [5, 14],
      [11, 14],
      [8, 11],
    ])
      drawFoliage(image, x, y, 4.5, leafColors)
  } else if (variantIndex === 12)
    image.fillEllipse(8, 16, 5, 5, soilColors[2]).fillEllipse(8.5, 15, 3.5, 3, soilColors[0])
  for (let bladeIndex = 0; bladeIndex < 4; bladeIndex++) {
    const height = 1 + random.next(3)
    image.fillRectangle(random.next(TILE_SIZE), TILE_SIZE - height, 1, height, turfColors[bladeIndex % 2])
  }
  if (variantIndex % 3 === 2) {
    const [x, y, petalColor] = [3 + random.next(10), 9 + random.next(3), flowerColors[random.next(flowerColors.length)]]
    image
      .fillRectangle(x, y, 1, 8, turfColors[2])
      .fillRectangle(x - 1, y, 3, 1, petalColor)
      .fillRectangle(x, y - 1, 1, 3, petalColor)
  }
  return image
}

export function createTreeImage({ leafColors, hasPines, seed }: Palette): Bitmap {
  const random = new Random(seed)
  const tree = new Bitmap(64, 80)
  const getBarkColor = (x: number) => WOOD_COLORS[x > 32 ? 2 : 3]
  tree.fillShape((x, y) => y > 30 && Math.abs(x - 32) < 3 + Math.max(0, y - 73) / 2, getBarkColor)
  if (hasPines) {
    for (let tierIndex = 4; tierIndex >= 0; tierIndex--) {
      const [top, height] = [2 + tierIndex * 10, 16 + tierIndex * 2.5]
      tree.fillShape(
        (x, y) => y < top + height + 1.5 * Math.sin(x) && Math.abs(x - 32) < (y - top) * (0.6 + tierIndex * 0.08),
        (x, y) => leafColors[y > top + height - 4 + Math.sin(x * 0.9) * 2 ? 0 : x > 31 ? 1 : 2],
      )
    }
    return tree
  }
  tree.drawLine(32, 58, 20, 42, 3, WOOD_COLORS[3]).drawLine(33, 54, 45, 40, 3, WOOD_COLORS[2])
  const foliageCenters = [
    [32, 14],
    [20, 21],
    [44, 21],
    [13, 33],
    [51, 33],
    [32, 27],
    [23, 38],
    [41, 38],
  ]
  for (const [x, y] of foliageCenters) drawFoliage(tree, x, y, 10 + random.next(3), leafColors)
  return tree
}

/** Draws a circle of leaves with an irregular edge, lit from the upper right. */
function drawFoliage(image: Bitmap, centerX: number, centerY: number, radius: number, leafColors: Color[]): void {
  const getEdgeNoise = (x: number, y: number) => Math.sin(x * 1.3) * Math.sin(y * 1.5) * 0.13
  image.fillShape(
    (x, y) => Math.hypot(x - centerX, y - centerY) / radius < 1 + getEdgeNoise(x, y),
    (x, y) => {
      const shade = Math.hypot((x - centerX) / radius - 0.3, (y - centerY) / radius + 0.5) + getEdgeNoise(x, y)
      return leafColors[shade < 0.55 ? 0 : shade < 1.15 ? 1 : 2]
    },
  )
}

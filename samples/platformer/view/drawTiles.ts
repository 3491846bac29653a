import { Color, Rectangle, type SpriteBatch, Vector2 } from 'cna-run'
import { type Level, TILE_SIZE, Tile } from '../world/Level.ts'
import { VIEW_SIZE } from './Camera.ts'
import type { Theme } from './Theme.ts'

/** Bit flags for the exposed sides of a tile. The combined mask is the tile's column in `tiles.png`. */
export const OpenSide = { Top: 1, Right: 2, Bottom: 4, Left: 8 }
/** Row indices in `tiles.png`. `Ground` has two rows of variants. */
export const TileRow = { Ground: 0, Plank: 2, Spikes: 3, Plants: 4 }

/** Draws the visible tiles, selecting each tile's image from its neighbours. */
export function drawTiles(batch: SpriteBatch, theme: Theme, level: Level, topLeft: Vector2): void {
  const [left, top] = [Math.floor(topLeft.x / TILE_SIZE) - 1, Math.floor(topLeft.y / TILE_SIZE) - 1]
  const [position, sourceRectangle] = [new Vector2(), new Rectangle()]
  const drawCell = (x: number, y: number) =>
    batch.draw(
      theme.tiles,
      position,
      sourceRectangle.set(x * TILE_SIZE, y * TILE_SIZE, TILE_SIZE, TILE_SIZE),
      Color.White,
    )

  for (let row = top; row < top + VIEW_SIZE.height / TILE_SIZE + 3; row++) {
    for (let column = left; column < left + VIEW_SIZE.width / TILE_SIZE + 3; column++) {
      const tile = level.getTile(column, row)
      const variantIndex = Math.imul(column * 31 + row * 977, 0x9e3779b1) >>> 28
      position.set(column * TILE_SIZE, row * TILE_SIZE)
      if (tile === Tile.Ground) drawCell(getOpenSides(level, column, row), TileRow.Ground + (variantIndex % 2))
      else if (tile === Tile.Plank) drawCell(getOpenSides(level, column, row), TileRow.Plank)
      else if (tile === Tile.Spikes) drawCell(0, TileRow.Spikes)
      else if (level.getTile(column, row + 1) === Tile.Ground) drawCell(variantIndex, TileRow.Plants)
    }
  }
}

function getOpenSides(level: Level, column: number, row: number): number {
  const tile = level.getTile(column, row)
  return (
    (level.getTile(column, row - 1) === tile ? 0 : OpenSide.Top) +
    (level.getTile(column + 1, row) === tile ? 0 : OpenSide.Right) +
    (level.getTile(column, row + 1) === tile ? 0 : OpenSide.Bottom) +
    (level.getTile(column - 1, row) === tile ? 0 : OpenSide.Left)
  )
}

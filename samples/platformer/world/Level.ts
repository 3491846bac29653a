import { Vector2 } from 'cna-run'

/** The width and height of a tile, in world pixels. */
export const TILE_SIZE = 16

/** The tile characters of a `.level` file. */
export const Tile = {
  Air: ' ',
  Ground: '#',
  Plank: '=',
  Spikes: '^',
  Spring: 'S',
  Tree: 'T',
  Start: '@',
  Ember: 'o',
  Heart: '+',
  Lantern: 'L',
  Den: 'D',
  Beetle: 'b',
  Bat: 'v',
} as const

/** The immutable contents of a `.level` file. `World` stores the mutable state. */
export class Level {
  readonly columnCount: number

  constructor(
    readonly name: string,
    readonly theme: string,
    readonly music: string,
    readonly rows: readonly string[],
  ) {
    this.columnCount = Math.max(...rows.map((row) => row.length))
  }

  /** Parses `key: value` header lines, a `---` separator and the rows of tiles. */
  static parse(text: string): Level {
    const [header, tileText = ''] = text.split(/^---\n/m)
    const readHeaderField = (key: string) => {
      const value = new RegExp(`^${key}:(.+)$`, 'm').exec(header)?.[1].trim()
      if (!value) throw new Error(`The level header has no "${key}:" line before the "---" separator.`)
      return value
    }
    const rows = tileText.trimEnd().split('\n')
    const validTiles: string[] = Object.values(Tile)
    for (const [row, line] of rows.entries()) {
      const column = [...line].findIndex((character) => !validTiles.includes(character))
      if (column >= 0) throw new Error(`"${line[column]}" in row ${row + 1}, column ${column + 1} is not a valid tile.`)
    }
    const level = new Level(readHeaderField('name'), readHeaderField('theme'), readHeaderField('music'), rows)
    for (const tile of [Tile.Start, Tile.Den]) {
      if (level.findTilePositions(tile).length !== 1)
        throw new Error(`The level must contain exactly one "${tile}" tile.`)
    }
    return level
  }

  get width(): number {
    return this.columnCount * TILE_SIZE
  }

  get height(): number {
    return this.rows.length * TILE_SIZE
  }

  /**
   * Returns the tile in a cell. Out-of-range columns are ground, rows above the level are air, and rows below the level
   * repeat the last row.
   */
  getTile(column: number, row: number): string {
    if (column < 0 || column >= this.columnCount) return Tile.Ground
    return this.rows[Math.min(row, this.rows.length - 1)]?.[column] ?? Tile.Air
  }

  /** Returns the tile that contains the world position (`x`, `y`). */
  getTileAtPosition(x: number, y: number): string {
    return this.getTile(Math.floor(x / TILE_SIZE), Math.floor(y / TILE_SIZE))
  }

  /** Returns the bottom centre of every occurrence of `tile`, in world pixels. */
  findTilePositions(tile: string): Vector2[] {
    return this.rows.flatMap((line, row) =>
      [...line].flatMap((character, column) =>
        character === tile ? new Vector2(column + 0.5, row + 1).multiply(TILE_SIZE) : [],
      ),
    )
  }
}

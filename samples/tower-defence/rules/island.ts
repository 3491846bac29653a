import { Point, Vector3 } from 'cna-run'

/** `.` grass, `#` road, `P` portal, `K` keep, `t` trees, `r` rocks, `~` water; a space is outside the island. */
const MAP = [
  '   tt..rtt.   ',
  ' tt.........t ',
  'P####..####..t',
  '....#..#..#..t',
  't.r.#..#..#...',
  't...####..#...',
  ' .~~......###K',
  ' t~~~...r.....',
  '   ~t.....tt  ',
]

const COLUMN_COUNT = MAP[0].length
const ROW_COUNT = MAP.length

/** All tiles of the island. */
export const TILES = MAP.flatMap((row, y) => Array.from(row, (_, x) => new Point(x, y))).filter(isLand)

export const DIRECTIONS = [new Point(1, 0), new Point(0, 1), new Point(-1, 0), new Point(0, -1)]

/** The centres of the road tiles, from the portal to the keep, one unit apart. */
export const ROAD = traceRoad().map(getTileCenter)

export function getTerrain({ x, y }: Point): string {
  return MAP[y]?.[x] ?? ' '
}

export function isLand(tile: Point): boolean {
  return getTerrain(tile) !== ' '
}

/** Returns a tile's centre in world space. Tiles are unit squares at Y = 0, and the island is centred on the origin. */
export function getTileCenter({ x, y }: Point): Vector3 {
  return new Vector3(x + 0.5 - COLUMN_COUNT / 2, 0, y + 0.5 - ROW_COUNT / 2)
}

export function getTileAtPosition({ x, z }: Vector3): Point {
  return new Point(Math.floor(x + COLUMN_COUNT / 2), Math.floor(z + ROW_COUNT / 2))
}

function traceRoad(): Point[] {
  const road = TILES.filter((tile) => getTerrain(tile) === 'P')
  for (const tile of road) {
    const neighbors = DIRECTIONS.map((direction) => tile.add(direction))
    road.push(
      ...neighbors.filter(
        (neighbor) => '#K'.includes(getTerrain(neighbor)) && !road.some((visitedTile) => visitedTile.equals(neighbor)),
      ),
    )
  }
  return road
}

import { Vector2 } from 'cna-run'
import { type Level, TILE_SIZE, Tile } from './Level.ts'

/** The side of an enemy's square hitbox, in world pixels. Smaller than the sprite, to favour the player. */
export const ENEMY_SIZE = 9

/** An enemy follows a fixed path, so its position is a function of `timeSeconds` only. */
export interface Enemy {
  kind: 'beetle' | 'bat'
  getPosition(timeSeconds: number): Vector2
}

export function createEnemies(level: Level): Enemy[] {
  return [
    ...level.findTilePositions(Tile.Beetle).map((origin) => createBeetle(level, origin)),
    ...level.findTilePositions(Tile.Bat).map(createBat),
  ]
}

/** A beetle patrols up to three tiles to each side of `origin`, and reverses at a ledge or an obstacle. */
function createBeetle(level: Level, origin: Vector2): Enemy {
  const obstacleTiles: string[] = [Tile.Ground, Tile.Spikes, Tile.Spring]
  const floorTiles: string[] = [Tile.Ground, Tile.Plank]
  const canWalk = (x: number) =>
    !obstacleTiles.includes(level.getTileAtPosition(x, origin.y - 1)) &&
    floorTiles.includes(level.getTileAtPosition(x, origin.y))
  const getPatrolDistance = (stepX: number) => {
    let tileCount = 0
    while (tileCount < 3 && canWalk(origin.x + (tileCount + 1) * stepX)) tileCount++
    return tileCount * TILE_SIZE + 1
  }
  const [leftDistance, rightDistance] = [getPatrolDistance(-TILE_SIZE), getPatrolDistance(TILE_SIZE)]
  const patrolLength = leftDistance + rightDistance
  return {
    kind: 'beetle',
    getPosition: (timeSeconds) =>
      new Vector2(
        origin.x + rightDistance - Math.abs(((leftDistance + timeSeconds * 28) % (2 * patrolLength)) - patrolLength),
        origin.y,
      ),
  }
}

/** A bat follows a figure-eight path around `origin`. */
function createBat(origin: Vector2): Enemy {
  return {
    kind: 'bat',
    getPosition(timeSeconds) {
      const angle = timeSeconds * 1.3 + origin.x
      return new Vector2(origin.x + 30 * Math.sin(angle), origin.y + 12 * Math.sin(2 * angle))
    },
  }
}

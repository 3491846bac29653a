import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Random, Vector2 } from 'cna-run'
import { Arena } from './Arena.ts'
import { Enemy, type EnemyKind } from './Enemy.ts'
import { FIELD } from './field.ts'
import type { ShipInput } from './Ship.ts'

const ANGLE_RIGHT = 0

/** Creates an arena in which no wave starts and the ship's shield has expired. */
function createEmptyArena(): Arena {
  const arena = new Arena(() => {}, new Random(1))
  arena.waveSeconds = Number.NEGATIVE_INFINITY
  runSeconds(arena, 3)
  return arena
}

function runSeconds(arena: Arena, seconds: number, input: Partial<ShipInput> = {}): void {
  for (let tick = 0; tick < seconds * 60; tick++) {
    arena.update({ direction: Vector2.Zero, fireAngle: null, bombPressed: false, ...input }, 1 / 60)
  }
}

/** Adds a solid enemy `offsetX` pixels to the right of the ship. */
function addEnemy(arena: Arena, kind: EnemyKind, offsetX: number): Enemy {
  const enemy = new Enemy(kind, arena.ship.position.add(new Vector2(offsetX, 0)), Vector2.Zero)
  arena.enemies.push(enemy)
  return enemy
}

test('the ship stays inside the field', () => {
  const arena = createEmptyArena()
  runSeconds(arena, 5, { direction: new Vector2(-0.7, -0.7) })
  assert.ok(Vector2.distance(arena.ship.position, new Vector2(FIELD.left + 10, FIELD.top + 10)) < 2)
})

test("a kill awards the enemy's points times the multiplier, and the dropped gem raises the multiplier", () => {
  const arena = createEmptyArena()
  arena.score.gemCount = 14
  addEnemy(arena, 'seeker', 90)
  runSeconds(arena, 1.5, { fireAngle: ANGLE_RIGHT })
  assert.deepEqual([arena.enemies.length, arena.score.points, arena.score.multiplier], [0, 50 * 3, 4])
})

test('a splitter is destroyed by six hits and spawns three shards', () => {
  const arena = createEmptyArena()
  const splitter = addEnemy(arena, 'splitter', 150)
  for (let tick = 0; tick < 60 && !splitter.isDestroyed; tick++) runSeconds(arena, 1 / 60, { fireAngle: ANGLE_RIGHT })
  assert.equal(splitter.health, 0)
  assert.deepEqual(
    arena.enemies.map((enemy) => enemy.kind),
    ['shard', 'shard', 'shard'],
  )
})

test('a dodger evades bullets that kill a seeker', () => {
  const survivesGunfire = (kind: EnemyKind) => {
    const arena = createEmptyArena()
    const enemy = addEnemy(arena, kind, 400)
    runSeconds(arena, 1, { fireAngle: ANGLE_RIGHT })
    return !enemy.isDestroyed
  }
  assert.deepEqual([survivesGunfire('dodger'), survivesGunfire('seeker')], [true, false])
})

test('a collision removes a life and resets the multiplier, and the respawned ship is shielded', () => {
  const arena = createEmptyArena()
  arena.score.gemCount = 40
  addEnemy(arena, 'seeker', 0)
  runSeconds(arena, 2)
  assert.deepEqual([arena.lives, arena.score.multiplier, arena.ship.isDestroyed], [2, 1, false])
  addEnemy(arena, 'seeker', 0)
  runSeconds(arena, 1)
  assert.equal(arena.lives, 2)
})

test('an enemy causes no damage while warping in', () => {
  const arena = createEmptyArena()
  arena.enemies.push(new Enemy('seeker', arena.ship.position.clone()))
  runSeconds(arena, 0.8)
  assert.equal(arena.lives, 3)
  runSeconds(arena, 0.2)
  assert.equal(arena.lives, 2)
})

test('a bomb destroys enemies without awarding points, and deals 30 damage to the core', () => {
  const arena = createEmptyArena()
  addEnemy(arena, 'splitter', -500)
  const core = addEnemy(arena, 'core', 400)
  core.cooldownSeconds = 60
  runSeconds(arena, 0.9, { bombPressed: true })
  assert.deepEqual(arena.enemies, [core])
  assert.deepEqual([arena.bombCount, arena.score.points, core.health], [2, 0, core.definition.health - 30])
})

test('the game is lost if there is no input', () => {
  const arena = new Arena(() => {}, new Random(1))
  runSeconds(arena, 60)
  assert.deepEqual([arena.outcome, arena.lives], ['lost', 0])
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Point } from 'cna-run'
import { Battle } from './Battle.ts'
import {
  BREAK_SECONDS,
  CREEPS,
  type CreepKind,
  STARTING_GOLD,
  STARTING_LIVES,
  TOWERS,
  type TowerKind,
} from './balance.ts'
import { Creep } from './Creep.ts'
import { getTerrain, getTileAtPosition, ROAD } from './island.ts'
import { getYaw } from './yaw.ts'

const GRASS_TILE = new Point(3, 3)

function runUntil(battle: Battle, condition: () => unknown): void {
  for (let tick = 0; !condition(); tick++) {
    assert.ok(tick < 36_000, `${condition} is still false after 36,000 ticks`)
    battle.update(1 / 60)
  }
}

/** Creates a battle with one tower, and one creep at each of `distances` along the road. */
function createBattle(towerKind: TowerKind, creepKind: CreepKind, ...distances: number[]): Battle {
  const battle = new Battle()
  battle.buildTower(GRASS_TILE, towerKind)
  battle.creeps = distances.map((distance) => Object.assign(new Creep(creepKind), { distance }))
  return battle
}

test('the road leads from the portal to the keep', () => {
  assert.match(ROAD.map((position) => getTerrain(getTileAtPosition(position))).join(''), /^P#{22}K$/)
})

test('building requires an empty grass tile and enough gold', () => {
  const battle = new Battle()
  const [roadTile, treeTile, waterTile, skyTile] = [new Point(1, 2), new Point(0, 4), new Point(2, 6), new Point(-1, 0)]
  for (const tile of [roadTile, treeTile, waterTile, skyTile]) assert.equal(battle.buildTower(tile, 'ballista'), false)
  assert.ok(battle.buildTower(GRASS_TILE, 'cannon'))
  assert.equal(battle.buildTower(new Point(5, 3), 'cannon'), false)
  assert.equal(battle.gold, STARTING_GOLD - TOWERS.cannon.cost)
})

test('building on a tower upgrades the tower at most twice, and selling refunds a fraction of the total cost', () => {
  const battle = Object.assign(new Battle(), { gold: 1000 })
  const results = (['ballista', 'frost', 'frost', 'frost'] as const).map((kind) => battle.buildTower(GRASS_TILE, kind))
  assert.deepEqual(results, [true, true, true, false])
  assert.deepEqual(
    battle.towers.map(({ kind, level, damage }) => [kind, level, damage]),
    [['ballista', 3, 36]],
  )
  assert.equal(battle.gold, 780)
  battle.sellTower(GRASS_TILE)
  assert.deepEqual([battle.gold, battle.towers], [934, []])
})

test('a wave starts automatically after the break, and starting a wave early awards gold', () => {
  const [automaticBattle, earlyBattle] = [new Battle(), new Battle()]
  runUntil(automaticBattle, () => automaticBattle.waveNumber === 1)
  earlyBattle.startWave()
  earlyBattle.startWave()
  assert.deepEqual(
    [automaticBattle.gold, earlyBattle.gold, earlyBattle.waveNumber],
    [STARTING_GOLD, STARTING_GOLD + BREAK_SECONDS, 1],
  )
})

test('a tower rotates towards the leading creep in range before firing', () => {
  const battle = createBattle('ballista', 'golem', 2, 3, 15)
  runUntil(battle, () => battle.projectiles.length)
  const [{ tower, target }] = battle.projectiles
  assert.equal(target, battle.creeps[1])
  assert.equal(tower.yaw, getYaw(tower.position, target.position))
})

test('a cannonball deals splash damage, and a bolt does not', () => {
  for (const [kind, expected] of [
    ['cannon', [false, true, true]],
    ['ballista', [false, false, true]],
  ] as const) {
    const battle = createBattle(kind, 'golem', 1, 3, 3.5)
    const getDamagedFlags = () => battle.creeps.map((creep) => creep.health < creep.maxHealth)
    runUntil(battle, () => getDamagedFlags().includes(true))
    assert.deepEqual(getDamagedFlags(), expected)
  }
})

test('frost halves the speed of a creep', () => {
  const battle = createBattle('frost', 'golem', 3)
  const [golem] = battle.creeps
  runUntil(battle, () => golem.chillSeconds > 0)
  const previousDistance = golem.distance
  battle.update(0.1)
  assert.equal((golem.distance - previousDistance).toFixed(6), '0.040000')
})

test('a kill awards the bounty once, and a creep that reaches the keep removes a life', () => {
  const battle = createBattle('ballista', 'slime', 1, 21)
  const { gold } = battle
  runUntil(battle, () => battle.creeps.length + battle.projectiles.length === 0)
  assert.deepEqual([battle.gold, battle.lives], [gold + CREEPS.slime.bounty, STARTING_LIVES - 1])
})

test('towers bought with only the starting gold lose the battle after wave 2', () => {
  const battle = new Battle()
  for (const x of [3, 5, 6]) battle.buildTower(new Point(x, 3), 'ballista')
  runUntil(battle, () => battle.state === 'lost')
  assert.ok(battle.waveNumber > 2)
})

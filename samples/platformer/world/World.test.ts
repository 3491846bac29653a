import assert from 'node:assert/strict'
import { test } from 'node:test'
import type { FoxInput } from './Fox.ts'
import { Level } from './Level.ts'
import { World } from './World.ts'

const HEADER = 'name: Test\ntheme: meadow\nmusic: day\n---\n'
const JUMP_INPUT = { jumpPressed: true, jumpHeld: true }
const createWorld = (...rows: string[]) => new World(Level.parse(HEADER + rows.join('\n')))

function runTicks(world: World, input: Partial<FoxInput> = {}, tickCount = 1): void {
  for (let tick = 0; tick < tickCount; tick++) {
    world.update({ moveX: 0, jumpPressed: false, jumpHeld: false, ...input }, 1 / 60)
  }
}

function runUntil(world: World, input: Partial<FoxInput>, condition: () => boolean): void {
  for (let tick = 0; !condition(); tick++) {
    assert.ok(tick < 600, `${condition} is still false after 600 ticks`)
    runTicks(world, input)
  }
}

test('a held jump passes through a plank three tiles up and lands on top, but a tapped jump does not', () => {
  for (const jumpHeld of [true, false]) {
    const world = createWorld('', '=', '', '@   D', '#####')
    runTicks(world, JUMP_INPUT)
    runUntil(world, { jumpHeld }, () => world.fox.isGrounded)
    assert.equal(world.fox.y, jumpHeld ? 16 : 64)
  }
})

test('a jump is accepted 4 ticks after leaving a ledge, but not 10 ticks after', () => {
  for (const delayTicks of [4, 10]) {
    const world = createWorld('@        D', '##       #', '##       #', '##       #')
    runUntil(world, { moveX: 1 }, () => !world.fox.isGrounded)
    runTicks(world, {}, delayTicks)
    runTicks(world, JUMP_INPUT)
    assert.equal(world.fox.velocityY < 0, delayTicks === 4)
  }
})

test('a jump pressed just before landing is buffered', () => {
  const world = createWorld('@', '', '', '    D', '#####')
  runUntil(world, {}, () => world.fox.y > 52)
  runTicks(world, JUMP_INPUT)
  assert.ok(world.fox.velocityY > 0)
  runUntil(world, {}, () => world.fox.lastAction === 'jump')
})

test('corner correction moves a jumping fox around a ceiling corner', () => {
  const world = createWorld('', '', '#', '', ' @  D', '#####')
  world.fox.x = 18
  runTicks(world, JUMP_INPUT)
  runUntil(world, { jumpHeld: true }, () => world.fox.y < 40)
  assert.equal(world.fox.x, 21)
})

test('spikes remove a heart, and the fox respawns at the lantern with the collected items', () => {
  const world = createWorld('@o+ L ^ D', '#########')
  runUntil(world, { moveX: 1 }, () => world.state === 'hurt')
  runUntil(world, {}, () => world.state === 'playing')
  assert.deepEqual([world.fox.x, world.heartCount, world.collectedEmberCount], [72, 3, 1])
})

test('falling into a pit with the last heart loses the level', () => {
  const world = createWorld('@        D', '#        #')
  runUntil(world, { moveX: 1 }, () => world.state === 'lost')
  assert.equal(world.heartCount, 0)
})

test('a beetle damages the fox from the side and is defeated from above', () => {
  const sideHitWorld = createWorld('@  b   D', '########')
  runUntil(sideHitWorld, { moveX: 1 }, () => sideHitWorld.state === 'hurt')
  const stompWorld = createWorld(' @', '', '#b# D', '#####')
  runUntil(stompWorld, {}, () => stompWorld.enemies.size === 0)
  assert.equal(stompWorld.heartCount, 3)
})

test('a level parse error names the cause', () => {
  assert.throws(() => createWorld('@ D', '#?#'), /"\?" in row 2, column 2/)
  assert.throws(() => createWorld('@', '#'), /exactly one "D"/)
  assert.throws(() => Level.parse('---\n@D'), /"name:"/)
})

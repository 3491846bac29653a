// Records a bot winning the level. Run after changing the game: node --import tsx samples/shooter/make-replay.ts
import assert from 'node:assert/strict'
import { fileURLToPath } from 'node:url'
import { Buttons, MathHelper, Vector2 } from 'cna-run'
import { startGame, type VirtualGamePad } from 'cna-run/testing'
import Afterglow from './game.ts'
import type { Arena } from './rules/Arena.ts'
import { createPolarVector, getFieldCenter } from './rules/field.ts'
import { ArenaScreen } from './screens/ArenaScreen.ts'

/** Sets the `gamePad` input for one tick: avoids enemies, collects gems and shoots at the nearest enemy. */
function updateBotInput({ ship, enemies, gems }: Arena, gamePad: VirtualGamePad): void {
  const getDistanceToShip = (position: Vector2) => Vector2.distance(position, ship.position)
  let steering = getFieldCenter()
    .subtract(ship.position)
    .multiply(1 / 500)
  for (const gem of gems)
    steering = steering.add(createPolarVector(ship.getAngleTo(gem), 90 / (60 + getDistanceToShip(gem.position))))
  for (const enemy of enemies) {
    const clearance = Math.max(1, getDistanceToShip(enemy.position) - enemy.radius)
    steering = steering.add(createPolarVector(enemy.getAngleTo(ship) + 0.5, (130 / clearance) ** 3))
  }
  setStickPosition(gamePad, 'left', steering.multiply(1 / Math.max(1, steering.length())))

  const [target] = enemies.toSorted((a, b) => getDistanceToShip(a.position) - getDistanceToShip(b.position))
  setStickPosition(gamePad, 'right', target ? createPolarVector(ship.getAngleTo(target)) : Vector2.Zero)
  gamePad.pullTrigger('right', Number(target?.isSolid === true && target.overlaps(ship, 18)))
}

/** Quantises the stick position to multiples of 1/16, which reduces the size of the recording. */
function setStickPosition(gamePad: VirtualGamePad, side: 'left' | 'right', { x, y }: Vector2): void {
  const quantizeAxis = (value: number) => MathHelper.clamp(Math.round(value * 16) / 16, -1, 1)
  gamePad.moveStick(side, quantizeAxis(x), quantizeAxis(-y))
}

const resolveSamplePath = (name: string) => fileURLToPath(new URL(name, import.meta.url))

using play = startGame(Afterglow, { directory: resolveSamplePath('.'), record: resolveSamplePath('win.replay') })
const gamePad = play.connectGamePad()
play.step(30)
gamePad.press(Buttons.A)
play.step()

const screen = play.game.screens.top
assert.ok(screen instanceof ArenaScreen)
const { arena } = screen
play.stepUntil(({ screens }) => {
  updateBotInput(arena, gamePad)
  return screens.top !== screen
}, 36_000)
play.step(60)
assert.equal(arena.outcome, 'won')
console.log(`Won in ${play.frame} ticks, with ${arena.score.points} points and ${arena.lives} lives remaining.`)

import { Keys, Vector2 } from 'cna-run'
import type { Play } from 'cna-run/testing'
import type Emberfox from './game.ts'
import { EmberfoxTitleScreen } from './screens/EmberfoxTitleScreen.ts'
import { LevelScreen } from './screens/LevelScreen.ts'
import { ENEMY_SIZE } from './world/enemies.ts'
import { Fox, type FoxInput } from './world/Fox.ts'
import type { Level } from './world/Level.ts'
import { World } from './world/World.ts'

/** Steps the game until the top screen is an instance of `screenClass`, and returns that screen. */
export async function waitForScreen<S>(play: Play<Emberfox>, screenClass: new (...args: never[]) => S): Promise<S> {
  await play.stepUntilAsync((game) => game.screens.top instanceof screenClass, 600)
  return play.game.screens.top as S
}

/** Waits for the title screen, starts the selected level and returns its screen. */
export async function enterLevel(play: Play<Emberfox>): Promise<LevelScreen> {
  await waitForScreen(play, EmberfoxTitleScreen)
  play.pressKey(Keys.Enter)
  return waitForScreen(play, LevelScreen)
}

/** Wins the level with keyboard input. The level must be in its initial state. */
export function winLevel(play: Play<Emberfox>, { world }: LevelScreen): void {
  const heldKeys = new Set<Keys>()
  const setKeyState = (key: Keys, isDown: boolean) => {
    if (!isDown && heldKeys.delete(key)) play.keyUp(key)
    if (isDown && !heldKeys.has(key)) play.keyDown(key)
    if (isDown) heldKeys.add(key)
  }
  for (const { moveX, jumpHeld } of planRoute(world.level, play.game.targetElapsedTime.totalSeconds)) {
    setKeyState(Keys.Left, moveX < 0)
    setKeyState(Keys.Right, moveX > 0)
    setKeyState(Keys.Space, jumpHeld)
    play.step()
  }
  for (const key of heldKeys) play.keyUp(key)
}

/** The number of ticks between input changes, which approximates the input rate of a fast player. */
const TICKS_PER_MOVE = 8
const MOVES = [1, 0, -1].flatMap((moveX) => [false, true].map((jumpHeld) => ({ moveX, jumpHeld })))

interface SearchNode {
  fox: Fox
  timeSeconds: number
  inputs: FoxInput[]
  parent?: SearchNode
}

/** Returns the input for each tick of a route that reaches the den without damage. Uses best-first search. */
function planRoute(level: Level, stepSeconds: number): FoxInput[] {
  const world = new World(level)
  const estimateCost = ({ fox, timeSeconds }: SearchNode) => Math.abs(world.den.x - fox.x) + timeSeconds * 40
  const openNodes: SearchNode[] = [{ fox: world.fox, timeSeconds: 0, inputs: [] }]
  const visitedKeys = new Set<string>()
  for (let node = openNodes.pop(); node; node = openNodes.sort((a, b) => estimateCost(b) - estimateCost(a)).pop()) {
    if (node.fox.overlapsSquare(world.den, 8)) return reconstructRoute(node)
    for (const move of MOVES) {
      const child = simulateMove(world, node, move, stepSeconds)
      if (!child) continue
      const { x, y, velocityY } = child.fox
      const key = [x / 6, y / 6, velocityY / 80, Number(move.jumpHeld)].map(Math.round).join()
      if (!visitedKeys.has(key)) openNodes.push(child)
      visitedKeys.add(key)
    }
  }
  throw new Error(`No route to the den was found in the level "${level.name}".`)
}

function simulateMove(
  world: World,
  parent: SearchNode,
  move: (typeof MOVES)[number],
  elapsedSeconds: number,
): SearchNode | undefined {
  const child: SearchNode = {
    fox: Object.assign(new Fox(Vector2.Zero), parent.fox),
    timeSeconds: parent.timeSeconds,
    inputs: [],
    parent,
  }
  for (let tick = 0; tick < TICKS_PER_MOVE; tick++) {
    const input = { ...move, jumpPressed: tick === 0 && move.jumpHeld && !parent.inputs.at(-1)?.jumpHeld }
    child.inputs.push(input)
    child.timeSeconds += elapsedSeconds
    child.fox.update(world.level, input, elapsedSeconds)
    if (child.fox.hasHitHazard(world.level)) return undefined
    for (const enemy of world.enemies)
      if (child.fox.overlapsSquare(enemy.getPosition(child.timeSeconds), ENEMY_SIZE)) return undefined
  }
  return child
}

function reconstructRoute({ parent, inputs }: SearchNode): FoxInput[] {
  return parent ? [...reconstructRoute(parent), ...inputs] : inputs
}

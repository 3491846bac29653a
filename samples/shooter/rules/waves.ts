import { MathHelper, type Random, Vector2 } from 'cna-run'
import type { EnemyKind } from './Enemy.ts'
import { createPolarVector, FIELD, getFieldCenter } from './field.ts'

/** Each function returns the spawn position of the enemy at `index` in a group of `count`. */
export const formations = {
  scattered: (_index: number, _count: number, random: Random) =>
    getFieldPosition(random.nextDouble(), random.nextDouble()),
  corners: (index: number, _count: number, random: Random) =>
    getFieldPosition((index % 2) * 0.9 + random.nextDouble() / 10, ((index >> 1) % 2) * 0.8 + random.nextDouble() / 5),
  walls: (index: number, count: number) => getFieldPosition(index % 2, (index >> 1) / (count / 2 - 1)),
  ring: (index: number, count: number) =>
    getFieldCenter().add(createPolarVector((MathHelper.TwoPi * index) / count, 275)),
  top: () => getFieldPosition(0.5, 0.15),
}

/** Enemies that spawn together, `startSeconds` after the start of their wave. */
export type SpawnGroup = readonly [
  startSeconds: number,
  count: number,
  kind: EnemyKind,
  formation: keyof typeof formations,
]

/** The waves in order. A wave ends when all its groups have spawned and all enemies are destroyed. */
export const WAVES: readonly { name: string; groups: readonly SpawnGroup[] }[] = [
  {
    name: 'First light',
    groups: [
      [0, 8, 'drifter', 'scattered'],
      [3, 4, 'seeker', 'corners'],
      [6, 8, 'seeker', 'corners'],
    ],
  },
  {
    name: 'Closing in',
    groups: [
      [0, 12, 'seeker', 'walls'],
      [2, 10, 'drifter', 'scattered'],
      [6, 16, 'seeker', 'ring'],
    ],
  },
  {
    name: 'Slippery',
    groups: [
      [0, 4, 'dodger', 'corners'],
      [3, 12, 'drifter', 'ring'],
      [6, 8, 'dodger', 'walls'],
      [9, 12, 'seeker', 'corners'],
    ],
  },
  {
    name: 'Fission',
    groups: [
      [0, 4, 'splitter', 'corners'],
      [4, 6, 'dart', 'walls'],
      [8, 6, 'splitter', 'ring'],
      [10, 12, 'drifter', 'scattered'],
    ],
  },
  {
    name: 'The swarm',
    groups: [
      [0, 20, 'drifter', 'ring'],
      [2, 24, 'seeker', 'corners'],
      [5, 8, 'dart', 'walls'],
      [7, 6, 'splitter', 'scattered'],
      [9, 8, 'dodger', 'corners'],
      [12, 24, 'seeker', 'walls'],
    ],
  },
  {
    name: 'The core',
    groups: [
      [0, 1, 'core', 'top'],
      [4, 12, 'seeker', 'corners'],
      [8, 6, 'dart', 'walls'],
      [12, 4, 'splitter', 'corners'],
      [16, 8, 'dodger', 'walls'],
    ],
  },
]

/** Maps `x` and `y` (0 to 1, from the top left) to a position in `FIELD`, with a 40-pixel margin. */
function getFieldPosition(x: number, y: number): Vector2 {
  return new Vector2(FIELD.x + 40 + x * (FIELD.width - 80), FIELD.y + 40 + y * (FIELD.height - 80))
}

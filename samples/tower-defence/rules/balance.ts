// Game balance parameters. Distances are in tiles and times are in seconds.

export const STARTING_GOLD = 130
export const STARTING_LIVES = 10
export const MAX_TOWER_LEVEL = 3
/** The fraction of a tower's total cost that selling refunds. */
export const REFUND_FRACTION = 0.7
/** The delay before a wave starts automatically. Starting a wave early awards one gold per remaining second. */
export const BREAK_SECONDS = 20
/** The effect of a frost hit on a creep. */
export const CHILL = { durationSeconds: 1.6, speedFactor: 0.5 }

export const TOWERS = {
  ballista: {
    name: 'Ballista',
    hint: 'Quick shots',
    cost: 40,
    range: 2.5,
    damage: 9,
    reloadSeconds: 0.5,
    splashRadius: 0,
    flightSeconds: 0.16,
  },
  cannon: {
    name: 'Cannon',
    hint: 'Hits a crowd',
    cost: 70,
    range: 2.8,
    damage: 28,
    reloadSeconds: 1.7,
    splashRadius: 0.95,
    flightSeconds: 0.6,
  },
  frost: {
    name: 'Frost',
    hint: 'Slows them',
    cost: 50,
    range: 2,
    damage: 3,
    reloadSeconds: 1,
    splashRadius: 0.75,
    flightSeconds: 0.25,
  },
}

export type TowerKind = keyof typeof TOWERS
export const TOWER_KINDS = Object.keys(TOWERS) as TowerKind[]

/** `damage` is the lives lost if the creep reaches the keep; `spawnIntervalSeconds` delays the next spawn. */
export const CREEPS = {
  slime: { health: 34, speed: 1.2, bounty: 5, damage: 1, spawnIntervalSeconds: 0.75 },
  wasp: { health: 20, speed: 2.2, bounty: 4, damage: 1, spawnIntervalSeconds: 0.4 },
  golem: { health: 170, speed: 0.8, bounty: 16, damage: 2, spawnIntervalSeconds: 1.6 },
  king: { health: 1100, speed: 0.55, bounty: 100, damage: STARTING_LIVES, spawnIntervalSeconds: 2.5 },
}

export type CreepKind = keyof typeof CREEPS

/** The fraction of a creep's base health that each wave after the first adds. */
export const HEALTH_INCREASE_PER_WAVE = 0.3

export const WAVES: readonly Partial<Record<CreepKind, number>>[] = [
  { slime: 7 },
  { slime: 8, wasp: 5 },
  { golem: 2, slime: 9 },
  { wasp: 18 },
  { golem: 4, slime: 10, wasp: 6 },
  { slime: 18, wasp: 14 },
  { golem: 7, wasp: 14 },
  { golem: 3, king: 1, slime: 12, wasp: 12 },
]

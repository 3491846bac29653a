import { Game, GraphicsDeviceManager, HeadlessPlatform } from 'cna-run'

/** The default fixed step, in TimeSpan ticks. */
export const STEP_TICKS = 166_667

export const HOOK_NAMES = [
  'initialize',
  'loadContent',
  'beginRun',
  'onActivated',
  'update',
  'beginDraw',
  'draw',
  'endDraw',
  'onExiting',
  'endRun',
  'unloadContent',
]

/**
 * Creates a headless game that records its hook calls in `log`. `overrides` maps a hook name to a callback that runs
 * first; if the callback returns a value, the hook returns that value and skips the base implementation.
 */
export function createSpyGame(
  overrides = {},
  { platform = new HeadlessPlatform(), renderer = 'null', hasManager = true } = {},
) {
  class SpyGame extends Game {
    log = []
    updates = []
    draws = []
    graphics = hasManager ? new GraphicsDeviceManager(this) : null
    countCalls(name) {
      return this.log.filter((entry) => entry === name).length
    }
  }
  for (const name of [...HOOK_NAMES, 'onDeactivated']) {
    SpyGame.prototype[name] = function (...args) {
      this.log.push(name)
      if (name === 'update') this.updates.push(args[0])
      if (name === 'draw') this.draws.push(args[0])
      return overrides[name]?.(this, ...args) ?? Game.prototype[name].apply(this, args)
    }
  }
  return new SpyGame({ platform, renderer })
}

export function runTicks(game, tickCount = 1) {
  for (let i = 0; i < tickCount; i++) game.tick()
}

/** Creates a platform that simulates a real clock: sleeps overshoot, and each counter read takes 1 microsecond. */
export function createRealClockPlatform({ getSleepOvershoot = () => 0, refreshRate = 60 } = {}) {
  const platform = new HeadlessPlatform()
  const readCounter = platform.getPerformanceCounter.bind(platform)
  const overrideProperty = (name, value) => Object.defineProperty(platform, name, { value })
  overrideProperty('capabilities', { ...platform.capabilities, virtualClock: false })
  overrideProperty(
    'displays',
    platform.displays.map((display) => ({ ...display, refreshRate })),
  )
  return Object.assign(platform, {
    totalSleepTime: 0,
    getMilliseconds: () => readCounter() / 10_000,
    delay(milliseconds) {
      const sleepMilliseconds = milliseconds + getSleepOvershoot()
      platform.totalSleepTime += sleepMilliseconds
      platform.advance(sleepMilliseconds)
    },
    getPerformanceCounter() {
      platform.advance(0.001)
      return readCounter()
    },
  })
}

/** Wraps `object[method]` so that each call first appends `label` to `log`. */
export function spyOn(object, method, log, label = method) {
  const originalMethod = object[method]
  object[method] = function (...args) {
    log.push(label)
    return originalMethod.apply(this, args)
  }
}

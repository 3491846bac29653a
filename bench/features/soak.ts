import { PerformanceObserver } from 'node:perf_hooks'
import { setTimeout as delay } from 'node:timers/promises'
import { GCProfiler, getHeapStatistics } from 'node:v8'
import {
  Color,
  Game,
  GamePad,
  type GameTime,
  Keyboard,
  Keys,
  Mouse,
  PlayerIndex,
  RenderTarget2D,
  SpriteBatch,
  Texture2D,
  Vector2,
} from 'cna-run'
import { createToneEffect } from '../../test/audio/support/sounds.ts'
import { getPercentile } from '../scenes/FrameTimes.ts'
import { type CustomBenchmark, createArray, type Metric, runInWindow } from './BenchmarkCase.ts'

const SPRITE_COUNT = 10_000
const WARM_UP_MILLISECONDS = 10_000

/** Moving sprites through a render target, with text, shapes, input and sound. */
class SoakGame extends Game {
  readonly batch = new SpriteBatch(this.graphicsDevice)
  readonly texture = new Texture2D(this.graphicsDevice, 16, 16)
  readonly target = new RenderTarget2D(this.graphicsDevice, 800, 480)
  readonly positions = createArray(SPRITE_COUNT, (i) => new Vector2((i * 37.3) % 800, (i * 91.7) % 480))
  readonly clickSound = createToneEffect(440, 0.2)
  readonly font = this.content.loadDefaultFont(14)
  tickCount = 0

  protected override update(gameTime: GameTime): void {
    const hasInput = Keyboard.getState().isKeyDown(Keys.Space) || GamePad.getState(PlayerIndex.One).isConnected
    const speed = hasInput ? Mouse.getState().x : 60 * gameTime.elapsedGameTime.totalSeconds
    // Indexed loops, because for-of can allocate per item and the scene itself must not allocate.
    for (let i = 0; i < SPRITE_COUNT; i++) this.positions[i].x = (this.positions[i].x + speed) % 800
    if (this.tickCount++ % 10 === 0) this.clickSound.play()
    super.update(gameTime)
  }

  protected override draw(): void {
    const { batch, graphicsDevice } = this
    graphicsDevice.setRenderTarget(this.target)
    batch.begin()
    for (let i = 0; i < SPRITE_COUNT; i++) batch.draw(this.texture, this.positions[i], Color.White)
    batch.end()
    graphicsDevice.setRenderTarget(null)
    batch.begin()
    batch.draw(this.target, Vector2.Zero, Color.White)
    batch.drawString(this.font, `Tick ${this.tickCount}`, Vector2.Zero, Color.White)
    batch.drawCircle(this.positions[0], 20, Color.Red, 2)
    batch.end()
  }
}

async function measureMemory(game: SoakGame, minutes: number): Promise<Metric[]> {
  await delay(WARM_UP_MILLISECONDS)
  const pauseDurations: number[] = []
  const observer = new PerformanceObserver((list) => pauseDurations.push(...list.getEntries().map((gc) => gc.duration)))
  observer.observe({ type: 'gc' })
  const profiler = new GCProfiler()
  profiler.start()
  const [firstTick, initialHeapBytes] = [game.tickCount, getHeapStatistics().used_heap_size]
  const residentMegabytes: number[] = []
  for (let halfIndex = 0; halfIndex < 2; halfIndex++) {
    await delay(30_000 * minutes)
    residentMegabytes.push(process.memoryUsage.rss() / 2 ** 20)
  }
  const heapGrowthBytes = getHeapStatistics().used_heap_size - initialHeapBytes
  const collectedBytes = profiler
    .stop()
    .statistics.reduce(
      (sum, { beforeGC, afterGC }) => sum + beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
      0,
    )
  observer.disconnect()
  return [
    { label: 'MB resident halfway', value: residentMegabytes[0] },
    { label: 'MB resident at the end', value: residentMegabytes[1] },
    { label: 'bytes allocated in a tick', value: (heapGrowthBytes + collectedBytes) / (game.tickCount - firstTick) },
    { label: 'GC pauses', value: pauseDurations.length },
    { label: 'ms, the median pause', value: getPercentile(pauseDurations, 0.5) ?? 0 },
    { label: 'ms, the longest pause', value: Math.max(0, ...pauseDurations), limit: 2 },
  ]
}

/** Runs a busy scene in a window for `minutes`, after a warm-up. */
export const soakBenchmark: CustomBenchmark = {
  measure: (directory, minutes) => runInWindow(new SoakGame(), directory, (game) => measureMemory(game, minutes)),
}

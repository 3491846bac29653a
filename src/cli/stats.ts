import { type GraphicsDevice, type GraphicsMetrics, SpriteBatch, Viewport } from '../graphics/index.ts'
import { Color, Matrix, Rectangle } from '../math/index.ts'
import type { LaunchedGame } from '../runtime/launch.ts'
import type { GameLoop } from '../runtime/loop/GameLoop.ts'

/** How many frames the overlay's graph and averages cover. */
const RECENT_FRAME_COUNT = 120

/** The wall-clock duration of one phase of each frame, in milliseconds. */
class DurationStatistics {
  /** A ring buffer, whose oldest entry is at `count % RECENT_FRAME_COUNT`. */
  readonly recentSamples = new Float32Array(RECENT_FRAME_COUNT)
  count = 0
  total = 0
  max = 0

  get recentMean(): number {
    return (
      this.recentSamples.reduce((sum, value) => sum + value) / Math.min(Math.max(this.count, 1), RECENT_FRAME_COUNT)
    )
  }

  addSample(milliseconds: number): void {
    this.recentSamples[this.count++ % RECENT_FRAME_COUNT] = milliseconds
    this.total += milliseconds
    this.max = Math.max(this.max, milliseconds)
  }
}

/** Measures a game's frames, excluding the overlay. */
class FrameProfiler {
  readonly frame = new DurationStatistics()
  readonly update = new DurationStatistics()
  readonly draw = new DurationStatistics()
  lastMetrics: Pick<GraphicsMetrics, 'drawCalls' | 'sprites'> = { drawCalls: 0, sprites: 0 }
  totalDrawCalls = 0
  totalSprites = 0

  constructor(loop: GameLoop) {
    let frameStartTime: number | undefined
    let updateEndTime = 0
    loop.updating.add(() => {
      const now = performance.now()
      if (frameStartTime !== undefined) this.frame.addSample(now - frameStartTime)
      frameStartTime = now
    })
    loop.updated.add(() => {
      updateEndTime = performance.now()
      this.update.addSample(updateEndTime - (frameStartTime ?? updateEndTime))
    })
    loop.drawn.add(() => {
      this.draw.addSample(performance.now() - updateEndTime)
      const { drawCalls, sprites } = loop.context.device.metrics
      this.lastMetrics = { drawCalls, sprites }
      this.totalDrawCalls += drawCalls
      this.totalSprites += sprites
    })
  }
}

function getMemoryUsageMebibytes(): { total: number; heap: number } {
  const { rss, heapUsed } = process.memoryUsage()
  return { total: Math.round(rss / 2 ** 20), heap: Math.round(heapUsed / 2 ** 20) }
}

/** Implements `--stats` for one game: an overlay in a window, otherwise a summary on disposal. */
export function showStats({ loop }: LaunchedGame): void {
  const profiler = new FrameProfiler(loop)
  const { capabilities, device, disposing } = loop.context
  if (capabilities.display) {
    const overlay = new StatsOverlay(device, profiler)
    loop.drawn.add(() => overlay.draw())
  } else {
    disposing.add(() => console.log(formatSummary(profiler)))
  }
}

function formatSummary({ frame, update, draw, totalDrawCalls, totalSprites }: FrameProfiler): string {
  const formatDuration = (name: string, { total, count, max }: DurationStatistics) =>
    `${name.padEnd(6)} mean ${(total / (count || 1)).toFixed(3)} ms, max ${max.toFixed(3)} ms`
  const getMeanPerFrame = (total: number) => Number((total / (draw.count || 1)).toFixed(1))
  const memory = getMemoryUsageMebibytes()
  return [
    `${update.count} frames, in real time:`,
    formatDuration('frame', frame),
    formatDuration('update', update),
    formatDuration('draw', draw),
    `${getMeanPerFrame(totalDrawCalls)} draw calls and ${getMeanPerFrame(totalSprites)} sprites a frame`,
    `memory ${memory.total} MiB, heap ${memory.heap} MiB`,
  ].join('\n')
}

// A packed game may have no font rasteriser, so the overlay has its own 3x5 bitmap font: one octal digit per row.
const GLYPH_CHARACTERS = '0123456789.ACDEFHILMOPRSTUWYB'
const GLYPHS = [
  0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o00002, 0o25755, 0o34443,
  0o65556, 0o74647, 0o74644, 0o55755, 0o72227, 0o44447, 0o57755, 0o25552, 0o65644, 0o65655, 0o34216, 0o72222, 0o55557,
  0o55775, 0o55222, 0o65656,
]
const GLYPH_SCALE = 2

const LINE_HEIGHT = 7 * GLYPH_SCALE

const MARGIN = 8
const BAR_WIDTH = 2
const PIXELS_PER_MILLISECOND = 1.5
const GRAPH_HEIGHT = 50
const TEXT_HEIGHT = 4 * LINE_HEIGHT + 4
/** Text that changed in every frame would be unreadable. */
const TEXT_REFRESH_INTERVAL_FRAMES = 20
const TARGET_FRAME_MILLISECONDS = 1000 / 60
const PANEL_BOUNDS = new Rectangle(
  0,
  0,
  RECENT_FRAME_COUNT * BAR_WIDTH + 2 * MARGIN,
  TEXT_HEIGHT + GRAPH_HEIGHT + 2 * MARGIN,
)

/** Draws a game's frame times, draw calls and memory over its frame. */
class StatsOverlay {
  readonly #device: GraphicsDevice
  readonly #profiler: FrameProfiler
  readonly #batch: SpriteBatch
  #lines: string[] = []

  constructor(device: GraphicsDevice, profiler: FrameProfiler) {
    this.#device = device
    this.#profiler = profiler
    this.#batch = new SpriteBatch(device)
  }

  /** Restores the device state afterwards, because games rely on state persisting between frames. */
  draw(): void {
    const device = this.#device
    const { blendState, blendFactor, depthStencilState, referenceStencil, rasterizerState, viewport } = device
    const [sampler, texture] = [device.samplerStates[0], device.textures[0]]
    device.viewport = new Viewport(device.renderTargetState.parameters.bounds)
    // In the bottom corner, because games usually draw their HUD at the top.
    const top = Math.max(0, device.viewport.height - PANEL_BOUNDS.height)
    this.#batch.begin({ transformMatrix: Matrix.createTranslation(0, top, 0) })
    this.#batch.fillRectangle(PANEL_BOUNDS, new Color(0, 0, 0, 190))
    this.#drawText()
    this.#drawGraph()
    this.#batch.end()
    Object.assign(device, { blendState, blendFactor, depthStencilState, referenceStencil, rasterizerState, viewport })
    device.samplerStates[0] = sampler
    device.textures[0] = texture?.isDisposed ? null : texture
  }

  #drawText(): void {
    const { frame, update, draw, lastMetrics } = this.#profiler
    if (draw.count % TEXT_REFRESH_INTERVAL_FRAMES === 1) {
      const { total, heap } = getMemoryUsageMebibytes()
      this.#lines = [
        `FRAME ${frame.recentMean.toFixed(1)} MS  ${frame.count ? Math.round(1000 / frame.recentMean) : 0} FPS`,
        `UPDATE ${update.recentMean.toFixed(2)}  DRAW ${draw.recentMean.toFixed(2)} MS`,
        `CALLS ${lastMetrics.drawCalls}  SPRITES ${lastMetrics.sprites}`,
        `MEMORY ${total}  HEAP ${heap} MIB`,
      ]
    }
    for (const [row, line] of this.#lines.entries()) {
      drawBitmapText(this.#batch, line, MARGIN, MARGIN + row * LINE_HEIGHT, Color.White)
    }
  }

  #drawGraph(): void {
    const { recentSamples, count } = this.#profiler.frame
    const baselineY = PANEL_BOUNDS.bottom - MARGIN
    for (let i = 0; i < RECENT_FRAME_COUNT; i++) {
      const milliseconds = recentSamples[(count + i) % RECENT_FRAME_COUNT]
      const height = Math.min(Math.ceil(milliseconds * PIXELS_PER_MILLISECOND), GRAPH_HEIGHT)
      const color = milliseconds > 1.2 * TARGET_FRAME_MILLISECONDS ? Color.OrangeRed : Color.MediumSeaGreen
      this.#batch.fillRectangle(new Rectangle(MARGIN + i * BAR_WIDTH, baselineY - height, BAR_WIDTH, height), color)
    }
    const targetLineY = baselineY - Math.round(TARGET_FRAME_MILLISECONDS * PIXELS_PER_MILLISECOND)
    this.#batch.fillRectangle(new Rectangle(MARGIN, targetLineY, RECENT_FRAME_COUNT * BAR_WIDTH, 1), Color.White)
  }
}

/** Draws one line of `text`. A character that is not in `GLYPH_CHARACTERS` is drawn as a space. */
function drawBitmapText(batch: SpriteBatch, text: string, x: number, y: number, color: Color): void {
  const pixelBounds = new Rectangle(0, 0, GLYPH_SCALE, GLYPH_SCALE)
  for (let index = 0; index < text.length; index++) {
    const glyph = GLYPHS[GLYPH_CHARACTERS.indexOf(text[index])] ?? 0
    for (let bit = 0; bit < 15; bit++) {
      pixelBounds.x = x + GLYPH_SCALE * (4 * index + (bit % 3))
      pixelBounds.y = y + GLYPH_SCALE * Math.floor(bit / 3)
      if (glyph & (0o40000 >> bit)) batch.fillRectangle(pixelBounds, color)
    }
  }
}

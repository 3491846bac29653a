import { ArgumentException, InvalidOperationException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { Color } from '../../math/Color.ts'
import type { Matrix } from '../../math/Matrix.ts'
import type { Rectangle } from '../../math/Rectangle.ts'
import { Vector2 } from '../../math/Vector2.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { SpriteEffects, type SpriteSortMode } from '../enums.ts'
import { GraphicsResource } from '../GraphicsResource.ts'
import type { BlendState } from '../states/BlendState.ts'
import type { DepthStencilState } from '../states/DepthStencilState.ts'
import type { RasterizerState } from '../states/RasterizerState.ts'
import type { SamplerState } from '../states/SamplerState.ts'
import { Texture2D } from '../textures/Texture2D.ts'
import type { TextLayout } from './LayoutCache.ts'
import { SpriteFont } from './SpriteFont.ts'
import { type ISpriteEffect, type SpriteBatchOptions, SpritePass } from './SpritePass.ts'
import { SpriteQueue } from './SpriteQueue.ts'
import { addLine, addRectangleOutline, addRing } from './shapes.ts'
import {
  checkNumberArgument,
  checkRectangleArgument,
  checkVectorArgument,
  readColor,
  readPositionOrDestination,
  readSource,
  readTransform,
  throwInvalidArgument,
} from './spriteArguments.ts'

const DRAW_CALL_NAME = 'SpriteBatch.draw'
const DEFAULT_ORIGIN = Vector2.Zero
const OPTION_NAMES = [
  'sortMode',
  'blendState',
  'samplerState',
  'depthStencilState',
  'rasterizerState',
  'effect',
  'transformMatrix',
]

/**
 * Draws sprites, text and shapes between `begin` and `end`, in pixels from the viewport's top left corner. Angles are
 * clockwise in radians, and layer depths range from 0 (front) to 1 (back). A draw with a NaN or infinite value is
 * skipped.
 */
export class SpriteBatch extends GraphicsResource {
  readonly #queue: SpriteQueue
  readonly #pass: SpritePass
  #hasBegun = false
  #whiteTexture: Texture2D | undefined

  constructor(graphicsDevice: GraphicsDevice) {
    super(graphicsDevice)
    this.#queue = new SpriteQueue(graphicsDevice)
    this.#pass = new SpritePass(graphicsDevice, this.#queue)
  }

  /** Begins a batch with the settings in `options`. */
  begin(options?: SpriteBatchOptions): void
  /** Begins a batch. `null` selects the default listed in `SpriteBatchOptions`. The states remain set on the device. */
  begin(
    sortMode: SpriteSortMode,
    blendState?: BlendState | null,
    samplerState?: SamplerState | null,
    depthStencilState?: DepthStencilState | null,
    rasterizerState?: RasterizerState | null,
    effect?: ISpriteEffect | null,
    transformMatrix?: Matrix | null,
  ): void
  begin(
    optionsOrSortMode?: SpriteBatchOptions | SpriteSortMode,
    blendState?: BlendState | null,
    samplerState?: SamplerState | null,
    depthStencilState?: DepthStencilState | null,
    rasterizerState?: RasterizerState | null,
    effect?: ISpriteEffect | null,
    transformMatrix?: Matrix | null,
  ): void {
    this.checkNotDisposed('SpriteBatch.begin')
    if (this.#hasBegun) {
      throw new InvalidOperationException('SpriteBatch.begin: the batch has already begun. Call end before begin.')
    }
    if (typeof optionsOrSortMode === 'object' && optionsOrSortMode !== null)
      this.#pass.begin(checkOptions(optionsOrSortMode))
    else {
      const sortMode = optionsOrSortMode ?? undefined
      this.#pass.begin({
        sortMode,
        blendState,
        samplerState,
        depthStencilState,
        rasterizerState,
        effect,
        transformMatrix,
      })
    }
    this.#hasBegun = true
  }

  /** Draws the queued sprites, using the current viewport, render target and texture contents. */
  end(): void {
    this.#checkBegun('SpriteBatch.end')
    this.#hasBegun = false
    this.#pass.flush('SpriteBatch.end')
  }

  /** Draws a whole texture at a position, or stretched over a rectangle, tinted by `color`. */
  draw(texture: Texture2D, positionOrDestination: Vector2 | Rectangle, color: Color): void
  /** Draws `sourceRectangle` of `texture`, or the whole texture for `null`. `origin`, in texels, maps to `position`. */
  draw(
    texture: Texture2D,
    position: Vector2,
    sourceRectangle: Rectangle | null,
    color: Color,
    rotation?: number,
    origin?: Vector2,
    scale?: number | Vector2,
    effects?: SpriteEffects,
    layerDepth?: number,
  ): void
  /**
   * Draws `sourceRectangle` of `texture` at the size of `destinationRectangle`. `origin`, in texels, maps to the top
   * left corner of `destinationRectangle`.
   */
  draw(
    texture: Texture2D,
    destinationRectangle: Rectangle,
    sourceRectangle: Rectangle | null,
    color: Color,
    rotation?: number,
    origin?: Vector2,
    effects?: SpriteEffects,
    layerDepth?: number,
  ): void
  draw(
    texture: Texture2D,
    positionOrDestination: Vector2 | Rectangle,
    sourceOrColor: Rectangle | Color | null,
    colorAfterSource?: Color,
    rotation?: number,
    origin?: Vector2,
    scaleOrEffects?: number | Vector2,
    effectsOrDepth?: number,
    layerDepth?: number,
  ): void {
    const queue = this.#queue
    const { sprite } = queue
    // Outside a batch `queue.texture` is `NO_TEXTURE`, so this test also detects a missing `begin`.
    if (texture !== queue.texture) this.#selectTexture(texture)
    readSource(DRAW_CALL_NAME, queue, colorAfterSource === undefined ? null : sourceOrColor)
    readColor(DRAW_CALL_NAME, sprite, colorAfterSource === undefined ? sourceOrColor : colorAfterSource)
    const hasScale = readPositionOrDestination(DRAW_CALL_NAME, sprite, positionOrDestination)
    if (rotation !== undefined || origin !== undefined) {
      const effects = (hasScale ? effectsOrDepth : scaleOrEffects) ?? SpriteEffects.None
      const depth = (hasScale ? layerDepth : effectsOrDepth) ?? 0
      readTransform(
        DRAW_CALL_NAME,
        sprite,
        rotation ?? 0,
        origin ?? DEFAULT_ORIGIN,
        hasScale ? (scaleOrEffects ?? 1) : 1,
        effects,
        depth,
      )
      queue.add(true)
    } else queue.addAxisAligned()
    if (this.#pass.isImmediate) this.#pass.flush(DRAW_CALL_NAME)
  }

  /** Draws `text`. `origin`, in pixels from the text's top left corner, maps to `position`. `\n` starts a new line. */
  drawString(
    spriteFont: SpriteFont,
    text: string,
    position: Vector2,
    color: Color,
    rotation = 0,
    origin: Vector2 = DEFAULT_ORIGIN,
    scale: number | Vector2 = 1,
    effects = SpriteEffects.None,
    layerDepth = 0,
  ): void {
    const methodName = 'SpriteBatch.drawString'
    const { sprite } = this.#queue
    this.#checkBegun(methodName)
    if (!(spriteFont instanceof SpriteFont)) throwInvalidArgument(methodName, 'spriteFont', 'a SpriteFont', spriteFont)
    if (typeof text !== 'string') throwInvalidArgument(methodName, 'text', 'a string', text)
    readPositionOrDestination(methodName, sprite, checkVectorArgument(methodName, 'position', position))
    readColor(methodName, sprite, color)
    readTransform(methodName, sprite, rotation, origin, scale, effects, layerDepth)
    addText(this.#queue, spriteFont.getLayout(methodName, text))
    this.#flushIfImmediate(methodName)
  }

  /** Draws a line with square ends, centred on the segment between `from` and `to`. */
  drawLine(from: Vector2, to: Vector2, color: Color, thickness = 1, layerDepth = 0): void {
    const methodName = 'SpriteBatch.drawLine'
    const queue = this.#beginShape(methodName, color, layerDepth)
    addLine(
      queue,
      checkVectorArgument(methodName, 'from', from),
      checkVectorArgument(methodName, 'to', to),
      checkNumberArgument(methodName, 'thickness', thickness),
    )
    this.#flushIfImmediate(methodName)
  }

  /** Draws the outline of `rectangle`. The outline extends inwards by `thickness`. */
  drawRectangle(rectangle: Rectangle, color: Color, thickness = 1, layerDepth = 0): void {
    this.#addRectangleOutline('SpriteBatch.drawRectangle', rectangle, color, thickness, layerDepth)
  }

  /** Fills a rectangle. */
  fillRectangle(rectangle: Rectangle, color: Color, layerDepth = 0): void {
    this.#addRectangleOutline('SpriteBatch.fillRectangle', rectangle, color, Number.POSITIVE_INFINITY, layerDepth)
  }

  /** Draws the outline of a circle. The outline extends inwards from `radius` by `thickness`. */
  drawCircle(center: Vector2, radius: number, color: Color, thickness = 1, layerDepth = 0): void {
    this.#addRing('SpriteBatch.drawCircle', center, radius, color, thickness, layerDepth)
  }

  /** Fills a circle. */
  fillCircle(center: Vector2, radius: number, color: Color, layerDepth = 0): void {
    this.#addRing('SpriteBatch.fillCircle', center, radius, color, radius, layerDepth)
  }

  protected override release(): void {
    this.#hasBegun = false
    this.#queue.clear()
  }

  #checkBegun(methodName: string): void {
    if (this.#hasBegun) return
    this.checkNotDisposed(methodName)
    throw new InvalidOperationException(`${methodName}: the batch has not begun. Call begin first.`)
  }

  #selectTexture(texture: Texture2D): void {
    this.#checkBegun(DRAW_CALL_NAME)
    this.#queue.selectTexture('SpriteBatch.draw: texture', texture)
  }

  #flushIfImmediate(methodName: string): void {
    if (this.#pass.isImmediate) this.#pass.flush(methodName)
  }

  #addRectangleOutline(methodName: string, rectangle: Rectangle, color: Color, thickness: number, depth: number): void {
    const queue = this.#beginShape(methodName, color, depth)
    addRectangleOutline(
      queue,
      checkRectangleArgument(methodName, 'rectangle', rectangle),
      checkNumberArgument(methodName, 'thickness', thickness),
    )
    this.#flushIfImmediate(methodName)
  }

  #addRing(methodName: string, center: Vector2, radius: number, color: Color, thickness: number, depth: number): void {
    const queue = this.#beginShape(methodName, color, depth)
    checkVectorArgument(methodName, 'center', center)
    checkNumberArgument(methodName, 'radius', radius)
    addRing(queue, center, radius, checkNumberArgument(methodName, 'thickness', thickness), this.#pass.effect ? 256 : 0)
    this.#flushIfImmediate(methodName)
  }

  #beginShape(methodName: string, color: Color, depth: number): SpriteQueue {
    const queue = this.#queue
    this.#checkBegun(methodName)
    this.#whiteTexture ??= getWhiteTexture(this.graphicsDevice)
    if (this.#whiteTexture !== queue.texture) queue.selectTexture(methodName, this.#whiteTexture)
    readSource(methodName, queue, null)
    readColor(methodName, queue.sprite, color)
    queue.sprite.resetTransform()
    queue.sprite.depth = checkNumberArgument(methodName, 'layerDepth', depth)
    return queue
  }
}

/** Rejects unknown keys, because a misspelt option would otherwise be ignored. */
function checkOptions(options: SpriteBatchOptions): SpriteBatchOptions {
  for (const key in options) {
    if (OPTION_NAMES.includes(key)) continue
    throw new ArgumentException(
      `SpriteBatch.begin takes a SpriteSortMode or the options ${OPTION_NAMES.join(', ')}, not ${formatValue(options)}`,
    )
  }
  return options
}

function getWhiteTexture(device: GraphicsDevice): Texture2D {
  return device.getSharedResource('white texture', () => {
    const texture = new Texture2D(device, 1, 1)
    texture.setData([Color.White])
    return texture
  })
}

/** Queues the glyphs of `layout`. `queue.sprite` must contain the string's position, colour and transform. */
function addText(queue: SpriteQueue, layout: TextLayout): void {
  const { sprite } = queue
  const { glyphs, corners, glyphCount } = layout
  const { originX, originY, scaleX, scaleY, effects } = sprite
  sprite.computeSinCos()
  for (let i = 0; i < glyphCount; i++) {
    const glyph = glyphs[i]
    if (glyph.texture !== queue.texture)
      queue.selectTexture("SpriteBatch.drawString: the font's texture", glyph.texture as Texture2D)
    let x = corners[2 * i]
    let y = corners[2 * i + 1]
    if (effects & SpriteEffects.FlipHorizontally) x = layout.width - x - glyph.width
    if (effects & SpriteEffects.FlipVertically) y = layout.height - y - glyph.height
    sprite.left = (x - originX) * scaleX
    sprite.top = (y - originY) * scaleY
    sprite.width = glyph.width * scaleX
    sprite.height = glyph.height * scaleY
    sprite.sourceX = glyph.x
    sprite.sourceY = glyph.y
    sprite.sourceWidth = glyph.width
    sprite.sourceHeight = glyph.height
    queue.add()
  }
}

import type { Area } from '../../../src/core/imageTypes.ts'
import {
  Blend,
  BlendFunction,
  ClearOptions,
  ColorWriteChannels,
  CullMode,
  DepthFormat,
} from '../../../src/gpu/enums.ts'
import type { BlendDescriptor, DepthStencilDescriptor, RasterizerDescriptor } from '../../../src/gpu/states.ts'
import { BLEND_EQUATIONS, BLEND_FACTORS, COMPARE_FUNCTIONS, STENCIL_OPERATIONS } from '../context/enumTables.ts'
import { GL } from '../context/GL.ts'
import type { GlContext } from '../context/GlContext.ts'
import type { Surface } from '../resources/GlRenderTarget.ts'
import type { DrawState } from './DrawState.ts'

/** XNA's depth bias is in normalized depth; OpenGL's is in units of the 24-bit depth buffer's resolution. */
const MAX_DEPTH_VALUE = 2 ** 24 - 1

/** Caches the driver's blend, depth, stencil and rasterizer state to skip redundant GL calls. */
export class GlRenderStateCache {
  readonly #context: GlContext
  readonly #enabledCapabilities = new Set<GL>()
  readonly #viewport = new Int32Array(4).fill(-1)
  readonly #scissor = new Int32Array(4).fill(-1)
  readonly #depthRange = Float64Array.of(0, 1)
  #blend: BlendDescriptor | null = null
  #blendFactor = 0
  #depthStencil: DepthStencilDescriptor | null = null
  #referenceStencil = 0
  #depthFormat = DepthFormat.None
  #rasterizer: RasterizerDescriptor | null = null
  #frontFace = GL.CCW
  #colorMask = ColorWriteChannels.All
  #depthMask = true
  #stencilMask = 0xff
  #scissorTest = false

  constructor(context: GlContext) {
    this.#context = context
  }

  applyState(state: DrawState, surface: Surface): void {
    const context = this.#context
    const { blend, blendFactor, depthStencil, referenceStencil, rasterizer, viewport } = state
    if (blend !== this.#blend) this.#applyBlend(blend)
    if (blendFactor !== this.#blendFactor) {
      this.#blendFactor = blendFactor
      const getChannel = (shift: number) => ((this.#blendFactor >>> shift) & 0xff) / 0xff
      context.gl.blendColor(getChannel(0), getChannel(8), getChannel(16), getChannel(24))
    }
    if (
      depthStencil !== this.#depthStencil ||
      referenceStencil !== this.#referenceStencil ||
      surface.depthFormat !== this.#depthFormat
    ) {
      this.#applyDepthStencil(depthStencil, referenceStencil, surface.depthFormat)
    }
    if (rasterizer !== this.#rasterizer) this.#applyRasterizer(rasterizer)

    // XNA's front faces are clockwise on screen. A top-down surface is flipped vertically, which reverses the winding.
    const frontFace = surface.topDown ? GL.CCW : GL.CW
    if (frontFace !== this.#frontFace) context.gl.frontFace(frontFace)
    this.#frontFace = frontFace

    const viewportBox = this.#viewport
    if (updateBox(viewportBox, viewport, surface))
      context.gl.viewport(viewportBox[0], viewportBox[1], viewportBox[2], viewportBox[3])
    const depthRange = this.#depthRange
    if (viewport.minDepth !== depthRange[0] || viewport.maxDepth !== depthRange[1]) {
      depthRange[0] = viewport.minDepth
      depthRange[1] = viewport.maxDepth
      context.gl.depthRange(depthRange[0], depthRange[1])
    }
    const scissorBox = this.#scissor
    if (rasterizer.scissorTestEnable && updateBox(scissorBox, state.scissor, surface)) {
      context.gl.scissor(scissorBox[0], scissorBox[1], scissorBox[2], scissorBox[3])
    }

    // `clear` changes these states, so they are compared at every draw.
    this.#setScissorTest(rasterizer.scissorTestEnable)
    this.#setColorMask(blend.colorWriteChannels)
    if (depthStencil.depthBufferEnable) this.#setDepthMask(depthStencil.depthBufferWriteEnable)
    if (depthStencil.stencilEnable) this.#setStencilMask(depthStencil.stencilWriteMask & 0xff)
  }

  /** Clears the entire bound framebuffer. */
  clear(
    { depthFormat }: Surface,
    options: ClearOptions,
    r: number,
    g: number,
    b: number,
    a: number,
    depth: number,
    stencil: number,
  ): void {
    const { gl } = this.#context
    let bufferMask = 0
    if (options & ClearOptions.Target) {
      bufferMask |= GL.COLOR_BUFFER_BIT
      this.#setColorMask(ColorWriteChannels.All)
      gl.clearColor(r, g, b, a)
    }
    if (options & ClearOptions.DepthBuffer && depthFormat !== DepthFormat.None) {
      bufferMask |= GL.DEPTH_BUFFER_BIT
      this.#setDepthMask(true)
      gl.clearDepth(depth)
    }
    // Unused stencil bits are cleared with the packed depth bits, because preserving them requires reading every pixel.
    if (
      depthFormat === DepthFormat.Depth24Stencil8 ? options & ClearOptions.Stencil : bufferMask & GL.DEPTH_BUFFER_BIT
    ) {
      bufferMask |= GL.STENCIL_BUFFER_BIT
      this.#setStencilMask(0xff)
      gl.clearStencil(stencil)
    }
    this.#setScissorTest(false)
    gl.clear(bufferMask)
  }

  #applyBlend(blend: BlendDescriptor): void {
    this.#blend = blend
    const isOpaque =
      isOverwriteBlend(blend.colorSourceBlend, blend.colorDestinationBlend, blend.colorBlendFunction) &&
      isOverwriteBlend(blend.alphaSourceBlend, blend.alphaDestinationBlend, blend.alphaBlendFunction)
    if (!this.#setEnabled(GL.BLEND, !isOpaque)) return
    this.#context.gl.blendEquationSeparate(
      BLEND_EQUATIONS[blend.colorBlendFunction],
      BLEND_EQUATIONS[blend.alphaBlendFunction],
    )
    this.#context.gl.blendFuncSeparate(
      BLEND_FACTORS[blend.colorSourceBlend],
      BLEND_FACTORS[blend.colorDestinationBlend],
      BLEND_FACTORS[blend.alphaSourceBlend],
      BLEND_FACTORS[blend.alphaDestinationBlend],
    )
  }

  #applyDepthStencil(state: DepthStencilDescriptor, referenceStencil: number, format: DepthFormat): void {
    const { gl } = this.#context
    this.#depthStencil = state
    this.#referenceStencil = referenceStencil
    this.#depthFormat = format
    if (this.#setEnabled(GL.DEPTH_TEST, state.depthBufferEnable && format !== DepthFormat.None)) {
      gl.depthFunc(COMPARE_FUNCTIONS[state.depthBufferFunction])
    }
    if (!this.#setEnabled(GL.STENCIL_TEST, state.stencilEnable && format === DepthFormat.Depth24Stencil8)) return
    const faces = state.twoSidedStencilMode ? GL.FRONT : GL.FRONT_AND_BACK
    gl.stencilFuncSeparate(
      faces,
      COMPARE_FUNCTIONS[state.stencilFunction],
      referenceStencil & 0xff,
      state.stencilMask & 0xff,
    )
    gl.stencilOpSeparate(
      faces,
      STENCIL_OPERATIONS[state.stencilFail],
      STENCIL_OPERATIONS[state.stencilDepthBufferFail],
      STENCIL_OPERATIONS[state.stencilPass],
    )
    if (!state.twoSidedStencilMode) return
    const backFunction = COMPARE_FUNCTIONS[state.counterClockwiseStencilFunction]
    gl.stencilFuncSeparate(GL.BACK, backFunction, referenceStencil & 0xff, state.stencilMask & 0xff)
    gl.stencilOpSeparate(
      GL.BACK,
      STENCIL_OPERATIONS[state.counterClockwiseStencilFail],
      STENCIL_OPERATIONS[state.counterClockwiseStencilDepthBufferFail],
      STENCIL_OPERATIONS[state.counterClockwiseStencilPass],
    )
  }

  #applyRasterizer(rasterizer: RasterizerDescriptor): void {
    const { cullMode, depthBias, slopeScaleDepthBias } = rasterizer
    const previousRasterizer = this.#rasterizer
    this.#rasterizer = rasterizer
    if (this.#setEnabled(GL.CULL_FACE, cullMode !== CullMode.None)) {
      this.#context.gl.cullFace(cullMode === CullMode.CullClockwiseFace ? GL.FRONT : GL.BACK)
    }
    if (depthBias === previousRasterizer?.depthBias && slopeScaleDepthBias === previousRasterizer.slopeScaleDepthBias)
      return
    this.#setEnabled(GL.POLYGON_OFFSET_FILL, depthBias !== 0 || slopeScaleDepthBias !== 0)
    this.#context.gl.polygonOffset(slopeScaleDepthBias, depthBias * MAX_DEPTH_VALUE)
  }

  /** Enables or disables `capability`, and returns `enabled`. */
  #setEnabled(capability: GL, enabled: boolean): boolean {
    if (enabled && !this.#enabledCapabilities.has(capability)) {
      this.#enabledCapabilities.add(capability)
      this.#context.gl.enable(capability)
    } else if (!enabled && this.#enabledCapabilities.delete(capability)) {
      this.#context.gl.disable(capability)
    }
    return enabled
  }

  #setScissorTest(enabled: boolean): void {
    if (enabled !== this.#scissorTest) this.#scissorTest = this.#setEnabled(GL.SCISSOR_TEST, enabled)
  }

  #setColorMask(mask: ColorWriteChannels): void {
    if (mask === this.#colorMask) return
    this.#colorMask = mask
    const { Red, Green, Blue, Alpha } = ColorWriteChannels
    this.#context.gl.colorMask((mask & Red) !== 0, (mask & Green) !== 0, (mask & Blue) !== 0, (mask & Alpha) !== 0)
  }

  #setDepthMask(isWriteEnabled: boolean): void {
    if (isWriteEnabled !== this.#depthMask) this.#context.gl.depthMask(isWriteEnabled)
    this.#depthMask = isWriteEnabled
  }

  #setStencilMask(mask: number): void {
    if (mask !== this.#stencilMask) this.#context.gl.stencilMask(mask)
    this.#stencilMask = mask
  }
}

function isOverwriteBlend(source: Blend, destination: Blend, blendFunction: BlendFunction): boolean {
  return source === Blend.One && destination === Blend.Zero && blendFunction === BlendFunction.Add
}

/** Sets `glBox` to the area, converted to the row order of `surface`. Returns whether `glBox` changed. */
function updateBox(glBox: Int32Array, { x, y, width, height }: Area, surface: Surface): boolean {
  const glRow = surface.topDown ? y : surface.height - y - height
  if (glBox[0] === x && glBox[1] === glRow && glBox[2] === width && glBox[3] === height) return false
  glBox[0] = x
  glBox[1] = glRow
  glBox[2] = width
  glBox[3] = height
  return true
}

import { InvalidOperationException } from '../../../src/core/errors.ts'
import { ClearOptions, FillMode, PrimitiveType } from '../../../src/gpu/enums.ts'
import { PRIMITIVE_MODES } from '../context/enumTables.ts'
import { GL } from '../context/GL.ts'
import type { GlContext } from '../context/GlContext.ts'
import { GlBuffer } from '../resources/GlBuffer.ts'
import type { GlProgram } from '../resources/GlProgram.ts'
import type { GlQuery } from '../resources/GlQuery.ts'
import type { Surface } from '../resources/GlRenderTarget.ts'
import { GlSampler } from '../resources/GlSampler.ts'
import { areSamplerStatesEqual, type GlTexture, type ImageBinder } from '../resources/GlTexture.ts'
import { DrawMerger } from './DrawMerger.ts'
import type { DrawState } from './DrawState.ts'
import { GlRenderStateCache } from './GlRenderStateCache.ts'
import { type GlStream, VertexAttributes } from './VertexAttributes.ts'

/** Applies a `DrawState` to the driver and issues draw calls. */
export class GlDrawExecutor {
  readonly attributes: VertexAttributes
  readonly #context: GlContext
  readonly #stateCache: GlRenderStateCache
  readonly #merger: DrawMerger
  readonly #rewrittenIndices: GlBuffer
  readonly #getImageBinder: () => ImageBinder
  /** Indexed by slot. `null` in OpenGL ES 2, which has no sampler objects. */
  readonly #samplers: GlSampler[] | null
  /** The query and the surface of the open query segment. */
  #query: GlQuery | null = null
  #querySurface: Surface | null = null

  /** `getImageBinder` is a getter because the binder itself draws through this executor. */
  constructor(context: GlContext, getImageBinder: () => ImageBinder) {
    this.#context = context
    this.#getImageBinder = getImageBinder
    this.#samplers = context.info.isEs2 ? null : []
    this.#stateCache = new GlRenderStateCache(context)
    this.attributes = new VertexAttributes(context)
    this.#merger = new DrawMerger(context, this.attributes)
    this.#rewrittenIndices = new GlBuffer(context, { use: 'indices32', byteLength: 0, dynamic: true })
  }

  clear(
    surface: Surface,
    options: ClearOptions,
    r: number,
    g: number,
    b: number,
    a: number,
    depth: number,
    stencil: number,
  ): void {
    this.#context.bindFramebuffer(surface.framebuffer)
    this.#stateCache.clear(surface, options, r, g, b, a, depth, stencil)
  }

  /** Clears `surface` to black with `alpha`, depth 1 and stencil 0. */
  clearToDefaults(surface: Surface, alpha = 0): void {
    this.clear(surface, ClearOptions.Target | ClearOptions.DepthBuffer | ClearOptions.Stencil, 0, 0, 0, alpha, 1, 0)
  }

  /** Applies everything in `state` except `state.program`, which is returned. */
  applyState(state: DrawState, surface: Surface): GlProgram {
    const { program } = state
    if (!program) throw new InvalidOperationException('setProgram must be called before drawing.')
    // Textures are bound first, because copying a texture changes the framebuffer binding.
    this.#bindTextures(state, program)
    this.#context.bindFramebuffer(surface.framebuffer)
    this.#stateCache.applyState(state, surface)
    const { query } = state
    if (query !== this.#query || (query && surface !== this.#querySurface)) {
      this.endQuerySegment()
      query?.beginSegment()
      this.#query = query
      this.#querySurface = surface
    }
    return program
  }

  endQuerySegment(): void {
    this.#query?.endSegment()
    this.#query = null
  }

  /**
   * Updates the texture copies that a draw with `state` needs. Call first if `DriverInfo.canAttachMipLevels` is false,
   * because copying a mip level is then a draw, which cannot be nested in another.
   */
  updateTextureCopies(state: DrawState): void {
    const samplers = state.program?.samplers
    for (let i = 1; samplers && i < samplers.length; i++) {
      const { slot, target } = samplers[i]
      const texture = state.textures[slot]
      if (texture?.target === target && texture.hasMips) this.#selectTextureOrCopy(state, samplers, slot, texture)
    }
  }

  /** `firstElement` and `elementCount` are in indices, or in vertices if `indexBuffer` is `null`. */
  draw(
    state: DrawState,
    surface: Surface,
    streams: readonly GlStream[],
    indexBuffer: GlBuffer | null,
    primitive: PrimitiveType,
    baseVertex: number,
    firstElement: number,
    elementCount: number,
    instanceCount: number,
  ): void {
    const program = this.applyState(state, surface)
    const isTriangleType = primitive === PrimitiveType.TriangleList || primitive === PrimitiveType.TriangleStrip
    const isWireframe = isTriangleType && state.rasterizer.fillMode === FillMode.WireFrame
    const mode = PRIMITIVE_MODES[primitive]
    const isMergeable =
      program.descriptor.perObject && indexBuffer && instanceCount === 1 && baseVertex >= 0 && !isWireframe
    if (
      isMergeable &&
      this.#merger.tryMergeDraw(
        program,
        state.uniformValues,
        surface,
        streams,
        indexBuffer,
        mode,
        baseVertex,
        firstElement,
        elementCount,
      )
    )
      return
    program.applyUniforms(state.uniformValues, surface)
    this.attributes.bindStreams(program, streams, Math.max(0, baseVertex))
    // ANGLE's contexts share one polygon mode, so wireframe is enabled for this draw only.
    const drawsEdgesAsLines = isWireframe && !this.#context.setWireframe(true)
    if (baseVertex < 0 || drawsEdgesAsLines) {
      const vertexIndices = getVertexIndices(indexBuffer, firstElement, elementCount, Math.min(0, baseVertex))
      const indices = drawsEdgesAsLines
        ? createEdgeIndices(vertexIndices, primitive === PrimitiveType.TriangleStrip)
        : vertexIndices
      this.#rewrittenIndices.replaceStorage(indices)
      this.#drawIndices(this.#rewrittenIndices, drawsEdgesAsLines ? GL.LINES : mode, 0, indices.length, instanceCount)
    } else if (indexBuffer) {
      this.#drawIndices(indexBuffer, mode, firstElement, elementCount, instanceCount)
    } else {
      this.#context.gl.drawArrays(mode, firstElement, elementCount)
    }
    if (isWireframe) this.#context.setWireframe(false)
    if (isMergeable) this.#merger.keepRunOpen()
  }

  #drawIndices(buffer: GlBuffer, mode: GL, firstElement: number, elementCount: number, instanceCount: number): void {
    const { gl } = this.#context
    const { indexType, indexSize } = buffer
    buffer.bind()
    if (instanceCount > 1)
      gl.drawElementsInstanced(mode, elementCount, indexType, firstElement * indexSize, instanceCount)
    else gl.drawElements(mode, elementCount, indexType, firstElement * indexSize)
  }

  #bindTextures(state: DrawState, { samplers }: GlProgram): void {
    const { textures, samplerStates } = state
    for (let i = 0; i < samplers.length; i++) {
      const { slot, target } = samplers[i]
      let texture = textures[slot]
      if (texture?.target !== target) {
        // The default texture has no texels, and so samples as opaque black.
        this.#context.bindTexture(slot, target, null)
        continue
      }
      const samplerState = samplerStates[slot]
      if (this.#samplers) {
        this.#samplers[slot] ??= new GlSampler(this.#context, slot)
        this.#samplers[slot].applyState(samplerState, texture)
      } else if (texture.samplerState !== samplerState) {
        texture = this.#selectTextureOrCopy(state, samplers, slot, texture)
        texture.setSamplerState(samplerState)
      }
      this.#context.bindTexture(slot, target, texture.handle)
    }
  }

  /** Returns a copy of `texture` if an earlier slot samples it with a different state, and otherwise `texture`. */
  #selectTextureOrCopy(state: DrawState, samplers: GlProgram['samplers'], slot: number, texture: GlTexture): GlTexture {
    const { textures, samplerStates } = state
    let firstIndex = 0
    while (textures[samplers[firstIndex].slot] !== texture) firstIndex++
    if (areSamplerStatesEqual(samplerStates[samplers[firstIndex].slot], samplerStates[slot])) return texture
    return texture.getCopyForSlot(slot, this.#getImageBinder())
  }
}

/** Returns the vertex indices of a draw, with `indexOffset` added to each. */
function getVertexIndices(
  buffer: GlBuffer | null,
  firstElement: number,
  elementCount: number,
  indexOffset: number,
): Uint32Array {
  return new Uint32Array(elementCount).map(
    (_, i) => (buffer?.indices?.[firstElement + i] ?? firstElement + i) + indexOffset,
  )
}

/**
 * Returns the triangles' edges as a line list: the fallback for drivers without a polygon mode. The lines are not
 * culled.
 */
function createEdgeIndices(vertexIndices: Uint32Array, isStrip: boolean): Uint32Array {
  const triangleCount = isStrip ? Math.max(0, vertexIndices.length - 2) : Math.floor(vertexIndices.length / 3)
  const edgeCorners = [0, 1, 1, 2, 2, 0]
  return new Uint32Array(6 * triangleCount).map(
    (_, i) => vertexIndices[Math.floor(i / 6) * (isStrip ? 1 : 3) + edgeCorners[i % 6]],
  )
}

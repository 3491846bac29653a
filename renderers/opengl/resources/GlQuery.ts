import type { GpuQuery } from '../../../src/gpu/resources.ts'
import { GL } from '../context/GL.ts'
import type { QueryHandle } from '../context/GlApi.ts'
import type { GlContext } from '../context/GlContext.ts'

/**
 * An occlusion query. Uses one GL query per segment, a run of the game's draws into one surface. That excludes the
 * renderer's own copies, and converts each surface's samples to pixels.
 */
export class GlQuery implements GpuQuery {
  readonly kind = 'query'
  readonly #context: GlContext
  readonly #segments: { readonly handle: QueryHandle; samplesPerPixel: number }[] = []
  #segmentCount = 0

  constructor(context: GlContext) {
    this.#context = context
  }

  resetSegments(): void {
    this.#segmentCount = 0
  }

  /** Starts counting the samples of draws into the bound framebuffer. */
  beginSegment(): void {
    const gl = this.#context.gl3
    const index = this.#segmentCount++
    this.#segments[index] ??= { handle: gl.createQuery(), samplesPerPixel: 1 }
    this.#segments[index].samplesPerPixel = gl.getParameter(GL.SAMPLES) || 1
    gl.beginQuery(GL.SAMPLES_PASSED, this.#segments[index].handle)
  }

  endSegment(): void {
    this.#context.gl3.endQuery(GL.SAMPLES_PASSED)
  }

  /** Returns the pixel count, 0 if the context is lost, or `null` if a segment is still pending. */
  getResult(): number | null {
    const gl = this.#context.gl3
    let pixelCount = 0
    for (let i = 0; i < this.#segmentCount && !this.#context.isLost; i++) {
      const { handle, samplesPerPixel } = this.#segments[i]
      if (!gl.getQueryParameter(handle, GL.QUERY_RESULT_AVAILABLE)) return this.#context.checkLost() ? 0 : null
      pixelCount += gl.getQueryParameter(handle, GL.QUERY_RESULT) / samplesPerPixel
    }
    return Math.ceil(pixelCount)
  }

  dispose(): void {
    for (const { handle } of this.#segments.splice(0)) this.#context.gl3.deleteQuery(handle)
    this.resetSegments()
  }
}

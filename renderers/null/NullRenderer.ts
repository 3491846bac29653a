import { NotSupportedException } from '../../src/core/errors.ts'
import { ALL_FEATURES } from '../../src/gpu/features.ts'
import type { IGraphicsRenderer, RendererCapabilities } from '../../src/gpu/IGraphicsRenderer.ts'
import type { GpuBuffer, GpuProgram, GpuQuery, GpuTexture } from '../../src/gpu/resources.ts'

/** Accepts every call and draws nothing. `GraphicsDevice` still validates calls, updates metrics and stores uploads. */
export class NullRenderer implements IGraphicsRenderer {
  readonly name = 'null'
  readonly capabilities: RendererCapabilities = {
    description: 'Null renderer',
    maxTextureSize: 16_384,
    maxTexture3DSize: 2048,
    maxRenderTargets: 4,
    maxMultiSampleCount: 0,
    textureSlots: 16,
    supportsShaders: true,
    features: ALL_FEATURES,
  }

  createTexture(): GpuTexture {
    return { kind: 'texture' }
  }

  createBuffer(): GpuBuffer {
    return { kind: 'buffer' }
  }

  createProgram(): GpuProgram {
    return { kind: 'program' }
  }

  createQuery(): GpuQuery {
    return { kind: 'query' }
  }

  getQueryResult(): number {
    return 0
  }

  readBackBuffer(): void {
    throw createNoPixelsError('the back buffer')
  }

  readTexture(): void {
    throw createNoPixelsError('a render target')
  }

  setBackBuffer(): void {}
  setPresentation(): void {}
  beginFrame(): void {}
  present(): void {}
  endFrame(): void {}
  writeTexture(): void {}
  writeCompressedTexture(): void {}
  destroyTexture(): void {}
  writeBuffer(): void {}
  destroyBuffer(): void {}
  destroyProgram(): void {}
  setActiveQuery(): void {}
  destroyQuery(): void {}
  setRenderTargets(): void {}
  setViewport(): void {}
  setScissor(): void {}
  setBlend(): void {}
  setDepthStencil(): void {}
  setRasterizer(): void {}
  setTexture(): void {}
  setProgram(): void {}
  setVertexStreams(): void {}
  setIndexBuffer(): void {}
  clear(): void {}
  draw(): void {}
  drawIndexed(): void {}
  drawQuads(): void {}
  dispose(): void {}
}

function createNoPixelsError(sourceLabel: string): Error {
  return new NotSupportedException(
    `The null renderer draws nothing, so ${sourceLabel} has no pixels to read. Use --renderer software or --renderer ` +
      `opengl, or { renderer: 'software' } in a test.`,
  )
}

import type { RendererFactory } from '../../src/gpu/IGraphicsRenderer.ts'
import { NullRenderer } from './NullRenderer.ts'

/** The renderer that draws nothing. */
export const nullRenderer: RendererFactory = { surface: 'pixels', create: () => new NullRenderer() }

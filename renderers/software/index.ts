import type { RendererFactory } from '../../src/gpu/IGraphicsRenderer.ts'
import { SoftwareRenderer } from './SoftwareRenderer.ts'

/** Draws sprites and unlit primitives on the CPU, with byte-identical output on every machine. */
export const softwareRenderer: RendererFactory = {
  surface: 'pixels',
  create: (window) => new SoftwareRenderer(window),
}

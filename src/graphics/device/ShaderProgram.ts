import { NotSupportedException } from '../../core/errors.ts'
import type { IGraphicsRenderer } from '../../gpu/IGraphicsRenderer.ts'
import type { ProgramDescriptor } from '../../gpu/programs.ts'
import type { GpuProgram } from '../../gpu/resources.ts'
import { GraphicsResource, getDeviceCore } from '../GraphicsResource.ts'
import type { GraphicsDevice } from './GraphicsDevice.ts'
import type { IGpuStorage } from './ResourceRegistry.ts'

/** Sampler slots below this value read `device.textures`; the others read `device.vertexTextures`. */
export const FIRST_VERTEX_SLOT = 16
export const VERTEX_SLOT_COUNT = 4

/** The name of the mat4 uniform that the device sets to the last sprite batch's transform and projection. */
export const SPRITE_TRANSFORM = 'SpriteTransform'

/** A linked shader program that is recreated after a device loss. */
export class ShaderProgram extends GraphicsResource {
  readonly descriptor: ProgramDescriptor
  readonly storage: ProgramStorage
  /** The offset of `SPRITE_TRANSFORM` in the uniform values, or -1 if the program lacks that uniform. */
  readonly spriteTransformOffset: number = -1

  constructor(graphicsDevice: GraphicsDevice, descriptor: ProgramDescriptor) {
    const core = getDeviceCore('Effect', graphicsDevice)
    // A renderer without shaders loads any effect, and throws only when it is drawn with. `supportsShaders` is read last,
    // because a replay stops comparing draw commands once it has been read.
    if (descriptor.samplers.some(({ shape }) => shape === '3d') && core.renderer.capabilities.supportsShaders) {
      core.requireFeature(`new Effect: ${descriptor.name} reads a sampler3D`, 'texture3D')
    }
    const storage = new ProgramStorage(core.renderer, descriptor)
    super(graphicsDevice, storage)
    this.name = descriptor.name
    this.descriptor = descriptor
    this.storage = storage
    const transformUniform = descriptor.uniforms.find(({ name, type }) => name === SPRITE_TRANSFORM && type === 'mat4')
    this.spriteTransformOffset = transformUniform?.offset ?? -1
  }
}

class ProgramStorage implements IGpuStorage {
  handle: GpuProgram
  /** The descriptor with its samplers remapped to renderer slots. Vertex textures use the highest slots. */
  readonly descriptor: ProgramDescriptor
  readonly #renderer: IGraphicsRenderer

  constructor(renderer: IGraphicsRenderer, descriptor: ProgramDescriptor) {
    const { textureSlots } = renderer.capabilities
    const samplers = descriptor.samplers.map((sampler) => {
      const { slot } = sampler
      return { ...sampler, slot: slot < FIRST_VERTEX_SLOT ? slot : textureSlots - 1 - (slot - FIRST_VERTEX_SLOT) }
    })
    const slots = new Set(samplers.map(({ slot }) => slot).filter((slot) => slot < textureSlots))
    if (slots.size < new Set(descriptor.samplers.map(({ slot }) => slot)).size) {
      throw new NotSupportedException(`${descriptor.name} needs more than this device's ${textureSlots} texture slots`)
    }
    this.descriptor = { ...descriptor, samplers }
    this.#renderer = renderer
    this.handle = renderer.createProgram(this.descriptor)
  }

  recreate(): void {
    this.destroy()
    this.handle = this.#renderer.createProgram(this.descriptor)
  }

  destroy(): void {
    this.#renderer.destroyProgram(this.handle)
  }
}

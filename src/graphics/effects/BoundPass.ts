import { FIRST_VERTEX_SLOT, type ShaderProgram } from '../device/ShaderProgram.ts'
import type { Texture } from '../textures/Texture.ts'
import type { EffectValues, PassDescription } from './EffectDescription.ts'

/** A pass with its compiled program and its own uniform values, ready to be applied to the device. */
export class BoundPass {
  readonly #program: ShaderProgram
  readonly #pass: PassDescription
  /** A snapshot, because the device reads the array at each draw, but a parameter change takes effect only at `apply`. */
  readonly #uniforms: Float32Array
  /** Whether `uniformMap` is the identity, so that the parameter values can be copied in one call. */
  readonly #hasIdentityUniformMap: boolean

  constructor(program: ShaderProgram, pass: PassDescription, values: EffectValues) {
    this.#program = program
    this.#pass = pass
    this.#uniforms = new Float32Array(pass.uniformMap.length)
    this.#hasIdentityUniformMap =
      pass.uniformMap.length === values.numbers.length && pass.uniformMap.every((valueOffset, i) => valueOffset === i)
  }

  apply({ device, numbers, objects }: EffectValues): void {
    const { uniformMap, textures, blendState, depthStencilState, rasterizerState } = this.#pass
    const uniforms = this.#uniforms
    if (this.#hasIdentityUniformMap) uniforms.set(numbers)
    else for (let i = 0; i < uniforms.length; i++) uniforms[i] = uniformMap[i] < 0 ? 0 : numbers[uniformMap[i]]

    for (let i = 0; i < textures.length; i++) {
      const { slot, valueOffset, samplerState } = textures[i]
      const isVertexSlot = slot >= FIRST_VERTEX_SLOT
      const index = isVertexSlot ? slot - FIRST_VERTEX_SLOT : slot
      const texture = valueOffset < 0 ? undefined : (objects[valueOffset] as Texture | null | undefined)
      // Validation is deferred to the draw: a sprite's texture may replace this one, or the shaders may not read it.
      if (texture !== undefined) (isVertexSlot ? device.vertexTextures : device.textures).values[index] = texture
      if (samplerState) (isVertexSlot ? device.vertexSamplerStates : device.samplerStates).set(index, samplerState)
    }
    if (blendState) device.blendState = blendState
    if (depthStencilState) device.depthStencilState = depthStencilState
    if (rasterizerState) device.rasterizerState = rasterizerState
    device.useProgram(this.#program, uniforms)
  }
}

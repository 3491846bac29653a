import { CullMode, DepthFormat, FillMode } from '../../src/gpu/enums.ts'
import type { UnlitShading } from '../../src/gpu/programs.ts'
import { QUAD_TEXTURE_SLOT_COUNT } from '../../src/gpu/quads.ts'
import type { RasterizerDescriptor } from '../../src/gpu/states.ts'
import { Image } from './Image.ts'
import { DepthBuffer } from './resources.ts'
import { Blender } from './stages/Blender.ts'
import { Coverage } from './stages/Coverage.ts'
import { DepthStencilTest } from './stages/DepthStencilTest.ts'
import { Sampler } from './stages/Sampler.ts'

/** The uniform values of an unlit program. Uniforms that the program omits default to values with no effect. */
export class UnlitUniforms {
  readonly transform = new Float64Array(16)
  readonly diffuse = new Float64Array(4)
  readonly fogVector = new Float64Array(4)
  readonly fogColor = new Float64Array(3)
  vertexColor = false
  textured = false
  hasFog = false

  loadValues({ transform, diffuse, fog, vertexColor, textured }: UnlitShading, values: Float32Array): void {
    copyUniform(values, transform, this.transform, 0)
    copyUniform(values, diffuse, this.diffuse, 1)
    copyUniform(values, fog?.vector ?? null, this.fogVector, 0)
    copyUniform(values, fog?.color ?? null, this.fogColor, 0)
    this.vertexColor = vertexColor
    this.textured = textured
    this.hasFog = fog !== null && this.fogVector.some(Boolean)
  }
}

function copyUniform(
  values: Float32Array,
  offset: number | null,
  destination: Float64Array,
  defaultValue: number,
): void {
  for (let i = 0; i < destination.length; i++) destination[i] = offset === null ? defaultValue : values[offset + i]
}

/** The draw state, and the pipeline stages shared by the general path and the quad fast path. */
export class SoftwarePipelineState {
  target = new Image(0, 0, 'rgba8')
  isBackBuffer = true
  depthBuffer = new DepthBuffer(0, DepthFormat.None)
  rasterizer: RasterizerDescriptor = {
    cullMode: CullMode.None,
    fillMode: FillMode.Solid,
    scissorTestEnable: false,
    depthBias: 0,
    slopeScaleDepthBias: 0,
  }
  /** Whether the occlusion mask applies: pixels occluded by later quads of this draw must not be written. */
  isOcclusionEnabled = false
  readonly viewport = { x: 0, y: 0, width: 0, height: 0, minDepth: 0, maxDepth: 1 }
  readonly scissor = { x: 0, y: 0, width: 0, height: 0 }
  readonly uniforms = new UnlitUniforms()
  readonly samplers = Array.from({ length: QUAD_TEXTURE_SLOT_COUNT }, () => new Sampler())
  readonly coverage = new Coverage()
  readonly depthStencil = new DepthStencilTest()
  readonly blender = new Blender()
  readonly #whiteSampler = new Sampler(0xffffffff)

  /** The pixel index of the top left corner of the bounding box in `coverage`. */
  get originIndex(): number {
    return this.coverage.top * this.target.width + this.coverage.left
  }

  /** Updates the stages from the current state. Called before each draw. */
  prepareStages(): void {
    const { coverage } = this
    coverage.resetClipBounds(this.target, this.isBackBuffer)
    coverage.intersectClipBounds(this.viewport)
    if (this.rasterizer.scissorTestEnable) coverage.intersectClipBounds(this.scissor)
    this.depthStencil.attachBuffer(this.depthBuffer)
  }

  /** Whether the cull mode rejects a face with the given screen-space winding. */
  isFaceCulled(clockwise: boolean): boolean {
    return this.rasterizer.cullMode === (clockwise ? CullMode.CullClockwiseFace : CullMode.CullCounterClockwiseFace)
  }

  /** Returns the sampler of `slot`, or a constant white sampler if the program is untextured. */
  getSampler(slot: number): Sampler {
    return this.uniforms.textured ? this.samplers[slot] : this.#whiteSampler
  }
}

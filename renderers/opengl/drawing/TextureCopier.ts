import type { Area } from '../../../src/core/imageTypes.ts'
import { DepthFormat, TextureFilter, VertexElementUsage } from '../../../src/gpu/enums.ts'
import type { ProgramDescriptor } from '../../../src/gpu/programs.ts'
import { Quad } from '../../../src/gpu/quads.ts'
import type { SamplerStateDescriptor } from '../../../src/gpu/states.ts'
import { copyArea, createClampSamplerState } from '../../../src/gpu/states.ts'
import type { GlContext } from '../context/GlContext.ts'
import { GlProgram, ROW_TRANSFORM_UNIFORM } from '../resources/GlProgram.ts'
import { GlRenderTarget, type Surface } from '../resources/GlRenderTarget.ts'
import type { GlTexture, ImageBinder } from '../resources/GlTexture.ts'
import { DrawState } from './DrawState.ts'
import type { QuadDrawer } from './QuadDrawer.ts'

/** Fills the viewport with a texture that has the same row order as the surface. */
const COPY_PROGRAM: ProgramDescriptor = {
  name: 'the texture copier',
  vertexSource: `
    attribute vec2 corner;
    varying vec2 uv;
    void main() {
      uv = corner * vec2(0.5, -0.5 * ${ROW_TRANSFORM_UNIFORM}.x) + 0.5;
      gl_Position = vec4(corner, 0.0, 1.0);
    }`,
  fragmentSource: `
    uniform highp sampler2D source;
    varying vec2 uv;
    void main() { gl_FragColor = texture2D(source, uv); }`,
  attributes: [{ name: 'corner', usage: VertexElementUsage.Position, usageIndex: 0 }],
  uniforms: [],
  samplers: [{ name: 'source', shape: '2d', slot: 0 }],
  unlit: null,
}

const IMAGE_UNIFORMS = [{ name: 'faceAndLevel', type: 'vec2', count: 1, offset: 0 }] as const

/** Like `COPY_PROGRAM`, for one mip level of a 2D texture. */
const COPY_LEVEL_PROGRAM: ProgramDescriptor = {
  ...COPY_PROGRAM,
  fragmentSource: `#extension GL_EXT_shader_texture_lod : require
    uniform highp sampler2D source;
    uniform vec2 faceAndLevel;
    varying vec2 uv;
    void main() { gl_FragColor = texture2DLodEXT(source, uv, faceAndLevel.y); }`,
  uniforms: IMAGE_UNIFORMS,
}

/** Like `COPY_PROGRAM`, for one mip level of one cube face. */
const COPY_CUBE_LEVEL_PROGRAM: ProgramDescriptor = {
  ...COPY_PROGRAM,
  fragmentSource: `#extension GL_EXT_shader_texture_lod : require
    uniform highp samplerCube source;
    uniform vec2 faceAndLevel;
    varying vec2 uv;
    void main() {
      float face = faceAndLevel.x;
      float side = 1.0 - 2.0 * mod(face, 2.0);
      vec2 st = 2.0 * uv - 1.0;
      vec3 direction = vec3(side * st.s, -st.t, side);
      if (face < 4.0) direction = vec3(st.s, side, side * st.t);
      if (face < 2.0) direction = vec3(side, -st.t, -side * st.s);
      gl_FragColor = textureCubeLodEXT(source, direction, faceAndLevel.y);
    }`,
  uniforms: IMAGE_UNIFORMS,
  samplers: [{ name: 'source', shape: 'cube', slot: 0 }],
}

const POINT_CLAMP = createClampSamplerState(TextureFilter.Point)
const LINEAR_CLAMP = createClampSamplerState(TextureFilter.Linear)

/** Copies textures by drawing them. Uses a separate `DrawState`, so the game's state is unchanged. */
export class TextureCopier implements ImageBinder {
  readonly #context: GlContext
  readonly #quadDrawer: QuadDrawer
  readonly #state = new DrawState()
  readonly #quad = new Float32Array(Quad.WordCount)
  readonly #programs = new Map<ProgramDescriptor, GlProgram>()

  constructor(context: GlContext, quadDrawer: QuadDrawer) {
    this.#context = context
    this.#quadDrawer = quadDrawer
    this.#quad.set([-1, 1, 1, -1], Quad.Left)
    this.#state.uniformValues = new Float32Array(2)
  }

  /** Draws the entire 2D `texture` into `area` of `surface`. */
  copyTexture(texture: GlTexture, surface: Surface, area: Area, smooth: boolean): void {
    this.#drawTexture(COPY_PROGRAM, texture, smooth ? LINEAR_CLAMP : POINT_CLAMP, surface, area)
  }

  /** If the driver cannot attach `level`, as on Direct3D, binds a temporary target with a copy of the image. */
  withImageBound(texture: GlTexture, face: number, level: number, callback: () => void): void {
    if (level === 0 || this.#context.info.canAttachMipLevels) {
      texture.withFramebuffer(face, level, callback)
      return
    }
    const levelSize = texture.getLevelSize(level)
    const descriptor = { ...texture.descriptor, ...levelSize, shape: '2d', levelCount: 1 } as const
    const surface = { depthFormat: DepthFormat.None, multiSampleCount: 0 }
    const target = new GlRenderTarget(this.#context, descriptor, surface, true)
    const program = texture.faceCount > 1 ? COPY_CUBE_LEVEL_PROGRAM : COPY_LEVEL_PROGRAM
    this.#state.uniformValues.set([face, level])
    this.#drawTexture(program, texture, POINT_CLAMP, target.surfaces[0], { x: 0, y: 0, ...levelSize })
    callback()
    target.dispose()
  }

  #drawTexture(
    descriptor: ProgramDescriptor,
    texture: GlTexture,
    samplerState: SamplerStateDescriptor,
    surface: Surface,
    area: Area,
  ): void {
    const state = this.#state
    state.program = this.#programs.get(descriptor) ?? new GlProgram(this.#context, descriptor)
    this.#programs.set(descriptor, state.program)
    state.textures[0] = texture
    state.samplerStates[0] = samplerState
    copyArea(area, state.viewport)
    this.#quadDrawer.draw(state, surface, this.#quad, 0, 1)
  }
}

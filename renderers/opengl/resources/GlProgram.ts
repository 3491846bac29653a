import { ArgumentException } from '../../../src/core/errors.ts'
import type {
  AttributeDescriptor,
  ProgramDescriptor,
  UniformDescriptor,
  UniformType,
} from '../../../src/gpu/programs.ts'
import type { GpuProgram } from '../../../src/gpu/resources.ts'
import { TEXTURE_TARGETS } from '../context/enumTables.ts'
import { GL } from '../context/GL.ts'
import type { GlApi, ProgramHandle, UniformLocation } from '../context/GlApi.ts'
import type { GlContext } from '../context/GlContext.ts'
import type { Surface } from './GlRenderTarget.ts'
import {
  createInstancedVariant,
  createQuadInstancedVariant,
  type InstancedVariant,
  selectPerInstanceUniforms,
} from './instancedVariants.ts'

type UniformUploader = (gl: GlApi, location: UniformLocation, values: Float32Array) => void

const uploadInt: UniformUploader = (gl, location, values) => gl.uniform1i(location, values[0])
const uploadInt2: UniformUploader = (gl, location, values) => gl.uniform2i(location, values[0], values[1])
const uploadInt3: UniformUploader = (gl, location, values) => gl.uniform3i(location, values[0], values[1], values[2])
const uploadInt4: UniformUploader = (gl, location, values) =>
  gl.uniform4i(location, values[0], values[1], values[2], values[3])
const UNIFORM_TYPES: Record<UniformType, [componentCount: number, upload: UniformUploader]> = {
  float: [1, (gl, location, values) => gl.uniform1fv(location, values)],
  vec2: [2, (gl, location, values) => gl.uniform2fv(location, values)],
  vec3: [3, (gl, location, values) => gl.uniform3fv(location, values)],
  vec4: [4, (gl, location, values) => gl.uniform4fv(location, values)],
  int: [1, uploadInt],
  ivec2: [2, uploadInt2],
  ivec3: [3, uploadInt3],
  ivec4: [4, uploadInt4],
  bool: [1, uploadInt],
  bvec2: [2, uploadInt2],
  bvec3: [3, uploadInt3],
  bvec4: [4, uploadInt4],
  mat2: [4, (gl, location, values) => gl.uniformMatrix2fv(location, false, values)],
  mat3: [9, (gl, location, values) => gl.uniformMatrix3fv(location, false, values)],
  mat4: [16, (gl, location, values) => gl.uniformMatrix4fv(location, false, values)],
}

/** The data of one GL uniform call: a uniform, or one element of an array that cannot be uploaded in one call. */
interface UniformBinding {
  readonly location: UniformLocation
  readonly offset: number
  /** The values last uploaded. Initially zero, like the driver's uniforms. */
  readonly uploadedValues: Float32Array
  readonly upload: UniformUploader
}

/** A linked program variant that reads the per-object uniforms from an instance stream. */
export interface InstancedProgram extends InstancedVariant {
  readonly program: GlProgram
}

/** A linked shader program. `attributes` and `samplers` list only the active inputs. */
export class GlProgram implements GpuProgram {
  readonly kind = 'program'
  readonly descriptor: ProgramDescriptor
  readonly attributes: readonly (AttributeDescriptor & { readonly location: number })[]
  readonly samplers: readonly { readonly slot: number; readonly target: GL }[]
  /** Bit `i` is set if the fragment shader writes render target `i`. */
  readonly outputMask: number
  readonly #context: GlContext
  readonly #handle: ProgramHandle
  readonly #uniforms: readonly UniformBinding[]
  readonly #sharedUniforms: readonly UniformBinding[]
  readonly #perInstanceUniforms: readonly UniformDescriptor[]
  readonly #rowTransformLocation: UniformLocation | null
  readonly #rowTransform = new Float32Array(2)
  #instancedVariant: InstancedProgram | undefined
  #quadVariant: GlProgram | undefined
  /** The height of the last surface drawn to if it was bottom-up, 0 if it was top-down, or -1 before the first draw. */
  #flippedHeight = -1

  constructor(context: GlContext, descriptor: ProgramDescriptor) {
    const handle = linkProgram(context, descriptor)
    const { gl } = context
    this.descriptor = descriptor
    this.#context = context
    this.#handle = handle
    this.#rowTransformLocation = gl.getUniformLocation(handle, ROW_TRANSFORM_UNIFORM)
    this.#uniforms = descriptor.uniforms.flatMap((uniform) => this.#createUniformBindings(uniform))
    this.#perInstanceUniforms = selectPerInstanceUniforms(descriptor, context.maxAttributes)
    this.#sharedUniforms = this.#uniforms.filter(
      ({ offset }) => !this.#perInstanceUniforms.some((uniform) => uniform.offset === offset),
    )
    this.attributes = descriptor.attributes.flatMap(({ name, usage, usageIndex, column = 0 }) => {
      const location = gl.getAttribLocation(handle, name)
      return location < 0 ? [] : { name, usage, usageIndex, location: location + column }
    })
    this.outputMask = getOutputMask(descriptor.fragmentSource)
    context.useProgram(handle)
    this.samplers = descriptor.samplers.flatMap(({ name, shape, slot }) => {
      const location = gl.getUniformLocation(handle, name)
      if (location === null) return []
      gl.uniform1i(location, slot)
      return { slot, target: TEXTURE_TARGETS[shape] }
    })
  }

  /** The variant that `DrawMerger` uses. Linked on first access. */
  get instancedVariant(): InstancedProgram {
    if (!this.#instancedVariant) {
      const variant = createInstancedVariant(this.descriptor, this.#perInstanceUniforms)
      this.#instancedVariant = { ...variant, program: new GlProgram(this.#context, variant.descriptor) }
    }
    return this.#instancedVariant
  }

  /** The variant that draws one instance per quad. Linked on first access. */
  get quadVariant(): GlProgram {
    this.#quadVariant ??= new GlProgram(this.#context, createQuadInstancedVariant(this.descriptor))
    return this.#quadVariant
  }

  /** Binds the program and uploads the uniforms in `values` that have changed. */
  applyUniforms(values: Float32Array, surface: Surface): void {
    const { gl } = this.#context
    this.#context.useProgram(this.#handle)
    const flippedHeight = surface.topDown ? 0 : surface.height
    if (flippedHeight !== this.#flippedHeight) {
      this.#flippedHeight = flippedHeight
      this.#rowTransform[0] = surface.topDown ? 1 : -1
      this.#rowTransform[1] = flippedHeight
      if (this.#rowTransformLocation !== null) gl.uniform2fv(this.#rowTransformLocation, this.#rowTransform)
    }
    const uniforms = this.#uniforms
    for (let uniformIndex = 0; uniformIndex < uniforms.length; uniformIndex++) {
      const { offset, uploadedValues } = uniforms[uniformIndex]
      const { length } = uploadedValues
      let i = 0
      while (i < length && uploadedValues[i] === values[offset + i]) i++
      if (i === length) continue
      for (; i < length; i++) uploadedValues[i] = values[offset + i]
      uniforms[uniformIndex].upload(gl, uniforms[uniformIndex].location, uploadedValues)
    }
  }

  /** Whether `values` equals the last uploaded values in every uniform that is not per-instance. */
  hasSameSharedUniforms(values: Float32Array): boolean {
    const uniforms = this.#sharedUniforms
    for (let uniformIndex = 0; uniformIndex < uniforms.length; uniformIndex++) {
      const { offset, uploadedValues } = uniforms[uniformIndex]
      for (let i = 0; i < uploadedValues.length; i++) if (uploadedValues[i] !== values[offset + i]) return false
    }
    return true
  }

  dispose(): void {
    this.#instancedVariant?.program.dispose()
    this.#quadVariant?.dispose()
    this.#context.deleteProgram(this.#handle)
  }

  #createUniformBindings({ name, type, count, offset }: UniformDescriptor): UniformBinding[] {
    const [componentCount, upload] = UNIFORM_TYPES[type]
    const isSingleCall = type.startsWith('mat') || (!this.#context.info.isEs2 && /^(?:float|vec)/.test(type))
    const callCount = isSingleCall ? 1 : count
    return Array.from({ length: callCount }, (_, i) => ({
      location: this.#context.gl.getUniformLocation(this.#handle, i === 0 ? name : `${name}[${i}]`),
      offset: offset + i * componentCount,
      uploadedValues: new Float32Array((componentCount * count) / callCount),
      upload,
    })).filter((binding): binding is typeof binding & UniformBinding => binding.location !== null)
  }
}

function getOutputMask(fragmentSource: string): number {
  let outputMask = 0
  for (const [, index] of fragmentSource.matchAll(/\bgl_FragData\s*\[\s*(\d\s*(?=\]))?/g)) {
    outputMask |= index === undefined ? -1 : 1 << Number(index)
  }
  return outputMask || 1
}

/**
 * A vec2 (scale, offset) that converts OpenGL's Y coordinate to a top-down one: (1, 0) for a top-down surface, and
 * (-1, height) for a bottom-up surface.
 */
export const ROW_TRANSFORM_UNIFORM = 'cna_rowTransform'

// The code inserted before and after the user's source, to emulate XNA's clip space and top left origin.
const SHADER_STAGES = {
  vertex: {
    type: GL.VERTEX_SHADER,
    prologue: '#define main cna_main',
    epilogue: `#undef main
      void main() {
        cna_main();
        gl_Position.y *= -${ROW_TRANSFORM_UNIFORM}.x;
        gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;
      }`,
  },
  fragment: {
    type: GL.FRAGMENT_SHADER,
    prologue: `precision highp float;
      #define gl_FragCoord vec4(gl_FragCoord.x, gl_FragCoord.y * ${ROW_TRANSFORM_UNIFORM}.x + ${ROW_TRANSFORM_UNIFORM}.y, gl_FragCoord.zw)
      #define dFdy(value) (dFdy(value) * ${ROW_TRANSFORM_UNIFORM}.x)`,
    epilogue: '',
  },
}

/** Compiles and links a program. On failure, throws `ArgumentException` with line numbers of the user's source. */
function linkProgram(context: GlContext, { name, vertexSource, fragmentSource }: ProgramDescriptor): ProgramHandle {
  const { gl } = context
  const program = gl.createProgram()
  try {
    attachShader(gl, program, name, 'vertex', vertexSource)
    attachShader(gl, program, name, 'fragment', fragmentSource)
    gl.linkProgram(program)
    const undeclaredVarying = context.info.isEs2 ? undefined : findUndeclaredVarying(vertexSource, fragmentSource)
    if (!undeclaredVarying && gl.getProgramParameter(program, GL.LINK_STATUS)) return program
    const log = undeclaredVarying
      ? `the vertex shader does not declare the varying ${undeclaredVarying}`
      : gl.getProgramInfoLog(program)
    throw new ArgumentException(`The shaders of ${name} failed to link: ${log.trim()}`)
  } catch (error) {
    // A lost context compiles nothing. The program is created again when the device is restored.
    if (context.checkLost()) return program
    gl.deleteProgram(program)
    throw error
  }
}

/**
 * Reading a varying that the vertex shader does not declare is an error in GLSL ES 1.00, but some desktop drivers accept
 * it. A fragment shader with conditional compilation is not checked.
 */
function findUndeclaredVarying(vertexSource: string, fragmentSource: string): string | undefined {
  const code = fragmentSource.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, ' ')
  if (/#\s*if/.test(code)) return undefined
  const countUses = (source: string, name: string) => source.split(/\W+/).filter((word) => word === name).length
  return [...code.matchAll(/\bvarying\b[\w\s]*\s(\w+)\s*;/g)]
    .map(([, name]) => name)
    .find((name) => countUses(vertexSource, name) === 0 && countUses(code, name) > 1)
}

function attachShader(
  gl: GlApi,
  program: ProgramHandle,
  programName: string,
  stage: keyof typeof SHADER_STAGES,
  source: string,
): void {
  const { type, prologue, epilogue } = SHADER_STAGES[stage]
  // `#version` is valid only on the first line, and the compiler treats a NUL byte as the end of the source.
  const body = source.replace(/^[ \t]*#[ \t]*version[ \t]+100\b/m, '').replaceAll('\0', '@')
  const shader = gl.createShader(type)
  gl.shaderSource(shader, `uniform highp vec2 ${ROW_TRANSFORM_UNIFORM};\n${prologue}\n#line 1\n${body}\n${epilogue}`)
  gl.compileShader(shader)
  gl.attachShader(program, shader)
  const log = gl.getShaderParameter(shader, GL.COMPILE_STATUS) ? null : gl.getShaderInfoLog(shader)
  gl.deleteShader(shader)
  if (log === null) return
  throw new ArgumentException(
    `The ${stage} shader of ${programName} does not compile:\n${formatCompilerLog(log, source)}`,
  )
}

function formatCompilerLog(log: string, source: string): string {
  // A missing brace or `main` is reported in the epilogue, so line numbers are clamped to the last line of `source`.
  const lastLine = source.includes('#line') ? Number.POSITIVE_INFINITY : source.trimEnd().split('\n').length
  const errors = [...log.matchAll(/^ERROR: \d+:(\d+): (.*)$/gm)].map(
    ([, line, text]) => `  line ${Math.min(Number(line), lastLine)}: ${formatCompilerError(text)}`,
  )
  return errors.length > 0 ? errors.join('\n') : log.trim()
}

/** Removes references to the inserted prologue and epilogue from `compilerMessage`. */
function formatCompilerError(compilerMessage: string): string {
  if (/^'version'|#version/.test(compilerMessage)) return 'shaders are GLSL ES 1.00, so #version must be 100 or omitted'
  return compilerMessage.replaceAll('cna_main', 'main').trim()
}

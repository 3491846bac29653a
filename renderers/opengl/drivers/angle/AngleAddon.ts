// Adapts the raw addon of @kmamal/gl 9.1.0 to `GlApi`. The package's WebGL layer is bypassed because it hides half-float
// targets and most extensions, scans the indices of every draw and calls `getError` around every bind. In the raw
// addon, handles are integer names, and `null` converts to the name 0.
import { GL } from '../../context/GL.ts'
import type { GlApi, ProgramHandle, UniformLocation } from '../../context/GlApi.ts'
import type { EglBindings } from './EglBindings.ts'

/** The addon's exports. */
export interface AngleAddon {
  /**
   * Throws if context creation fails. The eight WebGL attributes between `height` and the window handle are ignored.
   */
  WebGLRenderingContext: new (
    width: number,
    height: number,
    ...attributesAndWindow: [...boolean[], Uint8Array | undefined]
  ) => AddonContext
}

/** The `GlApi` functions that the addon lacks, or implements with other semantics. */
type AdaptedName =
  | `uniform${1 | 2 | 3 | 4}fv`
  | 'blitFramebuffer'
  | 'drawBuffers'
  | 'drawElementsInstanced'
  | 'getUniformLocation'
  | 'renderbufferStorageMultisample'
  | 'vertexAttribDivisor'

/**
 * An OpenGL ES 2 context. Each method makes the context current first. After that or `swap()` has failed, and after
 * `destroy()`, every method throws "Invalid GL context".
 */
export interface AddonContext extends Omit<GlApi, AdaptedName> {
  swap(): void
  /** Destroys the context but not its EGL surface. */
  destroy(): void
  getSupportedExtensions(): string
  drawBuffersWEBGL: GlApi['drawBuffers']
  _drawElementsInstanced: GlApi['drawElementsInstanced']
  _vertexAttribDivisor: GlApi['vertexAttribDivisor']
  /** Returns -1 for an inactive uniform. */
  getUniformLocation(program: ProgramHandle, name: string): UniformLocation | -1
  uniform1f(location: UniformLocation, x: number): void
  uniform2f(location: UniformLocation, x: number, y: number): void
  uniform3f(location: UniformLocation, x: number, y: number, z: number): void
  uniform4f(location: UniformLocation, x: number, y: number, z: number, w: number): void
}

/** Valid GLSL ES 1.00 identifiers that desktop GLSL reserves. ANGLE passes identifiers to a desktop driver unchanged. */
const DESKTOP_RESERVED_PATTERN = new RegExp(
  `\\b(?:${`active buffer case centroid coherent common filter flat layout noperspective partition patch precise readonly
  resource restrict sample shared smooth subroutine uint writeonly [ud]vec[2-4] d?mat[2-4]x[2-4] [iu]?sampler[12]DArray
  texture(?:Proj)?(?:Lod|Grad)?`.replace(/\s+/g, '|')})\\b`,
  'g',
)
const RESERVED_WORD_PREFIX = 'cna_reserved_'

const escapeReservedWords = (text: string) => text.replace(DESKTOP_RESERVED_PATTERN, `${RESERVED_WORD_PREFIX}$&`)
const unescapeReservedWords = (log: string) => log.replaceAll(RESERVED_WORD_PREFIX, '')

/** Extends `context` in place, so that the functions that need no adaptation remain direct native calls. */
export function adaptAddonContext(context: AddonContext, getEgl: () => EglBindings | null): GlApi {
  const { getAttribLocation, getUniformLocation, texImage2D, texSubImage2D } = context
  const { shaderSource, getShaderInfoLog, getProgramInfoLog } = context
  const toEs2Type = (type: number) => (type === GL.HALF_FLOAT ? GL.HALF_FLOAT_OES : type)
  const adapters: Pick<GlApi, AdaptedName> & Partial<GlApi> = {
    // OpenGL ES 2 has no sized texture formats.
    texImage2D: (face, level, _internalFormat, width, height, border, format, type, pixels) =>
      texImage2D.call(context, face, level, format, width, height, border, format, toEs2Type(type), pixels),
    texSubImage2D: (face, level, x, y, width, height, format, type, pixels) =>
      texSubImage2D.call(context, face, level, x, y, width, height, format, toEs2Type(type), pixels),
    drawBuffers: (attachments) => context.drawBuffersWEBGL(attachments),
    renderbufferStorageMultisample: (...values) => getEgl()?.renderbufferStorageMultisample(...values),
    blitFramebuffer: (...values) => getEgl()?.blitFramebuffer(...values),
    vertexAttribDivisor: (index, divisor) => context._vertexAttribDivisor(index, divisor),
    drawElementsInstanced: (mode, count, type, byteOffset, instanceCount) =>
      context._drawElementsInstanced(mode, count, type, byteOffset, instanceCount),
    shaderSource: (shader, source) => shaderSource.call(context, shader, escapeReservedWords(source)),
    getShaderInfoLog: (shader) => unescapeReservedWords(getShaderInfoLog.call(context, shader)),
    getProgramInfoLog: (program) => unescapeReservedWords(getProgramInfoLog.call(context, program)),
    getAttribLocation: (program, name) => getAttribLocation.call(context, program, escapeReservedWords(name)),
    getUniformLocation(program, name) {
      const location = getUniformLocation.call(context, program, escapeReservedWords(name))
      return location === -1 ? null : location
    },
    uniform1fv: (location, values) => context.uniform1f(location, values[0]),
    uniform2fv: (location, values) => context.uniform2f(location, values[0], values[1]),
    uniform3fv: (location, values) => context.uniform3f(location, values[0], values[1], values[2]),
    uniform4fv: (location, values) => context.uniform4f(location, values[0], values[1], values[2], values[3]),
  }
  return Object.assign(context as Omit<GlApi, AdaptedName>, adapters)
}

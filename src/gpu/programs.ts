import type { VertexElementUsage } from './enums.ts'
import type { TextureShape } from './resources.ts'

/** The GLSL types that a uniform can have, apart from samplers. */
export type UniformType = 'float' | 'int' | 'bool' | `${'' | 'i' | 'b'}vec${2 | 3 | 4}` | `mat${2 | 3 | 4}`

/**
 * A uniform and its offset in the program's `Float32Array` of uniform values. Values are tightly packed, with ints and
 * bools stored as floats. A matrix is stored in XNA's order m11, m12, ... m44, so GLSL's `matrix * vector` equals XNA's
 * `vector * matrix`.
 */
export interface UniformDescriptor {
  readonly name: string
  readonly type: UniformType
  /** The array length, or 1 if the uniform is not an array. */
  readonly count: number
  /** The offset into the uniform values, in floats. */
  readonly offset: number
}

/** Binds a sampler uniform to a texture slot. */
export interface SamplerBinding {
  readonly name: string
  readonly shape: TextureShape
  readonly slot: number
}

/**
 * Binds an attribute to the vertex element with the same `usage` and `usageIndex`. If no element matches, the attribute
 * reads (0, 0, 0, 1).
 */
export interface AttributeDescriptor {
  readonly name: string
  readonly usage: VertexElementUsage
  readonly usageIndex: number
  /** The column index, for a matrix attribute. */
  readonly column?: number
}

/**
 * Describes an unlit program for a renderer that does not run GLSL. The numeric fields are offsets into the uniform
 * values. The output colour is `clamp(diffuse * vertexColor, 0, 1) * texel`, clamped per vertex. Fog then interpolates
 * RGB towards `fogColor * alpha` by the per-vertex factor `clamp(dot(vec4(position, 1), fogVector), 0, 1)`.
 */
export interface UnlitShading {
  /** The mat4 from a vertex's position to clip space. */
  readonly transform: number
  /** A vec4, or `null` for white. */
  readonly diffuse: number | null
  readonly vertexColor: boolean
  /** Whether a texture is sampled: slot 0, or each quad's `Quad.Slot` in `drawQuads`. */
  readonly textured: boolean
  /** `vector` is a vec4 and `color` is a vec3. `null` disables fog. */
  readonly fog: { readonly vector: number; readonly color: number } | null
}

/**
 * A pair of GLSL ES 1.00 shaders that use XNA's clip space (Y up, depth 0 to 1) and texture coordinates (V down, also
 * in render targets). The renderer converts these to its own conventions. Declared inputs may be unused.
 */
export interface ProgramDescriptor {
  /** Names the program in error messages. */
  readonly name: string
  readonly vertexSource: string
  readonly fragmentSource: string
  readonly attributes: readonly AttributeDescriptor[]
  readonly uniforms: readonly UniformDescriptor[]
  readonly samplers: readonly SamplerBinding[]
  /**
   * The names of the uniforms that usually differ between draws of one mesh, most likely first. A renderer may convert
   * them to instance attributes and merge such draws. Each must be a float vector or matrix, be declared as `uniform
   * type name;`, and affect the fragment shader only through a varying.
   */
  readonly perObject?: readonly string[]
  /**
   * Whether a renderer may compute the attributes from per-instance quad data. If true, each attribute must be a sprite
   * vertex attribute, be declared as `attribute type name;`, and have a name that is unique in the source.
   */
  readonly forQuads?: boolean
  /** Non-null only if the shaders compute exactly this `UnlitShading`. */
  readonly unlit: UnlitShading | null
}

// Translates GLSL ES 1.00 to GLSL 3.30 or GLSL ES 3.00, token by token and without changing any line number.
// Every user identifier gets a prefix, so none can collide with a later version's or a vendor's keyword or function.

export type ShaderStage = 'vertex' | 'fragment'

const IDENTIFIER_PREFIX = '_u'

/** The keywords and built-in functions of GLSL ES 1.00 that have the same name in the later versions. */
const UNCHANGED_WORDS = new Set(
  `const uniform break continue do for while if else in out inout float int void bool true false invariant discard
  return mat2 mat3 mat4 vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 sampler2D sampler3D samplerCube struct main
  defined __LINE__ __FILE__ radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign
  floor ceil fract mod min max clamp mix step smoothstep length distance dot cross normalize faceforward reflect refract
  matrixCompMult lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not dFdx dFdy
  fwidth`.split(/\s+/),
)
const PRECISION_QUALIFIERS = ['lowp', 'mediump', 'highp']
const SWIZZLE_PATTERN = /^(?:[xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4})$/
const TEXTURE_FUNCTION_PATTERN = /^texture(?:2D|3D|Cube)(Proj)?(Lod|Grad)?(?:EXT)?$/

/** The extensions of GLSL ES 1.00 that are built into the later versions. */
const BUILT_IN_EXTENSIONS = [
  'GL_EXT_draw_buffers',
  'GL_EXT_frag_depth',
  'GL_EXT_shader_texture_lod',
  'GL_OES_standard_derivatives',
  'GL_OES_texture_3D',
]

const COMMON_REPLACEMENTS: [string, string][] = [
  ['attribute', 'in'],
  ['gl_FragColor', 'cna_output[0]'],
  ['gl_FragData', 'cna_output'],
  ['gl_FragDepthEXT', 'gl_FragDepth'],
]
const DESKTOP_REPLACEMENTS: [string, string][] = [
  ['gl_MaxVertexUniformVectors', '(gl_MaxVertexUniformComponents / 4)'],
  ['gl_MaxFragmentUniformVectors', '(gl_MaxFragmentUniformComponents / 4)'],
  ['gl_MaxVaryingVectors', '(gl_MaxVaryingComponents / 4)'],
]
const EMBEDDED_REPLACEMENTS: [string, string][] = [
  ['gl_MaxVaryingVectors', 'gl_MaxFragmentInputVectors'],
  ...['precision', ...PRECISION_QUALIFIERS].map((word): [string, string] => [word, word]),
]

const COMMENT_PATTERN = /\/\/[^\n]*|\/\*[\s\S]*?\*\//g
const EXTENSION_PATTERN = /^[ \t]*#[ \t]*extension[ \t]+(\w+)[ \t]*:[ \t]*(\w+).*/gm
/** Matches a directive's name, a directive with free text, or a number; or else captures an identifier. */
const TOKEN_PATTERN = /#[ \t]*(?:error|pragma)\b.*|#[ \t]*\w+|\.?\d[\w.]*|(\w+)/g

/** Translates `source` to GLSL ES 3.00 if `isEmbedded` is true, and otherwise to GLSL 3.30. */
export function translateShader(source: string, stage: ShaderStage, isEmbedded: boolean): string {
  const replacements = new Map([
    ['varying', stage === 'vertex' ? 'out' : 'in'],
    ...COMMON_REPLACEMENTS,
    ...(isEmbedded ? EMBEDDED_REPLACEMENTS : DESKTOP_REPLACEMENTS),
  ])
  let code = source
    .replace(/\r\n?/g, '\n')
    .replace(COMMENT_PATTERN, blankText)
    .replace(EXTENSION_PATTERN, (_, name, behavior) =>
      behavior === 'require' && !BUILT_IN_EXTENSIONS.includes(name) ? `#error extension ${name} is not supported` : '',
    )
  // Desktop OpenGL ignores precision, and its drivers disagree about the types that accept a precision qualifier.
  if (!isEmbedded) code = code.replace(/\bprecision\s+\w+\s+\w+\s*;/g, blankText)
  // GLSL ES 3.00 allows `invariant` only on outputs.
  else if (stage === 'fragment') code = code.replace(/\binvariant\b(?:\s+\w+(?:\s*,\s*\w+)*\s*;)?/g, blankText)
  const body = code.replace(TOKEN_PATTERN, (token, identifier) =>
    identifier ? (replacements.get(identifier) ?? translateIdentifier(identifier)) : token,
  )

  const preamble = [isEmbedded ? '#version 300 es' : '#version 330 core', `#define ${IDENTIFIER_PREFIX}__VERSION__ 100`]
  for (const macro of ['GL_ES', 'GL_FRAGMENT_PRECISION_HIGH', ...BUILT_IN_EXTENSIONS]) {
    preamble.push(`#define ${IDENTIFIER_PREFIX}${macro} 1`)
  }
  if (isEmbedded) preamble.push('precision lowp sampler3D;')
  else preamble.push(...PRECISION_QUALIFIERS.map((qualifier) => `#define ${IDENTIFIER_PREFIX}${qualifier}`))
  if (stage === 'fragment') {
    const outputCount = /\bgl_FragData\b/.test(code) ? 'gl_MaxDrawBuffers' : '1'
    preamble.push(`layout(location = 0) out highp vec4 cna_output[${outputCount}];`)
  }
  // A driver warns about a macro name that contains two consecutive underscores.
  return `${preamble.join('\n')}\n#line 1\n${body}`.replaceAll(`${IDENTIFIER_PREFIX}__VERSION__`, 'cna_version')
}

/** Translates the name of an attribute or uniform, such as `lights[1].color`, as `translateShader` does. */
export function translateVariableName(name: string): string {
  return name.replace(/\b[A-Za-z_]\w*/g, translateIdentifier)
}

/** Restores the user's identifiers in a driver's `log`, and rewrites each error as `ERROR: 0:LINE: MESSAGE`. */
export function translateInfoLog(log: string): string {
  return (
    log
      // Mesa
      .replace(/^\d+:(\d+)\(\d+\): (?:preprocessor )?error: /gm, 'ERROR: 0:$1: ')
      // NVIDIA
      .replace(/^\d+\((\d+)\) ?: (?:fatal )?error \w+: /gm, 'ERROR: 0:$1: ')
      .replace(new RegExp(`\\b${IDENTIFIER_PREFIX}(?=\\w)`, 'g'), '')
      .replaceAll('`', "'")
  )
}

function translateIdentifier(name: string): string {
  if (UNCHANGED_WORDS.has(name) || SWIZZLE_PATTERN.test(name) || name.startsWith('gl_')) return name
  return TEXTURE_FUNCTION_PATTERN.test(name)
    ? name.replace(TEXTURE_FUNCTION_PATTERN, 'texture$1$2')
    : IDENTIFIER_PREFIX + name
}

/** Returns a space followed by the line breaks of `text`. */
function blankText(text: string): string {
  return ` ${text.replace(/[^\n]/g, '')}`
}

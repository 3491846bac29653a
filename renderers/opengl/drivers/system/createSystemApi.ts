// Adapts OpenGL 3.3 core and OpenGL ES 3 to `Gl3Api`. Handles are OpenGL's integer names, and `null` is the name 0.
import { GL } from '../../context/GL.ts'
import type { Gl3Api, ShaderHandle } from '../../context/GlApi.ts'
import { type ShaderStage, translateInfoLog, translateShader, translateVariableName } from './translateShader.ts'

/** Returns the OpenGL function `name`. `parameterTypes` is a space-separated list of koffi types. */
export type FunctionBinder = <Result = void>(
  name: string,
  parameterTypes: string,
  resultType?: string,
) => (...values: unknown[]) => Result

const repeatType = (type: string, count: number) => Array(count).fill(type).join(' ')

/** Binds the functions of the current context. Those that need no adaptation are koffi's own native functions. */
export function createSystemApi(bindFunction: FunctionBinder, isEmbedded: boolean): Gl3Api {
  /** Binds a function that takes `count` 32-bit integers, followed by `otherTypes`. */
  const bindIntegers = <Result = void>(name: string, count: number, otherTypes = '', resultType?: string) =>
    bindFunction<Result>(name, `${repeatType('int', count)} ${otherTypes}`, resultType)
  const integerBuffer = new Uint32Array(4)

  function bindCreator<Handle>(name: string): () => Handle {
    const generateNames = bindIntegers(name, 1, 'void*')
    return () => {
      generateNames(1, integerBuffer)
      return integerBuffer[0] as Handle
    }
  }
  function bindDeleter(name: string): (handle: unknown) => void {
    const deleteNames = bindIntegers(name, 1, 'void*')
    return (handle) => {
      integerBuffer[0] = handle as number
      deleteNames(1, integerBuffer)
    }
  }
  function bindObjectGetter(name: string): (handle: unknown, parameterName: number) => number {
    const getValue = bindIntegers(name, 2, 'void*')
    return (handle, parameterName) => {
      // A lost context leaves the buffer unchanged.
      integerBuffer[0] = 0
      getValue(handle, parameterName, integerBuffer)
      return integerBuffer[0]
    }
  }
  function bindLogGetter(name: string, getParameter: (handle: unknown, name: number) => number) {
    const getLog = bindIntegers(name, 2, 'void* void*')
    return (handle: unknown) => {
      const bytes = new Uint8Array(getParameter(handle, GL.INFO_LOG_LENGTH) + 1)
      getLog(handle, bytes.length, null, bytes)
      return translateInfoLog(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))))
    }
  }

  const getIntegerv = bindIntegers('glGetIntegerv', 1, 'void*')
  const bindTexture = bindIntegers('glBindTexture', 2)
  const compressedTexImage2D = bindIntegers('glCompressedTexImage2D', 7, 'void*')
  const compressedTexSubImage2D = bindIntegers('glCompressedTexSubImage2D', 8, 'void*')
  const bindFramebuffer = bindIntegers('glBindFramebuffer', 2)
  const framebufferRenderbuffer = bindIntegers('glFramebufferRenderbuffer', 4)
  const drawBuffers = bindIntegers('glDrawBuffers', 1, 'int*')
  const bindBuffer = bindIntegers('glBindBuffer', 2)
  const bufferData = bindFunction('glBufferData', 'int intptr_t void* int')
  const bufferSubData = bindFunction('glBufferSubData', 'int intptr_t intptr_t void*')
  const createShader = bindIntegers<ShaderHandle>('glCreateShader', 1, '', 'uint')
  const deleteShader = bindIntegers('glDeleteShader', 1)
  const shaderSource = bindIntegers('glShaderSource', 2, 'str* void*')
  const getShaderParameter = bindObjectGetter('glGetShaderiv')
  const getProgramParameter = bindObjectGetter('glGetProgramiv')
  const useProgram = bindIntegers('glUseProgram', 1)
  const getAttribLocation = bindIntegers<number>('glGetAttribLocation', 1, 'str', 'int')
  const getUniformLocation = bindIntegers<never>('glGetUniformLocation', 1, 'str', 'int')
  const [uniform1fv, uniform2fv, uniform3fv, uniform4fv] = [1, 2, 3, 4].map((componentCount) =>
    bindIntegers(`glUniform${componentCount}fv`, 2, 'float*'),
  )
  const [uniformMatrix2fv, uniformMatrix3fv, uniformMatrix4fv] = [2, 3, 4].map((componentCount) =>
    bindIntegers(`glUniformMatrix${componentCount}fv`, 2, 'bool float*'),
  )
  const shaderStages = new Map<ShaderHandle, ShaderStage>()

  // A core profile draws nothing without a vertex array object.
  bindIntegers('glBindVertexArray', 1)(bindCreator('glGenVertexArrays')())

  return {
    flush: bindIntegers('glFlush', 0),
    getError: bindIntegers('glGetError', 0, '', 'uint'),
    getParameter(name) {
      integerBuffer[0] = 0
      getIntegerv(name, integerBuffer)
      return integerBuffer[0]
    },

    enable: bindIntegers('glEnable', 1),
    disable: bindIntegers('glDisable', 1),
    viewport: bindIntegers('glViewport', 4),
    scissor: bindIntegers('glScissor', 4),
    depthRange: isEmbedded
      ? bindFunction('glDepthRangef', 'float float')
      : bindFunction('glDepthRange', 'double double'),
    blendColor: bindFunction('glBlendColor', repeatType('float', 4)),
    blendEquationSeparate: bindIntegers('glBlendEquationSeparate', 2),
    blendFuncSeparate: bindIntegers('glBlendFuncSeparate', 4),
    colorMask: bindFunction('glColorMask', repeatType('bool', 4)),
    depthFunc: bindIntegers('glDepthFunc', 1),
    depthMask: bindFunction('glDepthMask', 'bool'),
    stencilFuncSeparate: bindIntegers('glStencilFuncSeparate', 4),
    stencilOpSeparate: bindIntegers('glStencilOpSeparate', 4),
    stencilMask: bindIntegers('glStencilMask', 1),
    cullFace: bindIntegers('glCullFace', 1),
    frontFace: bindIntegers('glFrontFace', 1),
    polygonOffset: bindFunction('glPolygonOffset', 'float float'),
    clearColor: bindFunction('glClearColor', repeatType('float', 4)),
    clearDepth: isEmbedded ? bindFunction('glClearDepthf', 'float') : bindFunction('glClearDepth', 'double'),
    clearStencil: bindIntegers('glClearStencil', 1),
    clear: bindIntegers('glClear', 1),

    createTexture: bindCreator('glGenTextures'),
    deleteTexture: bindDeleter('glDeleteTextures'),
    activeTexture: bindIntegers('glActiveTexture', 1),
    bindTexture: (target, texture) => bindTexture(target, texture ?? 0),
    texParameteri: bindIntegers('glTexParameteri', 3),
    texImage2D: bindIntegers('glTexImage2D', 8, 'void*'),
    texSubImage2D: bindIntegers('glTexSubImage2D', 8, 'void*'),
    texImage3D: bindIntegers('glTexImage3D', 9, 'void*'),
    texSubImage3D: bindIntegers('glTexSubImage3D', 10, 'void*'),
    compressedTexImage2D: (face, level, format, width, height, border, blocks) =>
      compressedTexImage2D(face, level, format, width, height, border, blocks.length, blocks),
    compressedTexSubImage2D: (face, level, x, y, width, height, format, blocks) =>
      compressedTexSubImage2D(face, level, x, y, width, height, format, blocks.length, blocks),
    copyTexSubImage2D: bindIntegers('glCopyTexSubImage2D', 8),
    generateMipmap: bindIntegers('glGenerateMipmap', 1),
    readPixels: bindIntegers('glReadPixels', 6, 'void*'),

    createSampler: bindCreator('glGenSamplers'),
    bindSampler: bindIntegers('glBindSampler', 2),
    samplerParameteri: bindIntegers('glSamplerParameteri', 3),
    samplerParameterfv: bindIntegers('glSamplerParameterfv', 2, 'float*'),

    createFramebuffer: bindCreator('glGenFramebuffers'),
    deleteFramebuffer: bindDeleter('glDeleteFramebuffers'),
    bindFramebuffer: (target, framebuffer) => bindFramebuffer(target, framebuffer ?? 0),
    checkFramebufferStatus: bindIntegers('glCheckFramebufferStatus', 1, '', 'uint'),
    framebufferTexture2D: bindIntegers('glFramebufferTexture2D', 5),
    framebufferRenderbuffer: (target, attachment, renderbufferTarget, renderbuffer) =>
      framebufferRenderbuffer(target, attachment, renderbufferTarget, renderbuffer ?? 0),
    drawBuffers: (attachments) => drawBuffers(attachments.length, attachments),
    createRenderbuffer: bindCreator('glGenRenderbuffers'),
    deleteRenderbuffer: bindDeleter('glDeleteRenderbuffers'),
    bindRenderbuffer: bindIntegers('glBindRenderbuffer', 2),
    renderbufferStorage: bindIntegers('glRenderbufferStorage', 4),
    renderbufferStorageMultisample: bindIntegers('glRenderbufferStorageMultisample', 5),
    blitFramebuffer: bindIntegers('glBlitFramebuffer', 10),

    createBuffer: bindCreator('glGenBuffers'),
    deleteBuffer: bindDeleter('glDeleteBuffers'),
    bindBuffer: (target, buffer) => bindBuffer(target, buffer ?? 0),
    bufferData(target, dataOrSize, usage) {
      if (typeof dataOrSize === 'number') bufferData(target, dataOrSize, null, usage)
      else bufferData(target, dataOrSize.byteLength, dataOrSize, usage)
    },
    bufferSubData: (target, byteOffset, data) => bufferSubData(target, byteOffset, data.byteLength, data),
    enableVertexAttribArray: bindIntegers('glEnableVertexAttribArray', 1),
    disableVertexAttribArray: bindIntegers('glDisableVertexAttribArray', 1),
    vertexAttribPointer: bindIntegers('glVertexAttribPointer', 3, 'bool int intptr_t'),
    vertexAttribDivisor: bindIntegers('glVertexAttribDivisor', 2),
    drawArrays: bindIntegers('glDrawArrays', 3),
    drawElements: bindIntegers('glDrawElements', 3, 'intptr_t'),
    drawElementsInstanced: bindIntegers('glDrawElementsInstanced', 3, 'intptr_t int'),

    createQuery: bindCreator('glGenQueries'),
    deleteQuery: bindDeleter('glDeleteQueries'),
    beginQuery: bindIntegers('glBeginQuery', 2),
    endQuery: bindIntegers('glEndQuery', 1),
    getQueryParameter: bindObjectGetter('glGetQueryObjectuiv'),

    createShader(stage) {
      const shader = createShader(stage)
      shaderStages.set(shader, stage === GL.VERTEX_SHADER ? 'vertex' : 'fragment')
      return shader
    },
    deleteShader(shader) {
      shaderStages.delete(shader)
      deleteShader(shader)
    },
    shaderSource: (shader, source) =>
      shaderSource(shader, 1, [translateShader(source, shaderStages.get(shader) as ShaderStage, isEmbedded)], null),
    compileShader: bindIntegers('glCompileShader', 1),
    getShaderParameter,
    getShaderInfoLog: bindLogGetter('glGetShaderInfoLog', getShaderParameter),
    createProgram: bindIntegers('glCreateProgram', 0, '', 'uint'),
    deleteProgram: bindIntegers('glDeleteProgram', 1),
    attachShader: bindIntegers('glAttachShader', 2),
    linkProgram: bindIntegers('glLinkProgram', 1),
    getProgramParameter,
    getProgramInfoLog: bindLogGetter('glGetProgramInfoLog', getProgramParameter),
    useProgram: (program) => useProgram(program ?? 0),
    getAttribLocation: (program, name) => getAttribLocation(program, translateVariableName(name)),
    getUniformLocation(program, name) {
      const location = getUniformLocation(program, translateVariableName(name))
      return location === -1 ? null : location
    },
    uniform1fv: (location, values) => uniform1fv(location, values.length, values),
    uniform2fv: (location, values) => uniform2fv(location, values.length / 2, values),
    uniform3fv: (location, values) => uniform3fv(location, values.length / 3, values),
    uniform4fv: (location, values) => uniform4fv(location, values.length / 4, values),
    uniform1i: bindIntegers('glUniform1i', 2),
    uniform2i: bindIntegers('glUniform2i', 3),
    uniform3i: bindIntegers('glUniform3i', 4),
    uniform4i: bindIntegers('glUniform4i', 5),
    uniformMatrix2fv: (location, transpose, values) => uniformMatrix2fv(location, values.length / 4, transpose, values),
    uniformMatrix3fv: (location, transpose, values) => uniformMatrix3fv(location, values.length / 9, transpose, values),
    uniformMatrix4fv: (location, transpose, values) =>
      uniformMatrix4fv(location, values.length / 16, transpose, values),
  }
}

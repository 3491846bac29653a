// The OpenGL functions that the renderer calls, with the names and semantics of WebGL 2. Errors do not throw, and array
// lengths are unchecked: the caller must validate the length of pixel arrays.

declare const handleKind: unique symbol

/** An opaque reference to a driver object. Compared by identity. */
export interface GlHandle<Kind extends string> {
  readonly [handleKind]: Kind
}

export type BufferHandle = GlHandle<'buffer'>
export type FramebufferHandle = GlHandle<'framebuffer'>
export type ProgramHandle = GlHandle<'program'>
export type QueryHandle = GlHandle<'query'>
export type RenderbufferHandle = GlHandle<'renderbuffer'>
export type SamplerHandle = GlHandle<'sampler'>
export type ShaderHandle = GlHandle<'shader'>
export type TextureHandle = GlHandle<'texture'>
export type UniformLocation = GlHandle<'uniform'>

type FourNumbers = [number, number, number, number]
type Region = [x: number, y: number, width: number, height: number]
type PixelData = [format: number, type: number, pixels: ArrayBufferView]
type ImageLayout = [internalFormat: number, width: number, height: number]

/** The functions that every driver implements. */
export interface GlApi {
  flush(): void
  getError(): number
  /** Returns an integer parameter. */
  getParameter(name: number): number

  enable(capability: number): void
  disable(capability: number): void
  viewport(...region: Region): void
  scissor(...region: Region): void
  depthRange(near: number, far: number): void
  blendColor(...color: FourNumbers): void
  blendEquationSeparate(color: number, alpha: number): void
  blendFuncSeparate(...factors: FourNumbers): void
  colorMask(red: boolean, green: boolean, blue: boolean, alpha: boolean): void
  depthFunc(compareFunction: number): void
  depthMask(write: boolean): void
  stencilFuncSeparate(face: number, compareFunction: number, reference: number, mask: number): void
  stencilOpSeparate(face: number, fail: number, depthFail: number, pass: number): void
  stencilMask(mask: number): void
  cullFace(face: number): void
  frontFace(winding: number): void
  polygonOffset(factor: number, units: number): void
  clearColor(...color: FourNumbers): void
  clearDepth(depth: number): void
  clearStencil(stencil: number): void
  clear(bufferMask: number): void

  createTexture(): TextureHandle
  deleteTexture(texture: TextureHandle): void
  activeTexture(unit: number): void
  bindTexture(target: number, texture: TextureHandle | null): void
  texParameteri(target: number, name: number, value: number): void
  texImage2D(face: number, level: number, ...layoutAndData: [...ImageLayout, border: 0, ...PixelData]): void
  texSubImage2D(face: number, level: number, ...regionAndData: [...Region, ...PixelData]): void
  copyTexSubImage2D(face: number, level: number, destinationX: number, destinationY: number, ...source: Region): void
  generateMipmap(target: number): void
  readPixels(...regionAndData: [...Region, ...PixelData]): void

  createFramebuffer(): FramebufferHandle
  deleteFramebuffer(framebuffer: FramebufferHandle): void
  /** `null` binds the window's framebuffer. */
  bindFramebuffer(target: number, framebuffer: FramebufferHandle | null): void
  checkFramebufferStatus(target: number): number
  framebufferTexture2D(target: number, attachment: number, face: number, texture: TextureHandle, level: number): void
  framebufferRenderbuffer(
    target: number,
    attachment: number,
    renderbufferTarget: number,
    renderbuffer: RenderbufferHandle | null,
  ): void
  drawBuffers(attachments: number[]): void
  createRenderbuffer(): RenderbufferHandle
  deleteRenderbuffer(renderbuffer: RenderbufferHandle): void
  bindRenderbuffer(target: number, renderbuffer: RenderbufferHandle): void
  renderbufferStorage(target: number, ...layout: ImageLayout): void
  /** Requires `IDriverContext.loadMultisampling`, as `blitFramebuffer` does. */
  renderbufferStorageMultisample(target: number, sampleCount: number, ...layout: ImageLayout): void
  blitFramebuffer(...cornersMaskAndFilter: [...FourNumbers, ...FourNumbers, bufferMask: number, filter: number]): void

  createBuffer(): BufferHandle
  deleteBuffer(buffer: BufferHandle): void
  bindBuffer(target: number, buffer: BufferHandle | null): void
  bufferData(target: number, dataOrSize: ArrayBufferView | number, usage: number): void
  bufferSubData(target: number, byteOffset: number, data: ArrayBufferView): void
  enableVertexAttribArray(index: number): void
  disableVertexAttribArray(index: number): void
  vertexAttribPointer(
    index: number,
    size: number,
    type: number,
    normalized: boolean,
    stride: number,
    offset: number,
  ): void
  vertexAttribDivisor(index: number, divisor: number): void
  drawArrays(mode: number, first: number, count: number): void
  drawElements(mode: number, count: number, type: number, byteOffset: number): void
  drawElementsInstanced(mode: number, count: number, type: number, byteOffset: number, instanceCount: number): void

  createShader(stage: number): ShaderHandle
  deleteShader(shader: ShaderHandle): void
  /** `source` is GLSL ES 1.00 without a `#version` directive. */
  shaderSource(shader: ShaderHandle, source: string): void
  compileShader(shader: ShaderHandle): void
  getShaderParameter(shader: ShaderHandle, name: number): number
  /** Each error is a line of the form `ERROR: 0:LINE: MESSAGE`. */
  getShaderInfoLog(shader: ShaderHandle): string
  createProgram(): ProgramHandle
  deleteProgram(program: ProgramHandle): void
  attachShader(program: ProgramHandle, shader: ShaderHandle): void
  linkProgram(program: ProgramHandle): void
  getProgramParameter(program: ProgramHandle, name: number): number
  getProgramInfoLog(program: ProgramHandle): string
  useProgram(program: ProgramHandle | null): void
  /** Returns -1 for an inactive attribute. */
  getAttribLocation(program: ProgramHandle, name: string): number
  /** Returns `null` for an inactive uniform. */
  getUniformLocation(program: ProgramHandle, name: string): UniformLocation | null
  /** `values` is one array element, or a whole array if `DriverInfo.isEs2` is false. So are the next three. */
  uniform1fv(location: UniformLocation, values: Float32Array): void
  uniform2fv(location: UniformLocation, values: Float32Array): void
  uniform3fv(location: UniformLocation, values: Float32Array): void
  uniform4fv(location: UniformLocation, values: Float32Array): void
  uniform1i(location: UniformLocation, x: number): void
  uniform2i(location: UniformLocation, x: number, y: number): void
  uniform3i(location: UniformLocation, x: number, y: number, z: number): void
  uniform4i(location: UniformLocation, ...values: FourNumbers): void
  uniformMatrix2fv(location: UniformLocation, transpose: false, values: Float32Array): void
  uniformMatrix3fv(location: UniformLocation, transpose: false, values: Float32Array): void
  uniformMatrix4fv(location: UniformLocation, transpose: false, values: Float32Array): void
}

/** Adds the functions that a driver implements if `DriverInfo.isEs2` is false. */
export interface Gl3Api extends GlApi {
  texImage3D(target: number, level: number, ...layoutAndData: [...ImageLayout, depth: number, 0, ...PixelData]): void
  texSubImage3D(
    target: number,
    level: number,
    ...boxAndData: [x: number, y: number, z: number, width: number, height: number, depth: number, ...PixelData]
  ): void
  compressedTexImage2D(face: number, level: number, ...layoutAndData: [...ImageLayout, 0, blocks: Uint8Array]): void
  compressedTexSubImage2D(face: number, level: number, ...regionAndData: [...Region, number, blocks: Uint8Array]): void

  createSampler(): SamplerHandle
  bindSampler(unit: number, sampler: SamplerHandle): void
  samplerParameteri(sampler: SamplerHandle, name: number, value: number): void
  samplerParameterfv(sampler: SamplerHandle, name: number, values: Float32Array): void

  createQuery(): QueryHandle
  deleteQuery(query: QueryHandle): void
  beginQuery(target: number, query: QueryHandle): void
  endQuery(target: number): void
  getQueryParameter(query: QueryHandle, name: number): number
}

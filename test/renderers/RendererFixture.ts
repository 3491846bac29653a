// Drives a renderer through `IGraphicsRenderer` on an 8x4 back buffer. Images are strings of `PALETTE` letters.
import assert from 'node:assert/strict'
import { QUAD_VERTEX_LAYOUT } from '../../renderers/opengl/drawing/QuadDrawer.ts'
import { Exception } from '../../src/core/errors.ts'
import type { Area } from '../../src/core/imageTypes.ts'
import {
  Blend,
  BlendFunction,
  ClearOptions,
  ColorWriteChannels,
  CompareFunction,
  CullMode,
  DepthFormat,
  FillMode,
  StencilOperation,
  TextureFilter,
  VertexElementUsage,
} from '../../src/gpu/enums.ts'
import type { IGraphicsRenderer, RendererFactory } from '../../src/gpu/IGraphicsRenderer.ts'
import type { ProgramDescriptor } from '../../src/gpu/programs.ts'
import { QUAD_TEXTURE_SLOT_COUNT, Quad } from '../../src/gpu/quads.ts'
import type {
  BackBufferDescriptor,
  BufferDescriptor,
  GpuBuffer,
  GpuTexture,
  Pixels,
  TextureDescriptor,
  TextureRegion,
} from '../../src/gpu/resources.ts'
import type {
  BlendDescriptor,
  DepthStencilDescriptor,
  RasterizerDescriptor,
  SamplerStateDescriptor,
} from '../../src/gpu/states.ts'
import { createClampSamplerState } from '../../src/gpu/states.ts'
import { Color } from '../../src/math/Color.ts'
import type { IPlatformWindow } from '../../src/platform/IPlatformWindow.ts'

/** Test cases, keyed by title. */
export type ContractCases = Record<string, (fixture: RendererFixture) => void>
export type Rgba = readonly [number, number, number, number]

export const WIDTH = 8
export const HEIGHT = 4
export const FULL_AREA: Area = { x: 0, y: 0, width: WIDTH, height: HEIGHT }
export const ALL_BUFFERS = ClearOptions.Target | ClearOptions.DepthBuffer | ClearOptions.Stencil

const PALETTE: Record<string, Rgba> = {
  '.': [0, 0, 0, 0],
  K: [0, 0, 0, 255],
  R: [255, 0, 0, 255],
  G: [0, 255, 0, 255],
  B: [0, 0, 255, 255],
  Y: [255, 255, 0, 255],
  C: [0, 255, 255, 255],
  M: [255, 0, 255, 255],
  W: [255, 255, 255, 255],
}

/** Converts `PALETTE` letters to RGBA bytes. Spaces separate rows and are ignored. */
export function parsePixels(letters: string): Uint8Array {
  return Uint8Array.from([...letters.replaceAll(' ', '')].flatMap((letter) => PALETTE[letter]))
}

/** The inverse of `parsePixels`. A colour that is not in `PALETTE` becomes `?`. */
export function formatPixels(pixels: Pixels, width: number): string {
  let letters = ''
  for (let i = 0; i < pixels.length / 4; i++) {
    if (i > 0 && i % width === 0) letters += ' '
    letters += Object.keys(PALETTE).find((key) => PALETTE[key].every((byte, c) => byte === pixels[4 * i + c])) ?? '?'
  }
  return letters
}

/** Returns a back buffer image in which every row is `row`. */
export function repeatRow(row: string): string {
  return Array(HEIGHT).fill(row).join(' ')
}

export function createRegion(width: number, height: number, overrides: Partial<TextureRegion> = {}): TextureRegion {
  return { x: 0, y: 0, width, height, level: 0, face: 0, ...overrides }
}

/** A vertex in `QUAD_VERTEX_LAYOUT`. */
export interface Vertex {
  x: number
  y: number
  z?: number
  color?: string | Rgba
  u?: number
  v?: number
  slot?: number
}

export function packVertices(vertices: readonly Vertex[]): Float32Array {
  const wordsPerVertex = QUAD_VERTEX_LAYOUT.stride / 4
  const floats = new Float32Array(vertices.length * wordsPerVertex)
  for (const [i, { x, y, z = 0, color = 'W', u = 0, v = 0, slot = 0 }] of vertices.entries()) {
    floats.set([x, y, z, 0, u, v, slot], i * wordsPerVertex)
    setColor(floats, i * wordsPerVertex + 3, color)
  }
  return floats
}

type QuadOptions = Pick<Vertex, 'z' | 'color' | 'slot'> & { uv?: readonly [number, number, number, number] }

export type QuadSpec = readonly [x: number, y: number, width: number, height: number, options?: QuadOptions]

export function packQuads(...specs: QuadSpec[]): Float32Array {
  const floats = new Float32Array(specs.length * Quad.WordCount)
  for (const [i, [x, y, width, height, { z = 0, color = 'W', slot = 0, uv = [0, 0, 1, 1] } = {}]] of specs.entries()) {
    floats.set([x, y, x + width, y + height, 0, 0, z, slot, ...uv], i * Quad.WordCount)
    setColor(floats, i * Quad.WordCount + Quad.Color, color)
  }
  return floats
}

function setColor(floats: Float32Array, wordOffset: number, color: string | Rgba): void {
  new Uint8Array(floats.buffer).set(typeof color === 'string' ? PALETTE[color] : color, 4 * wordOffset)
}

/** Returns the corners of a rectangle as a clockwise triangle strip. */
export function createRectangleVertices(
  x: number,
  y: number,
  width: number,
  height: number,
  options: QuadOptions = {},
): Vertex[] {
  const { uv = [0, 0, 1, 1], ...rest } = options
  return [0, 1, 2, 3].map((i) => ({
    ...rest,
    x: x + (i & 1) * width,
    y: y + (i >> 1) * height,
    u: uv[2 * (i & 1)],
    v: uv[1 + (i & 2)],
  }))
}

const SLOTS = Array.from({ length: QUAD_TEXTURE_SLOT_COUNT }, (_, slot) => slot)

/** In the uniform values, the transform is at offset 0 and the diffuse colour is at offset 16. */
export function createUnlitProgram(textured: boolean): ProgramDescriptor {
  const sampleStatements = SLOTS.map(
    (i) => `if (abs(vSlot - ${i}.0) < 0.5) gl_FragColor *= texture2D(texture${i}, vUv);`,
  )
  return {
    name: 'the test program',
    vertexSource: `
      attribute vec4 position; attribute vec4 color; attribute vec2 uv; attribute float slot;
      uniform mat4 transform; uniform vec4 diffuse;
      varying vec4 vColor; varying vec2 vUv; varying float vSlot;
      void main() {
        vColor = clamp(color * diffuse, 0.0, 1.0); vUv = uv; vSlot = slot; gl_Position = transform * position;
      }`,
    fragmentSource: `
      precision highp float;
      uniform sampler2D ${SLOTS.map((i) => `texture${i}`).join()};
      varying vec4 vColor; varying vec2 vUv; varying float vSlot;
      void main() { gl_FragColor = vColor; ${textured ? sampleStatements.join('\n') : ''} }`,
    attributes: [
      { name: 'position', usage: VertexElementUsage.Position, usageIndex: 0 },
      { name: 'color', usage: VertexElementUsage.Color, usageIndex: 0 },
      { name: 'uv', usage: VertexElementUsage.TextureCoordinate, usageIndex: 0 },
      { name: 'slot', usage: VertexElementUsage.Sample, usageIndex: 0 },
    ],
    uniforms: [
      { name: 'transform', type: 'mat4', count: 1, offset: 0 },
      { name: 'diffuse', type: 'vec4', count: 1, offset: 16 },
    ],
    samplers: SLOTS.map((slot) => ({ name: `texture${slot}`, shape: '2d', slot })),
    forQuads: true,
    unlit: { transform: 0, diffuse: 16, vertexColor: true, textured, fog: null },
  }
}

/**
 * A renderer configured for untextured, opaque drawing in pixel coordinates. Each state setter applies `overrides` to
 * the default state.
 */
export class RendererFixture {
  readonly renderer: IGraphicsRenderer
  /** Maps (0, 0) to the top left of the viewport and (8, 4) to its bottom right. */
  // biome-ignore format: a matrix, then a colour
  readonly uniformValues = Float32Array.of(
    2 / WIDTH, 0, 0, 0,
    0, -2 / HEIGHT, 0, 0,
    0, 0, 1, 0,
    -1, 1, 0, 1,
    1, 1, 1, 1,
  )

  constructor(factory: RendererFactory, window: IPlatformWindow) {
    this.renderer = factory.create(window)
    this.setBackBuffer()
    this.renderer.setPresentation({ windowSize: window.pixelSize, destination: FULL_AREA, smooth: false })
    this.setViewport(FULL_AREA)
    this.renderer.setScissor(FULL_AREA)
    this.setBlend()
    this.setDepthStencil()
    this.setRasterizer()
    this.setProgram(createUnlitProgram(false))
    this.clear()
  }

  setBackBuffer(overrides: Partial<BackBufferDescriptor> = {}): void {
    const depthFormat = DepthFormat.Depth24Stencil8
    const defaults = { multiSampleCount: 0, preserveContents: false, swapInterval: 0 }
    this.renderer.setBackBuffer({ width: WIDTH, height: HEIGHT, depthFormat, ...defaults, ...overrides })
  }

  setViewport(area: Area, minDepth = 0, maxDepth = 1): void {
    this.renderer.setViewport({ ...area, minDepth, maxDepth })
  }

  setBlend(overrides: Partial<BlendDescriptor> = {}, factor = Color.White): void {
    const { colorSourceBlend = Blend.One, colorDestinationBlend = Blend.Zero } = overrides
    const { colorBlendFunction = BlendFunction.Add } = overrides
    const blend = {
      colorSourceBlend,
      colorDestinationBlend,
      colorBlendFunction,
      alphaSourceBlend: colorSourceBlend,
      alphaDestinationBlend: colorDestinationBlend,
      alphaBlendFunction: colorBlendFunction,
      colorWriteChannels: ColorWriteChannels.All,
    }
    this.renderer.setBlend({ ...blend, ...overrides }, factor)
  }

  setDepthStencil(overrides: Partial<DepthStencilDescriptor> = {}, referenceStencil = 0): void {
    const { Keep } = StencilOperation
    const state = {
      depthBufferEnable: false,
      depthBufferWriteEnable: true,
      depthBufferFunction: CompareFunction.LessEqual,
      stencilEnable: false,
      stencilMask: 0x7fffffff,
      stencilWriteMask: 0x7fffffff,
      stencilFunction: CompareFunction.Always,
      stencilPass: Keep,
      stencilFail: Keep,
      stencilDepthBufferFail: Keep,
      twoSidedStencilMode: false,
      counterClockwiseStencilFunction: CompareFunction.Always,
      counterClockwiseStencilPass: Keep,
      counterClockwiseStencilFail: Keep,
      counterClockwiseStencilDepthBufferFail: Keep,
    }
    this.renderer.setDepthStencil({ ...state, ...overrides }, referenceStencil)
  }

  setRasterizer(overrides: Partial<RasterizerDescriptor> = {}): void {
    const defaults = { scissorTestEnable: false, depthBias: 0, slopeScaleDepthBias: 0 }
    this.renderer.setRasterizer({ cullMode: CullMode.None, fillMode: FillMode.Solid, ...defaults, ...overrides })
  }

  setProgram(descriptor: ProgramDescriptor, uniformValues: Float32Array = this.uniformValues): void {
    this.renderer.setProgram(this.renderer.createProgram(descriptor), uniformValues)
  }

  setTexture(slot: number, texture: GpuTexture | null, overrides: Partial<SamplerStateDescriptor> = {}): void {
    this.renderer.setTexture(slot, texture, {
      ...createClampSamplerState(TextureFilter.Point),
      maxAnisotropy: 4,
      ...overrides,
    })
  }

  createTexture(width: number, height: number, overrides: Partial<TextureDescriptor> = {}): GpuTexture {
    const defaults = { shape: '2d', format: 'rgba8', levelCount: 1, target: null } as const
    return this.renderer.createTexture({ width, height, ...defaults, ...overrides })
  }

  /** Creates a texture from space-separated rows of `PALETTE` letters. */
  createTextureFromLetters(letters: string): GpuTexture {
    const rows = letters.split(' ')
    const texture = this.createTexture(rows[0].length, rows.length)
    this.renderer.writeTexture(texture, createRegion(rows[0].length, rows.length), parsePixels(letters))
    return texture
  }

  /** Creates a render target, by default with the back buffer's size. */
  createRenderTarget(overrides: Partial<TextureDescriptor> = {}): GpuTexture {
    const target = { depthFormat: DepthFormat.Depth24Stencil8, multiSampleCount: 0 }
    return this.createTexture(overrides.width ?? WIDTH, overrides.height ?? HEIGHT, { target, ...overrides })
  }

  setRenderTargets(...targets: GpuTexture[]): void {
    this.renderer.setRenderTargets(targets.map((texture) => ({ texture, face: 0 })))
  }

  createBuffer(use: BufferDescriptor['use'], data: ArrayBufferView): GpuBuffer {
    const buffer = this.renderer.createBuffer({ use, byteLength: data.byteLength, dynamic: false })
    this.renderer.writeBuffer(buffer, 0, new Uint8Array(data.buffer), false)
    return buffer
  }

  /** Uploads `vertices` and binds them as the only vertex stream. */
  setVertices(vertices: readonly Vertex[], byteOffset = 0): GpuBuffer {
    const buffer = this.createBuffer('vertices', packVertices(vertices))
    this.renderer.setVertexStreams([{ buffer, layout: QUAD_VERTEX_LAYOUT, byteOffset, instanceFrequency: 0 }])
    return buffer
  }

  clear(): void {
    this.renderer.clear(ALL_BUFFERS, 0, 0, 0, 0, 1, 0)
  }

  drawQuad(x: number, y: number, width: number, height: number, options?: QuadOptions): void {
    this.renderer.drawQuads(packQuads([x, y, width, height, options]), 0, 1)
  }

  /** Draws a full-height quad over `width` columns from column `x`. */
  drawColumns(x: number, width: number, options?: QuadOptions): void {
    this.drawQuad(x, 0, width, HEIGHT, options)
  }

  /** Asserts that `target`, or the back buffer if omitted, contains the image `letters`. */
  assertPixels(letters: string, target?: GpuTexture, overrides: Partial<TextureRegion> = {}): void {
    const rows = letters.split(' ')
    const region = createRegion(rows[0].length, rows.length, overrides)
    const pixels = new Uint8Array(4 * region.width * region.height)
    if (this.#tryReadPixels(region, pixels, target)) assert.equal(formatPixels(pixels, region.width), letters)
  }

  /** Asserts the value of one pixel, with a tolerance of 1 for bytes and 0 for floats. */
  assertPixel(x: number, y: number, expected: Rgba | Float32Array, target?: GpuTexture, level = 0): void {
    const isFloat = expected instanceof Float32Array
    const pixel = isFloat ? new Float32Array(4) : new Uint8Array(4)
    if (!this.#tryReadPixels(createRegion(1, 1, { x, y, level }), pixel, target)) return
    const isClose = pixel.every((value, i) => Math.abs(value - expected[i]) <= (isFloat ? 0 : 1))
    assert.ok(isClose, `(${x}, ${y}) is ${pixel}, not ${expected}`)
  }

  [Symbol.dispose](): void {
    this.renderer.dispose()
  }

  /** Reads `region` into `destination`. For the null renderer, asserts that the read throws and returns false. */
  #tryReadPixels(region: TextureRegion, destination: Pixels, target?: GpuTexture): boolean {
    const { renderer } = this
    const readPixels = () =>
      target
        ? renderer.readTexture(target, region, destination)
        : renderer.readBackBuffer(region, destination as Uint8Array)
    if (renderer.name === 'null') assert.throws(readPixels, Exception)
    else readPixels()
    return renderer.name !== 'null'
  }
}

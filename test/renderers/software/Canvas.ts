import { softwareRenderer } from '../../../renderers/software/index.ts'
import {
  type Blend,
  BlendFunction,
  ColorWriteChannels,
  type PrimitiveType,
  TextureAddressMode,
  type TextureFilter,
  VertexElementFormat,
  VertexElementUsage,
} from '../../../src/gpu/enums.ts'
import type { IGraphicsRenderer } from '../../../src/gpu/IGraphicsRenderer.ts'
import { getInt32View, Quad } from '../../../src/gpu/quads.ts'
import type { GpuTexture } from '../../../src/gpu/resources.ts'
import type { BlendDescriptor, SamplerStateDescriptor } from '../../../src/gpu/states.ts'
import { Color } from '../../../src/math/Color.ts'
import { HeadlessPlatform } from '../../../src/platform/HeadlessPlatform.ts'
import { ALL_BUFFERS, createRegion, createUnlitProgram, RendererFixture } from '../RendererFixture.ts'

export const createBlendState = (source: Blend, destination: Blend): BlendDescriptor => ({
  colorSourceBlend: source,
  colorDestinationBlend: destination,
  colorBlendFunction: BlendFunction.Add,
  alphaSourceBlend: source,
  alphaDestinationBlend: destination,
  alphaBlendFunction: BlendFunction.Add,
  colorWriteChannels: ColorWriteChannels.All,
})

export const createSamplerState = (filter: TextureFilter, mode = TextureAddressMode.Clamp): SamplerStateDescriptor => ({
  filter,
  addressU: mode,
  addressV: mode,
  maxAnisotropy: 4,
})

/** A quad given by a corner and two edge vectors. `source` is the texture coordinates: left, top, right, bottom. */
export interface Parallelogram {
  origin: readonly [number, number]
  topEdge: readonly [number, number]
  leftEdge: readonly [number, number]
  source?: readonly [number, number, number, number]
  color?: number
  depth?: number
}

function packQuads(quads: readonly Parallelogram[]): Float32Array {
  const floats = new Float32Array(quads.length * Quad.WordCount)
  quads.forEach(
    ({ origin: [x, y], topEdge, leftEdge, source = [0, 0, 1, 1], color = 0xffffffff, depth = 0 }, index) => {
      floats.set(
        [x, y, x + topEdge[0], y + leftEdge[1], leftEdge[0], topEdge[1], depth, 0, ...source],
        index * Quad.WordCount,
      )
      getInt32View(floats)[index * Quad.WordCount + Quad.Color] = color
    },
  )
  return floats
}

/** A renderer whose program takes positions in pixels. Initially cleared to black, with opaque blending. */
export class Canvas {
  readonly fixture: RendererFixture
  readonly renderer: IGraphicsRenderer
  /** The transform matrix, diffuse colour, fog vector and fog colour. */
  readonly uniformValues = new Float32Array(27)
  readonly width: number
  readonly height: number

  constructor(width: number, height: number, factory = softwareRenderer) {
    this.width = width
    this.height = height
    this.fixture = new RendererFixture(
      factory,
      new HeadlessPlatform().createWindow({ title: '', width, height, ...factory }),
    )
    this.renderer = this.fixture.renderer
    this.fixture.setBackBuffer({ width, height })
    this.fixture.setViewport({ x: 0, y: 0, width, height })
    this.uniformValues.set([2 / width, 0, 0, 0, 0, -2 / height, 0, 0, 0, 0, 1, 0, -1, 1, 0, 1, 1, 1, 1, 1])
    this.useProgram(false)
    this.clear()
  }

  /** Sets an unlit program. Its fog applies only in the software renderer. */
  useProgram(textured: boolean): void {
    const unlit = { transform: 0, diffuse: 16, vertexColor: true, textured, fog: { vector: 20, color: 24 } }
    this.fixture.setProgram({ ...createUnlitProgram(textured), unlit }, this.uniformValues)
  }

  setBlend(blend: BlendDescriptor): void {
    this.renderer.setBlend(blend, new Color(200, 100, 50, 150))
  }

  /** Creates a texture and binds it to slot 0. `getTexel` returns packed colours. */
  useTexture(
    width: number,
    height: number,
    mipmapped: boolean,
    samplerState: SamplerStateDescriptor,
    getTexel: (x: number, y: number, level: number) => number,
  ): GpuTexture {
    const levelCount = mipmapped ? 32 - Math.clz32(Math.max(width, height)) : 1
    const texture = this.fixture.createTexture(width, height, { levelCount })
    for (let level = 0; level < levelCount; level++) {
      const [levelWidth, levelHeight] = [Math.max(width >> level, 1), Math.max(height >> level, 1)]
      const texels = Uint32Array.from({ length: levelWidth * levelHeight }, (_, i) =>
        getTexel(i % levelWidth, Math.floor(i / levelWidth), level),
      )
      this.renderer.writeTexture(
        texture,
        createRegion(levelWidth, levelHeight, { level }),
        new Uint8Array(texels.buffer),
      )
    }
    this.renderer.setTexture(0, texture, samplerState)
    this.useProgram(true)
    return texture
  }

  clear(r = 0, g = 0, b = 0, a = 0): void {
    this.renderer.clear(ALL_BUFFERS, r, g, b, a, 1, 0)
  }

  drawQuads(...quads: Parallelogram[]): void {
    this.renderer.drawQuads(packQuads(quads), 0, quads.length)
  }

  /** Each vertex is x, y, z, w, red, green, blue, alpha, u, v. Omitted trailing components come from `defaultComponents`. */
  drawVertices(primitive: PrimitiveType, vertices: readonly (readonly number[])[]): void {
    const defaultComponents = [0, 0, 0, 1, 1, 1, 1, 1, 0, 0]
    const floats = Float32Array.from(
      vertices.flatMap((vertex) => defaultComponents.map((value, i) => vertex[i] ?? value)),
    )
    const buffer = this.fixture.createBuffer('vertices', floats)
    const elements = [
      { offset: 0, format: VertexElementFormat.Vector4, usage: VertexElementUsage.Position, usageIndex: 0 },
      { offset: 16, format: VertexElementFormat.Vector4, usage: VertexElementUsage.Color, usageIndex: 0 },
      { offset: 32, format: VertexElementFormat.Vector2, usage: VertexElementUsage.TextureCoordinate, usageIndex: 0 },
    ]
    this.renderer.setVertexStreams([{ buffer, layout: { stride: 40, elements }, byteOffset: 0, instanceFrequency: 0 }])
    this.renderer.draw(primitive, 0, vertices.length)
  }

  /** Forces quads onto the general path by enabling a fog factor too small to change any byte. */
  forceGeneralPath(): void {
    this.uniformValues[23] = 1e-30
  }

  readBytes(): Uint8Array {
    const bytes = new Uint8Array(4 * this.width * this.height)
    this.renderer.readBackBuffer(createRegion(this.width, this.height), bytes)
    return bytes
  }

  readRedChannel(): number[] {
    return [...this.readBytes().filter((_, i) => i % 4 === 0)]
  }

  /** Returns one string per pixel row, with `#` for each pixel whose red channel is nonzero. */
  formatRedMask(): string[] {
    const characters = this.readRedChannel().map((red) => (red ? '#' : '.'))
    return Array.from({ length: this.height }, (_, y) =>
      characters.slice(y * this.width, (y + 1) * this.width).join(''),
    )
  }
}

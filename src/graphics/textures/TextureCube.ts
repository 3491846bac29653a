import type { CubeMapFace } from '../../gpu/enums.ts'
import type { Rectangle } from '../../math/Rectangle.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { SurfaceFormat } from '../enums.ts'
import type { TexelData } from './TexelTransfer.ts'
import { type RenderTargetOptions, Texture } from './Texture.ts'

/** Six square images that are sampled with a direction vector. */
export class TextureCube extends Texture {
  /** Creates a transparent black cube. `mipMap` adds every mip level down to 1x1; fill each with `setData`. */
  constructor(graphicsDevice: GraphicsDevice, size: number, mipMap?: boolean, format?: SurfaceFormat)
  /** @internal */
  constructor(
    graphicsDevice: GraphicsDevice,
    size: number,
    mipMap: boolean,
    format: SurfaceFormat,
    target: RenderTargetOptions,
  )
  constructor(
    device: GraphicsDevice,
    size: number,
    mipMap = false,
    format = SurfaceFormat.Color,
    target?: RenderTargetOptions,
  ) {
    super(device, { shape: 'cube', width: size, height: size, mipMap, format, target })
    if (!target) this.raiseResourceCreated()
  }

  /** The width and height of a face, in texels. */
  get size(): number {
    return this.storage.descriptor.width
  }

  /** Replaces mip level 0 of `face`. The selected range of `data` must contain at least `size * size` texels. */
  setData(face: CubeMapFace, data: Readonly<TexelData>, startIndex?: number, elementCount?: number): void
  /** Replaces the texels in `rect` of mip level `level` of `face`. A `null` rectangle selects the whole level. */
  setData(
    face: CubeMapFace,
    level: number,
    rect: Rectangle | null,
    data: Readonly<TexelData>,
    startIndex?: number,
    elementCount?: number,
  ): void
  setData(face: CubeMapFace, ...args: unknown[]): void {
    this.writeTexels('TextureCube.setData', face, args)
  }

  /** Copies mip level 0 of `face` into `data`, which must fit `size * size` texels. */
  getData(face: CubeMapFace, data: TexelData, startIndex?: number, elementCount?: number): void
  /** Copies the texels in `rect` of mip level `level` of `face`. A `null` rectangle selects the whole level. */
  getData(
    face: CubeMapFace,
    level: number,
    rect: Rectangle | null,
    data: TexelData,
    startIndex?: number,
    elementCount?: number,
  ): void
  getData(face: CubeMapFace, ...args: unknown[]): void {
    this.readTexels('TextureCube.getData', face, args)
  }
}

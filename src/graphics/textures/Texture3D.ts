import { checkInteger } from '../../core/checks.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { SurfaceFormat } from '../enums.ts'
import { type TexelData, TexelTransfer } from './TexelTransfer.ts'
import { Texture } from './Texture.ts'

/** A volume of texels, which effects sample as a `sampler3D`. Requires the system OpenGL driver. */
export class Texture3D extends Texture {
  /**
   * Creates a transparent black volume. `mipMap` adds every mip level down to 1x1x1; fill each with `setData`. `format`
   * must not be a DXT format.
   */
  constructor(
    graphicsDevice: GraphicsDevice,
    width: number,
    height: number,
    depth: number,
    mipMap = false,
    format = SurfaceFormat.Color,
  ) {
    super(graphicsDevice, { shape: '3d', width, height, depth, mipMap, format, target: undefined })
    this.raiseResourceCreated()
  }

  /** In texels. */
  get width(): number {
    return this.storage.descriptor.width
  }

  /** In texels. */
  get height(): number {
    return this.storage.descriptor.height
  }

  /** The number of slices. */
  get depth(): number {
    return this.storage.descriptor.depth as number
  }

  /** Replaces mip level 0. `data` contains `width * height * depth` texels, slice by slice from the front. */
  setData(data: Readonly<TexelData>, startIndex?: number, elementCount?: number): void
  /** Replaces the texels in a box of mip level `level`. `right`, `bottom` and `back` are exclusive. */
  setData(
    level: number,
    left: number,
    top: number,
    right: number,
    bottom: number,
    front: number,
    back: number,
    data: Readonly<TexelData>,
    startIndex?: number,
    elementCount?: number,
  ): void
  setData(...args: unknown[]): void {
    const { transfer, regions } = this.#parseArguments('Texture3D.setData', args)
    const bytes = transfer.getBytes()
    for (const [index, region] of regions.entries())
      this.storage.writeRegion(region, getSlice(bytes, index, regions.length))
  }

  /** Copies mip level 0 into `data`, which must fit `width * height * depth` texels. */
  getData(data: TexelData, startIndex?: number, elementCount?: number): void
  /** Copies the texels in a box of mip level `level` into `data`. `right`, `bottom` and `back` are exclusive. */
  getData(
    level: number,
    left: number,
    top: number,
    right: number,
    bottom: number,
    front: number,
    back: number,
    data: TexelData,
    startIndex?: number,
    elementCount?: number,
  ): void
  getData(...args: unknown[]): void {
    const methodName = 'Texture3D.getData'
    const { transfer, regions } = this.#parseArguments(methodName, args)
    transfer.readInto((bytes) => {
      for (const [index, region] of regions.entries())
        this.storage.readRegion(methodName, region, getSlice(bytes, index, regions.length))
    })
  }

  /** Returns the transfer of the whole box, and one region per slice. */
  #parseArguments(methodName: string, args: readonly unknown[]) {
    this.checkNotDisposed(methodName)
    const hasBox = typeof args[0] === 'number'
    const box = (hasBox ? args : [0, 0, 0, this.width, this.height, 0, this.depth]) as number[]
    const [level, left, top, right, bottom, front, back] = box
    const levelSize = this.storage.getLevelSize(checkInteger(`${methodName}: level`, level, 0, this.levelCount - 1))
    const checkExtent = (startName: string, start: number, endName: string, end: number, limit: number) => {
      checkInteger(`${methodName}: ${startName}`, start, 0, limit - 1)
      return checkInteger(`${methodName}: ${endName}`, end, start + 1, limit) - start
    }
    const width = checkExtent('left', left, 'right', right, levelSize.width)
    const height = checkExtent('top', top, 'bottom', bottom, levelSize.height)
    const depth = checkExtent('front', front, 'back', back, Math.max(this.depth >> level, 1))
    return {
      transfer: new TexelTransfer(
        methodName,
        this.format,
        { width, height },
        false,
        hasBox ? args.slice(7) : args,
        depth,
      ),
      regions: Array.from({ length: depth }, (_, i) => ({ x: left, y: top, width, height, level, face: front + i })),
    }
  }
}

/** Returns a view of slice `index` of `bytes`, which contains `sliceCount` slices. */
function getSlice(bytes: Uint8Array, index: number, sliceCount: number): Uint8Array {
  const sliceLength = bytes.length / sliceCount
  return bytes.subarray(index * sliceLength, (index + 1) * sliceLength)
}

import { checkEnum, checkInteger } from '../../core/checks.ts'
import { ArgumentOutOfRangeException, NotSupportedException } from '../../core/errors.ts'
import { CubeMapFace, type DepthFormat } from '../../gpu/enums.ts'
import type { TextureDescriptor } from '../../gpu/resources.ts'
import type { DeviceCore } from '../device/DeviceCore.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { RenderTargetUsage, SurfaceFormat } from '../enums.ts'
import { GraphicsResource, getDeviceCore } from '../GraphicsResource.ts'
import { getCompression, getSurfaceLayout, selectSurfaceDescriptor, selectTargetFormat } from './surfaceFormats.ts'
import { TexelTransfer } from './TexelTransfer.ts'
import { TextureStorage } from './TextureStorage.ts'

/** @internal The constructor arguments that are specific to render targets. */
export interface RenderTargetOptions {
  readonly depthFormat: DepthFormat
  readonly multiSampleCount: number
  readonly usage: RenderTargetUsage
}

interface TextureOptions extends Pick<TextureDescriptor, 'shape' | 'width' | 'height' | 'depth'> {
  readonly mipMap: boolean
  readonly format: SurfaceFormat
  readonly target: RenderTargetOptions | undefined
}

/** The base class of 2D, 3D and cube textures. */
export abstract class Texture extends GraphicsResource {
  /** @internal */
  readonly storage: TextureStorage

  /** @internal */
  protected constructor(graphicsDevice: GraphicsDevice, options: TextureOptions) {
    const storage = createStorage(new.target.name, graphicsDevice, options)
    super(graphicsDevice, storage)
    this.storage = storage
  }

  /** The texel layout that `setData` and `getData` use. */
  get format(): SurfaceFormat {
    return this.storage.format
  }

  /** The number of mip levels, including level 0. */
  get levelCount(): number {
    return this.storage.descriptor.levelCount
  }

  /**
   * @internal Replaces the size and texels with those of `other`, a texture of the same class, and disposes `other`.
   */
  reloadFrom(other: this): void {
    this.checkNotDisposed('Reloading a texture')
    this.storage.swapContents(other.storage)
    other.dispose()
  }

  protected override release(): void {
    const device = this.graphicsDevice
    device.stateTracker.unbindTexture(this)
    if (this.storage.isBoundTarget) device.setRenderTarget(null)
  }

  /** @internal `args` are `[level, rect,] data, startIndex, elementCount`. */
  protected writeTexels(methodName: string, face: CubeMapFace, args: readonly unknown[]): void {
    const { transfer, region } = this.#parseArguments(methodName, face, args)
    this.#runWhileUnbound(() => this.storage.writeRegion(region, transfer.getBytes()))
  }

  /** @internal `args` are as for `writeTexels`. */
  protected readTexels(methodName: string, face: CubeMapFace, args: readonly unknown[]): void {
    const { transfer, region } = this.#parseArguments(methodName, face, args)
    transfer.readInto((bytes) => this.#runWhileUnbound(() => this.storage.readRegion(methodName, region, bytes)))
  }

  #runWhileUnbound(action: () => void): void {
    if (this.storage.isBoundTarget) this.graphicsDevice.renderTargetState.runWithTargetsDetached(action)
    else action()
  }

  #parseArguments(methodName: string, face: CubeMapFace, args: readonly unknown[]) {
    this.checkNotDisposed(methodName)
    checkEnum(`${methodName}: cubeMapFace`, face, CubeMapFace, 'CubeMapFace')
    const hasLevel = typeof args[0] === 'number'
    const level = hasLevel ? checkInteger(`${methodName}: level`, args[0] as number, 0, this.levelCount - 1) : 0
    const levelSize = this.storage.getLevelSize(level)
    const transfer = new TexelTransfer(methodName, this.format, levelSize, hasLevel, hasLevel ? args.slice(1) : args)
    const { x, y, width, height } = transfer.area
    return { transfer, region: { x, y, width, height, level, face } }
  }
}

/** 1 GiB in the widest pixel format. */
const MAX_VOLUME_TEXELS = 2 ** 26

function checkVolume(methodName: string, core: DeviceCore, { width, height, depth, format }: TextureOptions): void {
  core.requireFeature(methodName, 'texture3D')
  const maxDimension = core.renderer.capabilities.maxTexture3DSize
  const texelCount =
    checkInteger(`${methodName}: width`, width, 1, maxDimension) *
    checkInteger(`${methodName}: height`, height, 1, maxDimension) *
    checkInteger(`${methodName}: depth`, depth as number, 1, maxDimension)
  if (texelCount > MAX_VOLUME_TEXELS) {
    throw new ArgumentOutOfRangeException(
      `${methodName}: ${width}x${height}x${depth} is above the limit of ${MAX_VOLUME_TEXELS} texels`,
    )
  }
  if (getCompression(format)) {
    throw new NotSupportedException(`${methodName}: format must be uncompressed, not ${SurfaceFormat[format]}`)
  }
}

function createStorage(className: string, device: GraphicsDevice, options: TextureOptions): TextureStorage {
  const { shape, width, height, depth, mipMap, target } = options
  const methodName = `new ${className}`
  const core = getDeviceCore(className, device)
  core.checkDimension(`${methodName}: ${shape === 'cube' ? 'size' : 'width'}`, width)
  core.checkDimension(`${methodName}: height`, height)
  checkEnum(`${methodName}: format`, options.format, SurfaceFormat, 'SurfaceFormat')
  if (shape === '3d') checkVolume(methodName, core, options)
  if (target) checkEnum(`${methodName}: usage`, target.usage, RenderTargetUsage, 'RenderTargetUsage')
  const format = target ? selectTargetFormat(methodName, options.format) : options.format
  const { maxMultiSampleCount } = core.renderer.capabilities
  return new TextureStorage(core, format, {
    shape,
    width,
    height,
    depth,
    format: getSurfaceLayout(format).pixelFormat,
    compression: getCompression(format),
    levelCount: mipMap ? 32 - Math.clz32(Math.max(width, height, depth ?? 1)) : 1,
    target: target
      ? selectSurfaceDescriptor(methodName, target.depthFormat, target.multiSampleCount, maxMultiSampleCount)
      : null,
  })
}

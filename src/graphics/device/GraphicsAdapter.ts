import type { DepthFormat } from '../../gpu/enums.ts'
import type { RendererCapabilities } from '../../gpu/IGraphicsRenderer.ts'
import type { IPlatform, PlatformDisplay } from '../../platform/IPlatform.ts'
import { PlatformScope } from '../../platform/PlatformScope.ts'
import { GraphicsProfile, SurfaceFormat } from '../enums.ts'
import { selectSurfaceDescriptor, selectTargetFormat } from '../textures/surfaceFormats.ts'
import { DisplayMode, DisplayModeCollection } from './DisplayMode.ts'

/** The supported settings that a device would substitute for the requested ones. */
export interface SelectedFormat {
  /** Whether the selected settings equal the requested ones. */
  readonly isExact: boolean
  /** The colour format. */
  readonly format: SurfaceFormat
  /** The depth and stencil format. */
  readonly depthFormat: DepthFormat
  /** The number of samples per pixel, or 0 without multisampling. */
  readonly multiSampleCount: number
}

/** A monitor and its renderer. */
export class GraphicsAdapter {
  static readonly #defaultAdapters = new WeakMap<IPlatform, GraphicsAdapter>()
  readonly #platform: IPlatform
  readonly #capabilities: RendererCapabilities
  readonly #index: number = 0

  /** @internal */
  constructor(platform: IPlatform, capabilities: RendererCapabilities, index: number) {
    this.#platform = platform
    this.#capabilities = capabilities
    this.#index = index
  }

  /** @internal Creates and registers the default adapter of `platform`. */
  static createDefault(platform: IPlatform, capabilities: RendererCapabilities): GraphicsAdapter {
    const adapter = new GraphicsAdapter(platform, capabilities, 0)
    GraphicsAdapter.#defaultAdapters.set(platform, adapter)
    return adapter
  }

  /** The adapter of the primary monitor. Throws if no game exists. */
  static get DefaultAdapter(): GraphicsAdapter {
    return GraphicsAdapter.#defaultAdapters.get(
      PlatformScope.requireCurrent('GraphicsAdapter').platform,
    ) as GraphicsAdapter
  }

  /** A camelCase alias of `DefaultAdapter`. */
  static get defaultAdapter(): GraphicsAdapter {
    return GraphicsAdapter.DefaultAdapter
  }

  /** One adapter per monitor, starting with the default adapter. Throws if no game exists. */
  static get adapters(): readonly GraphicsAdapter[] {
    const defaultAdapter = GraphicsAdapter.DefaultAdapter
    const platform = defaultAdapter.#platform
    return platform.displays.map((_, i) =>
      i === 0 ? defaultAdapter : new GraphicsAdapter(platform, defaultAdapter.#capabilities, i),
    )
  }

  /** The monitor's current display mode. */
  get currentDisplayMode(): DisplayMode {
    const { width, height } = this.#display
    return new DisplayMode(width, height)
  }

  /** The display modes that the monitor supports. */
  get supportedDisplayModes(): DisplayModeCollection {
    return new DisplayModeCollection(this.#display.modes.map(({ width, height }) => new DisplayMode(width, height)))
  }

  /** A human-readable description of the graphics driver. */
  get description(): string {
    return this.#capabilities.description
  }

  /** The monitor's name. */
  get deviceName(): string {
    return this.#display.name
  }

  /** Whether this is the primary monitor's adapter. */
  get isDefaultAdapter(): boolean {
    return this.#index === 0
  }

  /** Whether the monitor is wider than 4:3. */
  get isWideScreen(): boolean {
    return this.currentDisplayMode.aspectRatio > 4 / 3
  }

  /** Returns true for both profiles, whose limits are not enforced. */
  isProfileSupported(graphicsProfile: GraphicsProfile): boolean {
    return graphicsProfile in GraphicsProfile
  }

  /** Returns the settings that would be selected for a back buffer. The selected `format` is always `Color`. */
  queryBackBufferFormat(
    _graphicsProfile: GraphicsProfile,
    format: SurfaceFormat,
    depthFormat: DepthFormat,
    multiSampleCount: number,
  ): SelectedFormat {
    return this.#selectFormat(format, SurfaceFormat.Color, depthFormat, multiSampleCount)
  }

  /** Returns the settings that would be selected for a render target. */
  queryRenderTargetFormat(
    _graphicsProfile: GraphicsProfile,
    format: SurfaceFormat,
    depthFormat: DepthFormat,
    multiSampleCount: number,
  ): SelectedFormat {
    return this.#selectFormat(format, selectTargetFormat('GraphicsAdapter', format), depthFormat, multiSampleCount)
  }

  get #display(): PlatformDisplay {
    const { displays } = this.#platform
    // The monitor may have been unplugged.
    return displays[this.#index] ?? displays[0]
  }

  #selectFormat(
    requestedFormat: SurfaceFormat,
    format: SurfaceFormat,
    depthFormat: DepthFormat,
    sampleCount: number,
  ): SelectedFormat {
    const surface = selectSurfaceDescriptor(
      'GraphicsAdapter',
      depthFormat,
      sampleCount,
      this.#capabilities.maxMultiSampleCount,
    )
    return { isExact: format === requestedFormat && surface.multiSampleCount === sampleCount, format, ...surface }
  }
}

import { dirname, join } from 'pathe'
import { InvalidOperationException } from '../core/errors.ts'
import { runAllSteps } from '../core/runAllSteps.ts'
import type { IServiceProvider } from '../core/ServiceToken.ts'
import { GraphicsDevice } from '../graphics/device/GraphicsDevice.ts'
import { IGraphicsDeviceService } from '../graphics/device/IGraphicsDeviceService.ts'
import type { AssetOf, AssetType } from './AssetType.ts'
import { AssetDependencyResolver, type ContentFile } from './ContentFile.ts'
import type { LoadOptions } from './LoadOptions.ts'

/** The members of `ContentManager` that an `AssetContext` uses. */
interface IAssetManager {
  readonly serviceProvider: IServiceProvider
  load<Type extends AssetType>(type: Type, name: string, options?: LoadOptions): AssetOf<Type>
}

/** Creates assets of one type from source files. `ContentLoader` is its public form. */
export interface AssetLoader<T, Data = ContentFile> {
  /** The supported file extensions, such as `'.tmx'`, in order of preference. `''` matches any full file name. */
  readonly extensions: readonly string[]
  /** Decodes `file` to plain data. If it is omitted, `create` receives the file itself. */
  decode?(file: ContentFile): Data
  /** The equivalent of `decode` that runs off the game's thread. `loadAsync` uses it if it is defined. */
  decodeAsync?(file: ContentFile): Promise<Data>
  /** Creates the asset, on the game's thread. If the asset has a `dispose` method, `unload` calls it. */
  create(data: Data, context: AssetContext): T
}

/** A loader, and the type that it creates. */
export type TypedLoader = readonly [type: AssetType, loader: AssetLoader<unknown, unknown>]

/** The objects that a context owns. An asset that another asset references remains owned by the context that loaded it. */
const ownedObjects = new WeakSet<object>()

/** The base class of `LoadContext`. The built-in loaders use it, so that they do not depend on `ContentManager`. */
export class AssetContext {
  /** The name passed to `load`. */
  readonly assetName: string
  /** The asset's own file, with the options passed to `load`. */
  readonly file: ContentFile
  /** @internal The paths of the asset's file and of its dependencies. */
  readonly paths: Set<string>
  /** @internal */
  readonly ownedResources = new Set<{ dispose(): void }>()
  readonly #manager: IAssetManager
  readonly #dependencies: AssetDependencyResolver

  /** @internal */
  constructor(manager: IAssetManager, assetName: string, file: ContentFile) {
    this.#manager = manager
    this.assetName = assetName
    this.file = file
    this.#dependencies = new AssetDependencyResolver(file)
    this.paths = this.#dependencies.paths
  }

  /** The device to create textures, buffers and effects on. */
  get graphicsDevice(): GraphicsDevice {
    const services = this.#manager.serviceProvider
    const device = services.getService(IGraphicsDeviceService)?.graphicsDevice ?? services.getService(GraphicsDevice)
    if (device) return device
    throw new InvalidOperationException(
      'ContentManager.serviceProvider has no GraphicsDevice. Pass `game.services` to the ContentManager constructor',
    )
  }

  /** Loads another asset through the same manager and cache. */
  load<Type extends AssetType>(type: Type, name: string, options?: LoadOptions): AssetOf<Type> {
    const [assetPath, dependencyPath] = [this.assetName, name].map((path) => path.replaceAll('\\', '/'))
    return this.#manager.load(
      type,
      dependencyPath.startsWith('/') ? dependencyPath : join(dirname(assetPath), dependencyPath),
      options,
    )
  }

  /** Returns the file `name` and records it as a dependency of the asset, or returns `null` if it does not exist. */
  find(name: string): ContentFile | null {
    return this.#dependencies.find(name)
  }

  /** Like `find`, but throws if the file does not exist. */
  open(name: string): ContentFile {
    return this.#dependencies.open(name)
  }

  /** Returns `part`, whose `dispose` method, if any, is called when the asset is unloaded or fails to load. */
  own<T>(part: T): T {
    if (isDisposable(part) && !ownedObjects.has(part)) {
      ownedObjects.add(part)
      this.ownedResources.add(part)
    }
    return part
  }

  /** @internal Disposes the parts in `ownedParts`, in reverse order. */
  dispose(): void {
    const resources = [...this.ownedResources].reverse()
    this.ownedResources.clear()
    runAllSteps(resources.map((part) => () => part.dispose()))
  }
}

function isDisposable(value: unknown): value is { dispose(): void } {
  return typeof (value as { dispose?: unknown } | null | undefined)?.dispose === 'function'
}

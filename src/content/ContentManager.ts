import { checkNotNull, checkString } from '../core/checks.ts'
import { ArgumentException, getErrorMessage, InvalidDataException, ObjectDisposedException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import type { IServiceProvider } from '../core/ServiceToken.ts'
import { formatTypeName, parseTypeName } from '../formats/xnb/typeNames.ts'
import { SpriteFont } from '../graphics/sprites/SpriteFont.ts'
import { AsyncLoadScheduler } from '../platform/AsyncLoadScheduler.ts'
import { getHost } from '../platform/currentHost.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { type Asset, AssetCache, type AssetRequest, replaceInPlace } from './AssetCache.ts'
import { AssetContext, type AssetLoader, type TypedLoader } from './AssetContext.ts'
import { type AssetOf, type AssetType, checkAssetInstance, checkAssetType } from './AssetType.ts'
import { dataLoaders } from './assets/data.ts'
import { effectLoaders } from './assets/effect.ts'
import { faceLoader, fontLoaders, getDefaultFacePath } from './assets/font.ts'
import { modelLoaders } from './assets/model.ts'
import { songLoaders } from './assets/song.ts'
import { soundLoaders } from './assets/sound.ts'
import { textureLoaders } from './assets/texture.ts'
import { ContentTypeReader, FunctionReader, xnbLoader } from './assets/xnb.ts'
import { ContentFile } from './ContentFile.ts'
import { ContentLoadException } from './ContentLoadException.ts'
import { describeMissingFile } from './describeMissingFile.ts'
import { findFile, resolvePath } from './findFile.ts'
import { checkLoadOptions, getOptionsKey, type LoadOptions } from './LoadOptions.ts'
import { type AssetSearch, createAssetNotFoundError, getLoaderByName, locateAsset } from './locateAsset.ts'
import { type DecodeResultGetter, PendingLoads } from './PendingLoads.ts'
import { getTitleDirectory } from './TitleContainer.ts'

/** Loads assets from source files and .xnb files, caches one instance of each, and owns them until `unload()`. */
export class ContentManager implements IDisposable {
  /** Provides the graphics device. */
  readonly serviceProvider: IServiceProvider
  readonly #scope = PlatformScope.current
  /** @internal */
  readonly contentRegistry = this.#scope?.get(ContentRegistry) ?? new ContentRegistry()
  readonly #titleDirectory = getTitleDirectory()
  readonly #cache = new AssetCache()
  readonly #pendingLoads = new PendingLoads(this.#scope?.get(AsyncLoadScheduler) ?? new AsyncLoadScheduler())
  /** The keys of the assets being created by nested `load` calls. Detects circular references. */
  readonly #keysInProgress = new Set<string>()
  #rootDirectory = ''

  /** `serviceProvider` is usually `game.services`. */
  constructor(serviceProvider: IServiceProvider, rootDirectory = 'Content') {
    this.serviceProvider = checkNotNull('new ContentManager: serviceProvider', serviceProvider)
    this.rootDirectory = rootDirectory
    this.contentRegistry.managers.add(this)
  }

  /** The directory that asset names are relative to. A relative path is resolved against the game's directory. */
  get rootDirectory(): string {
    return this.#rootDirectory
  }

  set rootDirectory(value: string) {
    this.#rootDirectory = checkString('ContentManager.rootDirectory', value)
    this.#cache.clearLookupCache()
  }

  /** The fraction of the `loadAsync` calls that have finished, 0 to 1. Equals 1 only while no call is pending. */
  get progress(): number {
    return this.#pendingLoads.progress
  }

  /**
   * Loads the asset `name`, ignoring letter case and slash direction. A name with no extension resolves to the .xnb if
   * one exists, and otherwise to a source file for `type`. Throws `ContentLoadException` if the file is missing or
   * cannot be read.
   */
  load<Type extends AssetType>(type: Type, name: string, options: LoadOptions = {}): AssetOf<Type> {
    this.#checkLoadArguments('load', type, name, options)
    const lookupKey = `${getOptionsKey(options)} ${name}`
    const cachedAsset = this.#cache.get(this.#cache.findAssetKey(type, lookupKey))
    if (cachedAsset) return cachedAsset.value as AssetOf<Type>
    const request = this.#createRequest(type, name, options)
    const value = this.#getOrCreateAsset(request)
    this.#cache.cacheLookup(type, lookupKey, request.key)
    return value as AssetOf<Type>
  }

  /**
   * Like `load`, but decodes on another thread while the game runs; see `progress`. If the manager is disposed first,
   * the promise never settles.
   */
  async loadAsync<Type extends AssetType>(type: Type, name: string, options: LoadOptions = {}): Promise<AssetOf<Type>> {
    this.#checkLoadArguments('loadAsync', type, name, options)
    const request = this.#createRequest(type, name, options)
    const { loader } = request.source
    if (!this.#cache.get(request.key)) {
      const file = this.#withLoadErrorContext(request, () => this.#openFile(request))
      const decodeFile = async () => this.#runInScope(() => loader.decodeAsync?.(file))
      const finishLoad = (getDecodedData?: DecodeResultGetter) =>
        this.#getOrCreateAsset(request, file, loader.decodeAsync && getDecodedData)
      // Keyed by type too, so that requesting the wrong type fails only that call.
      return this.#pendingLoads.startLoad(`${type.name} ${request.key}`, decodeFile, finishLoad) as Promise<
        AssetOf<Type>
      >
    }
    return this.#getOrCreateAsset(request) as AssetOf<Type>
  }

  /**
   * Loads the built-in face, Liberation Sans, at `size` pixels per em. The face covers Latin, Greek and Cyrillic, and
   * renders the same pixels on every machine. The font is cached and unloaded like any asset.
   */
  loadDefaultFont(size?: number, style: Pick<LoadOptions, 'bold' | 'italic' | 'kerning'> = {}): SpriteFont {
    const [name, options] = ['default', { ...style, size }]
    this.#checkLoadArguments('loadDefaultFont', SpriteFont, name, options)
    const source = { path: getDefaultFacePath(), loader: faceLoader, extension: '' }
    const request = { type: SpriteFont, name, options, source, key: `${name} ${getOptionsKey(options)}` }
    return this.#getOrCreateAsset(request, new ContentFile(source.path, options)) as SpriteFont
  }

  /** Registers `loader` for `type` with all of this game's managers. It takes precedence over earlier loaders. */
  registerLoader<Type extends AssetType, Data = ContentFile>(
    type: Type,
    loader: ContentLoader<AssetOf<Type>, Data>,
  ): void {
    checkAssetType('ContentManager.registerLoader: type', type)
    if (!Array.isArray(loader?.extensions) || !loader.extensions.every((extension) => /^(\..+)?$/.test(extension))) {
      const formattedExtensions = formatValue(loader?.extensions)
      throw new ArgumentException(
        `ContentManager.registerLoader: loader.extensions must be an array of file extensions such as ['.tmx'], not ${formattedExtensions}`,
      )
    }
    checkNotNull('ContentManager.registerLoader: loader.create', loader.create)
    this.contentRegistry.loaders.unshift([type, loader])
    for (const manager of this.contentRegistry.managers) manager.#cache.clearLookupCache()
  }

  /**
   * Registers an .xnb `reader` for a custom type with all of this game's managers. `name` is the reader's .NET class
   * name, such as `'MyGame.LevelReader'`, or the type's name if the pipeline serialized the type by reflection.
   */
  registerReader(name: string, reader: ContentTypeReader | Pick<ContentTypeReader, 'read'>): void {
    const key = formatTypeName(parseTypeName(checkString('ContentManager.registerReader: name', name)))
    checkNotNull('ContentManager.registerReader: reader.read', reader?.read)
    const typeReader =
      reader instanceof ContentTypeReader ? reader : new FunctionReader(Object, (input) => reader.read(input))
    this.contentRegistry.readers.set(key, typeReader)
  }

  /** Disposes every asset that this manager has loaded. The manager can be used again. */
  unload(): void {
    this.#cache.clear()
  }

  /** Unloads all assets. Loading afterwards throws. */
  dispose(): void {
    if (!this.contentRegistry.managers.delete(this)) return
    this.#pendingLoads.cancelLoads()
    this.unload()
  }

  /** The same as `dispose`. */
  [Symbol.dispose](): void {
    this.dispose()
  }

  /** @internal The absolute paths of the loaded assets' files and of their dependencies. */
  get loadedFiles(): Set<string> {
    return new Set(this.#cache.assets.flatMap(({ context }) => [...context.paths]))
  }

  /**
   * @internal Reloads the assets that depend on the file at `path`. An `IReloadable` asset is updated in place; for
   * any other, the next `load` returns the new version. An invalid file throws and changes nothing.
   */
  reloadFile(path: string): void {
    for (const oldAsset of this.#cache.assets) {
      if (!oldAsset.context.paths.has(path) || !this.#cache.get(oldAsset.request.key)) continue
      const newAsset = this.#createAsset(oldAsset.request)
      if (!replaceInPlace(oldAsset, newAsset)) this.#cache.add(newAsset)
    }
  }

  /**
   * Returns the bytes of an asset's file. Override this method to read from another source, such as an archive.
   * `assetName` has no extension for an .xnb, and has one for a source file.
   */
  protected openStream(assetName: string): Uint8Array {
    const { baseDirectory, root } = this.#searchContext
    const stem = resolvePath(root, assetName)
    const path = findFile(baseDirectory, stem, ['.xnb', ''])
    if (path) return new ContentFile(path).bytes
    throw new ContentLoadException(describeMissingFile(root, stem, ['.xnb', '']))
  }

  /**
   * Loads a new instance of an asset, bypassing the cache. Its disposable parts are passed to `recordDisposableObject`,
   * or disposed by `unload` if that is `null`.
   */
  protected readAsset<Type extends AssetType>(
    type: Type,
    assetName: string,
    recordDisposableObject: ((part: { dispose(): void }) => void) | null = null,
  ): AssetOf<Type> {
    this.#checkLoadArguments('readAsset', type, assetName, {})
    const { value, context } = this.#createAsset(this.#createRequest(type, assetName, {}))
    if (!recordDisposableObject) this.#cache.addContext(context)
    else for (const part of context.ownedResources) recordDisposableObject(part)
    return value as AssetOf<Type>
  }

  get #searchContext(): AssetSearch {
    return {
      baseDirectory: this.#titleDirectory,
      root: resolvePath(this.#titleDirectory, this.rootDirectory),
      loaders: this.contentRegistry.loaders,
      xnbLoader,
    }
  }

  get #overridesOpenStream(): boolean {
    return this.openStream !== ContentManager.prototype.openStream
  }

  #checkLoadArguments(method: string, type: AssetType, name: string, options: LoadOptions): void {
    const methodName = `ContentManager.${method}`
    if (!this.contentRegistry.managers.has(this))
      throw new ObjectDisposedException(`${methodName}: the manager is disposed`)
    checkAssetType(`${methodName}: type`, type)
    if (checkString(`${methodName}: name`, name) === '')
      throw new ArgumentException(`${methodName}: name must not be empty`)
    checkLoadOptions(methodName, options)
  }

  #createRequest(type: AssetType, name: string, options: LoadOptions): AssetRequest {
    const search = this.#searchContext
    let source = locateAsset(search, type, name)
    if (!source && !this.#overridesOpenStream)
      throw createLoadError(type, name, createAssetNotFoundError(search, type, name))
    source ??= { path: resolvePath(search.root, name), loader: getLoaderByName(search, type, name), extension: '' }
    const { files } = getHost()
    const canonicalPath = files.stat(source.path) ? files.getCanonicalPath(source.path) : source.path.toLowerCase()
    // Counted from the end, since new loaders are prepended.
    const loaderId = search.loaders.length - search.loaders.findIndex(([, loader]) => loader === source.loader)
    const key = source.loader === xnbLoader ? canonicalPath : `${loaderId} ${getOptionsKey(options)} ${canonicalPath}`
    return { type, name, options: { ...options }, source, key }
  }

  #openFile({ name, options, source: { path, loader, extension } }: AssetRequest): ContentFile {
    if (!this.#overridesOpenStream) return new ContentFile(path, options)
    return new ContentFile(path, options, this.openStream(loader === xnbLoader ? name : name + extension))
  }

  #getOrCreateAsset(request: AssetRequest, file?: ContentFile, getDecodedData?: DecodeResultGetter): unknown {
    let asset = this.#cache.get(request.key)
    if (asset) this.#withLoadErrorContext(request, () => checkAssetInstance(request.type, asset?.value))
    else {
      asset = this.#createAsset(request, file, getDecodedData)
      this.#cache.add(asset)
    }
    return asset.value
  }

  #createAsset(request: AssetRequest, openedFile?: ContentFile, getDecodedData?: DecodeResultGetter): Asset {
    const { type, name, key, source } = request
    return this.#withLoadErrorContext(request, () => {
      if (this.#keysInProgress.has(key)) throw new InvalidDataException(`the asset "${name}" has a circular reference`)
      const file = openedFile ?? this.#openFile(request)
      const context = new LoadContext(this, name, file)
      this.#keysInProgress.add(key)
      try {
        const data = getDecodedData ? getDecodedData() : (source.loader.decode?.(file) ?? file)
        const value = context.own(source.loader.create(data, context))
        checkAssetInstance(type, value)
        return { request, value, context }
      } catch (error) {
        context.dispose()
        throw error
      } finally {
        this.#keysInProgress.delete(key)
        // The context lives as long as the asset, and must not retain the file's bytes.
        file.cachedBytes = undefined
      }
    })
  }

  #withLoadErrorContext<T>({ type, name, source }: AssetRequest, action: () => T): T {
    try {
      return this.#runInScope(action)
    } catch (error) {
      throw createLoadError(type, name, error, ` from ${source.path}`)
    }
  }

  /** Runs `action` in the scope of this manager's game, even if a newer game exists. */
  #runInScope<T>(action: () => T): T {
    return this.#scope ? this.#scope.enter(action) : action()
  }
}

function createLoadError(type: AssetType, name: string, cause: unknown, locationSuffix = ''): Error {
  return new ContentLoadException(`Cannot load "${name}" as ${type.name}${locationSuffix}: ${getErrorMessage(cause)}`, {
    cause,
  })
}

/** Creates assets of one type from source files. See `ContentManager.registerLoader`. */
export interface ContentLoader<T, Data = ContentFile> extends AssetLoader<T, Data> {
  /** Creates the asset, on the game's thread. If the asset has a `dispose` method, `unload` calls it. */
  create(data: Data, context: LoadContext): T
}

/** The services available to a loader while it creates one asset. Names are relative to that asset's directory. */
export class LoadContext extends AssetContext {
  /** The manager that is loading the asset. */
  readonly contentManager: ContentManager

  /** @internal */
  constructor(contentManager: ContentManager, assetName: string, file: ContentFile) {
    super(contentManager, assetName, file)
    this.contentManager = contentManager
  }
}

/** @internal The state that one game's content managers share, stored in the game's `PlatformScope`. */
export class ContentRegistry {
  /** The managers that are not disposed. */
  readonly managers = new Set<ContentManager>()
  /** In order of preference: registered loaders precede the built-in ones. */
  readonly loaders: TypedLoader[] = [
    ...textureLoaders,
    ...effectLoaders,
    ...fontLoaders,
    ...modelLoaders,
    ...soundLoaders,
    ...songLoaders,
    ...dataLoaders,
  ]
  /** The registered readers, keyed by the name that `formatTypeName` returns. */
  readonly readers = new Map<string, ContentTypeReader>()
}

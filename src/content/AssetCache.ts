import { runAllSteps } from '../core/runAllSteps.ts'
import type { AssetContext } from './AssetContext.ts'
import type { AssetType } from './AssetType.ts'
import type { LoadOptions } from './LoadOptions.ts'
import type { AssetSource } from './locateAsset.ts'

/** The arguments of one `load` call, and the file that they resolve to. */
export interface AssetRequest {
  readonly type: AssetType
  readonly name: string
  readonly options: LoadOptions
  readonly source: AssetSource
  /** Identifies the file, its loader and the relevant options. Equal for every spelling of `name`. */
  readonly key: string
}

export interface Asset {
  readonly request: AssetRequest
  readonly value: unknown
  /** Lists the asset's files and owns its disposable parts. */
  readonly context: AssetContext
}

/** An asset that supports hot reloading in place. */
interface IReloadable {
  /** Takes over the contents of `other`, which has the same class and is disposed afterwards. */
  reloadFrom(other: unknown): void
}

/** One manager's assets. */
export class AssetCache {
  readonly #assetsByKey = new Map<string, Asset>()
  /** Asset keys by type and lookup key (the name and options), so that a repeated `load` does no file access. */
  readonly #keysByLookup = new Map<AssetType, Map<string, string>>()
  /** Includes the contexts of assets that were never cached, or that a newer version replaced. */
  readonly #contexts = new Set<AssetContext>()

  get assets(): Asset[] {
    return [...this.#assetsByKey.values()]
  }

  /** Returns the asset with `key`, unless the game has disposed it. */
  get(key: string | undefined): Asset | undefined {
    const asset = key === undefined ? undefined : this.#assetsByKey.get(key)
    return isDisposed(asset?.value) ? undefined : asset
  }

  add(asset: Asset): void {
    // A game that disposes and reloads an asset repeatedly must not accumulate its earlier versions.
    const replacedContext = this.#assetsByKey.get(asset.request.key)?.context
    if (replacedContext && [...replacedContext.ownedResources].every(isDisposed)) this.#contexts.delete(replacedContext)
    this.#assetsByKey.set(asset.request.key, asset)
    this.addContext(asset.context)
  }

  addContext(context: AssetContext): void {
    this.#contexts.add(context)
  }

  findAssetKey(type: AssetType, lookupKey: string): string | undefined {
    return this.#keysByLookup.get(type)?.get(lookupKey)
  }

  cacheLookup(type: AssetType, lookupKey: string, key: string): void {
    this.#keysByLookup.set(type, (this.#keysByLookup.get(type) ?? new Map<string, string>()).set(lookupKey, key))
  }

  /** Must be called when a name may resolve to a different file than before. */
  clearLookupCache(): void {
    this.#keysByLookup.clear()
  }

  /** Disposes all assets, in reverse order of loading. */
  clear(): void {
    this.#assetsByKey.clear()
    this.clearLookupCache()
    const contexts = [...this.#contexts].reverse()
    this.#contexts.clear()
    runAllSteps(contexts.map((context) => () => context.dispose()))
  }
}

function isDisposed(value: unknown): boolean {
  return Object(value).isDisposed === true
}

/**
 * Moves the contents of `newAsset` into `oldAsset`, so that existing references see the change. Returns false if the
 * asset is not an `IReloadable`, or if its class has changed.
 */
export function replaceInPlace(oldAsset: Asset, newAsset: Asset): boolean {
  const [target, source]: Partial<IReloadable>[] = [Object(oldAsset.value), Object(newAsset.value)]
  if (typeof target.reloadFrom !== 'function' || target.constructor !== source.constructor) return false
  target.reloadFrom(source)

  // The new version's parts, such as a font's atlas, replace those of the old version.
  const { ownedResources: ownedParts, paths } = oldAsset.context
  for (const part of [...ownedParts].filter((part) => part !== target)) {
    ownedParts.delete(part)
    part.dispose()
  }
  for (const part of newAsset.context.ownedResources) {
    if (part === source) part.dispose()
    else ownedParts.add(part)
  }
  for (const path of newAsset.context.paths) paths.add(path)
  return true
}

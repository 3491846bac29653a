import { extname } from 'pathe'
import { identifyFormat, SIGNATURE_LENGTH } from '../formats/identifyFormat.ts'
import { getHost } from '../platform/currentHost.ts'
import type { AssetLoader, TypedLoader } from './AssetContext.ts'
import { type AssetType, isSubclass } from './AssetType.ts'
import { ContentLoadException } from './ContentLoadException.ts'
import { describeMissingFile } from './describeMissingFile.ts'
import { findFile, findFilesWithAnyExtension, normalizeFileName, resolvePath } from './findFile.ts'

type Loader = AssetLoader<unknown, unknown>

/** The directories and loaders that an asset name is resolved with. */
export interface AssetSearch {
  /** The game's directory. */
  readonly baseDirectory: string
  /** The absolute content root. */
  readonly root: string
  readonly loaders: readonly TypedLoader[]
  /** Applies to every type, and takes precedence over `loaders`. */
  readonly xnbLoader: Loader
}

/** An asset's file, and the loader that reads it. */
export interface AssetSource {
  readonly path: string
  readonly loader: Loader
  /** The extension that was appended to the asset's name. It may be empty. */
  readonly extension: string
}

/** Finds the file for `name`: the exact name if its extension has a loader, else the .xnb, else a source file. */
export function locateAsset(search: AssetSearch, type: AssetType, name: string): AssetSource | undefined {
  const stem = resolvePath(search.root, name)
  const loadersByExtension = getLoadersByExtension(search, type, name)
  const path = findFile(search.baseDirectory, stem, [...loadersByExtension.keys()])
  if (!path) return undefined
  const getFileName = (text: string) => normalizeFileName(text.slice(text.search(/[^/\\]*$/)))
  for (const [extension, loader] of loadersByExtension)
    if (getFileName(path) === getFileName(stem + extension)) return { path, loader, extension }
  return undefined
}

/** Selects a loader from `name` alone, for an asset that an `openStream` override supplies. */
export function getLoaderByName(search: AssetSearch, type: AssetType, name: string): Loader {
  return [...getLoadersByExtension(search, type, name).values()][0]
}

/** Creates the error for a `name` that `locateAsset` did not find. */
export function createAssetNotFoundError(search: AssetSearch, type: AssetType, name: string): Error {
  const extensions = [...getLoadersByExtension(search, type, name).keys()]
  const stem = resolvePath(search.root, name)
  const hasLoader = search.loaders.some(([loadedType]) => isSubclass(loadedType, type))
  const advice = `To load ${type.name} from a source file, call content.registerLoader first`
  const otherPaths = findFilesWithAnyExtension(search.baseDirectory, stem)
  if (otherPaths.length === 0) {
    const message = describeMissingFile(search.root, stem, extensions)
    return new ContentLoadException(hasLoader ? message : `${message}. ${advice}`)
  }
  const descriptions = otherPaths.map((path) => describeOtherFile(search.loaders, path)).join(', and ')
  return new ContentLoadException(
    `the asset exists only as ${descriptions}. ${type.name} loads from ${extensions.filter(Boolean).join(', ')}. ` +
      (hasLoader ? 'Convert the file to one of these, or call content.registerLoader' : advice) +
      getHost().files.getMissingFileHint(`${stem}.*`),
  )
}

/** The path of a file that the requested type does not load from, with its format and the type that does. */
function describeOtherFile(loaders: readonly TypedLoader[], path: string): string {
  const extension = normalizeFileName(extname(path))
  // Few XML documents are BMFont descriptions, so that extension does not imply a type.
  const impliesType = extension !== '' && extension !== '.xml'
  const type = impliesType ? loaders.find(([, loader]) => loader.extensions.includes(extension))?.[0] : undefined
  const details = [identifyFile(path), type && `${extension} loads as ${type.name}`].filter(Boolean)
  return details.length > 0 ? `${path} (${details.join('; ')})` : path
}

function identifyFile(path: string): string | undefined {
  try {
    using source = getHost().files.openFile(path)
    return identifyFormat(source.read(0, SIGNATURE_LENGTH))
  } catch {
    // The path of an unreadable file is still reported.
    return undefined
  }
}

/** Maps each extension that may be appended to `name` to its loader, in order of preference. */
function getLoadersByExtension(
  { loaders, xnbLoader }: AssetSearch,
  type: AssetType,
  name: string,
): Map<string, Loader> {
  const matchingLoaders = loaders.filter(([loadedType]) => isSubclass(loadedType, type))
  matchingLoaders.sort(([a], [b]) => Number(b === type) - Number(a === type))
  const extensionLoaderPairs = [xnbLoader, ...matchingLoaders.map(([, loader]) => loader)].flatMap((loader: Loader) =>
    loader.extensions.map((extension) => ({ extension: normalizeFileName(extension), loader })),
  )
  const explicitMatches = extensionLoaderPairs.filter(
    ({ extension }) => extension && normalizeFileName(name).endsWith(extension),
  )
  const loadersByExtension = new Map<string, Loader>()
  for (const { extension, loader } of [
    ...explicitMatches.map((pair) => ({ ...pair, extension: '' })),
    ...extensionLoaderPairs,
  ]) {
    if (!loadersByExtension.has(extension)) loadersByExtension.set(extension, loader)
  }
  return loadersByExtension
}

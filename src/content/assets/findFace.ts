import { FontTables } from '../../formats/font/FontTables.ts'
import {
  DISPLAY_NAME_IDS,
  type FaceStyle,
  getStyleDistance,
  POSTSCRIPT_NAME_ID,
  readFaceNames,
  readFaceStyle,
} from '../../formats/font/faceMetadata.ts'
import { getHost, loadCodec } from '../../platform/currentHost.ts'
import { getBaseName, joinPath } from '../findFile.ts'

export const FACE_EXTENSIONS = ['.ttf', '.otf', '.ttc', '.otc', '.woff']
/** Ends the search in a cycle of symbolic links. */
const MAX_DIRECTORY_DEPTH = 8
const NAME_IDS = [...DISPLAY_NAME_IDS, POSTSCRIPT_NAME_ID]

export interface FaceQuery {
  readonly name: string
  readonly weight: number
  readonly italic: boolean
}

export interface FaceLocation {
  readonly path: string
  readonly faceIndex: number
}

interface Face {
  readonly names: readonly string[]
  readonly style: FaceStyle
}

/** The face in `directory` that has `query.name` and the nearest style. */
export function findFaceInDirectory(directory: string, query: FaceQuery): FaceLocation | undefined {
  return findBestFace(listFontFiles(directory, 0), query, readFaces)
}

/** The installed fonts. Each file is read lazily, at most once. */
export class InstalledFaceCache {
  readonly #paths = getHost()
    .environment.getFontDirectories()
    .flatMap((directory) => listFontFiles(directory, MAX_DIRECTORY_DEPTH))
  readonly #facesByPath = new Map<string, Face[]>()

  find(query: FaceQuery): FaceLocation | undefined {
    return findBestFace(this.#paths, query, (path) => {
      const faces = this.#facesByPath.get(path) ?? readFaces(path)
      this.#facesByPath.set(path, faces)
      return faces
    })
  }
}

function listFontFiles(directory: string, maxDepth: number): string[] {
  const paths = (getHost().files.readDirectory(directory) ?? []).flatMap(({ name, type }) => {
    const path = joinPath(directory, name)
    if (type !== 'directory' && FACE_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(extension))) return path
    return type !== 'file' && maxDepth > 0 ? listFontFiles(path, maxDepth - 1) : []
  })
  return paths.sort()
}

function findBestFace(paths: string[], query: FaceQuery, getFaces: typeof readFaces): FaceLocation | undefined {
  const queryName = normalizeFontName(query.name)
  // A file name usually starts with the family name, so an exact match ends the search after a few files.
  const isLikelyMatch = (path: string) => normalizeFontName(getBaseName(path)).startsWith(queryName.slice(0, 4))
  let bestLocation: FaceLocation | undefined
  let minDistance = Number.POSITIVE_INFINITY
  for (const path of [...paths.filter(isLikelyMatch), ...paths.filter((path) => !isLikelyMatch(path))]) {
    for (const [faceIndex, { names, style }] of getFaces(path).entries()) {
      if (!names.includes(queryName)) continue
      const distance = getStyleDistance(style, query.weight, query.italic)
      if (distance < minDistance) [bestLocation, minDistance] = [{ path, faceIndex }, distance]
    }
    if (minDistance === 0) break
  }
  return bestLocation
}

/** A file that cannot be read has no faces: one corrupt font on the machine must not stop every game. */
function readFaces(path: string): Face[] {
  try {
    using source = getHost().files.openFile(path)
    return Array.from({ length: new FontTables(source, 0, loadCodec).faceCount }, (_, faceIndex) => {
      const tables = new FontTables(source, faceIndex, loadCodec)
      return { names: readFaceNames(tables, NAME_IDS).map(normalizeFontName), style: readFaceStyle(tables) }
    })
  } catch {
    return []
  }
}

function normalizeFontName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '')
}

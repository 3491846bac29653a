import { readFileSync, realpathSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, isAbsolute, join, resolve } from 'node:path'

/** A tsconfig.json and every file that its `extends` can refer to, directly or indirectly. */
export interface TsconfigChain {
  /** The text of each file, by path. */
  readonly files: ReadonlyMap<string, string>
  /** False if a file could not be parsed or found, so that a change to the settings could go unnoticed. */
  readonly isComplete: boolean
}

/** A JSON string, which is captured, or a comment. */
const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g
const STRING_OR_TRAILING_COMMA = /("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])/g

export function readTsconfigChain(tsconfig: string | undefined): TsconfigChain {
  const files = new Map<string, string>()
  let isComplete = true
  // Iterating a set visits the paths that are added during iteration, once each.
  const paths = new Set(tsconfig ? [tsconfig] : [])
  for (const path of paths) {
    try {
      const text = readFileSync(path, 'utf8')
      files.set(path, text)
      const json = text.replace(STRING_OR_COMMENT, '$1').replace(STRING_OR_TRAILING_COMMA, '$1').trim()
      for (const specifier of [JSON.parse(json || '{}').extends ?? []].flat()) {
        const candidates = findBaseConfigs(specifier, path)
        isComplete &&= candidates.length > 0
        for (const candidate of candidates) paths.add(candidate)
      }
    } catch {
      isComplete = false
    }
  }
  return { files, isComplete }
}

/** Every existing file that `specifier` can resolve to. Including one that the compiler does not read is harmless. */
function findBaseConfigs(specifier: string, tsconfig: string): string[] {
  const require = createRequire(tsconfig)
  const isPath = /^\.\.?([/\\]|$)/.test(specifier) || isAbsolute(specifier)
  const roots = isPath ? [dirname(tsconfig), dirname(realpathSync(tsconfig))] : (require.resolve.paths(specifier) ?? [])
  const candidates = roots.flatMap((root) => {
    const basePath = resolve(root, specifier)
    const manifestPath = join(basePath, 'package.json')
    const declaredTsconfig: unknown = isFile(manifestPath) && JSON.parse(readFileSync(manifestPath, 'utf8')).tsconfig
    return [
      basePath,
      `${basePath}.json`,
      join(basePath, 'tsconfig.json'),
      typeof declaredTsconfig === 'string' ? join(basePath, declaredTsconfig) : '',
    ]
  })
  try {
    // This follows a package's `exports`.
    if (!isPath) candidates.push(...[require.resolve(specifier)].filter((path) => path.endsWith('.json')))
  } catch {
    // The package has no entry point.
  }
  return candidates.filter(isFile).map((path) => realpathSync(path))
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile()
  } catch {
    return false
  }
}

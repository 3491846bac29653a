import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** Loads a CommonJS dependency on demand, so that codecs and addons do not slow start-up. */
export const requireLazily = createRequire(import.meta.url)

/** The path of a file that ships with the package, such as `dist/mixer.worker.js`. */
export function getPackageFilePath(path: string): string {
  return join(dirname(requireLazily.resolve('cna-run/package.json')), path)
}

/** The version of cna-run that is running. */
export function getPackageVersion(): string {
  return requireLazily('cna-run/package.json').version
}

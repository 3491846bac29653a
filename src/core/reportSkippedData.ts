import { warnOnce } from './warnOnce.ts'

/**
 * Prints one warning that lists `skippedData`, the data that a decoder ignored in a file. Main thread only.
 * @param source The file's path, or the name of the call that received its bytes.
 */
export function reportSkippedData(source: string, skippedData: readonly string[] | undefined): void {
  if (skippedData?.length) warnOnce(`${source}: loaded without ${[...new Set(skippedData)].join('; ')}`)
}

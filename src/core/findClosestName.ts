import { closest, distance } from 'fastest-levenshtein'

const MAX_EDIT_DISTANCE = 2

/** Returns the member of `candidates` closest to `name`, if the edit distance is at most `MAX_EDIT_DISTANCE`. */
export function findClosestName(name: string, candidates: readonly string[]): string | undefined {
  const candidate = closest(name, candidates)
  return candidate !== undefined && distance(name, candidate) <= MAX_EDIT_DISTANCE ? candidate : undefined
}

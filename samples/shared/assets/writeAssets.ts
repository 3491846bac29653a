import { mkdirSync, writeFileSync } from 'node:fs'
import { Bitmap } from './Bitmap.ts'
import { SoundBuilder } from './SoundBuilder.ts'

/**
 * Writes `assets`, keyed by relative path, to the `Content` directory next to `scriptUrl` (the caller's
 * `import.meta.url`).
 */
export function writeAssets(
  scriptUrl: string,
  assets: Record<string, Bitmap | SoundBuilder | Uint8Array | string>,
): void {
  for (const [name, asset] of Object.entries(assets)) {
    const file = new URL(`Content/${name}`, scriptUrl)
    mkdirSync(new URL('.', file), { recursive: true })
    writeFileSync(file, asset instanceof Bitmap ? asset.toPng() : asset instanceof SoundBuilder ? asset.toWav() : asset)
  }
}

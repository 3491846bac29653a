import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { downloadFile } from './downloadFile.ts'

/** Downloads a Node.js release's SHASUMS256.txt into `outputDirectory`, and returns its entries in file order. */
export async function downloadNodeChecksums(
  releaseUrl: string,
  outputDirectory: string,
  label: string,
): Promise<{ fileName: string; sha256: string }[]> {
  const path = join(outputDirectory, 'SHASUMS256.txt')
  await downloadFile(`${releaseUrl}/SHASUMS256.txt`, path, { label: `the checksums of ${label}` })
  const matches = readFileSync(path, 'utf8').matchAll(/^([\da-f]{64}) [ *](\S+)/gim)
  return Array.from(matches, ([, sha256, fileName]) => ({ fileName, sha256 }))
}

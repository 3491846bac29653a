import { AssertionError } from 'node:assert'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { encodePng } from '../../native-platform/node/nodeCodecs.ts'
import { checkNumber, checkString } from '../core/checks.ts'
import { ArgumentException, getErrorMessage, InvalidDataException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import type { Bitmap } from '../core/imageTypes.ts'
import { decodeImage } from '../formats/image/decodeImage.ts'
import { loadCodec } from '../platform/currentHost.ts'

/** The allowed difference between a screenshot and its baseline. The default is an exact match. */
export interface ScreenshotTolerance {
  /** The maximum difference per colour channel, 0 to 255, for a pixel to count as equal. */
  readonly channel?: number
  /** The maximum fraction of differing pixels, 0 to 1. */
  readonly pixels?: number
}

/** Compares `actual` with `directory/name.png`. On a mismatch, writes `name.actual.png` and `name.diff.png` there. */
export function matchScreenshot(actual: Bitmap, directory: string, name: string, tolerance: ScreenshotTolerance): void {
  const channelTolerance = checkNumber('matchScreenshot: channel', tolerance.channel ?? 0, 0, 255)
  const maxFraction = checkNumber('matchScreenshot: pixels', tolerance.pixels ?? 0, 0, 1)
  const basePath = join(directory, checkScreenshotName(name).replace(/\.png$/, ''))
  const [baselineFile, actualFile, diffFile] = [`${basePath}.png`, `${basePath}.actual.png`, `${basePath}.diff.png`]
  const failMatch = (reason: string): never => {
    writePng(actualFile, actual)
    const hint = 'If the new image is correct, run with CNA_UPDATE_SCREENSHOTS=1 and commit the baseline.'
    throw new AssertionError({
      message: `Screenshot ${formatValue(name)}: ${reason}\n  actual: ${actualFile}\n${hint}`,
    })
  }
  for (const staleFile of [actualFile, diffFile]) rmSync(staleFile, { force: true })

  const isMissing = !existsSync(baselineFile)
  if (isEnvironmentFlagSet('CNA_UPDATE_SCREENSHOTS') || (isMissing && !isEnvironmentFlagSet('CI'))) {
    writePng(baselineFile, actual)
    return
  }
  if (isMissing) failMatch(`the baseline ${baselineFile} does not exist, and none is written in CI`)

  const baseline = readBaseline(baselineFile)
  const isSameSize = baseline.width === actual.width && baseline.height === actual.height
  if (isSameSize && Buffer.compare(actual.pixels, baseline.pixels) === 0) return
  const { diffCount, diffImage } = computeDiff(actual, baseline, channelTolerance)
  const pixelCount = actual.width * actual.height
  if (isSameSize && diffCount <= maxFraction * pixelCount) return
  writePng(diffFile, diffImage)
  const reason = isSameSize
    ? `${diffCount} of ${pixelCount} pixels differ`
    : `the size is ${actual.width}x${actual.height}, and the baseline is ${baseline.width}x${baseline.height}`
  failMatch(`${reason}\n  baseline: ${baselineFile}\n  diff: ${diffFile}`)
}

/** Counts the differing pixels, and marks them red in a faded copy of `actual`. */
function computeDiff(
  actual: Bitmap,
  baseline: Bitmap,
  channelTolerance: number,
): { diffCount: number; diffImage: Bitmap } {
  const pixels = new Uint8Array(actual.pixels.length).fill(255)
  let diffCount = 0
  for (let y = 0, offset = 0; y < actual.height; y++) {
    for (let x = 0; x < actual.width; x++, offset += 4) {
      const baselineOffset = 4 * (y * baseline.width + x)
      let isDifferent = x >= baseline.width || y >= baseline.height
      for (let c = 0; c < 3; c++) {
        isDifferent ||= Math.abs(actual.pixels[offset + c] - baseline.pixels[baselineOffset + c]) > channelTolerance
        pixels[offset + c] = 192 + (actual.pixels[offset + c] >> 2)
      }
      if (!isDifferent) continue
      diffCount++
      pixels[offset] = 255
      pixels[offset + 1] = pixels[offset + 2] = 0
    }
  }
  return { diffCount, diffImage: { ...actual, pixels } }
}

function checkScreenshotName(name: string): string {
  const parts = checkString('matchScreenshot: name', name).split(/[\\/]/)
  if (parts.every((part) => part !== '' && part !== '..' && !part.includes(':'))) return name
  throw new ArgumentException(
    `matchScreenshot: ${formatValue(name)} must be a relative path inside the screenshots directory`,
  )
}

function readBaseline(file: string): Bitmap {
  try {
    return decodeImage(readFileSync(file), loadCodec)
  } catch (cause) {
    throw new InvalidDataException(`matchScreenshot: cannot read ${file}: ${getErrorMessage(cause)}`, { cause })
  }
}

function writePng(file: string, image: Bitmap): void {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, encodePng(image))
}

function isEnvironmentFlagSet(variable: string): boolean {
  return !['', '0', 'false'].includes(process.env[variable] ?? '')
}

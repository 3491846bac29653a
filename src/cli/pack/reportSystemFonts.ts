import { dirname } from 'node:path'
import type { FaceQuery } from '../../content/assets/findFace.ts'
import { findLocalFace } from '../../content/assets/font.ts'
import { AssetDependencyResolver, ContentFile } from '../../content/ContentFile.ts'
import { Exception } from '../../core/errors.ts'
import { BOLD_WEIGHT, REGULAR_WEIGHT } from '../../formats/font/faceMetadata.ts'
import { parseSpriteFont } from '../../formats/font/parseSpriteFont.ts'
import { loadCodec } from '../../platform/currentHost.ts'
import type { PackReport } from './PackReport.ts'

/** Reports each .spritefont in `files` whose font is not packed, so that its text depends on the player's machine. */
export function reportSystemFonts(files: ReadonlySet<string>, report: PackReport): void {
  for (const path of files) {
    if (!/\.spritefont$/i.test(path)) continue
    // A built .xnb of the same name takes precedence, and contains its own glyphs.
    if (files.has(path.replace(/spritefont$/i, 'xnb'))) continue
    const query = readFaceQuery(path)
    if (!query) continue
    const fontFile = findLocalFace(query, dirname(path), new AssetDependencyResolver(new ContentFile(path)))?.path
    const description = report.formatPath(path)
    if (fontFile) report.addOmission({ path: fontFile, reason: `${description} uses it` })
    else {
      report.addWarning(
        `${description} uses the font "${query.name}", which is not packed. The game will draw with the player's ` +
          'copy or with a fallback font. Put the font file beside the .spritefont, if its licence allows that.',
      )
    }
  }
}

function readFaceQuery(path: string): FaceQuery | undefined {
  try {
    const { name, bold, italic } = parseSpriteFont(new ContentFile(path).text, loadCodec)
    return { name, weight: bold ? BOLD_WEIGHT : REGULAR_WEIGHT, italic }
  } catch (error) {
    // Loading the file reports the same error, in development too.
    if (error instanceof Exception) return undefined
    throw error
  }
}

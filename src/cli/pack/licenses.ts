import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { getPackageFilePath } from '../../../native-platform/node/packageFiles.ts'
import { type NpmPackage, readPackageJson } from './NpmPackage.ts'

const LICENSE = /^(licen[cs]es?|copying|notice|ofl|third-party-notices)([.-]|$)(?!.*\b[cm]?[jt]s$)/i

/** The libraries that a package contains in compiled form without their licence texts. */
const EMBEDDED_LIBRARIES = new Map([
  ['@julusian/freetype2', ['freetype']],
  ['@cwasm/jpeg-turbo', ['libjpeg-turbo']],
  ['@cwasm/webp', ['libwebp']],
  ['jpeg-js', ['jpeg-encoder']],
  ['@audio/decode-vorbis', ['vorbis']],
  ['@audio/decode-flac', ['flac']],
  ['@audio/decode-mp3', ['mpg123']],
])

/** The licences whose standard text is used for a package that only names its licence. */
const STANDARD_LICENSES = ['MIT', 'ISC']

/** The path of a licence text that cna-run ships for a dependency. */
export function getShippedLicense(name: string): string {
  return getPackageFilePath(`src/cli/pack/licenses/${name}.txt`)
}

export function isLicense(file: string): boolean {
  return LICENSE.test(basename(file))
}

/** One component's section in a pack's LICENSES.txt. `preface` precedes the texts in `files`. */
export function formatLicenseSection(heading: string, files: readonly string[], preface = ''): string {
  const texts = files.map((file) => readFileSync(file, 'utf8').trim())
  const body = [preface, texts.join('\n\n- - -\n\n')].filter(Boolean).join('\n\n')
  return `${'='.repeat(80)}\n${heading}\n${'='.repeat(80)}\n\n${body}\n\n`
}

/** The section for a package, from those of its `packageFiles` that are licences. */
export function formatPackageLicense({ name, directory }: NpmPackage, packageFiles: readonly string[]): string {
  const { version = '', license = 'not stated', author } = readPackageJson(directory)
  const ownFiles = packageFiles.filter(isLicense)
  const embeddedFiles = (EMBEDDED_LIBRARIES.get(name) ?? []).map(getShippedLicense)
  if (ownFiles.length > 0) return formatLicenseSection(`${name} ${version}`, [...ownFiles, ...embeddedFiles])
  const authorName = (typeof author === 'string' ? author : author?.name) || `the authors of ${name}`
  const standardFiles = STANDARD_LICENSES.includes(license) ? [getShippedLicense(license)] : []
  const preface = `Copyright (c) ${authorName}. Licence: ${license}. The package contains no licence file.`
  return formatLicenseSection(`${name} ${version}`, [...standardFiles, ...embeddedFiles], preface)
}

/** The section for Node.js. Adds a message to `warnings` if `file` is undefined. */
export function formatNodeLicense(version: string, file: string | undefined, warnings: Set<string>): string {
  const url = `https://github.com/nodejs/node/blob/v${version}/LICENSE`
  if (!file) warnings.add(`this Node.js installation has no licence file. Add ${url} to LICENSES.txt before you ship.`)
  return formatLicenseSection(`Node.js ${version}`, file ? [file] : [], file ? '' : `See ${url}`)
}

import { InvalidDataException, NotSupportedException } from '../core/errors.ts'
import { startsWith } from './binary.ts'

/** The number of leading bytes that signatures are matched against, one character per byte. */
export const SIGNATURE_LENGTH = 512
const GIT_LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n/

/** `pattern` is the source of a regular expression that is anchored at offset 0. The first match wins. */
const SIGNATURES: readonly (readonly [pattern: string, name: string])[] = [
  ['\x89PNG', 'a PNG image'],
  ['\xff\xd8\xff', 'a JPEG image'],
  ['BM.{12}[\x0c\x10(48@l|]\0\0\0', 'a BMP image'],
  ['BA.{12}BM', 'an OS/2 bitmap array'],
  ['GIF8[79]a', 'a GIF image'],
  ['RIFF.{4}WEBP', 'a WebP image'],
  ['DDS [|]\0', 'a DDS image'],
  ['II[*+]\0|MM\0[*+]', 'a TIFF image'],
  ['8BPS', 'a Photoshop PSD image'],
  ['gimp xcf', 'a GIMP XCF image'],
  ['.{4}\xe0\xa5.{6}[\x08\x10 ]\0', 'an Aseprite image'],
  ['.{4}ftypavi[fs]', 'an AVIF image'],
  ['.{4}ftyp(hei[cxms]|m[is]f1)', 'a HEIF image'],
  ['\xff\x0a|\0\0\0\x0cJXL ', 'a JPEG XL image'],
  ['\xff\x4f\xff\x51|\0\0\0\x0cjP  ', 'a JPEG 2000 image'],
  ['II\xbc', 'a JPEG XR image'],
  ['\xabKTX 11', 'a KTX texture'],
  ['\xabKTX 20', 'a KTX2 texture'],
  ['sB.\0M\0', 'a Basis Universal texture'],
  ['PVR\x03', 'a PVR texture'],
  ['\x13\xab\xa1\\\\', 'an ASTC texture'],
  ['PKM [12]0', 'an ETC texture (PKM)'],
  ['#[?](RADIANCE|RGBE)', 'a Radiance HDR image'],
  ['v/1\x01', 'an OpenEXR image'],
  ['qoif', 'a QOI image'],
  ['\0\0[\x01\x02]\0[^\0]\0', 'a Windows ICO or CUR image'],
  ['icns', 'an Apple ICNS image'],
  ['\x8aMNG', 'an MNG animation'],
  ['\x0a[\0\x02-\x05]\x01[\x01\x02\x04\x08]', 'a PCX image'],
  ['\x01\xda[\0\x01][\x01\x02]', 'an SGI image'],
  ['P[1-7Ff]\\s+[#\\dW]', 'a Netpbm image (PBM, PGM, PPM or PFM)'],

  ['(RIFF|RF64|BW64).{4}WAVE', 'WAV audio'],
  ['RIFX.{4}WAVE', 'big-endian WAV audio (RIFX)'],
  ['riff\x2e\x91\xcf\x11', 'Wave64 audio'],
  ['RIFF.{4}XWMA', 'xWMA audio'],
  ['OggS', 'an Ogg stream'],
  ['fLaC', 'FLAC audio'],
  ['0&\xb2u', 'WMA audio or WMV video'],
  ['.{4}ftyp', 'AAC or ALAC audio, or video, in an MP4 container'],
  ['\x1aE\xdf\xa3', 'a Matroska or WebM container'],
  ['RIFF.{4}AVI ', 'an AVI video'],
  ['FLV\x01', 'a Flash video'],
  ['\0\0\x01\xba', 'an MPEG program stream'],
  ['G[@-_].{186}G.{187}G', 'an MPEG transport stream'],
  ['FORM.{4}AIF[FC]', 'AIFF audio'],
  ['caff\0', 'Core Audio Format (CAF) audio'],
  ['[.]snd', 'Sun AU audio'],
  ['Creative Voice', 'Creative VOC audio'],
  ['wvpk', 'WavPack audio'],
  ['MAC .[\x0f-\x10]', "Monkey's Audio"],
  ['TTA1', 'TTA audio'],
  ['#!AMR', 'AMR audio'],
  ['\x0bw', 'AC-3 audio'],
  ['MThd|RIFF.{4}RMID', 'a MIDI sequence'],
  ['Extended Module:|IMPM|.{44}SCRM', 'a tracker module'],
  ['WBND|SDBK|XGSF', 'an XACT bank'],
  ['FSB[345]', 'an FMOD sound bank'],
  ['ADIF|\xff[\xf0\xf1\xf8\xf9]', 'AAC audio'],
  ['\xff[\xe4\xe5\xf4\xf5\xfc\xfd]', 'MP2 audio (MPEG Layer II)'],
  ['\xff[\xf6\xf7\xff][\x10-\xeb]', 'MP1 audio (MPEG Layer I)'],
  ['ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]', 'MP3 audio'],

  ['glTF', 'a GLB model'],
  ['Kaydara FBX|(\xef\xbb\xbf)?; FBX', 'an FBX model'],
  ['xof 03', 'a DirectX .x model'],
  ['BLENDER', 'a Blender project'],
  ['ply\r?\n', 'a PLY model'],
  ['solid[^\n]*\\s+facet', 'an STL model'],
  ['(#[^\n]*\n|\r?\n)*(mtllib |(o [^\n]*\n)?v -?\\d)', 'a Wavefront OBJ model'],
  ['XNB[a-zA-Z0-9][\x01-\x09]', 'an XNB asset'],
  ['MGFX', 'a compiled MonoGame effect'],
  ['\0\x01\0\0\0|OTTO|ttcf|wOF[F2]', 'a font'],
  ['PK\x03\x04', 'a ZIP archive'],
  ['\x1f\x8b\x08', 'a gzip archive'],
  ['%PDF-', 'a PDF document'],
  ...[
    ['.*<svg\\b', 'an SVG image'],
    ['.*<XnaContent\\b', 'XNA intermediate XML (XnaContent)'],
    ['.*<COLLADA\\b', 'a COLLADA model'],
    ['<(!DOCTYPE html|!doctype html|html)', 'an HTML page'],
    ['<[?!a-zA-Z]', 'an XML document'],
  ].map(([pattern, name]) => [`(\xef\xbb\xbf)?\\s*(?=<)${pattern}`, name] as const),
]

/** Returns the name of the format whose signature `bytes` start with, such as `'a TIFF image'`. */
export function identifyFormat(bytes: Uint8Array): string | undefined {
  const header = readHeader(bytes)
  return SIGNATURES.find(([pattern]) => new RegExp(`^(?:${pattern})`, 's').test(header))?.[1]
}

/** Throws if `bytes` is a Git LFS pointer, which replaces the content in a checkout without Git LFS. */
export function throwIfGitLfsPointer(bytes: Uint8Array): void {
  if (bytes.length > SIGNATURE_LENGTH || !GIT_LFS_POINTER.test(readHeader(bytes))) return
  throw new NotSupportedException('the file is a Git LFS pointer. Run "git lfs pull" to download its content')
}

/**
 * Throws `NotSupportedException` with the format's name if `bytes` start with a known signature.
 * @param expectedFormat The format that the caller expects, such as `'a glTF model'`.
 * @param advice A sentence to append to the error message.
 */
export function throwIfOtherFormat(bytes: Uint8Array, expectedFormat: string, advice = ''): void {
  throwIfGitLfsPointer(bytes)
  const format = identifyFormat(bytes)
  if (format) throw new NotSupportedException(`the file is ${format}, not ${expectedFormat}${advice && `. ${advice}`}`)
}

/** Throws for a file that lacks the signature of `expectedFormat`, and names its actual format if known. */
export function throwWrongFormat(bytes: Uint8Array, expectedFormat: string, advice = ''): never {
  throwIfOtherFormat(bytes, expectedFormat, advice)
  const signature = JSON.stringify(readHeader(bytes.subarray(0, 12)).replace(/[^ -~]/g, '.'))
  const reason = bytes.length === 0 ? 'the file is empty' : `the signature ${signature} is not recognized`
  throw new InvalidDataException(`the file is not ${expectedFormat}: ${reason}`)
}

function readHeader(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, SIGNATURE_LENGTH))
}

const UNSUPPORTED_FONT_SIGNATURES: readonly (readonly [name: string, signature: string, offset?: number])[] = [
  ['a WOFF2 font', 'wOF2'],
  ['an Embedded OpenType (EOT) font', 'LP', 34],
  ['a PostScript Type 1 font', '%!PS-AdobeFont'],
  ['a PostScript Type 1 font', '%!FontType1'],
  ['a PostScript Type 1 font', '%!', 6],
  ['a PostScript Type 1 font', 'typ1'],
  ['a BDF bitmap font', 'STARTFONT'],
  ['a PCF bitmap font', '\x01fcp'],
  ['a Windows FON bitmap font', 'MZ'],
  ['a Windows FNT bitmap font', '\0\x02'],
  ['a Windows FNT bitmap font', '\0\x03'],
  ['a Macintosh resource-fork (dfont) font', '\0\0\x01\0'],
]

export const UNSUPPORTED_FONT_EXTENSIONS = ['.woff2', '.eot', '.pfa', '.pfb', '.bdf', '.pcf', '.fon', '.dfont']

/** Returns the name of an unsupported font format. The signatures are short, so test the supported formats first. */
export function identifyUnsupportedFont(bytes: Uint8Array): string | undefined {
  return UNSUPPORTED_FONT_SIGNATURES.find(([, signature, offset]) => startsWith(bytes, signature, offset))?.[0]
}

/** Throws if `identifyUnsupportedFont` recognizes `bytes`. */
export function rejectUnsupportedFont(bytes: Uint8Array): void {
  const format = identifyUnsupportedFont(bytes)
  if (format) throw new NotSupportedException(`the file is ${format}, which is not supported. Convert it to TTF or OTF`)
}

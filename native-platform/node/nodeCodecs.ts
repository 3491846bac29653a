import { readFileSync } from 'node:fs'
import type { Bitmap } from '../../src/core/imageTypes.ts'
import { encodePng as encodePngWithCodecs } from '../../src/formats/image/encodePng.ts'
import type { CodecLoader, Codecs, WasmModule } from '../../src/platform/Codecs.ts'
import { requireLazily } from './packageFiles.ts'

declare const WebAssembly: { Module: new (bytes: Uint8Array) => WasmModule }

const CODEC_FACTORIES: { readonly [Name in keyof Codecs]: () => Codecs[Name] } = {
  jpegDecoder: () => compileWasm(requireLazily.resolve('@cwasm/jpeg-turbo/jpeg-turbo.wasm')),
  jpegEncoder() {
    const encode: typeof import('jpeg-js').encode = requireLazily('jpeg-js/lib/encoder.js')
    return { encode: ({ width, height, pixels }, quality) => encode({ width, height, data: pixels }, quality).data }
  },
  webpDecoder: () => compileWasm(requireLazily.resolve('@cwasm/webp/webp.wasm')),
  zlib() {
    const zlib: typeof import('node:zlib') = requireLazily('node:zlib')
    return {
      inflate: (bytes, maxOutputLength) => zlib.inflateSync(bytes, { maxOutputLength }),
      inflateRaw(bytes, expectedLength, maxOutputLength) {
        // Output that fits in one chunk is not copied.
        const chunkSize = Math.max(expectedLength + 1, zlib.constants.Z_MIN_CHUNK)
        const output = zlib.inflateRawSync(bytes, { chunkSize, maxOutputLength })
        // A small chunk is part of the Buffer pool.
        return output.buffer.byteLength > chunkSize ? new Uint8Array(output) : output
      },
      deflate: (bytes) => zlib.deflateSync(bytes, { level: 1, strategy: zlib.constants.Z_RLE }),
      computeCrc32: (bytes) => zlib.crc32(bytes),
    }
  },
  base64: () => ({ decode: (text) => Buffer.from(text, 'base64') }),
  freeType() {
    const { NewMemoryFace, RenderMode }: typeof import('@julusian/freetype2') = requireLazily('@julusian/freetype2')
    return { RenderMode, openFace: (bytes, faceIndex) => NewMemoryFace(wrapAsBuffer(bytes), faceIndex) }
  },
  compressedAudio: () => ({ createDecoder: async (codec) => (await AUDIO_PACKAGES[codec]()).decoder() }),
  wav: () => requireLazily('@audio/decode-wav'),
  gif: () => requireLazily('omggif'),
  lz4: () => requireLazily('lz4js'),
  json: () => requireLazily('jsonc-parser'),
  xml: () => requireLazily('@rgrove/parse-xml'),
  glslPreprocessor: () => requireLazily('@shaderfrog/glsl-parser/preprocessor/index.js'),
}

const AUDIO_PACKAGES = {
  vorbis: () => import('@audio/decode-vorbis'),
  flac: () => import('@audio/decode-flac'),
  mp3: () => import('@audio/decode-mp3'),
}

const loadedCodecs: { -readonly [Name in keyof Codecs]?: Codecs[Name] } = {}

export const loadNodeCodec: CodecLoader = (name) => (loadedCodecs[name] ??= CODEC_FACTORIES[name]())

/** Encodes a PNG file with the codecs of this host. */
export function encodePng(bitmap: Bitmap): Uint8Array {
  return encodePngWithCodecs(bitmap, loadNodeCodec)
}

function compileWasm(path: string): WasmModule {
  return new WebAssembly.Module(readFileSync(path))
}

function wrapAsBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
}

import type { Bitmap } from '../core/imageTypes.ts'

/** Decodes one compressed sound incrementally. */
export interface IChunkDecoder {
  decode(bytes: Uint8Array): { channelData: Float32Array[] }
  flush?(): { channelData: Float32Array[] }
  free?(): void
}

/** A compiled `WebAssembly.Module`. */
export type WasmModule = object

/** The libraries that file formats need, by name. Each is loaded on first use. */
export interface Codecs {
  /** libjpeg-turbo, with the TurboJPEG API. */
  readonly jpegDecoder: WasmModule
  /** Drops the alpha channel. `quality` is 1 to 100. */
  readonly jpegEncoder: { encode(bitmap: Bitmap, quality: number): Uint8Array }
  /** libwebp. */
  readonly webpDecoder: WasmModule
  readonly zlib: {
    inflate(bytes: Uint8Array, maxOutputLength: number): Uint8Array
    /** Inflates a stream with no zlib header. The caller owns the result's buffer. */
    inflateRaw(bytes: Uint8Array, expectedLength: number, maxOutputLength: number): Uint8Array
    /** Favours speed over size. */
    deflate(bytes: Uint8Array): Uint8Array
    computeCrc32(bytes: Uint8Array): number
  }
  readonly base64: { decode(text: string): Uint8Array }
  readonly freeType: {
    readonly RenderMode: typeof import('@julusian/freetype2').RenderMode
    openFace(bytes: Uint8Array, faceIndex: number): import('@julusian/freetype2').FontFace
  }
  readonly compressedAudio: { createDecoder(codec: 'vorbis' | 'flac' | 'mp3'): Promise<IChunkDecoder> }
  readonly wav: typeof import('@audio/decode-wav')
  readonly gif: typeof import('omggif')
  readonly lz4: typeof import('lz4js')
  readonly json: typeof import('jsonc-parser')
  readonly xml: typeof import('@rgrove/parse-xml')
  readonly glslPreprocessor: typeof import('@shaderfrog/glsl-parser/preprocessor/index.js')
}

/** Returns a codec synchronously. A host that can only load code asynchronously does so before the game starts. */
export type CodecLoader = <Name extends keyof Codecs>(name: Name) => Codecs[Name]

/** Samples from -1 to 1: one array for mono, or left and right. */
export type Channels = readonly Float32Array[]

/** The destination of a read: one array per channel, or no arrays to skip the frames. */
export type FrameTarget = readonly Float64Array[]

/** A fully decoded sound. A looped voice plays from frame 0 to `loopEnd`, then repeats from `loopStart`. */
export interface Clip {
  readonly channels: Channels
  readonly loopStart: number
  readonly loopEnd: number
}

/** Describes the sample source of a voice. */
export type SourceDescriptor =
  | { readonly kind: 'clip'; readonly clip: Clip }
  /** Buffers that arrive in `submit` commands. */
  | { readonly kind: 'queue'; readonly channelCount: number }
  | StreamDescriptor

/** `frameCount` sample frames, which a decoder writes into `ring` in a loop. The audio output starts the decoder. */
export interface StreamDescriptor {
  readonly kind: 'stream'
  readonly channelCount: number
  readonly frameCount: number
  /** The memory of a `SampleRing`. */
  readonly ring: ArrayBufferLike
  /** The decoder, for an output that has its own mixer thread. */
  readonly decoderDescriptor: StreamDecoderDescriptor
  /** For an output that mixes on demand: blocks until `ring` is full. */
  readonly refillRing?: () => void
}

/** `file` is the `StreamDecoderModule` that the mixer thread imports, and `input` is passed to its functions. */
export interface StreamDecoderDescriptor {
  readonly file: string
  readonly input: unknown
}

export interface StreamDecoderModule {
  /** Runs the slow initialization in advance, such as compiling a codec, if needed. Calls `onStart` first. */
  prepareDecoder(input: unknown, onStart: () => void): Promise<void>
  /** Decodes incrementally to keep `ring` full, until the reader closes `ring`. */
  startDecoding(input: unknown, ring: ArrayBufferLike): void
}

/** The parameters that can change while a voice plays. */
export interface VoiceSettings {
  /** The linear gain. */
  readonly volume: number
  /** From -1 (left) to 1 (right). */
  readonly pan: number
  /** Source frames per second: the sample rate times the pitch factor. */
  readonly rate: number
  readonly isLooped: boolean
  readonly isPaused: boolean
}

/** A command for the mixer. The sender assigns `voiceId`. Commands for a finished voice are ignored. */
export type MixerCommand = { readonly voiceId: number } & (
  | {
      readonly type: 'play'
      readonly source: SourceDescriptor
      readonly settings: VoiceSettings
      /** The id of a voice that must finish before this voice starts. */
      readonly predecessorId?: number
    }
  | { readonly type: 'set'; readonly settings: VoiceSettings }
  | { readonly type: 'stop' }
  | { readonly type: 'submit'; readonly channels: Channels }
  /** `pendingFrames` is the number of frames of a queue that are unplayed according to the game's clock. */
  | { readonly type: 'sync'; readonly pendingFrames: number }
)

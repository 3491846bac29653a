// Generates audio files and analyzes mixer output.
import assert from 'node:assert/strict'
import { AudioChannels, SoundEffect } from 'cna-run'

export const SAMPLE_RATE = 48_000

export function createTone(hertz: number, seconds: number, rate = SAMPLE_RATE, level = 0.5): Int16Array {
  const length = Math.round(seconds * rate)
  return Int16Array.from({ length }, (_, i) => Math.round(32767 * level * Math.sin((2 * Math.PI * hertz * i) / rate)))
}

export function createToneEffect(hertz: number, seconds: number, rate = SAMPLE_RATE): SoundEffect {
  return new SoundEffect(createTone(hertz, seconds, rate), rate, AudioChannels.Mono)
}

export function interleaveChannels(...channels: Int16Array[]): Int16Array {
  const { length } = channels
  return Int16Array.from(
    { length: length * channels[0].length },
    (_, i) => channels[i % length][Math.floor(i / length)],
  )
}

export const toBuffer = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength)

export function createRiffChunk(id: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts)
  return Buffer.concat([Buffer.from(id), toBuffer(Uint32Array.of(body.length)), body, Buffer.alloc(body.length % 2)])
}

type WaveFormat = Partial<Record<'tag' | 'channels' | 'rate' | 'bits' | 'block', number> & { extra: number[] }>

/** Creates a `WAVEFORMATEX` structure. */
export function createWaveFormat({
  tag = 1,
  channels = 1,
  rate = SAMPLE_RATE,
  bits = 16,
  block = (channels * bits) / 8,
  extra = [],
}: WaveFormat = {}) {
  return toBuffer(Uint16Array.of(tag, channels, rate, rate >> 16, 0, 0, block, bits, 2 * extra.length, ...extra))
}

export function createWav(samples: ArrayBufferView, format = {}, ...chunks: Buffer[]): Buffer {
  return createRiffChunk(
    'RIFF',
    Buffer.from('WAVE'),
    createRiffChunk('fmt ', createWaveFormat(format)),
    ...chunks,
    createRiffChunk('data', toBuffer(samples)),
  )
}

function computeCrc(bytes: Uint8Array, bits: number, polynomial: number): number {
  let sum = 0
  for (const byte of bytes) {
    sum ^= byte << (bits - 8)
    for (let i = 0; i < 8; i++) sum = ((sum << 1) ^ (sum >> (bits - 1) ? polynomial : 0)) & ((1 << bits) - 1)
  }
  return sum
}

/** A mono 48 kHz FLAC whose blocks are stored uncompressed. */
export function createFlac(samples: Int16Array, { declaresLength = true } = {}): Buffer {
  const blockSize = 1024
  const streamHeader = Buffer.alloc(42)
  streamHeader.write('fLaC\x80\0\0\x22', 'latin1')
  streamHeader.writeUInt32BE(blockSize * 0x10001, 8)
  streamHeader.writeUIntBE(2 * blockSize + 16, 15, 3)
  streamHeader.writeBigUInt64BE(
    (BigInt(SAMPLE_RATE) << 44n) | (15n << 36n) | BigInt(declaresLength ? samples.length : 0),
    18,
  )
  const parts: Buffer[] = [streamHeader]
  for (let offset = 0; offset < samples.length; offset += blockSize) {
    const block = samples.slice(offset, offset + blockSize)
    const lastIndex = block.length - 1
    const header = Buffer.of(
      0xff,
      0xf8,
      0x7a,
      0x08,
      ...Buffer.from(String.fromCharCode(offset / blockSize)),
      lastIndex >> 8,
      lastIndex,
    )
    const frame = Buffer.concat([header, Buffer.of(computeCrc(header, 8, 7), 2), toBuffer(block).swap16()])
    parts.push(frame, toBuffer(Uint16Array.of(computeCrc(frame, 16, 0x8005))).swap16())
  }
  return Buffer.concat(parts)
}

/** A mono 48 kHz MP3 of silence, 1152 samples per MP3 frame. */
export function createSilentMp3(frameCount: number): Buffer {
  return Buffer.concat(Array(frameCount).fill(Buffer.concat([Buffer.of(0xff, 0xfb, 0x94, 0xc0)], 384)))
}

export function splitStereo(mix: Float32Array): [left: Float32Array, right: Float32Array] {
  return [mix.filter((_, i) => i % 2 === 0), mix.filter((_, i) => i % 2 === 1)]
}

export const getPeakAmplitude = (samples: Float32Array): number =>
  samples.reduce((max, x) => Math.max(max, Math.abs(x)), 0)

/** Removes the leading and trailing silence from `samples`. */
export function trimSilence(samples: Float32Array): Float32Array {
  const isAudible = (x: number) => Math.abs(x) > 1e-4
  return samples.subarray(samples.findIndex(isAudible), samples.findLastIndex(isAudible) + 1)
}

export function measureFrequency(samples: Float32Array, rate = SAMPLE_RATE): number {
  const zeroCrossings = []
  for (let i = 1; i < samples.length; i++) {
    if (samples[i - 1] < 0 && samples[i] >= 0) zeroCrossings.push(i - samples[i] / (samples[i] - samples[i - 1]))
  }
  return ((zeroCrossings.length - 1) * rate) / (zeroCrossings[zeroCrossings.length - 1] - zeroCrossings[0])
}

/** The maximum deviation of `samples` from the recurrence of a sine at `hertz`. Detects clicks and underruns. */
export function measureDiscontinuity(samples: Float32Array, hertz: number): number {
  const factor = 2 * Math.cos((2 * Math.PI * hertz) / SAMPLE_RATE)
  return getPeakAmplitude(samples.subarray(2).map((x, i) => x - factor * samples[i + 1] + samples[i]))
}

export function assertNear(actual: number, expected: number, tolerance: number, label = 'the value'): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${label} is ${actual}, not ${expected} ± ${tolerance}`)
}

/** Asserts that `samples` contains one continuous sine tone. */
export function assertTone(samples: Float32Array, { hertz, level = 0.5, seconds }: Record<string, number>): void {
  const trimmedSamples = trimSilence(samples)
  const body = trimmedSamples.subarray(8, -300)
  assertNear(measureDiscontinuity(body, hertz), 0, 0.002, 'the discontinuity')
  assertNear(measureFrequency(body), hertz, 0.1, 'the frequency')
  assertNear(getPeakAmplitude(body), level, 0.003, 'the level')
  if (seconds !== undefined) assertNear(trimmedSamples.length / SAMPLE_RATE, seconds, 0.0005, 'the duration')
}

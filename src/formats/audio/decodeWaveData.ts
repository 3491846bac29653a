import { concatBytes } from '../../core/bytes.ts'
import type { CodecLoader } from '../../platform/Codecs.ts'
import type { DecodedSound } from '../../platform/IHost.ts'
import { createView } from '../binary.ts'
import { createWaveInfo } from './probeWave.ts'
import { checkFitsInMemory, createEmptySoundError, type SoundInfo, type WaveInfo } from './SoundInfo.ts'
import { describeDroppedChannels, downmixToStereo } from './toStereo.ts'

/** Decodes an .xnb sound. `loopStart` and `loopLength` are in frames, and a `loopLength` of 0 loops all frames. */
export function decodeWaveData(
  waveFormat: Uint8Array,
  data: Uint8Array,
  loadCodec: CodecLoader,
  loopStart = 0,
  loopLength = 0,
): DecodedSound {
  const info = createWaveInfo(waveFormat, 0, data.length, loopStart + loopLength)
  return decodeWave(
    { ...info, loop: { start: loopStart, length: loopLength }, skippedData: describeDroppedChannels(info) },
    data,
    loadCodec,
  )
}

/** Decodes all the samples that `info` describes. */
export function decodeWave(info: SoundInfo & WaveInfo, data: Uint8Array, loadCodec: CodecLoader): DecodedSound {
  const { sampleRate, channelCount, frameCount = 0, loop, skippedData } = info
  if (frameCount === 0) throw createEmptySoundError()
  checkFitsInMemory(frameCount, channelCount)
  const channels = downmixToStereo(decodeWaveBlocks(info, data, loadCodec), info).map((channel) =>
    channel.subarray(0, frameCount),
  )
  // Some tools write a loop that ends past `frameCount`, so the loop end is clamped.
  const hasLoop = loop && loop.start >= 0 && loop.start < frameCount && loop.length > 0
  const [loopStart, loopEnd] = hasLoop ? [loop.start, Math.min(frameCount, loop.start + loop.length)] : [0, frameCount]
  return { sampleRate, channels, loopStart, loopEnd, skippedData }
}

/**
 * Decodes `data`, which must start at a block boundary. The WAV codec misreads chunks of odd length and drops a partial
 * block, so it receives a synthesized header and a zero-padded last block.
 */
export function decodeWaveBlocks(
  { format, blockBytes }: WaveInfo,
  data: Uint8Array,
  loadCodec: CodecLoader,
): Float32Array[] {
  const { decoder } = loadCodec('wav')
  const encoder = new TextEncoder()
  const header = concatBytes([encoder.encode('RIFF....WAVEfmt ....'), format, encoder.encode('data\0\0\0\0')])
  createView(header).setUint32(16, format.length, true)
  const stream = decoder()
  stream.decode(header)
  const paddedLength = Math.ceil(data.length / blockBytes) * blockBytes
  const blocks = paddedLength === data.length ? data : concatBytes([data], paddedLength)
  // A plain Uint8Array, not a Buffer: the codec relies on `slice` returning an aligned copy.
  const { channelData } = stream.decode(new Uint8Array(blocks.buffer, blocks.byteOffset, paddedLength))
  for (const channel of channelData) silenceNonFinite(channel)
  return channelData
}

/** One NaN in a float file would otherwise propagate to the mixer's entire output. */
function silenceNonFinite(samples: Float32Array): void {
  for (let i = 0; i < samples.length; i++) if (!Number.isFinite(samples[i])) samples[i] = 0
}

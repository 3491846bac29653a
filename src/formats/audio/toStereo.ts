import type { SoundInfo } from './SoundInfo.ts'

type ChannelLayout = Pick<SoundInfo, 'channelCount' | 'speakerMask'>

const HALF_POWER = Math.SQRT1_2
/** The left and right gains by speaker code: front, centre, surround, low-frequency and unassigned. */
const SPEAKER_GAINS: Record<string, number[]> = {
  L: [1, 0],
  R: [0, 1],
  C: [HALF_POWER, HALF_POWER],
  l: [HALF_POWER, 0],
  r: [0, HALF_POWER],
  E: [0, 0],
  '-': [0, 0],
}
/** The speakers of 3 to 8 channels in WAV's order, for a file that does not declare them. */
const DEFAULT_SPEAKERS = ['LRC', 'LRlr', 'LRClr', 'LRCElr', 'LRCEClr', 'LRCElrlr']
/** The speaker code of each bit of a WAV file's channel mask, least significant first. */
const MASK_SPEAKERS = 'LRCElrLRClrClCrlCr'

/** Downmixes surround sound to two channels, and returns mono and stereo unchanged. */
export function downmixToStereo(channels: readonly Float32Array[], layout: ChannelLayout): readonly Float32Array[] {
  if (channels.length <= 2) return channels
  const speakers = getSpeakers(layout)
  return [0, 1].map((outputChannel) => {
    const sum = new Float32Array(channels[0].length)
    channels.forEach((channel, index) => {
      const gain = SPEAKER_GAINS[speakers[index]][outputChannel]
      for (let i = 0; i < sum.length; i++) sum[i] += gain * channel[i]
    })
    return sum
  })
}

/** Describes the channels that `downmixToStereo` drops. */
export function describeDroppedChannels(layout: ChannelLayout): string[] {
  if (layout.channelCount <= 2) return []
  const speakers = getSpeakers(layout)
  const skippedData = speakers.includes('E') ? ['the low-frequency (LFE) channel'] : []
  const firstUnassignedIndex = speakers.indexOf('-')
  if (firstUnassignedIndex >= 0)
    skippedData.push(`channels ${firstUnassignedIndex + 1} to ${speakers.length}, which have no speaker position`)
  return skippedData
}

function getSpeakers({ channelCount, speakerMask = 0 }: ChannelLayout): string {
  const declaredSpeakers = [...MASK_SPEAKERS].filter((_, bit) => speakerMask & (1 << bit)).join('')
  return (declaredSpeakers || (DEFAULT_SPEAKERS[channelCount - 3] ?? 'LR'))
    .padEnd(channelCount, '-')
    .slice(0, channelCount)
}

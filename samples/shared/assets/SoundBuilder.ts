import { MathHelper, Random } from 'cna-run'

const SAMPLE_RATE = 22_050
const NOISE_TABLE = ((random) => Array.from({ length: 8192 }, () => random.nextDouble() * 2 - 1))(new Random(1))

/** Each function returns the amplitude at the phase `cycles`. */
const WAVEFORMS = {
  sine: (cycles: number) => Math.sin(2 * Math.PI * cycles),
  triangle: (cycles: number) => 4 * Math.abs(((cycles + 0.75) % 1) - 0.5) - 1,
  square: (cycles: number) => (cycles % 1 < 0.5 ? 1 : -1),
  saw: (cycles: number) => 2 * ((cycles + 0.5) % 1) - 1,
  noise: (cycles: number) => NOISE_TABLE[Math.floor(cycles) % NOISE_TABLE.length],
}

export interface Voice {
  waveform: keyof typeof WAVEFORMS
  /** Peak amplitude. Defaults to 0.3. */
  volume?: number
  /** The duration of the linear fade-in. Defaults to 0.003. */
  attackSeconds?: number
  /** The exponent of the decay envelope: 0.2 sustains, 1 (the default) decays linearly, 4 decays rapidly. */
  decayExponent?: number
  /** The cutoff frequency of the low-pass filter. */
  cutoffHertz?: number
}

export interface Tone extends Voice {
  /** A frequency in hertz, or a note name such as `'C#4'`. For noise, the number of random values per second. */
  pitch: number | string
  /** The final pitch of an exponential sweep. Defaults to `pitch`. */
  endPitch?: number | string
  /** The offset from the start of the sound. Defaults to 0. */
  startSeconds?: number
  /** Defaults to the remaining duration of the sound. */
  durationSeconds?: number
}

/** Synthesises a mono sound. Samples past the end wrap around to the start, so music loops seamlessly. */
export class SoundBuilder {
  readonly samples: Float64Array

  constructor(readonly totalSeconds: number) {
    this.samples = new Float64Array(Math.round(totalSeconds * SAMPLE_RATE))
  }

  addTone({
    waveform,
    pitch,
    endPitch = pitch,
    startSeconds = 0,
    durationSeconds = this.totalSeconds - startSeconds,
    ...voice
  }: Tone): this {
    const { volume = 0.3, attackSeconds = 0.003, decayExponent = 1, cutoffHertz = SAMPLE_RATE } = voice
    const [startFrequency, endFrequency] = [getFrequency(pitch), getFrequency(endPitch)]
    const [startIndex, sampleCount] = [
      Math.round(startSeconds * SAMPLE_RATE),
      Math.round(durationSeconds * SAMPLE_RATE),
    ]
    const smoothingFactor = 1 - Math.exp((-2 * Math.PI * cutoffHertz) / SAMPLE_RATE)
    for (let index = 0, cycles = 0, amplitude = 0; index < sampleCount; index++) {
      const progress = index / sampleCount
      const envelope = Math.min(1, (index + 1) / (attackSeconds * SAMPLE_RATE)) * (1 - progress) ** decayExponent
      amplitude += (WAVEFORMS[waveform](cycles) - amplitude) * smoothingFactor
      this.samples[(startIndex + index) % this.samples.length] += amplitude * envelope * volume
      cycles += (startFrequency * (endFrequency / startFrequency) ** progress) / SAMPLE_RATE
    }
    return this
  }

  /**
   * Adds a `score` such as `'C4 - E4+G4 .'`, one token per `stepSeconds`: `-` extends the previous note, `.` is a rest
   * and `+` joins the notes of a chord.
   */
  addNotes(score: string, stepSeconds: number, voice: Voice): this {
    const tokens = score.trim().split(/\s+/)
    for (const [index, token] of tokens.entries()) {
      if (token === '.' || token === '-') continue
      let stepCount = 1
      while (tokens[index + stepCount] === '-') stepCount++
      for (const pitch of token.split('+'))
        this.addTone({ ...voice, pitch, startSeconds: index * stepSeconds, durationSeconds: stepCount * stepSeconds })
    }
    return this
  }

  /** Adds `tone` at each `x` of a repeating `pattern` such as `'x..x'`, one character per `stepSeconds`. */
  addRhythm(pattern: string, stepSeconds: number, tone: Tone & { durationSeconds: number }): this {
    for (let index = 0; index < Math.round(this.totalSeconds / stepSeconds); index++) {
      if (pattern[index % pattern.length] === 'x') this.addTone({ ...tone, startSeconds: index * stepSeconds })
    }
    return this
  }

  /** Mixes in a copy of the sound, delayed by `delaySeconds` and scaled by `volume`. */
  addEcho(delaySeconds: number, volume: number): this {
    for (const [index, amplitude] of this.samples.slice().entries()) {
      this.samples[(index + Math.round(delaySeconds * SAMPLE_RATE)) % this.samples.length] += amplitude * volume
    }
    return this
  }

  /** Encodes a mono WAV file (22 kB per second) in µ-law, which has less quantisation noise than 8-bit PCM. */
  toWav(): Uint8Array {
    const paddedSize = this.samples.length + (this.samples.length % 2)
    const file = Buffer.alloc(44 + paddedSize, encodeMuLaw(0))
    file.write('RIFF....WAVEfmt ')
    file.writeUInt32LE(36 + paddedSize, 4)
    file.writeUInt32LE(16, 16)
    file.writeUInt16LE(7, 20) // format tag: µ-law
    file.writeUInt16LE(1, 22) // channel count
    file.writeUInt32LE(SAMPLE_RATE, 24)
    file.writeUInt32LE(SAMPLE_RATE, 28) // bytes per second
    file.writeUInt16LE(1, 32) // bytes per sample frame
    file.writeUInt16LE(8, 34) // bits per sample
    file.write('data', 36)
    file.writeUInt32LE(this.samples.length, 40)
    file.set(this.samples.map(encodeMuLaw), 44)
    return file
  }
}

function getFrequency(pitch: number | string): number {
  if (typeof pitch === 'number') return pitch
  const [, letter, accidental, octave] = /^([A-G])([#b]?)(\d)$/.exec(pitch) ?? []
  if (!letter) throw new Error(`pitch must be a note name such as C4, F#3 or Bb2, but is "${pitch}".`)
  const semitones = 'C D EF G A B'.indexOf(letter) + Number(accidental === '#') - Number(accidental === 'b')
  return 440 * 2 ** (Number(octave) - 4 + (semitones - 9) / 12)
}

/** Encodes `amplitude` (-1 to 1) as G.711: a sign bit, a 3-bit exponent and a 4-bit mantissa, all inverted. */
function encodeMuLaw(amplitude: number): number {
  const biasedMagnitude = Math.round(MathHelper.clamp(Math.abs(amplitude), 0, 1) * 32_635) + 132
  const exponent = 24 - Math.clz32(biasedMagnitude)
  return ~((amplitude < 0 ? 128 : 0) | (exponent << 4) | ((biasedMagnitude >> (exponent + 3)) & 15)) & 255
}

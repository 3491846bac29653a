import { SoundBuilder } from '../../shared/assets/SoundBuilder.ts'

const BELL_VOICE = { waveform: 'triangle', decayExponent: 3 } as const
const HORN_VOICE = { waveform: 'saw', cutoffHertz: 900, attackSeconds: 0.04, decayExponent: 0.4, volume: 0.25 } as const
const STEP_SECONDS = 0.2

export const sounds = {
  move: new SoundBuilder(0.04).addTone({ waveform: 'triangle', pitch: 'E5', volume: 0.15 }),
  choose: new SoundBuilder(0.16).addNotes('A4 E5', 0.08, BELL_VOICE),
  refuse: new SoundBuilder(0.18).addNotes('D3 C3', 0.09, { waveform: 'square', cutoffHertz: 700, volume: 0.2 }),
  build: new SoundBuilder(0.28)
    .addNotes('D4 A4 D5 -', 0.07, BELL_VOICE)
    .addTone({ waveform: 'noise', pitch: 900, durationSeconds: 0.12, decayExponent: 3 }),
  sell: new SoundBuilder(0.21).addNotes('A5 F5 D5', 0.07, BELL_VOICE),
  wave: new SoundBuilder(0.75).addNotes('D3+A3 . A3+D4 - -', 0.15, HORN_VOICE),
  kill: new SoundBuilder(0.15).addNotes('A5 D6 -', 0.05, { ...BELL_VOICE, volume: 0.18 }),
  breach: new SoundBuilder(0.45).addTone({ waveform: 'saw', pitch: 160, endPitch: 45, cutoffHertz: 800, volume: 0.5 }),
  'ballista-shot': new SoundBuilder(0.1).addTone({
    waveform: 'triangle',
    pitch: 620,
    endPitch: 170,
    decayExponent: 2,
    volume: 0.16,
  }),
  'cannon-shot': new SoundBuilder(0.18).addTone({
    waveform: 'sine',
    pitch: 170,
    endPitch: 50,
    decayExponent: 2,
    volume: 0.45,
  }),
  'cannon-hit': new SoundBuilder(0.35).addTone({
    waveform: 'noise',
    pitch: 2200,
    endPitch: 200,
    cutoffHertz: 1400,
    decayExponent: 3,
    volume: 0.4,
  }),
  'frost-shot': new SoundBuilder(0.18).addTone({
    waveform: 'sine',
    pitch: 1500,
    endPitch: 2500,
    decayExponent: 2,
    volume: 0.08,
  }),
  won: new SoundBuilder(1.2).addNotes('D4 F#4 A4 D5 - A4 D5+F#5+A4 - - -', 0.12, {
    ...HORN_VOICE,
    cutoffHertz: 2000,
    volume: 0.18,
  }),
  lost: new SoundBuilder(1.2).addNotes('A3 G3 F3 D3 - -', 0.2, HORN_VOICE),
  theme: new SoundBuilder(48 * STEP_SECONDS)
    .addNotes(
      'D5 - F5 A5 - G5 F5 - E5 D5 - . C5 - E5 G5 - F5 E5 - D5 C5 - . Bb4 - D5 F5 - G5 A5 - G5 F5 - D5 E5 - C5 A4 - C5 E5 - - . . .',
      STEP_SECONDS,
      { waveform: 'triangle', volume: 0.2, attackSeconds: 0.02 },
    )
    .addNotes(
      ['D3 A3 F4 ', 'C3 G3 E4 ', 'Bb2 F3 D4 ', 'A2 E3 C4 '].map((chord) => chord.repeat(4)).join(''),
      STEP_SECONDS,
      {
        waveform: 'saw',
        cutoffHertz: 600,
        decayExponent: 2,
        volume: 0.2,
      },
    )
    .addEcho(3 * STEP_SECONDS, 0.3)
    .addRhythm('x.....x..x..', STEP_SECONDS, {
      waveform: 'sine',
      pitch: 110,
      endPitch: 45,
      durationSeconds: 0.16,
      decayExponent: 2,
    }),
}

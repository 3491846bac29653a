import { SoundBuilder } from '../../shared/assets/SoundBuilder.ts'
import type { SoundName } from '../SharedResources.ts'

const CHIPTUNE_VOICE = { waveform: 'square', volume: 0.13, cutoffHertz: 2500 } as const
const BELL_VOICE = { waveform: 'triangle', volume: 0.3, decayExponent: 2 } as const

export const sounds: Record<SoundName, SoundBuilder> = {
  jump: new SoundBuilder(0.15).addTone({ ...CHIPTUNE_VOICE, pitch: 260, endPitch: 620 }),
  land: new SoundBuilder(0.07).addTone({
    waveform: 'noise',
    pitch: 1800,
    cutoffHertz: 500,
    volume: 0.35,
    decayExponent: 2,
  }),
  spring: new SoundBuilder(0.32).addTone({ waveform: 'triangle', pitch: 140, endPitch: 900, volume: 0.45 }),
  ember: new SoundBuilder(0.2).addNotes('G5 C6 - -', 0.05, BELL_VOICE),
  heart: new SoundBuilder(0.42).addNotes('C5 E5 G5 C6 - -', 0.07, BELL_VOICE),
  lantern: new SoundBuilder(0.6).addNotes('G4 C5 E5+G5 - - -', 0.1, BELL_VOICE),
  stomp: new SoundBuilder(0.14)
    .addTone({ ...CHIPTUNE_VOICE, pitch: 420, endPitch: 90, volume: 0.25 })
    .addTone({ waveform: 'noise', pitch: 3000, decayExponent: 4 }),
  hurt: new SoundBuilder(0.5)
    .addTone({ waveform: 'saw', pitch: 480, endPitch: 60, cutoffHertz: 1800 })
    .addTone({ waveform: 'noise', pitch: 2200, decayExponent: 5 }),
  win: new SoundBuilder(1.2)
    .addNotes('C5 E5 G5 C6 - G5 E5+C6 - - - - -', 0.1, CHIPTUNE_VOICE)
    .addNotes('C4 - - E4 - - C4+G4 - - - - -', 0.1, BELL_VOICE),
  move: new SoundBuilder(0.05).addTone({ ...BELL_VOICE, pitch: 'E5' }),
  choose: new SoundBuilder(0.16).addNotes('E5 A5 - -', 0.04, BELL_VOICE),
}

const DAY_STEP_SECONDS = 0.19
const NIGHT_STEP_SECONDS = 0.24

export const music = {
  day: new SoundBuilder(64 * DAY_STEP_SECONDS)
    .addNotes(
      `E5 - G5 E5 C5 - D5 E5   D5 - B4 G4 - . G4 B4   C5 - E5 C5 A4 - B4 C5   A4 - C5 F5 - . E5 D5
       E5 - G5 E5 C6 - B5 A5   G5 - D5 B4 - . D5 G5   A5 G5 F5 C5 D5 - B4 D5   C5 - - - . G4 C5 D5`,
      DAY_STEP_SECONDS,
      { waveform: 'square', volume: 0.09, cutoffHertz: 1500, decayExponent: 0.8 },
    )
    .addEcho(3 * DAY_STEP_SECONDS, 0.25)
    .addNotes(
      `C3 E4+G4 G2 E4+G4   G2 D4+G4 D3 D4+G4   A2 C4+E4 E3 C4+E4   F2 C4+F4 C3 C4+F4
       C3 E4+G4 G2 E4+G4   G2 D4+G4 D3 D4+G4   F2 C4+F4 G2 D4+G4   C3 E4+G4 G2 E4+G4`,
      2 * DAY_STEP_SECONDS,
      { waveform: 'triangle', volume: 0.17, decayExponent: 1.4 },
    )
    .addRhythm('x...x..x', DAY_STEP_SECONDS, {
      waveform: 'sine',
      pitch: 130,
      endPitch: 45,
      durationSeconds: 0.1,
      volume: 0.25,
    })
    .addRhythm('..x...x.', DAY_STEP_SECONDS, {
      waveform: 'noise',
      pitch: 9000,
      durationSeconds: 0.06,
      volume: 0.06,
      decayExponent: 3,
    }),
  night: new SoundBuilder(48 * NIGHT_STEP_SECONDS)
    .addNotes(
      `E5 - - A5 - B5   C6 - B5 A5 - E5   F5 - - A5 - C6   B5 - G5 D5 - -
       E5 - - G5 - C6   D6 - C6 A5 - F5   E5 - A5 G#5 - B5   A5 - - - - .`,
      NIGHT_STEP_SECONDS,
      { waveform: 'sine', volume: 0.18, decayExponent: 1.5 },
    )
    .addNotes(
      `A2 E3 A3 C4 A3 E3   A2 E3 A3 C4 A3 E3   F2 C3 F3 A3 F3 C3   G2 D3 G3 B3 G3 D3
       C3 G3 C4 E4 C4 G3   D3 A3 D4 F4 D4 A3   E3 A3 B3 E3 G#3 B3   A2 E3 A3 C4 A3 E3`,
      NIGHT_STEP_SECONDS,
      { waveform: 'triangle', volume: 0.2 },
    )
    .addEcho(2 * NIGHT_STEP_SECONDS, 0.35),
}

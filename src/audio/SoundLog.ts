import type { TimeSpan } from '../core/TimeSpan.ts'

/** A record of one playback of a sound effect or song. */
export interface PlayedSound {
  /** The `name` of the `SoundEffect` or `Song`, which for loaded content is its asset name. */
  readonly name: string
  readonly kind: 'effect' | 'song'
  /** The start time, relative to the game's first tick. */
  readonly time: TimeSpan
  /** The volume after 3D attenuation and before `SoundEffect.masterVolume`. */
  readonly volume: number
  /** The pitch in octaves, including the Doppler shift. */
  readonly pitch: number
  readonly pan: number
}

/** @internal The playback log of a game. Voices are logged only if the scope contains a `SoundLog`. */
export class SoundLog {
  readonly entries: PlayedSound[] = []
}

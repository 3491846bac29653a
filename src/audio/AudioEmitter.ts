import { checkNumber } from '../core/checks.ts'
import { AudioPose } from './AudioPose.ts'

/** The source of a 3D sound. */
export class AudioEmitter extends AudioPose {
  #dopplerScale = 1

  /** Multiplies `SoundEffect.dopplerScale` for this emitter. Defaults to 1; 0 disables the Doppler shift. */
  get dopplerScale(): number {
    return this.#dopplerScale
  }

  set dopplerScale(value: number) {
    this.#dopplerScale = checkNumber('AudioEmitter.dopplerScale', value, 0)
  }
}

import { existsSync } from 'node:fs'
import type * as Koffi from 'koffi'
import { getErrorMessage } from '../../../src/core/errors.ts'
import { warnOnce } from '../../../src/core/warnOnce.ts'
import type { IPlatformAudio, IPlatformAudioOutput, IPlatformMicrophone } from '../../../src/platform/IPlatformAudio.ts'
import { requireLazily } from '../../node/packageFiles.ts'
import { getNoOpHandler } from '../DisplayConnectionGuard.ts'
import type { SdlAudioBindings } from '../SdlBindings.ts'
import type { SdlSession } from '../SdlSession.ts'
import { SdlAudioOutput } from './SdlAudioOutput.ts'
import { SdlMicrophone } from './SdlMicrophone.ts'

/** SDL's audio devices. No device is opened until a game uses audio. */
export class SdlAudio implements IPlatformAudio {
  readonly #session: SdlSession
  readonly #microphones = new Map<string | null, SdlMicrophone>()
  #output: SdlAudioOutput | undefined

  constructor(session: SdlSession) {
    this.#session = session
  }

  openOutput(): IPlatformAudioOutput | null {
    silenceAlsa()
    try {
      this.#output = new SdlAudioOutput(this.#session)
      return this.#output
    } catch (error) {
      warnOnce(`no audio device could be opened, so the game runs silently (${getErrorMessage(error)})`)
      return null
    }
  }

  listMicrophones(): readonly IPlatformMicrophone[] {
    const sdl = this.#session.addon.exports as SdlAudioBindings
    const names = listRecordingDeviceNames(sdl)
    // SDL does not identify the default device, but opens it for a null name.
    return (names.length > 1 ? [null, ...names] : names).map((name) => {
      const microphone = this.#microphones.get(name) ?? new SdlMicrophone(sdl, name)
      this.#microphones.set(name, microphone)
      return microphone
    })
  }

  dispose(): void {
    this.#output?.dispose()
    this.#output = undefined
  }
}

function listRecordingDeviceNames(sdl: SdlAudioBindings): string[] {
  try {
    return sdl.audio_getDevices(true).map(({ name }) => name)
  } catch {
    // `audio_getDevices` throws if SDL found no audio driver.
    return []
  }
}

/** With no sound card, ALSA prints an error for each failed configuration entry. `openOutput()` warns once instead. */
function silenceAlsa(): void {
  if (process.platform !== 'linux' || existsSync('/dev/snd')) return
  try {
    const koffi: typeof Koffi = requireLazily('koffi')
    const alsa = koffi.load('libasound.so.2')
    alsa.func('int snd_lib_error_set_handler(void *)')(getNoOpHandler(alsa))
  } catch {
    // Without koffi the errors cannot be suppressed, and without ALSA there are none.
  }
}

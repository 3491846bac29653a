import { AudioEventDispatcher } from '../audio/AudioEventDispatcher.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'

/** Raises the events of sound, music and microphones. */
export class FrameworkDispatcher {
  /** Raises the pending events. `Game.update` calls this, so only a game that skips `super.update` needs to. */
  static update(): void {
    PlatformScope.current?.find(AudioEventDispatcher)?.dispatchEvents()
  }
}

import { checkInstance, checkInteger, checkNumber } from '../core/checks.ts'
import { ArgumentException } from '../core/errors.ts'
import type { EventArgs, GameEvent } from '../core/GameEvent.ts'
import type { TimeSpan } from '../core/TimeSpan.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'
import { MediaPlayerController } from './MediaPlayerController.ts'
import type { MediaQueue } from './MediaQueue.ts'
import type { MediaState } from './MediaState.ts'
import { Song } from './Song.ts'
import { SongCollection } from './SongCollection.ts'
import { VisualizationData } from './VisualizationData.ts'

/** Plays songs, one at a time. The state is separate for each game. */
export class MediaPlayer {
  /** Raised in the next update after `queue.activeSong` has changed. */
  static get activeSongChanged(): GameEvent<EventArgs, null> {
    return getController().activeSongChanged
  }

  /** Raised in the next update after `state` has changed. */
  static get mediaStateChanged(): GameEvent<EventArgs, null> {
    return getController().mediaStateChanged
  }

  /** Always true: no other application controls the player. */
  static get gameHasControl(): boolean {
    return true
  }

  /** The playback state. */
  static get state(): MediaState {
    return getController().state
  }

  /** The songs that were last passed to `play`. */
  static get queue(): MediaQueue {
    return getController().queue
  }

  /** The playback position in the active song, derived from game time. Zero when stopped. */
  static get playPosition(): TimeSpan {
    return getController().position
  }

  /** The volume, clamped to [0, 1]. Defaults to 1. */
  static get volume(): number {
    return getController().settings.volume
  }

  static set volume(value: number) {
    getController().updateSettings({ volume: Math.max(0, Math.min(1, checkNumber('MediaPlayer.volume', value))) })
  }

  /** Whether the output is muted. Playback continues while muted. */
  static get isMuted(): boolean {
    return getController().settings.isMuted
  }

  static set isMuted(value: boolean) {
    getController().updateSettings({ isMuted: Boolean(value) })
  }

  /** Whether the queue restarts after its last song. A single song loops with no gap. */
  static get isRepeating(): boolean {
    return getController().settings.isRepeating
  }

  static set isRepeating(value: boolean) {
    getController().updateSettings({ isRepeating: Boolean(value) })
  }

  /** Whether the queue plays in a random order, each song once. */
  static get isShuffled(): boolean {
    return getController().settings.isShuffled
  }

  static set isShuffled(value: boolean) {
    getController().updateSettings({ isShuffled: Boolean(value) })
  }

  /** Whether visualization is enabled. If false, `getVisualizationData` writes zeros. */
  static get isVisualizationEnabled(): boolean {
    return getController().settings.isVisualizationEnabled
  }

  static set isVisualizationEnabled(value: boolean) {
    getController().updateSettings({ isVisualizationEnabled: Boolean(value) })
  }

  /** Replaces the queue with `songs` and starts playback at `index`, by default the first song. */
  static play(songs: Song | SongCollection | readonly Song[], index?: number): void {
    const methodName = 'MediaPlayer.play'
    const songList = songs instanceof SongCollection || Array.isArray(songs) ? [...songs] : [songs]
    if (songList.length === 0) throw new ArgumentException(`${methodName}: songs must contain at least one Song`)
    for (const song of songList) checkInstance(`${methodName}: song`, song, Song).checkNotDisposed(methodName)
    if (index !== undefined) checkInteger(`${methodName}: index`, index, 0, songList.length - 1)
    getController().playSongs(songList, index)
  }

  /** Pauses playback at the current position. */
  static pause(): void {
    getController().setPaused(true)
  }

  /** Resumes a paused song. */
  static resume(): void {
    getController().setPaused(false)
  }

  /** Stops playback. The queue is unchanged. */
  static stop(): void {
    getController().stop()
  }

  /** Plays the next song of the queue, wrapping around to the first. */
  static moveNext(): void {
    getController().skipSongs(1)
  }

  /** Plays the previous song of the queue, wrapping around to the last. */
  static movePrevious(): void {
    getController().skipSongs(-1)
  }

  /** Fills `data` from the song at `playPosition`, independent of `volume`. */
  static getVisualizationData(data: VisualizationData): void {
    getController().fillVisualizationData(
      checkInstance('MediaPlayer.getVisualizationData: data', data, VisualizationData),
    )
  }
}

function getController(): MediaPlayerController {
  return PlatformScope.requireCurrent('MediaPlayer').get(MediaPlayerController)
}

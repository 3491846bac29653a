import { AudioEventDispatcher } from '../audio/AudioEventDispatcher.ts'
import { AudioSystem } from '../audio/AudioSystem.ts'
import { type PlaybackParameters, Voice } from '../audio/Voice.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import type { ISongFile } from '../platform/IHost.ts'
import type { PlatformScope } from '../platform/PlatformScope.ts'
import { MediaQueue } from './MediaQueue.ts'
import { MediaState } from './MediaState.ts'
import type { Song } from './Song.ts'
import type { VisualizationData } from './VisualizationData.ts'
import { Visualizer } from './Visualizer.ts'

export interface MediaSettings {
  readonly volume: number
  readonly isMuted: boolean
  readonly isRepeating: boolean
  readonly isShuffled: boolean
  readonly isVisualizationEnabled: boolean
}

interface SongPlayback {
  readonly voice: Voice
  readonly file: ISongFile
  readonly unsubscribe: () => void
  visualizer?: Visualizer
}

/** The state and implementation of `MediaPlayer` for one game. */
export class MediaPlayerController {
  readonly activeSongChanged = new GameEvent<EventArgs, null>()
  readonly mediaStateChanged = new GameEvent<EventArgs, null>()
  readonly queue = new MediaQueue((index) => this.#selectSong(index))
  settings: MediaSettings = {
    volume: 1,
    isMuted: false,
    isRepeating: false,
    isShuffled: false,
    isVisualizationEnabled: false,
  }
  state = MediaState.Stopped
  readonly #system: AudioSystem
  readonly #pendingEvents = new Set<GameEvent<EventArgs, null>>()
  /** The queue indexes in playback order. */
  #playOrder: number[] = []
  #playback: SongPlayback | undefined
  /** The voice of a song that has ended in game time. Because of output latency, it may still be audible. */
  #endedVoice: Voice | undefined

  constructor(scope: PlatformScope) {
    this.#system = scope.get(AudioSystem)
    scope.get(AudioEventDispatcher).sources.add(this)
  }

  get position(): TimeSpan {
    if (!this.#playback) return TimeSpan.Zero
    return TimeSpan.fromSeconds(this.#playback.voice.position / this.#playback.file.sampleRate)
  }

  updateSettings(settings: Partial<MediaSettings>): void {
    const wasShuffled = this.settings.isShuffled
    this.settings = { ...this.settings, ...settings }
    if (this.settings.isShuffled !== wasShuffled) this.#buildPlayOrder(this.queue.activeSongIndex)
    this.#playback?.voice.setParameters(this.#parameters)
    this.#endedVoice?.setParameters(this.#parameters)
  }

  /** If `index` is undefined, starts at the first song, or at a random song when `isShuffled` is true. */
  playSongs(songs: readonly Song[], index: number | undefined): void {
    const previousSong = this.queue.activeSong
    this.queue.setActiveSong(-1, songs)
    this.#buildPlayOrder(index ?? -1)
    this.#selectSong(index ?? this.#playOrder[0], previousSong)
  }

  /** Plays the song `offset` positions away in `#playOrder`, wrapping around at both ends. */
  skipSongs(offset: number): void {
    const { length } = this.#playOrder
    if (length > 0) this.#selectSong(this.#playOrder[(this.#orderIndex + offset + length) % length])
  }

  setPaused(isPaused: boolean): void {
    if (!this.#playback) return
    this.#playback.voice.setPaused(isPaused)
    this.#endedVoice?.setPaused(isPaused)
    this.#setState(isPaused ? MediaState.Paused : MediaState.Playing)
  }

  stop(): void {
    this.#stopVoices()
    this.#setState(MediaState.Stopped)
  }

  fillVisualizationData(data: VisualizationData): void {
    const playback = this.#playback
    if (playback && this.settings.isVisualizationEnabled) {
      playback.visualizer ??= new Visualizer(playback.file)
      playback.visualizer.fillData(data, playback.voice.position)
    } else {
      data.frequencies.fill(0)
      data.samples.fill(0)
    }
  }

  raiseEvents(): void {
    if (this.state === MediaState.Playing && !this.#playback?.voice.isActive) this.#playNextSong()
    for (const event of [...this.#pendingEvents]) {
      this.#pendingEvents.delete(event)
      event.raise(null, EventArgs.Empty)
    }
  }

  dispose(): void {
    this.stop()
  }

  get #orderIndex(): number {
    return this.#playOrder.indexOf(this.queue.activeSongIndex)
  }

  get #parameters(): PlaybackParameters {
    const { volume, isMuted, isRepeating } = this.settings
    // A single song loops in the mixer, so neither tick granularity nor a stall of the game loop causes a gap.
    return { volume: isMuted ? 0 : volume, pitch: 0, pan: 0, isLooped: isRepeating && this.queue.count === 1 }
  }

  /** A shuffled order starts with `firstIndex`, so every song is played once before any song repeats. */
  #buildPlayOrder(firstIndex: number): void {
    const indexes = Array.from(this.queue, (_, index) => index)
    const sortKeys = indexes.map((index) =>
      !this.settings.isShuffled ? index : index === firstIndex ? -1 : Math.random(),
    )
    this.#playOrder = indexes.sort((a, b) => sortKeys[a] - sortKeys[b])
  }

  #playNextSong(): void {
    const remainingIndexes = this.#playOrder.slice(this.#orderIndex + 1)
    const nextIndex = [...remainingIndexes, ...(this.settings.isRepeating ? this.#playOrder : [])].find(
      (index) => !this.queue[index].isDisposed,
    )
    this.#endedVoice = this.#releasePlayback()
    if (nextIndex === undefined) this.#setState(MediaState.Stopped)
    else this.#startSong(nextIndex, this.queue.activeSong)
  }

  #selectSong(index: number, previousSong = this.queue.activeSong): void {
    this.queue[index].checkNotDisposed('MediaPlayer')
    this.#stopVoices()
    this.#startSong(index, previousSong)
  }

  #startSong(index: number, previousSong: Song | null): void {
    const song = this.queue[index]
    const file = song.beginPlayback()
    const { frameCount, sampleRate } = file
    const track = {
      name: song.name,
      kind: 'song',
      source: file.createStream(),
      sampleRate,
      frameCount,
      loopStart: 0,
      loopEnd: frameCount,
    } as const
    const voice = new Voice(this.#system, track, this.#parameters, this.#endedVoice)
    this.#playback = { voice, file, unsubscribe: song.disposing.add(() => this.stop()) }
    this.queue.setActiveSong(index)
    if (song !== previousSong) this.#pendingEvents.add(this.activeSongChanged)
    this.#setState(MediaState.Playing)
  }

  #stopVoices(): void {
    this.#releasePlayback()?.stop()
    this.#endedVoice?.stop()
    this.#endedVoice = undefined
  }

  #releasePlayback(): Voice | undefined {
    const playback = this.#playback
    this.#playback = undefined
    playback?.unsubscribe()
    playback?.visualizer?.dispose()
    return playback?.voice
  }

  #setState(state: MediaState): void {
    if (state !== this.state) this.#pendingEvents.add(this.mediaStateChanged)
    this.state = state
  }
}

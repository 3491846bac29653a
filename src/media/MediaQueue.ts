import { checkInteger } from '../core/checks.ts'
import type { Song } from './Song.ts'

/** The songs that were last passed to `MediaPlayer.play`. Supports indexing, as in `queue[0]`. */
export class MediaQueue implements Iterable<Song> {
  readonly [index: number]: Song
  readonly #selectSong: (index: number) => void
  #songs: readonly Song[] = []
  #activeIndex = -1

  /** @internal */
  constructor(selectSong: (index: number) => void) {
    this.#selectSong = selectSong
  }

  /** The number of songs. */
  get count(): number {
    return this.#songs.length
  }

  /** The current or most recently played song, or `null` if no song has been played. */
  get activeSong(): Song | null {
    return this.#songs[this.#activeIndex] ?? null
  }

  /** The index of `activeSong`, or -1. Assigning an index plays that song. */
  get activeSongIndex(): number {
    return this.#activeIndex
  }

  set activeSongIndex(value: number) {
    this.#selectSong(checkInteger('MediaQueue.activeSongIndex', value, 0, this.count - 1))
  }

  /** Iterates over the songs in order. */
  [Symbol.iterator](): Iterator<Song> {
    return this.#songs.values()
  }

  /** @internal */
  setActiveSong(index: number, songs = this.#songs): void {
    for (let i = songs.length; i < this.count; i++) Reflect.deleteProperty(this, i)
    Object.assign(this, songs)
    this.#songs = songs
    this.#activeIndex = index
  }
}

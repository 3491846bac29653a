import { checkInstance } from '../core/checks.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import { Song } from './Song.ts'

/** An immutable, indexable list of songs for `MediaPlayer.play`, which also accepts a plain array. */
export class SongCollection implements IDisposable, Iterable<Song> {
  readonly [index: number]: Song
  readonly #songs: readonly Song[]
  #isDisposed = false

  /** Creates a collection of `songs`. */
  constructor(songs: Iterable<Song> = []) {
    this.#songs = Array.from(songs, (song) => checkInstance('new SongCollection: each song', song, Song))
    Object.assign(this, this.#songs)
  }

  /** The number of songs. */
  get count(): number {
    return this.#songs.length
  }

  /** Whether `dispose` has been called. */
  get isDisposed(): boolean {
    return this.#isDisposed
  }

  /** Iterates over the songs in order. */
  [Symbol.iterator](): Iterator<Song> {
    return this.#songs.values()
  }

  /** Marks the list as disposed. Does not dispose the songs. */
  dispose(): void {
    this.#isDisposed = true
  }

  /** Calls `dispose`. */
  [Symbol.dispose](): void {
    this.dispose()
  }
}

import { AudioSystem } from '../audio/AudioSystem.ts'
import { checkString } from '../core/checks.ts'
import {
  ArgumentException,
  Exception,
  getErrorMessage,
  NotSupportedException,
  ObjectDisposedException,
} from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import { reportSkippedData } from '../core/reportSkippedData.ts'
import { TimeSpan } from '../core/TimeSpan.ts'
import { getHost } from '../platform/currentHost.ts'
import type { ISongFile } from '../platform/IHost.ts'
import { PlatformScope } from '../platform/PlatformScope.ts'

/** A music track for `MediaPlayer`. The file is streamed, so it must exist during playback. */
export class Song implements IDisposable {
  /** The asset name of loaded content, or the name given to `fromUri`. */
  readonly name: string
  /** The duration of the song. */
  readonly duration: TimeSpan
  /** Always false. */
  readonly isProtected: boolean = false
  /** Always false: there is no media library. */
  readonly isRated: boolean = false
  /** Always 0. */
  readonly rating: number = 0
  /** Always 0. */
  readonly trackNumber: number = 0
  /** @internal */
  readonly disposing = new GameEvent()
  readonly #file: ISongFile
  #playCount = 0
  #isDisposed = false

  /** @internal */
  constructor(name: string, file: ISongFile) {
    this.name = name
    this.duration = TimeSpan.fromSeconds(file.frameCount / file.sampleRate)
    this.#file = file
    PlatformScope.current?.get(AudioSystem).openOutput()?.prepare?.(file.decoderDescriptor)
  }

  /** Opens a WAV, Ogg Vorbis, MP3 or FLAC file by its `file:` URL or by a path relative to the game directory. */
  static fromUri(name: string, uri: string | URL): Song {
    checkString('Song.fromUri: name', name)
    const text = uri instanceof URL ? uri.href : checkString('Song.fromUri: uri', uri)
    const isFileUrl = text.startsWith('file:')
    if (!isFileUrl && /^\w{2,}:\/\//.test(text)) {
      throw new NotSupportedException(
        `Song.fromUri: ${formatValue(text)} is not a local file. Download the file first.`,
      )
    }
    const { files, workers } = getHost()
    const path = isFileUrl
      ? files.convertFileUrl(text)
      : files.path.resolve(PlatformScope.current?.title.directory ?? '', text.replaceAll('\\', '/'))
    try {
      const file = workers.openSong(path)
      reportSkippedData(path, file.skippedData)
      return new Song(name, file)
    } catch (cause) {
      if (cause instanceof Exception) throw cause
      const hint = (cause as { code?: unknown }).code === 'ENOENT' ? files.getMissingFileHint(path) : ''
      throw new ArgumentException(`Song.fromUri: ${path} cannot be read: ${getErrorMessage(cause)}${hint}`, { cause })
    }
  }

  /** The number of times that playback has started. */
  get playCount(): number {
    return this.#playCount
  }

  /** Whether `dispose` has been called. */
  get isDisposed(): boolean {
    return this.#isDisposed
  }

  /** Whether `other` is a song from the same file. */
  equals(other: unknown): boolean {
    return other instanceof Song && other.#file.path === this.#file.path
  }

  /** Returns `name`. */
  toString(): string {
    return this.name
  }

  /** Stops the song if it is playing. A disposed song cannot be played. */
  dispose(): void {
    this.#isDisposed = true
    this.disposing.raise(this, EventArgs.Empty)
  }

  /** Calls `dispose`. */
  [Symbol.dispose](): void {
    this.dispose()
  }

  /** @internal */
  checkNotDisposed(methodName: string): void {
    if (!this.#isDisposed) return
    throw new ObjectDisposedException(
      `${methodName}: the song '${this.name}' is disposed, or its ContentManager was unloaded`,
    )
  }

  /** @internal Increments `playCount` and returns the file to stream. */
  beginPlayback(): ISongFile {
    this.#playCount++
    return this.#file
  }
}

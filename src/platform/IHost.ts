import type { ByteSource } from '../core/bytes.ts'
import type { Clip, StreamDecoderDescriptor, StreamDescriptor } from '../mixer/MixerCommand.ts'
import type { CodecLoader } from './Codecs.ts'
import type { ISaveStore } from './ISaveStore.ts'

/**
 * The services that the engine requires from the JavaScript runtime. Each thread has one host: see `getHost`.
 *
 * No member requires blocking or shared memory. A browser can implement the synchronous members by fetching, and where
 * necessary decoding, the game's content before the game starts.
 */
export interface IHost {
  readonly files: IFileSystem
  /** @internal Omitted from the published types, because some codec packages' declarations do not type-check. */
  readonly loadCodec: CodecLoader
  readonly workers: IWorkers
  readonly environment: IEnvironment
}

/** Read-only access to the game's files, by absolute path. Saves go through `ISaveStore`. */
export interface IFileSystem {
  readonly path: IPathOperations
  /** Follows symbolic links. `undefined` if `path` does not exist or is inaccessible. */
  stat(path: string): FileStatus | undefined
  /** The caller owns the result. */
  readFile(path: string): Uint8Array
  openFile(path: string): ByteSource & Disposable
  /** `undefined` if `path` is not a readable directory. */
  readDirectory(path: string): readonly DirectoryEntry[] | undefined
  /** Resolves the symbolic links and the letter case in the `path` of an existing file. */
  getCanonicalPath(path: string): string
  /** Converts a `file:` URL to a path. */
  convertFileUrl(url: string): string
  /** Text to append to an error about the missing file at `path`. May be empty. */
  getMissingFileHint(path: string): string
}

/** The host's path syntax. The members have the semantics of `node:path`. */
export interface IPathOperations {
  readonly sep: string
  resolve(...paths: string[]): string
  join(...paths: string[]): string
  relative(from: string, to: string): string
  dirname(path: string): string
  basename(path: string): string
}

export interface FileStatus {
  readonly type: 'file' | 'directory' | 'other'
  readonly size: number
  /** Changes when the file's bytes or the directory's entries do, except within `resolution` of `changeTime`. */
  readonly version: string
  /** In milliseconds since the Unix epoch. */
  readonly changeTime: number
  /** The granularity of `changeTime`, in milliseconds. */
  readonly resolution: number
}

export interface DirectoryEntry {
  readonly name: string
  readonly type: 'file' | 'directory' | 'link'
}

/** The work that a host may do on other threads. */
export interface IWorkers {
  /** Creates the worker that decodes assets, or returns `undefined` if decoding must stay on the calling thread. */
  createContentWorker(): IContentWorker | undefined
  /** Decodes an entire WAV, Ogg, MP3 or FLAC file. A host service, because the codecs initialize asynchronously. */
  decodeSound(bytes: Uint8Array): DecodedSound
  decodeSoundAsync(bytes: Uint8Array): Promise<DecodedSound>
  /** Reads the headers of the song at `path`. */
  openSong(path: string): ISongFile
}

export interface IContentWorker {
  /** Calls the worker's `decode` function. The arguments and the result are structured-cloned. */
  decode(args: readonly unknown[]): Promise<unknown>
  dispose(): void
}

/** A fully decoded sound as plain data. */
export interface DecodedSound extends Clip {
  readonly sampleRate: number
  /** Descriptions of the data in the file that was not decoded. */
  readonly skippedData?: readonly string[]
}

/** A song that is decoded as it plays. */
export interface ISongFile {
  readonly path: string
  readonly sampleRate: number
  readonly frameCount: number
  /** Descriptions of the data in the file that is not played. */
  readonly skippedData: readonly string[]
  /** The argument for `IPlatformAudioOutput.prepare`. */
  readonly decoderDescriptor: StreamDecoderDescriptor
  /** Creates the source for one playback. Decoding starts when an output reads the stream. */
  createStream(): StreamDescriptor
}

export interface IEnvironment {
  /** The launch parameters of a game that neither the CLI nor the test kit started. */
  getArguments(): readonly string[]
  /** Creates the title of a game that neither the CLI nor the test kit started. */
  createTitle(): TitleInfo
  getVariable(name: string): string | undefined
  getWorkingDirectory(): string
  /** The directories that contain the machine's installed fonts. */
  getFontDirectories(): readonly string[]
  /** The absolute path of a file that ships with cna-run, from its path in the package. */
  resolvePackageFile(path: string): string
  /** Real time in milliseconds, from an arbitrary origin. */
  getMonotonicTime(): number
  /** Runs `callback` in a later task, with no minimum delay. */
  scheduleTask(callback: () => void): void
  /** `undefined` if the runtime cannot propagate a value through promises and timers. */
  readonly asyncContext: IAsyncContext | undefined
}

export const GL_DRIVER_NAMES = ['angle', 'system'] as const

/** The drivers of the OpenGL renderer: ANGLE from `@kmamal/gl`, or the system's OpenGL through SDL. */
export type GlDriverName = (typeof GL_DRIVER_NAMES)[number]

/** The name and file locations of the running game. "Title" is XNA's term for a game as a product. */
export interface TitleInfo {
  /** The default window title. */
  readonly name: string
  /** The absolute path of the game's directory, the base of content paths. */
  readonly directory: string
  /** The absolute path of the default window icon. */
  readonly icon?: string
  /** The OpenGL driver that cna.json selects. */
  readonly glDriver?: GlDriverName
  /** The X11 window class and the Wayland app id, which match the window to a .desktop file. */
  readonly applicationId?: string
  /** Creates the save store, which does no I/O until its first operation. */
  createSaveStore(): ISaveStore
}

/** The members of `AsyncLocalStorage` that the engine uses. */
export interface IAsyncContext {
  getStore(): unknown
  run<T>(store: unknown, callback: () => T): T
  enterWith(store: unknown): void
  disable(): void
}

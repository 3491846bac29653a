import { extname } from 'pathe'
import { NotSupportedException } from '../../core/errors.ts'
import { Song } from '../../media/Song.ts'
import type { AssetContext, AssetLoader, TypedLoader } from '../AssetContext.ts'
import type { ContentFile } from '../ContentFile.ts'
import { getBaseName } from '../findFile.ts'
import type { IXnbReader, ReaderTable } from './IXnbReader.ts'

const SONG_EXTENSIONS = ['.ogg', '.mp3', '.flac', '.wav']
/** The codecs that XNA's pipeline, and MonoGame's for Windows and phones, encode songs with. None has a decoder. */
export const UNSUPPORTED_CODECS = new Map([
  ['.wma', 'WMA'],
  ['.m4a', 'AAC'],
])

const songLoader: AssetLoader<Song> = {
  extensions: [...SONG_EXTENSIONS, ...UNSUPPORTED_CODECS.keys()],
  create: (file, context) => openSong(getBaseName(file.path), context),
}

export const songLoaders: readonly TypedLoader[] = [[Song, songLoader]]

export const songReaders: ReaderTable = { Song: [Song, readSong] }

function readSong(input: IXnbReader): Song {
  const name = input.readString()
  input.readObject() // The duration, which the audio file's header also has
  return openSong(name, input.context)
}

/** Opens the song file `name`, which is relative to the asset's directory. */
function openSong(name: string, context: AssetContext): Song {
  return Song.fromUri(context.assetName, findSupportedAudioFile(name, context).path)
}

/** Returns the file `name` or, if that is missing or unsupported, a file with the same stem in a supported format. */
export function findSupportedAudioFile(name: string, context: AssetContext): ContentFile {
  const stem = name.slice(0, name.length - extname(name).length)
  const codec = UNSUPPORTED_CODECS.get(extname(name).toLowerCase())
  for (const candidate of [...(codec ? [] : [name]), ...SONG_EXTENSIONS.map((extension) => stem + extension)]) {
    const file = context.find(candidate)
    if (file) return file
  }
  if (!codec) return context.open(name)
  throw new NotSupportedException(
    `"${name}" is ${codec}, which cannot be played. Convert it to an .ogg or .mp3 file beside it, ` +
      `for example with: ffmpeg -i "${name}" "${stem}.ogg"`,
  )
}

import { basename, dirname, join, parse } from 'node:path'
import { pathToFileURL } from 'node:url'
import { canLoadAddon, loadAddon } from '../../../native-platform/addons/loadAddon.ts'
import { attachSaves, createPackedSaveLocation } from '../../../native-platform/node/GameIdentity.ts'
import { getPackageFilePath, getPackageVersion } from '../../../native-platform/node/packageFiles.ts'
import { setPackLocation } from '../../../native-platform/node/packHint.ts'
import { getErrorMessage, PlatformException } from '../../core/errors.ts'
import { formatPackedHelp } from '../help.ts'
import { installModuleLoader } from '../moduleLoader.ts'
import { type Flags, parseFlags, separateUnknownArguments } from '../parseFlags.ts'
import { runGame } from '../runGame.ts'
import { parseRunOptions, RUN_FLAGS } from '../runOptions.ts'
import { UsageError } from '../UsageError.ts'
import { CrashReporter } from './CrashReporter.ts'
import { readManifest } from './PackManifest.ts'

const FLAGS = { ...RUN_FLAGS, help: { type: 'boolean' }, version: { type: 'boolean' } } as const
/** These apply only as the sole argument, since `-h 1080` is a common launch option of games. */
const SHORT_FLAGS = new Map([
  ['-h', '--help'],
  ['-v', '--version'],
])

/** Runs the game that this copy of cna-run was packed with. */
export async function runPackedGame(args: readonly string[]): Promise<void> {
  const dataDirectory = getPackageFilePath('../..')
  const flags = parsePackedFlags(args)
  const options = parseRunOptions(flags)
  if ((options.glDriver ?? process.env.CNA_GL_DRIVER) === 'angle' && !canLoadAddon('gl')) {
    throw new UsageError('this pack has no usable angle OpenGL driver. Use --gl-driver system.')
  }
  const isHeadless = options.platform === 'headless'
  const packName = basename(dirname(dataDirectory))
  const crashReporter = new CrashReporter({ id: packName, title: packName }, isHeadless)
  try {
    const manifest = readManifest(dataDirectory)
    const { title, version, id, applicationId, legacyNames, icon, glDriver, entry, configDirectory, modules } = manifest
    const file = join(dataDirectory, entry)
    crashReporter.gameInfo = manifest
    if (flags.values.help) return console.log(formatPackedHelp(parse(file).name))
    if (flags.values.version) return console.log(version ?? getPackageVersion())
    if (options.platform === 'sdl') checkSdlLoads()

    setPackLocation({ packDirectory: dirname(dataDirectory), configDirectory: join(dataDirectory, configDirectory) })
    installModuleLoader({ hooksName: 'packHooks', hooksData: { dataDirectory, modules }, gameDirectory: dataDirectory })
    const watchModule = options.watch ? await import('../watch/watchAssets.ts') : undefined
    await runGame(
      {
        file,
        title: attachSaves(
          { name: title, directory: dirname(file), icon: icon && join(dirname(file), icon), glDriver, applicationId },
          createPackedSaveLocation(id, legacyNames),
        ),
        load: () => import(pathToFileURL(file).href),
        onGameCreated(launched) {
          crashReporter.addGame(launched)
          watchModule?.watchAssets(launched)
        },
        logError: (error) => crashReporter.logError(error),
        // A player's session must survive a launcher that closes its pipes. A headless run may be part of a pipeline.
        ignoresOutputError: (code) => !isHeadless || code !== 'EPIPE',
      },
      options,
    )
  } catch (error) {
    crashReporter.logError(error)
    throw error
  }
}

/** Every argument that is not in `FLAGS` becomes a launch parameter, since launchers and the system add their own. */
function parsePackedFlags(args: readonly string[]): Flags<typeof FLAGS> {
  const longFlag = args.length === 1 ? SHORT_FLAGS.get(args[0]) : undefined
  const { knownArguments, unknownArguments } = separateUnknownArguments(longFlag ? [longFlag] : args, FLAGS)
  const flags = parseFlags(knownArguments, FLAGS)
  // A replay uses the launch parameters of its recording.
  return flags.values.replay ? flags : { ...flags, rest: [...unknownArguments, ...flags.rest] }
}

/** A player has no npx, so the usual advice is replaced. */
function checkSdlLoads(): void {
  try {
    loadAddon('sdl')
  } catch (error) {
    throw new PlatformException(
      getErrorMessage(error).replace(/( Run "npx .*)?$/, ' README.txt lists the libraries to install.'),
    )
  }
}

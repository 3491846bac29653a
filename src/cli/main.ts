import '../index.ts'
import { Writable } from 'node:stream'
import { createTitle } from '../../native-platform/node/GameIdentity.ts'
import { getPackageVersion } from '../../native-platform/node/packageFiles.ts'
import { describeError } from './describeError.ts'
import { findGameFile, importGameFile } from './gameFile.ts'
import { HELP } from './help.ts'
import { parseFlags } from './parseFlags.ts'
import { prepareAddons } from './prepareAddons.ts'
import { runGame } from './runGame.ts'
import { parseRunOptions, RUN_FLAGS } from './runOptions.ts'
import { UsageError } from './UsageError.ts'

/** The subcommands, each of which returns the exit status. Their modules are loaded on demand. */
const COMMANDS = new Map<string, (args: string[]) => Promise<number>>([
  ['init', async (args) => (await import('./init/init.ts')).runInit(args)],
  ['test', async (args) => (await import('./runTests.ts')).runTests(args)],
  ['pack', async (args) => (await import('./pack/pack.ts')).runPackCommand(args)],
  ['setup', async (args) => (await import('./setup.ts')).runSetup(args)],
  ['doctor', async (args) => (await import('./doctor.ts')).runDoctor(args)],
])

async function runGameCommand(args: string[]): Promise<void> {
  const flags = parseFlags(args, RUN_FLAGS)
  const [path, extraArgument] = flags.positionals
  if (!path) throw new UsageError(`missing the path of the game to run.\n\n${HELP}`)
  if (extraArgument) throw new UsageError(`unexpected argument '${extraArgument}'. Launch parameters go after --`)
  const options = parseRunOptions(flags)
  const file = findGameFile(path)
  await prepareAddons(file, options)
  // bytecodeCache.ts listens for this event. The supervisor of `--watch` runs no game itself.
  if (!options.watch || process.connected) (process as NodeJS.EventEmitter).emit('cna-run:gameStarting')
  if (options.watch) await (await import('./watch/watchGame.ts')).watchGame(file, options)
  else await runGame({ file, title: createTitle(file), load: () => importGameFile(file) }, options)
}

async function runPackedCommand(args: string[]): Promise<void> {
  // This precedes the import, because importing `node:util` reads `process.stderr`.
  replaceInvalidOutputStreams()
  await (await import('./pack/runPackedGame.ts')).runPackedGame(args)
}

/** Without a console, a Windows process may inherit handles that Node.js cannot open, so that `process.stdout` throws. */
function replaceInvalidOutputStreams(): void {
  for (const name of ['stdout', 'stderr'] as const) {
    try {
      void process[name]
    } catch {
      const value = new Writable({ write: (_chunk, _encoding, callback) => callback() })
      Object.defineProperty(process, name, { value, configurable: true, enumerable: true })
    }
  }
}

async function main(args: string[]): Promise<void> {
  const runtimeArgs = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  const command = COMMANDS.get(args[0])
  // A packed game's launcher puts this before the player's arguments.
  if (args[0] === '--packed') await runPackedCommand(args.slice(1))
  else if (runtimeArgs.includes('--help') || runtimeArgs.includes('-h')) console.log(HELP)
  else if (runtimeArgs.includes('--version') || runtimeArgs.includes('-v')) console.log(getPackageVersion())
  else if (command) process.exitCode = await command(args.slice(1))
  else await runGameCommand(args)
}

// Deep enough to reach the game's own frames from inside the framework.
Error.stackTraceLimit = 40
main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`cna-run: ${describeError(error)}`)
  process.exitCode = error instanceof UsageError ? 2 : 1
})

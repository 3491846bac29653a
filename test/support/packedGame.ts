import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { canLoadAddon } from '../../native-platform/addons/loadAddon.ts'
import { getHostTarget } from '../../src/cli/pack/PackTarget.ts'
import { runCommand } from './command.ts'
import { createTemporaryDirectory, type RunningProcess } from './Project.ts'

/** The `skip` option for a test that packs a game. */
export const skipWithoutAddons =
  process.platform !== 'linux' || !canLoadAddon('sdl')
    ? "the test needs the SDL addon and Linux's pack layout"
    : !getHostTarget().usesHostNode &&
      'this Node.js is a shared-library build, so pack would download another from nodejs.org'

/** Starts a packed game as on a player's machine: in another directory, with an empty PATH and a home with no addon cache. */
export function startPacked(executable: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): RunningProcess {
  const child = spawn(executable, args, {
    cwd: createTemporaryDirectory('elsewhere'),
    env: { PATH: '', HOME: createTemporaryDirectory('home'), ...env },
    timeout: 120_000,
    killSignal: 'SIGKILL',
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
  return { child, output: () => output, ended: once(child, 'close').then(([status]) => ({ status, output })) }
}

export function runPacked(executable: string, args: readonly string[], env: NodeJS.ProcessEnv = {}) {
  return startPacked(executable, args, env).ended
}

/** Packs a game, then moves the pack and deletes the project, so that the pack depends on nothing else. */
export async function packAndIsolate(projectDirectory: string, game: string): Promise<string> {
  const { status, stderr } = await runCommand(projectDirectory, ['pack', game])
  assert.equal(status, 0, stderr)
  const packDirectory = join(createTemporaryDirectory("friend's $games #1?"), 'pack 100%')
  renameSync(join(projectDirectory, 'packed'), packDirectory)
  rmSync(projectDirectory, { recursive: true })
  return packDirectory
}

/** The sorted relative paths of everything but directories under `directory`. */
export function listRelativePaths(directory: string): string[] {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(directory, join(entry.parentPath, entry.name)))
    .sort()
}

/** The sorted, distinct matches of the global `pattern` in the files under `directory`, source maps included. */
export function searchFiles(directory: string, pattern: RegExp): string[] {
  const matches = listRelativePaths(directory).flatMap((path) => {
    const text = readFileSync(join(directory, path), 'latin1')
    const sourceMap = /sourceMappingURL=data:application\/json;base64,([\w+/=]+)/.exec(text)?.[1] ?? ''
    return [text, atob(sourceMap)].flatMap((part) => part.match(pattern) ?? [])
  })
  return [...new Set(matches)].sort()
}

import type { PackFile } from '../PackFile.ts'
import type { PackTarget } from '../PackTarget.ts'
import type { Icon } from './Icon.ts'

/** What a target's program is created from. */
export interface ProgramOptions {
  readonly target: PackTarget
  readonly title: string
  /** `title` as a file name that is valid on every system. */
  readonly fileName: string
  /** The name of the entry file, without its extension. */
  readonly entryName: string
  readonly applicationId: string
  readonly version: string | undefined
  readonly icon: Icon | undefined
  readonly nodeFile: string
  /** The files of the data directory, by their paths in it. */
  readonly dataFiles: ReadonlyMap<string, PackFile>
  readonly licenses: string
}

/** A game in the form of one operating system. Paths are relative to the pack's directory. */
export interface Program {
  /** What the player starts. */
  readonly executable: string
  readonly dataDirectory: string
  readonly files: ReadonlyMap<string, PackFile>
  /** The paragraph of README.txt that explains how to start the game. */
  readonly instructions: string
}

/** The runtime's entry point, relative to the data directory. */
export const CLI_FILE = 'node_modules/cna-run/dist/cli.js'

/** Returns the script that starts a pack's Node.js on its game. Both paths are relative to the script. */
export function createShellLauncher(nodePath: string, dataPath: string): PackFile {
  // After `--`, Node.js interprets no flag. The player's NODE_OPTIONS are meant for another installation of Node.js.
  const data = `#!/bin/sh
self=$0
if [ -L "$self" ]; then self=$(PATH=$PATH:/usr/bin:/bin readlink -f -- "$self"); fi
case $self in */*) directory=\${self%/*} ;; *) directory=. ;; esac
unset NODE_OPTIONS
exec "$directory/${nodePath}" -- "$directory/${dataPath}/${CLI_FILE}" --packed "$@"
`
  return { data, isExecutable: true }
}

/** Returns the major, minor and patch numbers of `version`, such as `v1.2-beta`. A missing number is 0. */
export function parseVersionNumbers(version = ''): number[] {
  const numbers = (/\d+(\.\d+)*/.exec(version)?.[0] ?? '').split('.')
  return [0, 1, 2].map((index) => Number(numbers[index] ?? 0))
}

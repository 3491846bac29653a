/** A POSIX path with a directory, a Windows path with a drive, or a UNC path. */
const ABSOLUTE_PATH = /^(\/[^:=/]+\/|[A-Za-z]:\\|\\\\)/
/** An argument that starts a new parameter instead of being the value of a `+name`. A negative number is a value. */
const PARAMETER_START = /^(\+|-(?!\.?\d))/

/**
 * The game's own command-line arguments, by name. `/level:3`, `-level:3`, `--level=3`, `level=3` and Steam's
 * `+level 3` all map `level` to `'3'`. An argument with no value, such as an absolute path, maps to `''`. If a name is
 * repeated, its first value is used.
 */
export class LaunchParameters extends Map<string, string> {
  readonly #arguments: readonly string[]

  constructor(commandLine: readonly string[] = []) {
    super()
    this.#arguments = Object.freeze([...commandLine])
    for (let index = 0; index < commandLine.length; index++) {
      const argument = commandLine[index]
      const nextArgument = commandLine.at(index + 1)
      let [name, value] = splitArgument(argument)
      const takesNextArgument = name !== '' && argument === `+${name}`
      if (takesNextArgument && nextArgument !== undefined && !PARAMETER_START.test(nextArgument)) {
        value = nextArgument
        index++
      }
      if (name && !this.has(name)) this.set(name, value)
    }
  }

  /** The unparsed arguments in order, for a file that was dropped on the executable or a pair like `-width 1920`. */
  get arguments(): readonly string[] {
    return this.#arguments
  }

  /** The number of parameters. */
  get count(): number {
    return this.size
  }

  /** The same as `has`, under .NET's name. */
  containsKey(name: string): boolean {
    return this.has(name)
  }
}

function splitArgument(argument: string): [name: string, value: string] {
  if (ABSOLUTE_PATH.test(argument)) return [argument, '']
  const [, name, value] = /^(?:\+|[-/]*)([^:=]*)[:=]?(.*)$/s.exec(argument) ?? []
  return [name, value]
}

import { parseArgs } from 'node:util'
import { findClosestName } from '../core/findClosestName.ts'
import { UsageError } from './UsageError.ts'

type FlagTypes = Record<string, { readonly type: 'boolean' | 'string'; readonly multiple?: boolean }>

type FlagValue<Flag> = Flag extends { multiple: true } ? string[] : Flag extends { type: 'string' } ? string : boolean

/** A parsed command line. */
export interface Flags<T extends FlagTypes> {
  readonly values: { readonly [Name in keyof T]?: FlagValue<T[Name]> }
  readonly positionals: readonly string[]
  /** The arguments after `--`. */
  readonly rest: readonly string[]
}

/** Parses `commandLine`. For an unknown flag, throws a `UsageError` that suggests the closest name in `options`. */
export function parseFlags<T extends FlagTypes>(commandLine: readonly string[], options: T): Flags<T> {
  const separatorIndex = commandLine.includes('--') ? commandLine.indexOf('--') : commandLine.length
  const args = commandLine.slice(0, separatorIndex)
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true })
  for (const token of tokens) {
    if (token.kind !== 'option') continue
    if (!Object.hasOwn(options, token.name))
      throw createUnknownFlagError(args[token.index], token.name, Object.keys(options))
    const takesValue = options[token.name].type === 'string'
    const hasValue = Boolean(token.value) && (token.inlineValue || !token.value?.startsWith('--'))
    if (takesValue !== hasValue) throw new UsageError(`${token.rawName} ${takesValue ? 'needs a' : 'takes no'} value`)
  }
  return { values: values as Flags<T>['values'], positionals, rest: commandLine.slice(separatorIndex + 1) }
}

/**
 * Splits `commandLine` into the arguments for `parseFlags`, which are the long flags of `options` with their values and
 * everything from `--` on, and the other arguments.
 */
export function separateUnknownArguments(commandLine: readonly string[], options: FlagTypes) {
  const knownArguments: string[] = []
  const unknownArguments: string[] = []
  let expectsValue = false
  for (const [index, argument] of commandLine.entries()) {
    if (argument === '--') return { knownArguments: [...knownArguments, ...commandLine.slice(index)], unknownArguments }
    const [, name = '', separator] = /^--([^=]+)(=?)/.exec(argument) ?? []
    const isFlag = Object.hasOwn(options, name)
    if (isFlag || expectsValue) knownArguments.push(argument)
    else unknownArguments.push(argument)
    expectsValue = isFlag && !separator && options[name].type === 'string'
  }
  return { knownArguments, unknownArguments }
}

function createUnknownFlagError(argument: string, name: string, flagNames: string[]): UsageError {
  const closestName = findClosestName(name, flagNames)
  const hint = closestName ? `Did you mean --${closestName}?` : 'See cna-run --help.'
  return new UsageError(`unknown flag ${argument}. ${hint}`)
}

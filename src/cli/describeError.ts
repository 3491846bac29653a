import { dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { inspect } from 'node:util'
import { getPackageFilePath } from '../../native-platform/node/packageFiles.ts'
import { getPackHint, getPackLocation } from '../../native-platform/node/packHint.ts'
import { Exception, PlatformException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { UsageError } from './UsageError.ts'

const MAX_STACK_FRAMES = 8
const RUNTIME_DIRECTORIES = ['dist', 'src', 'bin', 'native-platform', 'renderers']

/** Formats `error` for a game's author: its message, its causes, and the stack frames in the game's own files. */
export function describeError(error: unknown): string {
  try {
    return formatErrorChain(error)
  } catch {
    // A getter of `error` threw, or its causes form a cycle.
    return `the game threw ${formatValue(error)}`
  }
}

function formatErrorChain(error: unknown): string {
  if (!(error instanceof Error)) return `the game threw ${inspect(error)}`
  if (error instanceof UsageError || error instanceof PlatformException) return error.message
  if (error instanceof AggregateError && error.errors.length > 0) return error.errors.map(formatErrorChain).join('\n')
  // The compiler's message already contains each file, line and column.
  if (error.name === 'CompileError') return shortenPaths(error.message)
  if (error.name === 'TransformError')
    return shortenPaths(error.message.replace(/^.*\n/, '').replaceAll('ERROR', 'SyntaxError'))

  const frames = splitStack(error.stack ?? '')
  const gameFrames = frames.filter(isGameFrame)
  // An unexpected error with no game code on the stack may be a cna-run bug, whose report needs all frames.
  const isExpected = error instanceof Exception || 'code' in error || error instanceof SyntaxError
  const shownFrames = gameFrames.length > 0 || isExpected ? gameFrames : frames
  const lines = [
    `${getImporterPrefix(error)}${error.name}: ${error.message}`,
    ...shownFrames.slice(0, MAX_STACK_FRAMES),
  ]
  const { cause } = error
  if (cause instanceof Error && !error.message.includes(cause.message))
    lines.push(`caused by ${formatErrorChain(cause)}`)
  return shortenPaths(lines.join('\n')) + getPackErrorHint(error)
}

/** The frames that have a position. A path may contain a line break, so a frame may span lines. */
function splitStack(stack: string): string[] {
  return stack.split(/\n(?= +at )/).flatMap((part) => /^ +at .*?:\d+:\d+\)?(?=\n|$)/s.exec(part) ?? [])
}

/** For an import that cannot be linked, Node names the file only above the stack. */
function getImporterPrefix(error: Error): string {
  const file = /^((?:file:|\/|[A-Z]:\\).*):\d+\n/.exec(error.stack ?? '')?.[1]
  return file ? `${file}: ` : ''
}

function isGameFrame(frame: string): boolean {
  if (/[( ]node:|at (evalmachine\.)?<anonymous>:|node_modules[\\/](tsx|esbuild)[\\/]/.test(frame)) return false
  const text = convertUrlsToPaths(frame)
  return !RUNTIME_DIRECTORIES.some((directory) => text.includes(getPackageFilePath(directory) + sep))
}

function convertUrlsToPaths(text: string): string {
  return text.replace(/file:\/\/\/\S*/g, (url) => {
    try {
      return fileURLToPath(url.replaceAll('?', '%3F').replaceAll('#', '%23'))
    } catch {
      // A game's own message may contain any text.
      return url
    }
  })
}

/** Makes the paths under the working directory relative. */
function shortenPaths(text: string): string {
  const directory = process.cwd()
  return dirname(directory) === directory
    ? convertUrlsToPaths(text)
    : convertUrlsToPaths(text).replaceAll(directory + sep, '')
}

/** The lines to append to an error from Node.js about a file or module that the running pack lacks, or else ''. */
function getPackErrorHint(error: NodeJS.ErrnoException & { requireStack?: string[] }): string {
  const location = getPackLocation()
  if (!location) return ''
  if (error.code === 'ENOENT' && error.path && !error.syscall?.startsWith('spawn')) {
    if (isAbsolute(error.path)) return getPackHint(error.path)
    return (
      '\nThis path is relative to the working directory, which the player chooses. Resolve it against import.meta.url.' +
      getPackHint(join(location.configDirectory, error.path))
    )
  }
  if (error.code !== 'ERR_MODULE_NOT_FOUND' && error.code !== 'MODULE_NOT_FOUND') return ''
  const specifier = /^Cannot find \w+ '(.*?)'(?: imported from |$)/m.exec(error.message)?.[1]
  if (!specifier) return ''
  if (!isAbsolute(specifier) && !specifier.startsWith('.')) {
    return `\nA pack contains only declared packages. Add the package of '${specifier}' to "dependencies" in package.json and pack again.`
  }
  const path = resolve(dirname(error.requireStack?.[0] ?? ''), specifier)
  // The source of 'level' or 'level.js' may be level.ts.
  return getPackHint(/\.([cm]?ts|tsx|cjs|json|node)$/.test(path) ? path : `${path.replace(/\.m?js$/, '')}.*`)
}

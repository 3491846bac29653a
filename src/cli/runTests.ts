import { spawnSync } from 'node:child_process'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { getPackageFilePath } from '../../native-platform/node/packageFiles.ts'
import { isDependency, isHiddenOrNodeModules, listFiles } from './files.ts'
import { isPack } from './pack/PackManifest.ts'
import { UsageError } from './UsageError.ts'

/** `cna-run test`: runs Node's test runner with the TypeScript module hooks. Returns the exit status. */
export function runTests(args: readonly string[]): number {
  const options = args.filter((arg) => arg.startsWith('-'))
  const paths = args.filter((arg) => !arg.startsWith('-'))
  const files = (paths.length > 0 ? paths : ['.']).flatMap(findTests)
  const preloadUrl = pathToFileURL(getPackageFilePath('dist/testPreload.js')).href
  return (
    spawnSync(process.execPath, ['--import', preloadUrl, '--test', ...options, ...files.map(toTestArgument)], {
      stdio: 'inherit',
    }).status ?? 1
  )
}

/** From Node.js 21 on, `--test` takes glob patterns, in which a backslash is a separator and not an escape. */
function toTestArgument(file: string): string {
  if (Number.parseInt(process.versions.node, 10) < 21) return file
  // Node skips `node_modules` in a relative pattern. Other paths are made relative, which needs fewer escapes.
  const path = isDependency(file, process.cwd()) ? file : relative(process.cwd(), file)
  const pattern = path.replace(/[*?[(]/g, '[$&]').replace(sep === '/' ? /[{}\\]/g : /[{}]/g, '?')
  return isAbsolute(path) ? pattern : `./${pattern}`
}

function findTests(path: string): string[] {
  const files = listFiles(resolve(path), (entry) => isHiddenOrNodeModules(entry) || isPack(entry))
  const tests = files.filter((file) => /\.test\.m?[jt]sx?$/.test(file))
  if (tests.length === 0) throw new UsageError(`no .test.ts file exists at ${resolve(path)}`)
  return tests
}

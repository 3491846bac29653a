import { readFileSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { transform } from 'esbuild'
import { addonNames, addons } from '../../../native-platform/addons/addons.ts'
import { getPackageFilePath, getPackageVersion } from '../../../native-platform/node/packageFiles.ts'
import { listFiles } from '../files.ts'
import { formatLicenseSection, isLicense } from './licenses.ts'
import { listDependencies } from './NpmPackage.ts'
import { addAddon } from './native/addAddon.ts'
import { namesOtherSystem } from './native/platformPackages.ts'
import { BINARY_FILE } from './native/systemLibraries.ts'
import type { PackContents } from './PackContents.ts'

const RUNTIME_DIRECTORY = join('node_modules', 'cna-run')
/** The dependencies of cna-run that a packed game never loads: those of the command, and those inlined in `dist`. */
const UNUSED_DEPENDENCIES = [
  ...['acorn', 'acorn-walk', 'esbuild', 'tsx', 'ignore', 'minimatch', 'npm-packlist', 'resedit', 'yauzl', 'yazl'],
  ...['https-proxy-agent', 'proper-lockfile', 'proxy-from-env', 'tar'],
  ...['fastest-levenshtein', 'gl-matrix', 'pathe'],
]
const SCRIPT_OR_DATA_FILE = /\.([cm]?js|json|wasm)$/
/** The files in `dist` that only the development commands load. */
const COMMAND_FILE =
  /^(types$|(pack|init|doctor|runTests|watchGame)-|doctorProbe\.|testPreload\.|bytecodeCache\.|moduleHooks\.)|\.map$/
/**
 * The files of the runtime's packages that Node.js never loads, as `package/path`. Their licences are still packed.
 * package.json pins the packages that have a pattern of their own.
 */
const UNUSED_PACKAGE_FILES = [
  /\/(tests?|bench(marks?)?|examples?|coverage|vendor)\/|[./](min|test|browser)\.js$/,
  // Compiled into the `@audio/decode-*` packages.
  /^(@wasm-audio-decoders|@eshaz|codec-parser|mpg123-decoder|simple-yenc)\//,
  /^(node-addon-api|@shaderfrog\/glsl-parser\/parser|jsonc-parser\/lib\/esm)\//,
  /^(koffi\/cnoke\.cjs|jpeg-js\/(index|lib\/decoder)\.js)$/,
]

/**
 * Adds cna-run, its packages and the native addons. Every codec is added: each is small, and a game may get its bytes
 * from anywhere.
 */
export async function addRuntime(contents: PackContents, includesAngle: boolean): Promise<void> {
  const root = getPackageFilePath('.')
  const files = ['dist', 'src/formats/font/default', 'package.json'].flatMap((name) =>
    listFiles(join(root, name), (path) => COMMAND_FILE.test(basename(path))),
  )
  for (const file of files) {
    const path = join(RUNTIME_DIRECTORY, relative(root, file))
    if (!/\.c?js$/.test(file)) contents.addCopy(path, file)
    // Only white space is removed, so stack traces keep their names. Node.js prints the line of an uncaught error.
    else contents.addText(path, (await transform(readFileSync(file), { minifyWhitespace: true, lineLimit: 200 })).code)
  }
  const notices = ['LICENSE', 'THIRD-PARTY-NOTICES.md'].flatMap((name) => listFiles(join(root, name)))
  contents.licenses.add(
    formatLicenseSection(`cna-run ${getPackageVersion()}`, [...notices, ...files.filter(isLicense)]),
  )

  const excludedNames = [...UNUSED_DEPENDENCIES, ...addonNames.map((name) => addons[name].packageName)]
  for (const dependency of listDependencies(root)) {
    if (!excludedNames.includes(dependency.name)) contents.packageTree.add(dependency, RUNTIME_DIRECTORY)
  }
  await contents.addPendingPackages((path) =>
    BINARY_FILE.test(path)
      ? !namesOtherSystem(path, contents.target)
      : SCRIPT_OR_DATA_FILE.test(path) && !UNUSED_PACKAGE_FILES.some((pattern) => pattern.test(path)),
  )
  for (const name of addonNames) {
    if (name !== 'gl' || includesAngle) await addAddon(contents, name, join(RUNTIME_DIRECTORY, 'node_modules'))
  }
}

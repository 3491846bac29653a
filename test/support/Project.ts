// A user's project directory outside the checkout, with cna-run installed by npm.
import assert from 'node:assert/strict'
import { type ChildProcess, execFileSync, execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type AddonName, getCacheDirectory } from '../../native-platform/addons/addons.ts'
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { getPackageFilePath, requireLazily } from '../../native-platform/node/packageFiles.ts'
import { emptyMirrorUrl } from './serveReleases.ts'

const temporaryRoot = realpathSync(mkdtempSync(join(tmpdir(), 'cna-run-test-')))
const children = new Set<ChildProcess>()
process.on('exit', () => {
  for (const child of children) child.kill()
  rmSync(temporaryRoot, { recursive: true, force: true, maxRetries: 3 })
})

/** Creates an empty directory, with a space in its name, that is removed when this process exits. */
export function createTemporaryDirectory(name: string): string {
  return mkdtempSync(join(temporaryRoot, `${name} `))
}

/** Writes `scripts`, keyed by command name, to a new directory for `PATH`, and returns that directory. */
export function createMockCommands(scripts: Record<string, string>): string {
  const directory = createTemporaryDirectory('bin')
  for (const [name, text] of Object.entries(scripts)) {
    writeFileSync(join(directory, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 })
  }
  return directory
}

/** A command that rebuilds `dist`, such as `npm pack`, must run in a copy, because other tests are using `dist`. */
function copyCheckout(): string {
  const checkoutDirectory = createTemporaryDirectory('checkout')
  for (const entry of readdirSync(getPackageFilePath('.'))) {
    if (!['.git', 'node_modules', 'dist'].includes(entry))
      cpSync(getPackageFilePath(entry), join(checkoutDirectory, entry), { recursive: true })
  }
  return checkoutDirectory
}

/** Copies the checkout, with a symbolic link to the original `node_modules`. */
export function copyCheckoutWithDependencies(): string {
  const checkoutDirectory = copyCheckout()
  symlinkSync(
    dirname(dirname(requireLazily.resolve('tsx/package.json'))),
    join(checkoutDirectory, 'node_modules'),
    'junction',
  )
  return checkoutDirectory
}

let tarball: string | undefined

/** The path of the tarball that `npm pack` creates from the working tree. Cached per process. */
export function getPackageTarball(): string {
  if (tarball) return tarball
  const checkoutDirectory = copyCheckoutWithDependencies()
  tarball = join(checkoutDirectory, execSync('npm pack --silent', { cwd: checkoutDirectory, encoding: 'utf8' }).trim())
  return tarball
}

/** Commits the working tree to a new local repository, and returns its URL. */
export function createGitRepository(): string {
  const checkoutDirectory = copyCheckout()
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((setting) => [
    '-c',
    setting,
  ])
  for (const args of [['init'], ['add', '--all'], [...settings, 'commit', '--no-verify', '--message=Test']]) {
    execFileSync('git', args, { cwd: checkoutDirectory, stdio: 'pipe' })
  }
  return `git+${pathToFileURL(checkoutDirectory)}`
}

export interface ProcessResult {
  readonly status: number | null
  /** Standard output and standard error together. */
  readonly output: string
}

export interface RunningProcess {
  readonly child: ChildProcess
  /** The output so far. */
  output(): string
  readonly ended: Promise<ProcessResult>
}

/** Makes any attempt to compile an addon fail. */
export const NO_COMPILER_ENV = { CXX: 'no-compiler', NODE_GYP_FORCE_PYTHON: 'no-python' }

/** Runs commands with no display, no access to GitHub and an empty addon cache, unless `env` overrides that. */
export class Project {
  readonly directory = createTemporaryDirectory('my game')
  readonly cache = createTemporaryDirectory('addon cache')

  /** A project that has run `npm install source` with no compiler. */
  static async install(source = getPackageTarball()): Promise<Project> {
    const project = new Project()
    // Without the prefix, npm would install into a project in an ancestor directory.
    const { status, output } = await project.runShell(
      `npm install --prefix=. --no-audit --no-fund "${source}"`,
      NO_COMPILER_ENV,
    )
    assert.equal(status, 0, output)
    return project
  }

  writeFile(file: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.directory, file)), { recursive: true })
    writeFileSync(join(this.directory, file), content)
  }

  /** Copies this machine's addons into a cache, as if `cna-run setup` had run. */
  addAddons(names: readonly AddonName[], cache = this.cache): void {
    for (const name of names) {
      const directory = join(cache, basename(getCacheDirectory(name)))
      cpSync(dirname(loadAddon(name).path), directory, { recursive: true, verbatimSymlinks: true })
    }
  }

  /** Starts the installed `cna-run` command. */
  startCommand(args: readonly string[], env: NodeJS.ProcessEnv = {}): RunningProcess {
    return this.#spawnProcess(process.execPath, ['node_modules/cna-run/bin/cna-run.js', ...args], env, false)
  }

  /** Runs the installed `cna-run` command and waits for it to exit. */
  runCommand(args: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<ProcessResult> {
    return this.startCommand(args, env).ended
  }

  /** Runs `commandLine` in a shell and waits for it to exit. */
  runShell(commandLine: string, env: NodeJS.ProcessEnv = {}): Promise<ProcessResult> {
    return this.#spawnProcess(commandLine, [], env, true).ended
  }

  #spawnProcess(command: string, args: readonly string[], env: NodeJS.ProcessEnv, usesShell: boolean): RunningProcess {
    const child = spawn(command, args, {
      cwd: this.directory,
      shell: usesShell,
      timeout: 600_000,
      stdio: ['ignore', 'pipe', 'pipe'],
      env: {
        ...process.env,
        // `npm test` adds the checkout's tools, which a user does not have.
        PATH: process.env.PATH?.split(delimiter)
          .filter((directory) => basename(directory) !== '.bin')
          .join(delimiter),
        NODE_TEST_CONTEXT: undefined,
        DISPLAY: undefined,
        WAYLAND_DISPLAY: undefined,
        CNA_ADDON_MIRROR: emptyMirrorUrl,
        CNA_DOWNLOAD_TIMEOUT: '600',
        CNA_CACHE_DIR: this.cache,
        ...env,
      },
    })
    children.add(child)
    let output = ''
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text
      })
    }
    return { child, output: () => output, ended: once(child, 'close').then(([status]) => ({ status, output })) }
  }
}

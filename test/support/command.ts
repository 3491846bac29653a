import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const COMMAND_PATH = fileURLToPath(new URL('../../bin/cna-run.js', import.meta.url))

/** Creates a temporary directory that contains `files`, and is removed after the test `t`. */
export function createDirectoryWithFiles(t, files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'my game ')))
  t.after(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true })
    writeFileSync(join(directory, name), content)
  }
  return directory
}

/** Starts the checkout's `cna-run` in `cwd`. `stdout` and `stderr` accumulate, and `ended` resolves to both and `status`. */
export function startCommand(cwd, args, env = {}) {
  const child = spawn(process.execPath, [COMMAND_PATH, ...args], {
    cwd,
    env: { ...process.env, NODE_TEST_CONTEXT: undefined, ...env },
    timeout: 120_000,
    killSignal: 'SIGKILL',
  })
  const runningCommand = { child, stdout: '', stderr: '', ended: null }
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      runningCommand[stream] += text
    })
  }
  runningCommand.ended = once(child, 'close').then(([status]) => ({
    status,
    stdout: runningCommand.stdout,
    stderr: runningCommand.stderr,
  }))
  return runningCommand
}

export function runCommand(cwd, args, env = {}) {
  return startCommand(cwd, args, env).ended
}

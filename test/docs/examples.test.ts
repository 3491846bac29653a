import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { after, test } from 'node:test'
import { promisify } from 'node:util'
import { checkoutDirectory } from '../../bin/dev/runNode.ts'

const pages = [
  'README.md',
  ...readdirSync(join(checkoutDirectory, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]

// Inside the package, so that 'cna-run' resolves to its published exports and types.
const examplesDirectory = join(checkoutDirectory, 'dist', `examples-${process.pid}`)
after(() => rmSync(examplesDirectory, { recursive: true, force: true }))

async function assertNodeSucceeds(...args: string[]) {
  const env = {
    ...process.env,
    CI: '',
    NODE_TEST_CONTEXT: undefined,
    XDG_DATA_HOME: examplesDirectory,
    LOCALAPPDATA: examplesDirectory,
  }
  await promisify(execFile)(process.execPath, args, { cwd: checkoutDirectory, env }).catch(({ stdout, stderr }) =>
    assert.fail(stdout + stderr),
  )
}

for (const page of pages) {
  const pageDirectory = join(examplesDirectory, basename(page, '.md'))
  const markdown = readFileSync(join(checkoutDirectory, page), 'utf8')
  for (const [index, [, code]] of [...markdown.matchAll(/^```ts\n(.*?)^```/gms)].entries()) {
    const name = /^\/\/ (\S+\.ts)\n/.exec(code)?.[1] ?? `example-${index + 1}.ts`
    const file = join(pageDirectory, name)
    cpSync(join(checkoutDirectory, 'samples/minimal/Content'), join(pageDirectory, 'Content'), { recursive: true })
    writeFileSync(file, code)
    test(`${name} of ${page} runs`, async () => {
      if (code.includes('export default class'))
        await assertNodeSucceeds('bin/cna-run.js', file, '--headless', '--frames=5')
      else await assertNodeSucceeds('--import', 'tsx', file)
    })
  }
}

test("the manual's examples type-check against the published types", async () => {
  const compilerOptions = {
    strict: true,
    noImplicitOverride: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    module: 'nodenext',
    lib: ['es2023', 'esnext.disposable'],
    types: ['node'],
  }
  mkdirSync(examplesDirectory, { recursive: true })
  writeFileSync(join(examplesDirectory, 'tsconfig.json'), JSON.stringify({ compilerOptions }))
  await assertNodeSucceeds(
    join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc'),
    '-p',
    examplesDirectory,
  )
})

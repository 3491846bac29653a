import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import * as mainExports from 'cna-run'
import * as testingExports from 'cna-run/testing'
import { readPublicApi } from '../../bin/dev/readPublicApi.ts'
import { checkoutDirectory } from '../../bin/dev/runNode.ts'

const runtimeExports = { ...mainExports, ...testingExports }
const apiExports = new Map(readPublicApi().map((apiExport) => [apiExport.name, apiExport]))

const readText = (path: string, directory = checkoutDirectory) => readFileSync(join(directory, path), 'utf8')

/** Returns the names of the members of `typeName`, inherited ones included. */
function getMemberNames(typeName: string): string[] {
  const { members = [], baseNames = [] } = apiExports.get(typeName) ?? {}
  return [...members.map(({ name }) => name), ...baseNames.flatMap(getMemberNames)]
}

/** Returns the text of the API index's pages in `docsDirectory`, by relative path. */
function readApiPages(docsDirectory: string): Map<string, string> {
  const paths = ['api.md', ...readdirSync(join(docsDirectory, 'api')).map((name) => `api/${name}`)]
  return new Map(paths.map((path) => [path, readText(path, docsDirectory)]))
}

const xnaTypes = readText('test/reference/xna-api.tsv')
  .split('\n')
  .map((line) => line.split('\t'))
  .filter(([, , , milestone]) => milestone === 'now')
  .map(([, type, kind, , members]) => ({ type, kind, members: members.split(' ').filter(Boolean) }))

test("XNA's enums have XNA's member names and values", () => {
  for (const { type, members } of xnaTypes.filter(({ kind }) => kind === 'enum')) {
    const actual = members.map((member) =>
      member.replace(/(.*)=.*/, (_, name) => `${name}=${runtimeExports[type]?.[name]}`),
    )
    assert.deepEqual(actual, members, type)
  }
})

test("each of XNA's types and members is exported, or listed in the manual as unsupported", () => {
  const unsupportedRows = readText('docs/porting.md').split('## Unsupported XNA APIs')[1].split('\n')
  const isListed = (...names: string[]) =>
    unsupportedRows.some((row) => names.every((name) => new RegExp(`\\b${name}\\b`).test(row)))
  const missingNames = xnaTypes.flatMap(({ type, kind, members }) => {
    if (kind === 'enum') return []
    if (kind === 'class' ? !(type in runtimeExports) : !apiExports.has(type)) return isListed(type) ? [] : type
    const names = members.map((member) => member.replace(/^static:|\(\)$/g, ''))
    const hasMember = (name: string) => getMemberNames(type).includes(name) || name in (runtimeExports[type] ?? {})
    return names.filter((name) => !hasMember(name) && !isListed(type, name)).map((name) => `${type}.${name}`)
  })
  assert.deepEqual(missingNames, [])
})

test('every exported class and its members have doc comments', () => {
  const types = [...apiExports.values()].filter(
    ({ name, kind }) => kind === 'class' || (name in runtimeExports && kind !== 'enum'),
  )
  assert.ok(types.length > 100)
  const undocumentedNames = types.flatMap(({ name: typeName, comment, members }) => [
    ...(comment ? [] : [typeName]),
    // Constructors, index signatures and symbol keys are exempt. The comment of the first overload covers the later ones.
    ...members
      .filter(
        ({ name }) => /^(?!constructor)\w+$/.test(name) && !members.find((member) => member.name === name)?.comment,
      )
      .map(({ name }) => `${typeName}.${name}`),
  ])
  assert.deepEqual(undocumentedNames, [])
})

test('the committed API index matches the type declarations', (t) => {
  const outputDirectory = mkdtempSync(join(tmpdir(), 'cna-api-index-'))
  t.after(() => rmSync(outputDirectory, { recursive: true }))
  execFileSync(process.execPath, ['--import', 'tsx', 'bin/dev/generateApiIndex.ts', outputDirectory], {
    cwd: checkoutDirectory,
  })
  const expected = readApiPages(outputDirectory)
  const actual = readApiPages(join(checkoutDirectory, 'docs'))
  const stalePaths = [...new Set([...expected.keys(), ...actual.keys()])].filter(
    (path) => actual.get(path) !== expected.get(path),
  )
  assert.deepEqual(stalePaths, [], `The API index is stale (${stalePaths.join(', ')}). Run: npm run docs`)
})

test('the API index lists every runtime export, under the module that exports it', () => {
  const pages = readApiPages(join(checkoutDirectory, 'docs'))
  for (const [moduleName, moduleExports] of [
    ['cna-run', mainExports],
    ['cna-run/testing', testingExports],
  ] as const) {
    const modulePages = [...pages.values()].filter((text) => text.includes(`Import from \`${moduleName}\`.`))
    const missingNames = Object.keys(moduleExports).filter(
      (name) =>
        !pages.get('api.md')?.includes(`[\`${name}\`](`) ||
        !modulePages.some((text) => text.includes(`\n## ${name}\n`)),
    )
    assert.deepEqual(missingNames, [])
  }
})

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { Game } from 'cna-run'
import { startGame } from 'cna-run/testing'
import fc from 'fast-check'
import { Exception } from '../../src/core/errors.ts'
import { parseCnaJson } from '../../src/formats/json/parseCnaJson.ts'
import { encodePng, loadCodec } from '../support/codecs.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'

const GAME = `import { Game } from 'cna-run'
export default class extends Game { loadContent() { console.log(this.window.title) } }`
const schema = JSON.parse(readFileSync(new URL('../../docs/cna.schema.json', import.meta.url), 'utf8'))

test('the name comes from cna.json, then package.json, then the path, and never from above package.json', async (t) => {
  const directory = createDirectoryWithFiles(t, {
    'cna.json': '{ "name": "Outer" }',
    'a/package.json': '{ "name": "@studio/from-package" }',
    'a/src/game.ts': GAME,
    'b/package.json': '{ "name": "unused" }',
    'b/cna.json': '{ "name": "From Config", "games": { "./src/editor.ts": { "name": "Editor" } } }',
    'b/src/game.ts': GAME,
    'b/src/editor.ts': GAME,
    'c/package.json': '{}',
    'c/game.ts': GAME,
  })
  const titles = []
  for (const path of ['a', 'b', 'b/src/editor.ts', 'c']) {
    titles.push((await runCommand(directory, [path, '--headless', '--frames=1'])).stdout.trim())
  }
  assert.deepEqual(titles, ['from-package', 'From Config', 'Editor', 'c'])
})

test('the icon is set on the window, and the error for an invalid icon contains its path', (t) => {
  const icon = { width: 1, height: 1, pixels: Uint8Array.of(1, 2, 3, 255) }
  const directory = createDirectoryWithFiles(t, {
    'cna.json': '{ "icon": "art/icon.png" }',
    'art/icon.png': encodePng(icon),
  })
  using play = startGame(Game, { directory })
  assert.deepEqual([...play.platform.window.icon.pixels], [1, 2, 3, 255])
  const broken = createDirectoryWithFiles(t, { 'cna.json': '{ "icon": "icon.png" }', 'icon.png': 'text' })
  assert.throws(() => startGame(Game, { directory: broken }), /Cannot load the game's icon .*icon\.png/)
})

test('an invalid cna.json stops the run with the file and the cause', async (t) => {
  for (const [text, expected] of [
    ['{ "asets": [] }', /unknown key "asets"\. Did you mean "assets"\?/],
    ['{ "games": { "a.ts": { "ID": "x" } } }', /unknown key "games\['a\.ts'\]\.ID"\. Did you mean "id"\?/],
    ['{ "assets": "levels/*" }', /assets must be an array, not 'levels\/\*'/],
    ['{ "id": " " }', /id must not be empty/],
    [`{ "id": "${'x'.repeat(81)}" }`, /id must have at most 80 characters, not 81/],
    ['{\n  "id": "x",\n}', /line 3, column 1/],
    ['[]', /must be an object/],
  ]) {
    const directory = createDirectoryWithFiles(t, { 'game.ts': GAME, 'cna.json': text })
    const { status, stdout, stderr } = await runCommand(directory, ['game.ts', '--headless', '--frames=1'])
    assert.deepEqual([status, stdout], [1, ''])
    assert.match(stderr, /cna\.json: /)
    assert.match(stderr, expected)
  }
})

test('the schema lists exactly the keys that the parser accepts', () => {
  const listKeys = (text) => {
    try {
      parseCnaJson(text, loadCodec)
    } catch ({ message }) {
      return /The keys are (.*)\.$/.exec(message)[1].split(', ')
    }
  }
  assert.deepEqual(listKeys('{ "unheard-of": 1 }'), Object.keys(schema.properties))
  const gameKeys = Object.keys(schema.properties.games.additionalProperties.properties)
  assert.deepEqual(listKeys('{ "games": { "a.ts": { "unheard-of": 1 } } }'), gameKeys)
})

test('fuzz: any JSON is accepted unchanged or rejected with an Exception', () => {
  const key = fc.oneof(fc.constantFrom(...Object.keys(schema.properties), '__proto__', 'toString'), fc.string())
  const value = fc.oneof(
    fc.string(),
    fc.jsonValue({ maxDepth: 2 }),
    fc.dictionary(key, fc.dictionary(key, fc.string())),
  )
  const property = fc.property(fc.dictionary(key, value, { maxKeys: 2 }), (config) => {
    const text = JSON.stringify(config)
    try {
      assert.equal(JSON.stringify(parseCnaJson(text, loadCodec)), text)
    } catch (error) {
      if (!(error instanceof Exception)) throw error
    }
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

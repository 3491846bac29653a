// What a run in a window downloads and compiles.
import assert from 'node:assert/strict'
import type { TestContext } from 'node:test'
import type { AddonName } from '../../native-platform/addons/addons.ts'
import { runCommand } from '../support/command.ts'
import { testWithDisplay } from '../support/display.ts'
import { Project } from '../support/Project.ts'
import { serveReleases } from '../support/serveReleases.ts'

/** Creates a game and a cache that contains `addons`. The game runs with no compiler, and prints its GL driver. */
async function createGame(t: TestContext, addons: AddonName[], getRelease?: Parameters<typeof serveReleases>[1]) {
  const project = new Project()
  project.addAddons(addons)
  project.writeFile(
    'game.ts',
    `import { Game } from 'cna-run'
    export default class extends Game { draw() { console.log(this.graphicsDevice.adapter.description) } }`,
  )
  const mirror = await serveReleases(t, getRelease)
  const baseEnv = { CNA_CACHE_DIR: project.cache, PATH: '', SDL_AUDIODRIVER: 'dummy', CNA_DOWNLOAD_TIMEOUT: '600' }
  const runGame = (flags: string[] = [], env = {}) =>
    runCommand(project.directory, ['game.ts', '--frames=1', ...flags], { ...baseEnv, ...mirror.env, ...env })
  return { runGame, requests: mirror.requests }
}

const SYSTEM_DRIVER = /^(?!ANGLE).*, OpenGL/

testWithDisplay('after a failed ANGLE download, runs use the system driver and retry only a new mirror', async (t) => {
  const { runGame, requests } = await createGame(t, ['sdl'], () => undefined)
  const firstRun = await runGame()
  assert.match(firstRun.stderr, /HTTP status 404\. Games use the system OpenGL driver instead/)
  assert.match(firstRun.stdout, SYSTEM_DRIVER)
  assert.deepEqual(await runGame(), { status: 0, stdout: firstRun.stdout, stderr: '' })

  assert.match((await runGame(['--headless', '--renderer', 'opengl'])).stdout, SYSTEM_DRIVER)

  const angleRun = await runGame(['--gl-driver', 'angle'])
  assert.match(angleRun.stderr, /Cannot compile @kmamal\/gl\. This system is missing a C\+\+ compiler/)
  assert.equal(angleRun.status, 1)
  assert.deepEqual(requests, ['gl'])

  assert.match((await runGame([], (await serveReleases(t)).env)).stdout, /^ANGLE/)
})

testWithDisplay('a server that hangs delays only the first run', async (t) => {
  const { runGame } = await createGame(t, [], () => new Promise(() => {}))
  const firstRun = await runGame([], { CNA_DOWNLOAD_TIMEOUT: '0.2' })
  assert.match(firstRun.stderr, /no data for 0\.2 s.*Cannot compile @kmamal\/sdl.*npx cna-run setup/s)
  const { status, stderr } = await runGame()
  assert.match(stderr, /An earlier attempt failed.*npx cna-run setup/s)
  assert.doesNotMatch(stderr, /downloading/)
  assert.equal(status, 1)
})

testWithDisplay('a run downloads only the addons that it needs', async (t) => {
  const { runGame, requests } = await createGame(t, [])
  assert.equal((await runGame(['--headless'])).status, 0)
  assert.deepEqual(requests, [])
  assert.match((await runGame(['--headless', '--gl-driver', 'system'])).stdout, SYSTEM_DRIVER)
  assert.match((await runGame(['--renderer', 'software'])).stdout, /software/)
  assert.deepEqual(requests, ['sdl'])
})

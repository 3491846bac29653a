// Opens real windows on any desktop. On macOS and Windows they appear on the screen, so CNA_TEST_SMOKE must be set.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, describe, type TestContext, test } from 'node:test'
import { addonNames } from '../../native-platform/addons/addons.ts'
import { canLoadAddon } from '../../native-platform/addons/loadAddon.ts'
import { getPackageFilePath } from '../../native-platform/node/packageFiles.ts'
import { decodeImage } from '../support/codecs.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { skipWithoutDisplay, startXServer } from '../support/display.ts'
import { createTemporaryDirectory, Project } from '../support/Project.ts'
import { emptyMirrorUrl } from '../support/serveReleases.ts'

const GAME = `import { Color, Game, GraphicsDeviceManager, Rectangle, SpriteBatch, Texture2D } from 'cna-run'
export default class extends Game {
  graphics = new GraphicsDeviceManager(this)
  loadContent() {
    this.batch = new SpriteBatch(this.graphicsDevice)
    this.texture = new Texture2D(this.graphicsDevice, 1, 1)
    this.texture.setData([Color.White])
  }
  draw() {
    const device = this.graphicsDevice
    const { width, height } = device.viewport
    device.clear(Color.Blue)
    this.batch.begin()
    this.batch.draw(this.texture, new Rectangle(0, 0, width / 2, height / 2), Color.Red)
    this.batch.draw(this.texture, new Rectangle(width / 2, height / 2, width / 2, height / 2), Color.Lime)
    this.batch.end()
    const pixels = new Uint8Array(width * height * 4)
    device.getBackBufferData(pixels)
    const cornerIndices = [0, width - 1, width * (height - 1), width * height - 1]
    this.corners = cornerIndices.map((index) => [...pixels.subarray(index * 4, index * 4 + 3)])
  }
  onExiting() {
    console.log(JSON.stringify({ corners: this.corners, driver: this.graphicsDevice.adapter.description }))
  }
}`
const [RED, GREEN, BLUE] = ['255,0,0', '0,255,0', '0,0,255']

const isLinux = process.platform === 'linux'
// Outside CI, a Linux machine may lack the addon or Xvfb.
const isRequested = process.env.CNA_TEST_SMOKE && (process.env.CI || canLoadAddon('sdl'))

describe('a real window', { skip: !isRequested && skipWithoutDisplay }, () => {
  /** The cache has this machine's addons, and nothing can be downloaded. */
  const env: NodeJS.ProcessEnv = { CNA_ADDON_MIRROR: emptyMirrorUrl, SDL_AUDIODRIVER: 'dummy' }
  before(async () => {
    if (isLinux) await startXServer()
    const project = new Project()
    project.addAddons(addonNames.filter((name) => name === 'sdl' || canLoadAddon(name)))
    Object.assign(env, { CNA_CACHE_DIR: project.cache, CNA_PLATFORM: 'sdl' })
  })

  const runGame = (t: TestContext, ...flags: string[]) =>
    runCommand(createDirectoryWithFiles(t, { 'game.ts': GAME }), ['game.ts', '--frames', '10', ...flags], env)

  function assertDrawn(t: TestContext, { status, stdout, stderr }): void {
    assert.equal(status, 0, stderr)
    const { corners, driver } = JSON.parse(stdout.trim().split('\n').at(-1))
    t.diagnostic(driver)
    assert.deepEqual(corners.map(String), [RED, BLUE, BLUE, GREEN])
  }

  test('draws with the default renderer', async (t) => assertDrawn(t, await runGame(t)))

  test('draws with the software renderer', async (t) => assertDrawn(t, await runGame(t, '--renderer', 'software')))

  for (const driver of ['system', 'angle']) {
    const skip = driver === 'angle' && !canLoadAddon('gl') && '@kmamal/gl has no binary for this Node.js'
    test(`draws with the ${driver} OpenGL driver`, { skip }, async (t) => {
      const result = await runGame(t, '--gl-driver', driver)
      // Linux has Mesa, but a macOS or Windows machine without a GPU may have no OpenGL driver.
      if (!isLinux && result.status === 1 && /OpenGL driver, selected by .* did not start/.test(result.stderr))
        return t.skip(result.stderr.trim())
      assertDrawn(t, result)
    })
  }

  test('the samples draw through OpenGL with no ANGLE and no compiler', { skip: !isLinux }, async () => {
    const project = new Project()
    project.addAddons(['sdl'])
    const bareEnv = { ...env, CNA_CACHE_DIR: project.cache, PATH: '', XDG_DATA_HOME: createTemporaryDirectory('saves') }
    for (const sample of ['platformer', 'shooter', 'tower-defence']) {
      const path = join(project.directory, `${sample}.png`)
      const args = [
        getPackageFilePath(`samples/${sample}`),
        '--renderer',
        'opengl',
        '--frames',
        '5',
        '--screenshot',
        path,
      ]
      const { status, stderr } = await runCommand(project.directory, args, bareEnv)
      assert.equal(status, 0, stderr)
      const colors = new Set(new Uint32Array(Uint8Array.from(decodeImage(readFileSync(path)).pixels).buffer))
      // The platformer, which has the smallest palette, draws 9 colours.
      assert.ok(colors.size > 5, `${sample} drew ${colors.size} colours`)
    }
  })
})

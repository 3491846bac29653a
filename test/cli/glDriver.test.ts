import assert from 'node:assert/strict'
import { join } from 'node:path'
import { type TestContext, test } from 'node:test'
import { Game } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { getGlDriverOrder, probeGlDriver } from '../../src/glDrivers.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { testWithDisplay } from '../support/display.ts'
import { packAndIsolate, runPacked, skipWithoutAddons } from '../support/packedGame.ts'

const ANGLE = /^ANGLE /
const SYSTEM = /^(?!ANGLE).*, OpenGL \d/

const GAME = `import { Game, GraphicsDeviceManager } from 'cna-run'
export default class extends Game {
  graphics = Object.assign(new GraphicsDeviceManager(this), { preferredBackBufferWidth: 64 })
  loadContent() { console.log(this.graphicsDevice.adapter.description) }
}`

/** Makes `new WebGLRenderingContext` throw, as it does when ANGLE has no usable back end. */
const BREAK_ANGLE = `const Module = require('node:module')
const load = Module._load
Module._load = function (name, ...rest) {
  if (!name.endsWith('webgl.node')) return load.call(this, name, ...rest)
  return { WebGLRenderingContext: class { constructor() { throw new Error('Error creating WebGLContext') } } }
}`

function createProject(t: TestContext, config?: object): string {
  const files = { 'game.ts': GAME, 'package.json': '{}', 'break.cjs': BREAK_ANGLE }
  return createDirectoryWithFiles(t, { ...files, ...(config && { 'cna.json': JSON.stringify(config) }) })
}

const createPreloadEnvironment = (directory: string, file: string) => ({
  NODE_OPTIONS: `--require ${JSON.stringify(join(directory, file))}`,
})

const runOneFrame = (directory: string, flags: string[] = [], env = {}) =>
  runCommand(directory, ['game.ts', '--frames=1', ...flags], env)

async function assertDriver(run: ReturnType<typeof runCommand>, description: RegExp): Promise<void> {
  const { status, stdout, stderr } = await run
  assert.deepEqual([status, stderr], [0, ''])
  assert.match(stdout, description)
}

test('macOS prefers the system driver, and other systems prefer ANGLE', () => {
  assert.deepEqual(
    (['darwin', 'linux', 'win32'] as const).map((platform) => getGlDriverOrder(platform).join()),
    ['system,angle', 'angle,system', 'angle,system'],
  )
})

testWithDisplay('probeGlDriver describes each driver', () => {
  assert.match(probeGlDriver('angle'), ANGLE)
  assert.match(probeGlDriver('system'), SYSTEM)
})

testWithDisplay('--gl-driver overrides CNA_GL_DRIVER, which overrides cna.json and the default', async (t) => {
  await assertDriver(runOneFrame(createProject(t)), ANGLE)
  const directory = createProject(t, { glDriver: 'system' })
  await assertDriver(runOneFrame(directory), SYSTEM)
  await assertDriver(runOneFrame(directory, [], { CNA_GL_DRIVER: 'angle' }), ANGLE)
  await assertDriver(runOneFrame(directory, ['--gl-driver=system', '--headless'], { CNA_GL_DRIVER: 'angle' }), SYSTEM)
  // The configured driver does not make a headless run need a display.
  await assertDriver(runOneFrame(directory, ['--headless']), /^Null renderer/)
})

testWithDisplay('the test kit takes the driver from its option or from cna.json', (t) => {
  const directory = createProject(t, { glDriver: 'system' })
  for (const [options, description] of [
    [{ renderer: 'opengl' }, SYSTEM],
    [{ glDriver: 'angle' }, ANGLE],
  ]) {
    using play = startGame(Game, { directory, ...options })
    assert.match(play.game.graphicsDevice.adapter.description, description)
  }
})

testWithDisplay('a pack uses the driver in cna.json, unless the player overrides it', async (t) => {
  const executable = join(await packAndIsolate(createProject(t, { glDriver: 'angle' }), 'game.ts'), 'game')
  const env = { DISPLAY: process.env.DISPLAY, SDL_AUDIODRIVER: 'dummy' }
  assert.match((await runPacked(executable, ['--frames=1'], env)).output, ANGLE)
  assert.match((await runPacked(executable, ['--frames=1', '--gl-driver=system'], env)).output, SYSTEM)
})

test('a pack without ANGLE rejects --gl-driver=angle', { skip: skipWithoutAddons }, async (t) => {
  const executable = join(await packAndIsolate(createProject(t), 'game.ts'), 'game')
  assert.deepEqual(await runPacked(executable, ['--frames=1', '--gl-driver=angle']), {
    status: 2,
    output: 'cna-run: this pack has no usable angle OpenGL driver. Use --gl-driver system.\n',
  })
})

test('an invalid driver name is an error that names its source and the valid names', async (t) => {
  const directory = createProject(t)
  const failures = [
    [directory, ['--gl-driver=vulkan'], {}, 2, /--gl-driver must be one of .*angle.*, not 'vulkan'/],
    [directory, [], { CNA_GL_DRIVER: 'Angle' }, 2, /CNA_GL_DRIVER must be one of .*system.*, not 'Angle'/],
    [directory, ['--gl-driver=angle', '--renderer=null'], {}, 2, /--gl-driver requires the opengl renderer/],
    [createProject(t, { glDriver: 'es' }), [], {}, 1, /cna\.json: glDriver must be one of 'angle', 'system', not 'es'/],
  ]
  for (const [cwd, flags, env, expectedStatus, message] of failures) {
    const { status, stderr } = await runOneFrame(cwd, ['--headless', ...flags], env)
    assert.equal(status, expectedStatus)
    assert.match(stderr, message)
  }
  assert.throws(() => startGame(Game, { glDriver: 'webgl' }), /glDriver option .* must be one of .*, not 'webgl'/)
})

testWithDisplay('the system driver replaces an ANGLE that fails, unless ANGLE was selected', async (t) => {
  const directory = createProject(t)
  const env = createPreloadEnvironment(directory, 'break.cjs')
  await assertDriver(runOneFrame(directory, ['--record=run.rec'], env), SYSTEM)
  // The recorded run created two windows, and the replay creates one.
  await assertDriver(runCommand(directory, ['game.ts', '--replay=run.rec', '--headless']), /^Null renderer/)

  const { status, stdout, stderr } = await runOneFrame(directory, [], { ...env, CNA_GL_DRIVER: 'angle' })
  assert.deepEqual([status, stdout], [1, ''])
  assert.match(stderr, /The angle OpenGL driver, selected by CNA_GL_DRIVER, did not start/)
})

testWithDisplay('a selected system driver that fails does not fall back to the software renderer', async (t) => {
  const env = { LIBGL_DRIVERS_PATH: '/nonexistent', GALLIUM_DRIVER: 'none' }
  const { status, stdout, stderr } = await runOneFrame(createProject(t, { glDriver: 'system' }), [], env)
  assert.deepEqual([status, stdout], [1, ''])
  assert.match(stderr, /The system OpenGL driver, selected by glDriver in cna\.json, did not start: .*no OpenGL driver/)
})

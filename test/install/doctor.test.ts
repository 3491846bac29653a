import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { getPackageFilePath } from '../../native-platform/node/packageFiles.ts'
import { testWithDisplay } from '../support/display.ts'
import { createTemporaryDirectory, Project } from '../support/Project.ts'

function runDoctor(env: NodeJS.ProcessEnv, cwd?: string) {
  return spawnSync(process.execPath, [getPackageFilePath('bin/cna-run.js'), 'doctor'], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, SDL_AUDIODRIVER: 'dummy', ...env },
  })
}

/** Returns the environment variables that make the probes that match `probePattern` run `code` first. */
function injectFault(probePattern: string, code: string): NodeJS.ProcessEnv {
  const file = join(createTemporaryDirectory('preload'), 'injectedFault.cjs')
  writeFileSync(file, `if (/^(${probePattern})$/.test(process.argv[2])) ${code}`)
  return { NODE_OPTIONS: `--require ${JSON.stringify(file)}` }
}

testWithDisplay('doctor reports the addons, the display, both GL drivers and audio', () => {
  const { status, stdout } = runDoctor({})
  assert.match(stdout, /^@kmamal\/sdl +ok +SDL 2\.\d+\.\d+, .*sdl\.node$/m)
  assert.match(stdout, /^@kmamal\/gl +ok +.*webgl\.node$/m)
  assert.match(stdout, /^Display +ok +1280x720$/m)
  assert.match(stdout, /^GL angle +ok +ANGLE \(.+\)$/m)
  assert.match(stdout, /^GL system +ok +.+, OpenGL \d\.\d/m)
  assert.match(stdout, /^Renderer +ok +opengl, with the angle driver$/m)
  assert.match(stdout, /^Audio +ok +dummy, /m)
  assert.equal(status, 0)
})

testWithDisplay('a missing display or audio device is not a failure', () => {
  const { status, stdout } = runDoctor({ DISPLAY: undefined, SDL_AUDIODRIVER: 'no-such-driver' })
  assert.match(stdout, /^Display +absent +DISPLAY is not set/m)
  assert.match(stdout, /^Audio +absent +.*Games run silently/m)
  assert.match(stdout, /only with --headless/)
  assert.equal(status, 0)
})

testWithDisplay('a display that cannot be opened is a failure', () => {
  const { status, stdout } = runDoctor({ DISPLAY: 'no display' })
  assert.match(stdout, /^Display +FAILED +.*the X display no display does not respond/m)
  assert.equal(status, 1)
})

testWithDisplay('a missing ANGLE is a failure only for a game that selects it', () => {
  const project = new Project()
  project.addAddons(['sdl'])
  const { status, stdout } = runDoctor({ CNA_CACHE_DIR: project.cache }, project.directory)
  assert.match(stdout, /^@kmamal\/gl +absent +.*setup --gl-driver angle/m)
  assert.match(stdout, /^Renderer +ok +opengl, with the system driver$/m)
  assert.equal(status, 0)

  project.writeFile('cna.json', '{ "glDriver": "angle" }')
  const withAngle = runDoctor({ CNA_CACHE_DIR: project.cache }, project.directory)
  assert.match(withAngle.stdout, /^Renderer +FAILED +.*selected by glDriver in cna\.json/m)
  assert.match(withAngle.stdout, /in a window with --gl-driver system or --renderer software/)
  assert.equal(withAngle.status, 1)
})

testWithDisplay('a crash of both drivers is reported, and the remaining probes still run', () => {
  const { status, stdout } = runDoctor(injectFault('angle|system|renderer', "process.kill(process.pid, 'SIGKILL')"))
  assert.match(stdout, /^GL angle +FAILED +crashed with SIGKILL\nGL system +FAILED +crashed with SIGKILL$/m)
  assert.match(stdout, /^Audio +ok/m)
  assert.match(stdout, /in a window with --renderer software/)
  assert.equal(status, 1)
})

testWithDisplay('an addon that does not load is reported with the reason and the fix', () => {
  const { status, stdout } = runDoctor(injectFault('sdl', "process.dlopen = () => { throw new Error('no libSDL2') }"))
  assert.match(stdout, /^@kmamal\/sdl +FAILED +.*no libSDL2.*npx cna-run setup/m)
  assert.match(stdout, /^Display +absent +needs @kmamal\/sdl$/m)
  assert.equal(status, 1)
})

import assert from 'node:assert/strict'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { basename, delimiter, dirname, join } from 'node:path'
import { before, describe, test } from 'node:test'
import koffi from 'koffi'
import { getCacheDirectory, getPinnedVersion } from '../../native-platform/addons/addons.ts'
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { skipWithoutDisplay, waitUntil } from '../support/display.ts'
import { createMockCommands, createTemporaryDirectory, Project } from '../support/Project.ts'
import { createReleaseArchive, createWorkingRelease, serveReleases } from '../support/serveReleases.ts'

// These tests copy the machine's installed addons, so they have the same requirements as the window tests.
describe('cna-run setup', { skip: skipWithoutDisplay }, () => {
  const [sdl, gl] = [basename(getCacheDirectory('sdl')), basename(getCacheDirectory('gl'))]
  let project: Project
  before(async () => {
    project = await Project.install()
  })

  /** Returns the variables for a new cache that contains `addons`, and a new `TMPDIR` whose path has a space. */
  function createEnvironment(...addons: ('sdl' | 'gl')[]) {
    const env = { CNA_CACHE_DIR: createTemporaryDirectory('cache'), TMPDIR: createTemporaryDirectory('tmp') }
    project.addAddons(addons, env.CNA_CACHE_DIR)
    return env
  }

  const listBuildDirectories = (pid: number | undefined) =>
    readdirSync('/tmp').filter((name) => name.startsWith(`cna-run-build-${pid}-`))

  test('does nothing when both addons load', async () => {
    const { status, output } = await project.runCommand(['setup'], createEnvironment('sdl', 'gl'))
    assert.equal(status, 0, output)
    assert.match(output, /^@kmamal\/sdl is ready: .*\n@kmamal\/gl is ready: .*\n$/)
  })

  test('npm installs only the known install scripts, and each of them finds its prebuilt binary', () => {
    const { packages } = JSON.parse(readFileSync(join(project.directory, 'package-lock.json'), 'utf8'))
    const paths = Object.keys(packages).filter((path) => packages[path].hasInstallScript)
    const expectedPaths = ['@julusian/freetype2', 'esbuild', 'koffi'].map((name) => `node_modules/${name}`)
    assert.deepEqual(paths, expectedPaths)
    for (const path of paths) assert.equal(existsSync(join(project.directory, path, 'build')), false, path)
  })

  test('a package that is installed beside the game is used, if it has the pinned version', async (t) => {
    const packageDirectory = join(project.directory, 'node_modules/@kmamal/gl')
    t.after(() => rmSync(packageDirectory, { recursive: true }))
    cpSync(dirname(loadAddon('gl').path), join(packageDirectory, 'dist'), { recursive: true })
    for (const version of [getPinnedVersion('gl'), '8.0.0']) {
      writeFileSync(join(packageDirectory, 'package.json'), JSON.stringify({ version }))
      const { output } = await project.runCommand(['setup'], createEnvironment('sdl'))
      assert.equal(output.includes(`is ready: ${packageDirectory}`), version !== '8.0.0', output)
    }
  })

  test('succeeds without ANGLE, does not compile it, and retries its download every time', async (t) => {
    const env = createEnvironment('sdl')
    const mirror = await serveReleases(t, (name) =>
      mirror.requests.length > 1 ? createWorkingRelease(name) : undefined,
    )
    const { status, output } = await project.runCommand(['setup'], { ...env, ...mirror.env })
    assert.equal(status, 0, output)
    assert.match(output, /HTTP status 404\. Games use the system OpenGL driver instead/)
    assert.doesNotMatch(output, /compiling|gl is ready/)
    assert.match((await project.runCommand(['setup'], { ...env, ...mirror.env })).output, /gl is ready/)
    assert.deepEqual(readdirSync(env.CNA_CACHE_DIR).sort(), [gl, sdl])
  })

  test('--gl-driver system installs only SDL, and any other argument is a usage error', async (t) => {
    const mirror = await serveReleases(t)
    const env = { ...createEnvironment(), ...mirror.env }
    assert.equal((await project.runCommand(['setup', '--gl-driver', 'system'], env)).status, 0)
    for (const args of [['--gl-driver', 'vulkan'], ['angle']]) {
      const { status, output } = await project.runCommand(['setup', ...args], env)
      assert.equal(status, 2, output)
      assert.ok(output.includes(`'${args.at(-1)}'`), output)
    }
    assert.deepEqual(mirror.requests, ['sdl'])
  })

  test('compiles SDL when the download does not load, in paths with spaces', async (t) => {
    const env = createEnvironment('gl')
    const corruptRelease = createTemporaryDirectory('release')
    writeFileSync(join(corruptRelease, 'sdl.node'), 'not a library')
    const github = await serveReleases(t, () => createReleaseArchive(corruptRelease))
    const { child, ended } = project.startCommand(['setup'], { ...env, ...github.env })
    const { status, output } = await ended
    assert.equal(status, 0, output)
    assert.match(output, /compiling @kmamal\/sdl/)
    assert.deepEqual(readdirSync(env.CNA_CACHE_DIR).sort(), [gl, `${sdl}-compiled`])
    assert.deepEqual(listBuildDirectories(child.pid), [])
    assert.match((await project.runCommand(['doctor'], env)).output, /@kmamal\/sdl +ok +SDL 2\./)
    // Every Node.js version shares this binary, so it must not require the running version's Node-API.
    const library = koffi.load(join(env.CNA_CACHE_DIR, `${sdl}-compiled`, 'sdl.node'))
    assert.equal(library.func('int node_api_module_get_api_version_v1()')(), 8)
  })

  test('two concurrent runs replace a corrupt addon once, and both succeed', async (t) => {
    const env = createEnvironment('gl')
    mkdirSync(join(env.CNA_CACHE_DIR, sdl))
    writeFileSync(join(env.CNA_CACHE_DIR, sdl, 'sdl.node'), 'not a library')
    const github = await serveReleases(t, async (name) => {
      await waitUntil('the other process to wait for the lock', () =>
        processes.some(({ output }) => output().includes('waiting for another')),
      )
      return createWorkingRelease(name)
    })
    const processes = [1, 2].map(() => project.startCommand(['setup'], { ...env, ...github.env }))
    for (const { status, output } of await Promise.all(processes.map(({ ended }) => ended)))
      assert.equal(status, 0, output)
    assert.deepEqual(github.requests, ['sdl'])
    assert.deepEqual(readdirSync(env.CNA_CACHE_DIR).sort(), [gl, sdl])
  })

  test('an interrupt stops the compiler and removes the temporary files', async () => {
    const env = createEnvironment('gl')
    const pidFile = join(env.TMPDIR, 'pid')
    const bin = createMockCommands({ 'g++': `echo $$ > "${pidFile}"; exec sleep 600` })
    const { child, ended } = project.startCommand(['setup'], {
      ...env,
      CXX: 'g++',
      PATH: bin + delimiter + process.env.PATH,
    })
    const compilerPid = await waitUntil(
      'the compiler',
      () => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')),
      480_000,
    )
    child.kill('SIGINT')
    assert.equal((await ended).status, 130)
    assert.deepEqual(readdirSync(env.CNA_CACHE_DIR).sort(), [gl, `${sdl}.failed`])
    assert.deepEqual(listBuildDirectories(child.pid), [])
    // A process that has exited has no command line, even before it is reaped.
    await waitUntil('the compiler to exit', () =>
      readFile(`/proc/${compilerPid}/cmdline`, 'utf8').then(
        (line) => !line,
        () => true,
      ),
    )
  })

  test('the next run succeeds and cleans up after a killed run', async (t) => {
    const env = createEnvironment('gl')
    const stalledServer = await serveReleases(t, () => new Promise(() => {}))
    const { child, ended } = project.startCommand(['setup'], { ...env, ...stalledServer.env })
    await waitUntil('the download', () => stalledServer.requests.length > 0, 480_000)
    child.kill('SIGKILL')
    await ended
    assert.ok(existsSync(join(env.CNA_CACHE_DIR, `${sdl}.new`)))

    const { status, output } = await project.runCommand(['setup'], { ...env, ...(await serveReleases(t)).env })
    assert.equal(status, 0, output)
    assert.deepEqual(readdirSync(env.CNA_CACHE_DIR).sort(), [gl, sdl])
  })

  test('names all missing system packages in one command, and installs none', async () => {
    const env = createEnvironment()
    const markerPath = join(env.TMPDIR, 'called')
    const bin = createMockCommands({ 'apt-get': `echo > "${markerPath}"`, npm: 'exit 0' })
    const { status, output } = await project.runCommand(['setup', '--gl-driver', 'angle'], { ...env, PATH: bin })
    assert.equal(status, 1, output)
    const packages = 'build-essential python3 pkg-config libsdl2-dev libx11-dev libxi-dev libxext-dev libgl-dev'
    assert.ok(output.includes(`apt-get install ${packages}\n`), output)
    assert.equal(existsSync(markerPath), false)
  })

  // A full build of gl takes minutes. The build calls `python` before it first calls the compiler.
  test('starts compiling gl with only python3, and reports a compiler error with its log', async () => {
    const env = createEnvironment('sdl')
    const bin = createMockCommands({ python: 'exit 127', 'g++': 'echo "error: this compiler is broken" >&2; exit 1' })
    const { status, output } = await project.runCommand(['setup', '--gl-driver', 'angle'], {
      ...env,
      CXX: 'g++',
      PATH: bin + delimiter + process.env.PATH,
    })
    assert.equal(status, 1, output)
    assert.match(output, /@kmamal\/gl did not compile:\n {2}error: this compiler is broken/)
    const logPath = join(env.CNA_CACHE_DIR, `${gl}.log`)
    assert.ok(output.includes(logPath), output)
    assert.match(readFileSync(logPath, 'utf8'), /this compiler is broken/)
  })

  test('reports that npm cannot fetch the package', async () => {
    const bin = createMockCommands({ npm: 'echo "npm error network is down"; exit 1' })
    const { status, output } = await project.runCommand(['setup'], {
      ...createEnvironment(),
      PATH: bin + delimiter + process.env.PATH,
    })
    assert.equal(status, 1, output)
    assert.match(output, /npm could not fetch @kmamal\/sdl:\n {2}npm error network is down/)
  })

  test('names CNA_CACHE_DIR when the cache cannot be written', async () => {
    project.writeFile('a file', '')
    const { status, output } = await project.runCommand(['setup'], {
      CNA_CACHE_DIR: join(project.directory, 'a file', 'cache'),
    })
    assert.equal(status, 1, output)
    assert.match(output, /Cannot write to .*Set CNA_CACHE_DIR/)
  })
})

import assert from 'node:assert/strict'
import { execSync } from 'node:child_process'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { before, describe, test } from 'node:test'
import { requireLazily } from '../../native-platform/node/packageFiles.ts'
import {
  captureScreenshot,
  closeWindow,
  focusWindow,
  listWindows,
  runXdotool,
  testWithDisplay,
  waitUntil,
} from '../support/display.ts'
import {
  createGitRepository,
  createTemporaryDirectory,
  getPackageTarball,
  NO_COMPILER_ENV,
  Project,
  type RunningProcess,
} from '../support/Project.ts'
import { serveReleases } from '../support/serveReleases.ts'

const cornflowerBlue = [100, 149, 237]
const heroRed = [200, 30, 40]

/** The example is stored as a .txt file so that the formatter does not modify it. */
function addExample(project: Project): void {
  project.writeFile('game.ts', readFileSync(new URL('firstExample/game.ts.txt', import.meta.url)))
  project.writeFile('Content/hero.png', readFileSync(new URL('firstExample/Content/hero.png', import.meta.url)))
  project.writeFile(
    'watched.ts',
    `import MyGame from './game.ts'
    export default class extends MyGame {
      updates = 0
      override update(gameTime) { this.updates++; super.update(gameTime) }
      override unloadContent() { console.log('unloaded after', this.updates) }
    }`,
  )
}

async function waitForWindow({ child, output }: RunningProcess): Promise<string> {
  const findFirstWindow = async () => {
    assert.equal(child.exitCode, null, output())
    return (await listWindows()).at(0)
  }
  // The first run installs both addons before it opens a window.
  return (await waitUntil('the window', findFirstWindow, 480_000)).id
}

/** Returns the column of the sprite's left edge on the screen, or -1 until the game has drawn. */
async function findHeroColumn(window: string): Promise<number> {
  const screenshot = await captureScreenshot(window)
  if (String(screenshot.getPixel(0, 0)) !== String(cornflowerBlue)) return -1
  return Array.from({ length: screenshot.width }, (_, x) => String(screenshot.getPixel(x, 110))).indexOf(
    String(heroRed),
  )
}

for (const [name, createSource] of [
  ['a packed tarball', getPackageTarball],
  ['a git URL', createGitRepository],
] as const) {
  describe(`the first example, installed from ${name} with no GitHub and no compiler`, () => {
    let project: Project
    before(async () => {
      project = await Project.install(createSource())
      addExample(project)
    })

    test('runs headless with neither native package', async () => {
      for (const addonName of ['sdl', 'gl'])
        assert.ok(!existsSync(join(project.directory, 'node_modules/@kmamal', addonName)))
      assert.deepEqual(await project.runShell('npx --loglevel=error cna-run game.ts --headless --frames 600'), {
        status: 0,
        output: '',
      })
      assert.deepEqual(await project.runCommand(['watched.ts', '--headless', '--frames', '600']), {
        status: 0,
        output: 'unloaded after 600\n',
      })
    })

    testWithDisplay('installs its addons on the first run, moves with a key and closes cleanly', async (t) => {
      const github = await serveReleases(t)
      const env = { ...github.env, DISPLAY: process.env.DISPLAY }
      const game = project.startCommand(['game.ts'], env)
      t.after(() => game.child.kill())
      const window = await waitForWindow(game)
      assert.deepEqual(github.requests, ['sdl', 'gl'], game.output())
      await focusWindow(window)
      await waitUntil('the sprite at its start', async () => (await findHeroColumn(window)) === 100)
      // The key is released before each capture, so the sprite cannot leave the window during a slow capture.
      await waitUntil('the sprite to move right', async () => {
        await runXdotool('key', 'Right')
        return (await findHeroColumn(window)) > 110
      })
      await closeWindow(window)
      assert.equal((await game.ended).status, 0, game.output())

      const instrumentedGame = project.startCommand(['watched.ts'], env)
      t.after(() => instrumentedGame.child.kill())
      const secondWindow = await waitForWindow(instrumentedGame)
      await waitUntil('the sprite', async () => (await findHeroColumn(secondWindow)) === 100)
      await closeWindow(secondWindow)
      const { status, output } = await instrumentedGame.ended
      assert.equal(status, 0, output)
      assert.match(output, /^unloaded after \d+\n$/)
    })

    test('type-checks against the published types under strict tsc', async () => {
      project.writeFile(
        'types.mts',
        `import { type Game, Vector2 } from 'cna-run'
        import { startGame } from 'cna-run/testing'
        import MyGame from './example.mts'
        export const game: Game = startGame(MyGame).game
        // @ts-expect-error: the parameters are typed, not any
        new Vector2('1', 2)`,
      )
      project.writeFile('example.mts', readFileSync(join(project.directory, 'game.ts')))
      const compilerOptions = {
        strict: true,
        noImplicitOverride: true,
        skipLibCheck: false,
        module: 'nodenext',
        target: 'es2022',
        types: [],
        allowImportingTsExtensions: true,
        noEmit: true,
      }
      project.writeFile('check/tsconfig.json', JSON.stringify({ compilerOptions, files: ['../types.mts'] }))
      const tsc = join(dirname(requireLazily.resolve('typescript/package.json')), 'bin/tsc')
      assert.deepEqual(await project.runShell(`node "${tsc}" --project check`), { status: 0, output: '' })
    })
  })
}

test('npx runs the first example in a directory where nothing is installed', async () => {
  const project = new Project()
  addExample(project)
  // npx installs into npm's cache. This temporary cache shares only the downloads of the user's cache.
  const cache = createTemporaryDirectory('npm cache')
  const downloads = join(execSync('npm config get cache', { encoding: 'utf8' }).trim(), '_cacache')
  if (existsSync(downloads)) symlinkSync(downloads, join(cache, '_cacache'), 'junction')
  const { status, output } = await project.runShell(
    `npx --yes --cache="${cache}" "file:${getPackageTarball()}" watched.ts --headless --frames 600`,
    NO_COMPILER_ENV,
  )
  assert.equal(status, 0, output)
  assert.match(output, /^unloaded after 600$/m)
  assert.ok(!existsSync(join(project.directory, 'node_modules')))
})

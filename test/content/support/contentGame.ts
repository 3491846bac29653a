import assert from 'node:assert/strict'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { TestContext } from 'node:test'
import { ContentLoadException, Game, GraphicsDeviceManager, type Texture2D } from 'cna-run'
import { type StartOptions, startGame } from 'cna-run/testing'
import { encodePng } from '../../support/codecs.ts'

type Files = Record<string, string | Uint8Array>

class SmallGame extends Game {
  graphics = Object.assign(new GraphicsDeviceManager(this), {
    preferredBackBufferWidth: 16,
    preferredBackBufferHeight: 16,
  })
}

/** Starts a game whose Content directory contains `files`. The game and the directory are removed after the test. */
export function startContentGame(t: TestContext, files: Files = {}, renderer: StartOptions['renderer'] = 'null') {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'cna-content-')))
  const writeFile = (name: string, data: string | Uint8Array): string => {
    const path = join(directory, 'Content', name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, data)
    return path
  }
  for (const [name, data] of Object.entries(files)) writeFile(name, data)
  const play = startGame(SmallGame, { renderer, directory })
  t.after(() => {
    play.dispose()
    rmSync(directory, { recursive: true })
  })
  const { game } = play
  return { play, game, content: game.content, device: game.graphicsDevice, directory, writeFile }
}

/** Creates a PNG file of one row of RGBA pixels. */
export function createPngRow(...pixels: number[][]): Uint8Array {
  return encodePng({ width: pixels.length, height: 1, pixels: Uint8Array.from(pixels.flat()) })
}

export function readTexels(texture: Texture2D, bytesPerTexel = 4): number[] {
  const data = new Uint8Array(texture.width * texture.height * bytesPerTexel)
  texture.getData(data)
  return [...data]
}

/** Asserts that `loadAsset` throws a `ContentLoadException` whose message matches every pattern. */
export function assertLoadThrows(loadAsset: () => unknown, ...patterns: RegExp[]): void {
  assert.throws(loadAsset, (error) => {
    assert.ok(error instanceof ContentLoadException, String(error))
    for (const pattern of patterns) assert.match(error.message, pattern)
    return true
  })
}

/** Intercepts notices until the test ends. The returned function lists those printed since its previous call. */
export function captureNotices(t: TestContext): () => string[] {
  const notices: string[] = []
  t.mock.method(console, 'error', (message: string) => notices.push(message))
  return () => notices.splice(0)
}

/** Asserts that `loadAsset` throws an error that matches `expected` and does not report a missing or corrupt file. */
export function assertUnsupported(loadAsset: () => unknown, expected: RegExp): void {
  assertLoadThrows(loadAsset, expected, /^(?!.*(corrupt|truncated|no such file|missing))/s)
}

/** Reads a file in test/content/fixtures. The README there describes each file. */
export function readFixture(name: string): Buffer {
  return readFileSync(new URL(`../fixtures/${name}`, import.meta.url))
}

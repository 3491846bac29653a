import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { decodeImage } from '../support/codecs.ts'
import { createDirectoryWithFiles, runCommand } from '../support/command.ts'
import { testWithDisplay } from '../support/display.ts'

const PROJECT_FILES = {
  'game.ts': `import { BlendState, Color, Game, Rectangle, SpriteBatch, Viewport } from 'cna-run'
    export default class extends Game {
      batch = new SpriteBatch(this.graphicsDevice)
      draw() {
        const device = this.graphicsDevice
        console.error(device.viewport.x, device.blendState === BlendState.Additive)
        device.clear(Color.Blue)
        device.viewport = new Viewport(400, 0, 400, 480)
        this.batch.begin({ blendState: BlendState.Additive })
        for (const x of [0, 20, 40]) this.batch.fillRectangle(new Rectangle(x, 0, 9, 9), Color.Red)
        this.batch.end()
      }
    }`,
}

test('headless, --stats prints a summary at the end', async (t) => {
  const { stdout } = await runCommand(createDirectoryWithFiles(t, PROJECT_FILES), [
    'game.ts',
    '--headless',
    '--frames=10',
    '--stats',
  ])
  assert.match(stdout, /^10 frames.*\nframe .*\nupdate .*\ndraw .*\n1 draw calls and 3 sprites a frame\nmemory \d+ MiB/)
})

testWithDisplay("in a window, --stats draws over the corner and restores the game's device state", async (t) => {
  const directory = createDirectoryWithFiles(t, PROJECT_FILES)
  const { stderr } = await runCommand(directory, ['game.ts', '--frames=3', '--stats', '--screenshot=a.png'])
  const { pixels } = decodeImage(readFileSync(join(directory, 'a.png')))
  const getPixel = (x, y) =>
    pixels
      .subarray(4 * (800 * y + x))
      .slice(0, 3)
      .join()
  assert.deepEqual([getPixel(1, 478), getPixel(8, 447), getPixel(1, 1)], ['0,0,65', '255,255,255', '0,0,255'])
  assert.equal(stderr, '0 false\n400 true\n400 true\n')
})

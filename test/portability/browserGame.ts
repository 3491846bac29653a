// The entry point of a browser bundle: every portable directory, and a game that uses the host seam.
import { softwareRenderer } from '../../renderers/software/index.ts'
import { SpriteBatch, Texture2D } from '../../src/graphics/index.ts'
import { Keyboard } from '../../src/input/index.ts'
import { Color, Rectangle } from '../../src/math/index.ts'
import { setHost } from '../../src/platform/currentHost.ts'
import { HeadlessPlatform } from '../../src/platform/index.ts'
import { MemoryHost } from '../../src/platform/MemoryHost.ts'
import { Game } from '../../src/runtime/index.ts'

class MovingSquareGame extends Game {
  x = 0
  batch = new SpriteBatch(this.graphicsDevice)
  texture = this.content.load(Texture2D, 'SPRITES/square')

  update(gameTime) {
    if (Keyboard.getState().getPressedKeys().length === 0) this.x++
    super.update(gameTime)
  }

  draw() {
    this.graphicsDevice.clear(Color.Navy)
    this.batch.begin()
    this.batch.draw(this.texture, new Rectangle(this.x, 0, 2, 2), Color.White)
    this.batch.end()
  }
}

/** Steps the game with `tgaBytes` as its texture, and returns the RGBA bytes of the first 6 pixels of the top row. */
export function stepGame(tgaBytes, frameCount) {
  setHost(new MemoryHost({ 'Content/sprites/square.tga': Uint8Array.from(tgaBytes) }))
  const game = new MovingSquareGame({ platform: new HeadlessPlatform(), renderer: softwareRenderer })
  game.graphicsDevice.preserveBackBuffer()
  for (let frame = 0; frame < frameCount; frame++) game.runOneFrame()
  const pixels = new Uint8Array(6 * 4)
  game.graphicsDevice.getBackBufferData(new Rectangle(0, 0, 6, 1), pixels, 0, pixels.length)
  game.dispose()
  return [...pixels]
}

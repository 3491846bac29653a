import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Color, Effect, Game, NotSupportedException, Rectangle, SpriteBatch } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { testWithDisplay } from '../../support/display.ts'

function drawWithShader({ graphicsDevice }: Game): void {
  const batch = new SpriteBatch(graphicsDevice)
  batch.begin({ effect: new Effect(graphicsDevice, 'void main() { gl_FragColor = vec4(1.0); }') })
  batch.fillRectangle(new Rectangle(0, 0, 4, 4), Color.White)
  batch.end()
}

test('the software renderer reports supportsShaders as false, and rejects a custom effect', () => {
  using play = startGame(Game, { renderer: 'software' })
  assert.equal(play.game.graphicsDevice.supportsShaders, false)
  assert.throws(() => drawWithShader(play.game), NotSupportedException)
})

for (const [renderer, registerTest] of [
  ['null', test],
  ['opengl', testWithDisplay],
] as const) {
  registerTest(`the ${renderer} renderer reports supportsShaders as true, and accepts a custom effect`, () => {
    using play = startGame(Game, { renderer })
    assert.equal(play.game.graphicsDevice.supportsShaders, true)
    drawWithShader(play.game)
    assert.equal(play.game.graphicsDevice.metrics.drawCalls, 1)
  })
}

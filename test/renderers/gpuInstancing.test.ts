// Sprites are drawn with instancing on a GPU, but not on Mesa's llvmpipe. This file overrides the driver's renderer
// string and reruns the sprite suites on the instanced path.
import assert from 'node:assert/strict'
import { BasicEffect, Color, Rectangle, SpriteSortMode, Vector2 } from 'cna-run'
import { GraphicsFixture } from '../graphics/GraphicsFixture.ts'
import { createRecordingFactory, type GlCall, testOnEachDriver } from '../support/glDrivers.ts'
import './contract.test.ts'
import '../graphics/referenceScenes.test.ts'
import '../graphics/SpriteBatch.test.ts'
import '../graphics/effects/Effect.test.ts'
import '../graphics/effects/stockEffects.test.ts'

process.env.force_gl_renderer = 'A graphics card'

testOnEachDriver('sprites are drawn with instancing on a GPU, interleaved with non-instanced draws', (driverName) => {
  const calls: GlCall[] = []
  using fixture = new GraphicsFixture(createRecordingFactory(driverName, calls))
  const whiteTexture = fixture.createTexture(Color.White)
  const effect = new BasicEffect(fixture.device)
  effect.vertexColorEnabled = true
  fixture.batch.begin()
  for (let i = 0; i < 5000; i++)
    fixture.batch.draw(whiteTexture, new Vector2(i % 32, 0), i < 4968 ? Color.Red : Color.Lime)
  fixture.batch.end()
  // With identity matrices the rectangle is in clip space, and covers the bottom right quadrant.
  fixture.batch.begin(SpriteSortMode.Deferred, null, null, null, null, effect)
  fixture.batch.draw(whiteTexture, new Rectangle(0, 0, 1, -1), Color.Blue)
  fixture.batch.end()
  fixture.batch.begin()
  fixture.batch.draw(whiteTexture, new Rectangle(0, 8, 4, 4), Color.Yellow)
  fixture.batch.end()

  assert.deepEqual(
    calls.filter(({ name }) => name === 'drawElementsInstanced').map(({ values }) => values[4]),
    [1260, 1260, 1260, 1220, 1],
  )
  assert.deepEqual(
    [fixture.readPixel(31, 0), fixture.readPixel(24, 24), fixture.readPixel(2, 10)],
    [Color.Lime, Color.Blue, Color.Yellow],
  )
})

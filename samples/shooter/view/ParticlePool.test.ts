import assert from 'node:assert/strict'
import { test } from 'node:test'
import { BlendState, Color, Game, SpriteBatch, Texture2D, Vector2 } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { MAX_PARTICLES, ParticlePool } from './ParticlePool.ts'

const EMITTER_POSITION = new Vector2(400, 240)

test('the particle count is limited to MAX_PARTICLES, and expired particles are released', () => {
  using play = startGame(Game)
  const particles = new ParticlePool(new Texture2D(play.game.graphicsDevice, 8, 8))
  particles.emit(EMITTER_POSITION, Color.Red, { count: 100, maxSpeed: 100, maxLifetimeSeconds: 10 })
  particles.emit(EMITTER_POSITION, Color.Red, { count: 2 * MAX_PARTICLES, maxSpeed: 100, maxLifetimeSeconds: 1 })
  assert.equal(particles.count, MAX_PARTICLES)
  particles.update(1.1)
  assert.equal(particles.count, 100)
})

test('updating and drawing 10,000 particles allocates no memory per particle', () => {
  using play = startGame(Game)
  const device = play.game.graphicsDevice
  const batch = new SpriteBatch(device)
  const particles = new ParticlePool(new Texture2D(device, 8, 8))
  particles.emit(EMITTER_POSITION, Color.Red, { count: 10_000, maxSpeed: 100, maxLifetimeSeconds: 1000 })
  const measureFrameAllocation = () => {
    const heapUsedBefore = process.memoryUsage().heapUsed
    particles.update(1 / 60)
    batch.begin({ blendState: BlendState.Additive })
    particles.draw(batch)
    batch.end()
    return process.memoryUsage().heapUsed - heapUsedBefore
  }
  // V8 boxes numbers until it has optimised the loops, and a garbage collection makes a frame's heap delta negative.
  const isAllocationFree = () =>
    Array.from({ length: 20 }, measureFrameAllocation).every((bytes) => bytes >= 0 && bytes < 4000)
  measureFrameAllocation()
  assert.equal(device.metrics.sprites, 10_000)
  for (let attempt = 0; !isAllocationFree(); attempt++)
    assert.ok(attempt < 50, `a frame still allocates ${measureFrameAllocation()} bytes`)
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  AlphaTestEffect,
  BasicEffect,
  Color,
  CompareFunction,
  DualTextureEffect,
  EffectMaterial,
  EnvironmentMapEffect,
  Matrix,
  SamplerState,
  SkinnedEffect,
  Vector3,
} from 'cna-run'
import { testOnEachDriver } from '../../support/glDrivers.ts'
import { startReferenceGame } from '../../support/referenceScenes.ts'
import { assertPixel, clearAndDrawSquare, createStripeTexture, drawSquare } from './drawing.ts'

for (const [renderer, registerTest] of [
  ['software', test],
  ['opengl', testOnEachDriver],
] as const) {
  registerTest(`unlit BasicEffect applies each change of its settings on ${renderer}`, () => {
    using play = startReferenceGame(renderer)
    const device = play.game.graphicsDevice
    const effect = new BasicEffect(device)
    effect.diffuseColor = new Vector3(0.8, 0.4, 0)
    effect.emissiveColor = new Vector3(0, 0, 0.2)
    clearAndDrawSquare(effect)
    assertPixel(device, 80, 60, [204, 102, 51])

    effect.alpha = 0.5
    effect.texture = createStripeTexture(device, new Color(255, 0, 255))
    effect.textureEnabled = true
    clearAndDrawSquare(effect)
    assertPixel(device, 80, 60, [102, 0, 26])

    // The square is 3 units from the camera, so the fog factor is 0.25.
    Object.assign(effect, { alpha: 1, fogEnabled: true, fogStart: 2, fogEnd: 6, fogColor: Vector3.UnitY })
    effect.view = Matrix.createTranslation(0, 0, -3)
    effect.projection = Matrix.createOrthographic(2, 2, 0, 10)
    clearAndDrawSquare(effect)
    assertPixel(device, 80, 60, [153, 64, 38])

    effect.world = Matrix.createTranslation(1, 0, -1)
    clearAndDrawSquare(effect)
    assertPixel(device, 70, 60, [0, 0, 0])
    assertPixel(device, 90, 60, [102, 128, 26])
  })

  registerTest(`a colour above 1 is clamped before texture modulation on ${renderer}`, () => {
    using play = startReferenceGame(renderer)
    const effect = new BasicEffect(play.game.graphicsDevice)
    effect.texture = createStripeTexture(effect.graphicsDevice, new Color(100, 100, 100))
    effect.textureEnabled = true
    effect.diffuseColor = new Vector3(2, 1, 0.5)
    clearAndDrawSquare(effect)
    assertPixel(effect.graphicsDevice, 80, 60, [100, 100, 50])
  })
}

test('a parameter change after apply has no effect until the next apply', () => {
  using play = startReferenceGame('software')
  const device = play.game.graphicsDevice
  const effect = new BasicEffect(device)
  effect.currentTechnique.passes[0].apply()
  effect.parameters.get('DiffuseColor').setValue(Color.Red)
  drawSquare(device)
  assertPixel(device, 80, 60, [255, 255, 255])
})

test('the software renderer rejects lighting and suggests the OpenGL renderer', () => {
  using play = startReferenceGame('software')
  const effect = new BasicEffect(play.game.graphicsDevice)
  effect.enableDefaultLighting()
  assert.throws(() => clearAndDrawSquare(effect), /--renderer opengl/)
})

testOnEachDriver('DualTextureEffect doubles the product of two textures, each with its own coordinates', () => {
  using play = startReferenceGame('opengl')
  const device = play.game.graphicsDevice
  const effect = new DualTextureEffect(device)
  device.samplerStates[0] = device.samplerStates[1] = SamplerState.PointClamp
  effect.texture = createStripeTexture(device, new Color(100, 50, 10), new Color(10, 50, 100))
  effect.texture2 = createStripeTexture(device, new Color(255, 255, 255), new Color(51, 102, 204))
  clearAndDrawSquare(effect)
  assertPixel(device, 40, 60, [40, 40, 16])
  assertPixel(device, 120, 60, [20, 100, 200])
})

testOnEachDriver('AlphaTestEffect draws only the pixels that pass each compare function', () => {
  using play = startReferenceGame('opengl')
  const device = play.game.graphicsDevice
  const effect = new AlphaTestEffect(device)
  device.samplerStates[0] = SamplerState.PointClamp
  effect.texture = createStripeTexture(device, ...[99, 100, 101].map((alpha) => new Color(255, 0, 0, alpha)))
  effect.referenceAlpha = 100
  const expectedPatterns = {
    Always: '111',
    Never: '000',
    Less: '100',
    LessEqual: '110',
    Equal: '010',
    GreaterEqual: '011',
    Greater: '001',
    NotEqual: '101',
  }
  for (const [name, pattern] of Object.entries(expectedPatterns)) {
    effect.alphaFunction = CompareFunction[name]
    clearAndDrawSquare(effect)
    for (const [i, x] of [20, 80, 140].entries()) assertPixel(device, x, 60, [255 * +pattern[i], 0, 0])
  }
})

testOnEachDriver('SkinnedEffect blends weightsPerVertex bones, and rotates the normals', () => {
  using play = startReferenceGame('opengl')
  const device = play.game.graphicsDevice
  const effect = new SkinnedEffect(device)
  effect.texture = createStripeTexture(device, Color.White)
  effect.directionalLight0.direction = Vector3.Forward
  effect.projection = Matrix.createOrthographic(2, 2, -1, 1)
  effect.setBoneTransforms(
    [
      [2, 0],
      [0, 2],
      [-4, 0],
      [0, -4],
    ].map(([x, y]) => Matrix.createTranslation(x, y, 0)),
  )
  for (const [weights, x, y] of [
    [1, 120, 60],
    [2, 120, 30],
    [4, 40, 90],
  ]) {
    effect.weightsPerVertex = weights
    clearAndDrawSquare(effect, 0.1, [0.25, 0.25, 0.25, 0.25])
    assertPixel(device, x, y, [255, 255, 255])
    assertPixel(device, 80, 60, [0, 0, 0])
  }

  // Rotated by 60 degrees about Y, the square is half as wide, and N dot L for a light from +X is sin(60).
  effect.setBoneTransforms([Matrix.createRotationY(Math.PI / 3)])
  effect.directionalLight0.direction = Vector3.Left
  clearAndDrawSquare(effect, 0.5)
  assertPixel(device, 98, 60, [221, 221, 221])
  assertPixel(device, 102, 60, [0, 0, 0])
})

test('stock effects have XNA defaults, and copy the values that are set and returned', () => {
  using play = startReferenceGame('null')
  const effect = new BasicEffect(play.game.graphicsDevice)
  assert.deepEqual([effect.alpha, effect.specularPower, effect.fogEnd, effect.lightingEnabled], [1, 16, 1, false])
  assert.deepEqual([effect.directionalLight0.enabled, effect.directionalLight1.enabled], [true, false])
  const world = Matrix.createScale(2)
  effect.world = world
  world.m11 = 9
  effect.world.m22 = 9
  assert.ok(effect.world.equals(Matrix.createScale(2)))
})

test('a clone has every setting of its source, and is usable after the source is disposed', () => {
  using play = startReferenceGame('null')
  const device = play.game.graphicsDevice
  const texture = createStripeTexture(device, Color.Red)
  const color = new Vector3(0.25, 0.5, 0.75)
  const settings = {
    ...{ world: Matrix.createScale(2), view: Matrix.createScale(3), projection: Matrix.createScale(4) },
    ...{ diffuseColor: color, emissiveColor: color, specularColor: color, ambientLightColor: color, fogColor: color },
    ...{ alpha: 0.5, specularPower: 3, fogStart: 2, fogEnd: 7, fresnelFactor: 2, environmentMapAmount: 0.5 },
    ...{ fogEnabled: true, lightingEnabled: true, textureEnabled: true, vertexColorEnabled: true },
    ...{ preferPerPixelLighting: true, weightsPerVertex: 2, referenceAlpha: 9, alphaFunction: CompareFunction.Less },
    ...{ texture, texture2: texture },
  }
  for (const EffectClass of [BasicEffect, AlphaTestEffect, DualTextureEffect, EnvironmentMapEffect, SkinnedEffect]) {
    const source = new EffectClass(device)
    const supportedSettings = Object.entries(settings).filter(([name]) => name in source)
    Object.assign(source, Object.fromEntries(supportedSettings))
    source.enableDefaultLighting?.()
    const clone = source.clone()
    assert.ok(clone instanceof EffectClass)
    for (const [name] of supportedSettings) assert.deepEqual(clone[name], source[name], `${EffectClass.name}.${name}`)
    assert.deepEqual(clone.directionalLight2?.direction, source.directionalLight2?.direction)
    source.fogColor = Vector3.Zero
    source.dispose()
    assert.deepEqual(clone.fogColor, color)
    clearAndDrawSquare(clone)
    assert.throws(() => clearAndDrawSquare(source), /disposed/)
  }
})

test('stock effects reject invalid and unsupported settings', () => {
  using play = startReferenceGame('null')
  const effect = new SkinnedEffect(play.game.graphicsDevice)
  assert.throws(() => effect.setBoneTransforms(new Array(73).fill(Matrix.Identity)), /from 1 to 72, not 73/)
  assert.throws(() => Object.assign(effect, { weightsPerVertex: 3 }), /1, 2 or 4/)
  assert.throws(() => Object.assign(effect, { lightingEnabled: false }), /always lit/)
  assert.throws(() => Object.assign(effect, { diffuseColor: Color.Red }), /must be a Vector3/)
  assert.throws(() => new EffectMaterial(effect), /copy a SkinnedEffect with its own clone/)
  assert.throws(() => new BasicEffect(undefined), /graphicsDevice must not be undefined/)
  assert.ok(effect.getBoneTransforms(72)[71].equals(Matrix.Identity))
})

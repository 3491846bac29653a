import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  Color,
  Effect,
  EffectMaterial,
  EffectParameterClass,
  EffectParameterType,
  Matrix,
  Rectangle,
  SpriteBatch,
  SpriteSortMode,
  Vector2,
  Vector3,
} from 'cna-run'
import { testOnEachDriver } from '../../support/glDrivers.ts'
import { startReferenceGame } from '../../support/referenceScenes.ts'
import { assertPixel, clearAndDrawSquare, createStripeTexture, drawSquare } from './drawing.ts'

const VERTEX_SHADER = 'attribute vec4 a_position; void main() { gl_Position = a_position; }'
const TINT_SHADER = 'uniform vec3 Tint; void main() { gl_FragColor = vec4(Tint, 1.0); }'

const ALL_UNIFORM_TYPES = `#version 100
#define PAIRS 2
const int COUNT = (PAIRS + 1) * 2;
struct Light { mediump vec3 color; float power[PAIRS]; };
// uniform float Commented;
#if PAIRS > 5
uniform float Excluded;
#endif
uniform highp float Time, Weights[COUNT];
uniform
  mat3 Rotation;
uniform bool Flag; uniform ivec2 Cell;
uniform Light Lights[2];
uniform sampler2D Layers[2];
uniform samplerCube Sky;
uniform vec2 uniformly[3];
void main() { gl_FragColor = vec4(Lights[1].color * Lights[1].power[1], 1.0) + vec4(Rotation[0].y, Weights[5], Flag, 0.0); }`

test('parameters are reflected from the GLSL declarations without a compiler', () => {
  using play = startReferenceGame('null')
  const { parameters } = new Effect(play.game.graphicsDevice, ALL_UNIFORM_TYPES)
  assert.deepEqual(parameters.map(String), [
    "'Time' (Single 1x1)",
    "'Weights' (Single 1x1[6])",
    "'Rotation' (Single 3x3)",
    "'Flag' (Bool 1x1)",
    "'Cell' (Int32 1x2)",
    "'Lights' (struct[2])",
    "'Layers' (Texture2D[2])",
    "'Sky' (TextureCube)",
    "'uniformly' (Single 1x2[3])",
  ])
  assert.equal(parameters.get('Missing'), null)
  assert.equal(parameters.get('Rotation').parameterClass, EffectParameterClass.Matrix)
  assert.equal(parameters[parameters.count - 2].parameterType, EffectParameterType.TextureCube)
})

test('parameter values round-trip, and values of another shape are rejected', () => {
  using play = startReferenceGame('null')
  const device = play.game.graphicsDevice
  const { parameters } = new Effect(device, ALL_UNIFORM_TYPES)
  const [time, weights, rotation, flag, cell, , layers, sky, points] = parameters
  weights.setValue(Float32Array.of(1, 2, 3))
  weights.elements[5].setValue(6)
  assert.deepEqual(weights.getValueSingleArray(), [1, 2, 3, 0, 0, 6])
  points.setValue([new Vector2(1, 2), new Vector2(3, 4)])
  assert.deepEqual(points.getValueVector2Array(2), [new Vector2(1, 2), new Vector2(3, 4)])
  rotation.setValueTranspose(new Matrix(...Array.from({ length: 16 }, (_, i) => i)))
  assert.deepEqual(
    [rotation.getValueMatrix().m12, rotation.getValueMatrixTranspose().m12, rotation.getValueMatrix().m44],
    [4, 1, 0],
  )
  flag.setValue(true)
  cell.setValue([1.9, -2])
  assert.deepEqual([flag.getValueBoolean(), cell.getValueInt32Array()], [true, [1, -2]])
  const texture = createStripeTexture(device, Color.Red)
  layers.setValue([null, texture])
  assert.equal(layers.elements[1].getValueTexture2D(), texture)

  assert.throws(() => time.setValue(Vector2.One), /'Time' \(Single 1x1\) cannot be set to Vector2/)
  assert.throws(() => time.setValue(undefined), /cannot be set to undefined/)
  assert.throws(() => weights.setValue(new Float32Array(7)), /at most 6 values of this type, not 7/)
  assert.throws(() => sky.setValue(texture), /must be a TextureCube/)
  assert.throws(() => time.getValueMatrix(), /does not match the type/)
  texture.dispose()
  assert.throws(() => layers.elements[1].setValue(texture), /disposed/)
})

test('invalid effect sources throw errors that name the cause', () => {
  using play = startReferenceGame('null')
  const createEffectFactory = (source) => () => new Effect(play.game.graphicsDevice, source)
  assert.throws(
    createEffectFactory({ vertex: 'attribute vec2 wobble;', fragment: TINT_SHADER }),
    /attributes: \{ wobble: 'TexCoord1' \}/,
  )
  assert.throws(
    createEffectFactory({ vertex: 'uniform float Tint;', fragment: TINT_SHADER }),
    /Tint with two different types/,
  )
  assert.throws(createEffectFactory('uniform float Huge[2000000000];'), /length of Huge/)
  assert.throws(createEffectFactory('void main() {}\n#ifdef VERTEX\n'), /line 2/)
  assert.throws(createEffectFactory({ techniques: {} }), /at least one technique/)
  assert.throws(createEffectFactory(undefined), /source must not be undefined/)
})

testOnEachDriver('structs, arrays, matrices and booleans are passed to the shader', () => {
  using play = startReferenceGame('opengl')
  const effect = new Effect(play.game.graphicsDevice, { vertex: VERTEX_SHADER, fragment: ALL_UNIFORM_TYPES })
  const light = effect.parameters.get('Lights').elements[1].structureMembers
  light.get('color').setValue(new Vector3(0.4, 0.2, 0))
  light.get('power').setValue([9, 0.5])
  effect.parameters.get('Rotation').setValue(Object.assign(new Matrix(), { m12: 0.2 }))
  effect.parameters.get('Weights').elements[5].setValue(0.5)
  effect.parameters.get('Flag').setValue(true)
  clearAndDrawSquare(effect)
  assertPixel(effect.graphicsDevice, 80, 60, [102, 153, 255])
})

testOnEachDriver('an effect with only a fragment shader draws sprites and samples a second texture', () => {
  using play = startReferenceGame('opengl')
  const device = play.game.graphicsDevice
  const effect = new Effect(
    device,
    `uniform sampler2D Sprite, Glow; varying vec4 vColor; varying vec2 vTexCoord;
    void main() { gl_FragColor = texture2D(Sprite, vTexCoord).bgra * vColor + texture2D(Glow, vTexCoord); }`,
  )
  effect.parameters.get('Glow').setValue(createStripeTexture(device, new Color(0, 30, 0, 0)))
  const batch = new SpriteBatch(device)
  device.clear(Color.Black)
  batch.begin(SpriteSortMode.Deferred, null, null, null, null, effect, Matrix.createTranslation(100, 0, 0))
  batch.draw(createStripeTexture(device, new Color(200, 0, 100)), new Rectangle(0, 10, 20, 20), new Color(255, 255, 51))
  batch.end()
  assertPixel(device, 110, 20, [100, 30, 40])
  assertPixel(device, 10, 20, [0, 0, 0])
})

const TWO_STAGE_SOURCE = `varying float vHorizontal;
#ifdef VERTEX
uniform mat4 Transform;
attribute vec4 aPosition;
attribute vec2 aTexCoord1;
void main() { vHorizontal = aTexCoord1.x; gl_Position = Transform * aPosition; }
#endif
#ifdef FRAGMENT
void main() { gl_FragColor = vec4(step(0.5, vHorizontal), 1.0, 0.0, 1.0); }
#endif`

testOnEachDriver('one source may contain both stages, and compile errors report its original line numbers', () => {
  using play = startReferenceGame('opengl')
  const device = play.game.graphicsDevice
  const effect = new Effect(device, Buffer.from(`\uFEFF${TWO_STAGE_SOURCE.replaceAll('\n', '\r\n')}`))
  effect.parameters.get('Transform').setValue(Matrix.createTranslation(0, 1, 0))
  clearAndDrawSquare(effect)
  assertPixel(device, 40, 30, [255, 255, 0])
  assertPixel(device, 120, 30, [0, 255, 0])
  assertPixel(device, 40, 90, [0, 0, 0])
  assert.throws(
    () => new Effect(device, TWO_STAGE_SOURCE.replace('step', 'stop')),
    /fragment shader.*\n\s*line 9:.*stop/,
  )
  assert.throws(
    () => new Effect(device, { name: 'wave', fragment: TWO_STAGE_SOURCE.replace('Transform *', 'Transfrom *') }),
    /vertex shader of wave.*\n\s*line 6:/,
  )
})

testOnEachDriver('techniques share parameters, and a clone has independent values', () => {
  using play = startReferenceGame('opengl')
  const device = play.game.graphicsDevice
  const swapPass = { name: 'Swap', vertex: VERTEX_SHADER, fragment: TINT_SHADER.replace('(Tint', '(Tint.bgr') }
  const effect = new Effect(device, {
    techniques: {
      Plain: { vertex: VERTEX_SHADER, fragment: TINT_SHADER },
      Layered: [{ vertex: VERTEX_SHADER, fragment: TINT_SHADER }, swapPass],
    },
  })
  effect.parameters.get('Tint').setValue(new Color(10, 20, 30))
  const layeredTechnique = effect.techniques.get('Layered')
  assert.throws(() => layeredTechnique.passes[0].apply(), /currentTechnique/)
  effect.currentTechnique = layeredTechnique
  const clone = new EffectMaterial(effect)
  assert.throws(() => Object.assign(clone, { currentTechnique: layeredTechnique }), /not one of this effect's/)
  effect.parameters.get('Tint').setValue(Color.White)
  effect.dispose()

  clearAndDrawSquare(clone)
  clone.currentTechnique.passes.get('Swap').apply()
  drawSquare(device, 0.5)
  assertPixel(device, 5, 5, [10, 20, 30])
  assertPixel(device, 80, 60, [30, 20, 10])
})

testOnEachDriver('a reloaded effect preserves its values and existing references to parameters and passes', () => {
  using play = startReferenceGame('opengl')
  const device = play.game.graphicsDevice
  const effect = new Effect(device, { vertex: VERTEX_SHADER, fragment: TINT_SHADER })
  const [tint] = effect.parameters
  const [pass] = effect.currentTechnique.passes
  tint.setValue(new Color(10, 20, 30))
  const editedEffect = new Effect(device, {
    vertex: VERTEX_SHADER,
    fragment: `uniform vec4 New; ${TINT_SHADER.replace('(Tint', '(2.0 * Tint')}`,
  })
  effect.reloadFrom(editedEffect)
  editedEffect.dispose()
  clearAndDrawSquare(effect)
  assertPixel(device, 80, 60, [20, 40, 60])
  tint.setValue(0.2)
  pass.apply()
  drawSquare(device)
  assertPixel(device, 80, 60, [102, 102, 102])
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  BasicEffect,
  BoundingSphere,
  Color,
  Effect,
  type GraphicsDevice,
  IndexBuffer,
  IndexElementSize,
  Matrix,
  Model,
  ModelBone,
  ModelMesh,
  ModelMeshPart,
  Vector3,
  VertexBuffer,
  VertexPositionColor,
} from 'cna-run'
import { startReferenceGame } from '../../support/referenceScenes.ts'
import { assertPixel } from '../effects/drawing.ts'

/** Creates a model with a red square on the root bone, and a green square on a child bone that precedes the root. */
function createRobotModel(device: GraphicsDevice): Model {
  const arm = new ModelBone(0, 'arm', Matrix.createTranslation(4, 0, 0))
  const root = new ModelBone(1, 'root', Matrix.createScale(0.125))
  root.addChild(arm)
  const vertexBuffer = new VertexBuffer(device, VertexPositionColor, 8)
  vertexBuffer.setData(
    [Color.Red, Color.Lime].flatMap((color) =>
      [0, 1, 2, 3].map((i) => new VertexPositionColor(new Vector3(i & 1 ? 1 : -1, i & 2 ? -1 : 1, 0), color)),
    ),
  )
  const indexBuffer = new IndexBuffer(device, IndexElementSize.SixteenBits, 9)
  indexBuffer.setData(Uint16Array.of(0, 0, 0, 0, 1, 2, 2, 1, 3))
  const effect = Object.assign(new BasicEffect(device), { vertexColorEnabled: true })
  const sharedFields = { vertexBuffer, indexBuffer, effect, numVertices: 4, startIndex: 3, primitiveCount: 2 }
  const meshes = [root, arm].map(
    (bone, i) =>
      new ModelMesh(bone.name, bone, new BoundingSphere(), [
        new ModelMeshPart({ ...sharedFields, vertexOffset: 4 * i }),
      ]),
  )
  return new Model([arm, root], meshes, root)
}

test('a model draws each mesh with its bone transform and the world matrix', () => {
  using play = startReferenceGame('software')
  const device = play.game.graphicsDevice
  device.clear(Color.Black)
  createRobotModel(device).draw(Matrix.createTranslation(0, 0.5, 0), Matrix.Identity, Matrix.Identity)
  assertPixel(device, 80, 30, [255, 0, 0])
  assertPixel(device, 120, 30, [0, 255, 0])
  assertPixel(device, 100, 30, [0, 0, 0])
})

test('bone transforms are copied to and from arrays', () => {
  using play = startReferenceGame('null')
  const model = createRobotModel(play.game.graphicsDevice)
  const transforms: Matrix[] = []
  model.copyBoneTransformsTo(transforms)
  transforms[0].m41 = 8
  assert.equal(model.bones.get('arm').transform.m41, 4)
  model.copyBoneTransformsFrom(transforms)
  model.copyAbsoluteBoneTransformsTo(transforms)
  assert.equal(transforms[0].m41, 1)
  assert.throws(() => model.copyBoneTransformsFrom([]), /at least 2, not 0/)
  assert.throws(() => model.bones.get('leg'), /key 'leg' matches no name or index. Available names: 'arm', 'root'/)
  assert.equal(model.root.children.tryGetValue('leg'), null)
})

test("a mesh's effects track its parts, and Model.draw requires IEffectMatrices", () => {
  using play = startReferenceGame('null')
  const model = createRobotModel(play.game.graphicsDevice)
  const mesh = model.meshes[0]
  assert.ok(mesh.effects[0] instanceof BasicEffect)
  const customEffect = new Effect(play.game.graphicsDevice, 'void main() {}')
  mesh.meshParts[0].effect = customEffect
  assert.ok(mesh.effects.count === 1 && mesh.effects.contains(customEffect))
  assert.throws(() => model.draw(Matrix.Identity, Matrix.Identity, Matrix.Identity), /call ModelMesh.draw/)
})

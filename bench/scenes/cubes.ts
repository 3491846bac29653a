import {
  BasicEffect,
  BufferUsage,
  type Game,
  IndexBuffer,
  IndexElementSize,
  MathHelper,
  Matrix,
  PrimitiveType,
  Vector2,
  Vector3,
  VertexBuffer,
  VertexPositionNormalTexture,
} from 'cna-run'
import { BouncingPoints, type Scene } from './Scene.ts'

function createFace(normal: Vector3): VertexPositionNormalTexture[] {
  const a = new Vector3(normal.y, normal.z, normal.x)
  const b = Vector3.cross(normal, a)
  const corners = [a.negate().subtract(b), b.subtract(a), a.add(b), a.subtract(b)]
  return corners.map((corner) => new VertexPositionNormalTexture(normal.add(corner).multiply(3), normal, Vector2.Zero))
}

export function createCubesScene({ graphicsDevice: device }: Game): Scene {
  const normals = [Vector3.Up, Vector3.Down, Vector3.Left, Vector3.Right, Vector3.Forward, Vector3.Backward]
  const vertices = new VertexBuffer(device, VertexPositionNormalTexture, 24, BufferUsage.None)
  vertices.setData(normals.flatMap(createFace))
  const indices = new IndexBuffer(device, IndexElementSize.SixteenBits, 36, BufferUsage.None)
  indices.setData(
    Uint16Array.from(normals.flatMap((_, faceIndex) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * faceIndex + corner))),
  )

  const effect = new BasicEffect(device)
  effect.view = Matrix.createLookAt(new Vector3(0, 0, 600), Vector3.Zero, Vector3.Up)
  effect.projection = Matrix.createPerspectiveFieldOfView(MathHelper.PiOver4, 800 / 480, 1, 2000)
  effect.enableDefaultLighting()
  const points = new BouncingPoints(2000)
  return {
    points,
    draw(frame) {
      const { x, y } = points
      device.setVertexBuffer(vertices)
      device.indices = indices
      for (let i = 0; i < x.length; i++) {
        const translation = Matrix.createTranslation(x[i] - 400, y[i] - 240, 0)
        effect.world = Matrix.createRotationY(frame * 0.02 + i).multiply(translation)
        effect.currentTechnique.passes[0].apply()
        device.drawIndexedPrimitives(PrimitiveType.TriangleList, 0, 0, 24, 0, 12)
      }
    },
  }
}

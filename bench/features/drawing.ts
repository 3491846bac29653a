import {
  BasicEffect,
  BlendState,
  Color,
  DynamicVertexBuffer,
  Effect,
  type Game,
  Matrix,
  Model,
  PrimitiveType,
  Rectangle,
  RenderTarget2D,
  SetDataOptions,
  SpriteBatch,
  SpriteEffects,
  SpriteFont,
  SpriteSortMode,
  Texture2D,
  Vector2,
  Vector3,
  Vector4,
  VertexPositionColor,
} from 'cna-run'
import { type BenchmarkCase, createArray } from './BenchmarkCase.ts'
import { createGlb, readTrueTypeFont } from './inputs.ts'

interface DrawContext {
  readonly game: Game
  readonly device: Game['graphicsDevice']
  readonly batch: SpriteBatch
  readonly texture: Texture2D
  readonly size: number
}

/** Returns a case that times one whole frame on OpenGL. */
function createFrameCase(
  unit: string,
  sizes: BenchmarkCase['sizes'],
  createDraw: (context: DrawContext) => () => void,
  createFiles?: BenchmarkCase['createFiles'],
): BenchmarkCase {
  return {
    unit,
    sizes,
    createFiles,
    renderer: 'opengl',
    prepare(play, size) {
      const { game } = play
      const device = game.graphicsDevice
      const texture = new Texture2D(device, 32, 32)
      const component = {
        initialize() {},
        draw: createDraw({ game, device, batch: new SpriteBatch(device), texture, size }),
      }
      game.components.add(component)
      return () => play.step()
    },
  }
}

const { White } = Color
const createFontFiles = () => ({ 'font.ttf': readTrueTypeFont() })
const TINT_SHADER = `
  uniform sampler2D Texture; uniform float Time; uniform vec4 Tint; uniform mat4 Warp; varying vec2 vTexCoord;
  void main() { gl_FragColor = Warp * texture2D(Texture, vTexCoord) * Tint * Time; }`

const createPositions = (count: number) => createArray(count, (i) => new Vector2((i * 37.3) % 760, (i * 91.7) % 440))
const createVertices = (count: number) =>
  createPositions(count).map(({ x, y }) => new VertexPositionColor(new Vector3(x, y, 0), White))

function createTextureUpdateCase(createTexels: (count: number) => Uint32Array | Color[]): BenchmarkCase {
  return createFrameCase('texel', [64 ** 2, 1600 ** 2], ({ device, batch, size }) => {
    const texture = new Texture2D(device, Math.sqrt(size), Math.sqrt(size))
    const data = createTexels(size)
    return () => {
      texture.setData(data)
      batch.begin()
      batch.draw(texture, Vector2.Zero, White)
      batch.end()
    }
  })
}

export const drawingCases: Record<string, BenchmarkCase> = {
  'draw-overloads': createFrameCase('sprite', [1200, 60_000], ({ batch, texture, size }) => {
    const points = createPositions(size / 6)
    const rectangles = points.map(({ x, y }) => new Rectangle(Math.floor(x), Math.floor(y), 24, 24))
    const [source, origin, scale] = [new Rectangle(0, 0, 16, 16), new Vector2(8, 8), new Vector2(1.5, 2)]
    return () => {
      batch.begin()
      for (let i = 0; i < points.length; i++) {
        batch.draw(texture, points[i], White)
        batch.draw(texture, rectangles[i], White)
        batch.draw(texture, points[i], source, White)
        batch.draw(texture, points[i], null, White, i / 100, origin, 0.5, SpriteEffects.None, 0)
        batch.draw(texture, points[i], source, White, 0, origin, scale, SpriteEffects.FlipHorizontally, 0.5)
        batch.draw(texture, rectangles[i], source, White, 1, origin, SpriteEffects.FlipVertically, 1)
      }
      batch.end()
    }
  }),

  'draw-batches': createFrameCase('batch', [20, 1000], ({ batch, texture, size }) => {
    const points = createPositions(size)
    const transformMatrix = Matrix.createScale(0.9)
    return () => {
      for (const [i, point] of points.entries()) {
        if (i % 2) batch.begin({ transformMatrix })
        else batch.begin(SpriteSortMode.BackToFront, BlendState.Additive)
        for (let spriteIndex = 0; spriteIndex < 4; spriteIndex++) batch.draw(texture, point, White)
        batch.end()
      }
    }
  }),

  'draw-strings': createFrameCase(
    'string',
    [20, 1000],
    ({ game, batch, size }) => {
      const font = game.content.load(SpriteFont, 'font', { size: 14 })
      const points = createPositions(size)
      let score = 0
      return () => {
        batch.begin()
        for (const point of points) {
          const text = `Score: ${score++}`
          batch.drawString(font, text, point, White, 0, font.measureString(text).multiply(0.5))
        }
        batch.end()
      }
    },
    createFontFiles,
  ),

  'draw-shapes': createFrameCase('shape', [100, 5000], ({ batch, size }) => {
    const points = createPositions(size / 5)
    const rectangle = new Rectangle(100, 100, 60, 40)
    return () => {
      batch.begin()
      for (const point of points) {
        batch.drawLine(points[0], point, White, 2)
        batch.drawRectangle(rectangle, White, 2)
        batch.fillRectangle(rectangle, White)
        batch.drawCircle(point, 16, White, 2)
        batch.fillCircle(point, 16, White)
      }
      batch.end()
    }
  }),

  'draw-targets': createFrameCase('switch', [4, 100], ({ device, batch, texture, size }) => {
    const targets = createArray(size, () => new RenderTarget2D(device, 128, 128))
    return () => {
      let previousTexture = texture
      for (const target of targets) {
        device.setRenderTarget(target)
        device.clear(Color.Transparent)
        batch.begin()
        batch.draw(previousTexture, Vector2.Zero, White)
        batch.end()
        previousTexture = target
      }
      device.setRenderTarget(null)
    }
  }),

  'draw-set-bytes': createTextureUpdateCase((count) => new Uint32Array(count).fill(0xff336699)),
  'draw-set-colors': createTextureUpdateCase((count) => createArray(count, (i) => new Color(i & 255, 0, 0))),

  'draw-parameters': createFrameCase('draw', [20, 1000], ({ device, batch, texture, size }) => {
    const effect = new Effect(device, TINT_SHADER)
    return () => {
      batch.begin({ sortMode: SpriteSortMode.Immediate, effect })
      for (let i = 0; i < size; i++) {
        effect.parameters.get('Time')?.setValue(i / size)
        effect.parameters.get('Tint')?.setValue(new Vector4(i / size, 1, 1, 1))
        effect.parameters.get('Warp')?.setValue(Matrix.createRotationZ(i))
        batch.draw(texture, Vector2.Zero, White)
      }
      batch.end()
    }
  }),

  'draw-dynamic-buffer': createFrameCase('vertex', [600, 60_000], ({ device, size }) => {
    const effect = new BasicEffect(device)
    const vertices = createVertices(size)
    const buffer = new DynamicVertexBuffer(device, VertexPositionColor, size)
    return () => {
      buffer.setData(vertices, 0, size, SetDataOptions.Discard)
      device.setVertexBuffer(buffer)
      effect.currentTechnique.passes[0].apply()
      device.drawPrimitives(PrimitiveType.TriangleList, 0, size / 3)
    }
  }),

  'draw-user-primitives': createFrameCase('draw', [20, 1000], ({ device, size }) => {
    const effect = new BasicEffect(device)
    const vertices = createVertices(4)
    const indices = [0, 1, 2, 2, 1, 3]
    return () => {
      effect.currentTechnique.passes[0].apply()
      for (let i = 0; i < size; i += 2) {
        device.drawUserPrimitives(PrimitiveType.TriangleStrip, vertices, 0, 2)
        device.drawUserIndexedPrimitives(PrimitiveType.TriangleList, vertices, 0, 4, indices, 0, 2)
      }
    }
  }),

  'draw-models': createFrameCase(
    'mesh',
    [20, 2000],
    ({ game, size }) => {
      const model = game.content.load(Model, 'model')
      const view = Matrix.createLookAt(new Vector3(0, 0, 50), Vector3.Zero, Vector3.Up)
      const projection = Matrix.createPerspectiveFieldOfView(0.8, 1.6, 1, 100)
      return () => {
        for (let i = 0; i < size / 10; i++) model.draw(Matrix.createRotationY(i), view, projection)
      }
    },
    () => ({ 'model.glb': createGlb(10, 500) }),
  ),
}

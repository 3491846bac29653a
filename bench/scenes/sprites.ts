import {
  Color,
  type Game,
  MathHelper,
  Matrix,
  SpriteBatch,
  SpriteEffects,
  SpriteSortMode,
  Texture2D,
  Vector2,
} from 'cna-run'
import { BouncingPoints, type Scene } from './Scene.ts'

function createGradient(game: Game, size: number, blue = 0, isCircular = false): Texture2D {
  const texels = Array.from({ length: size * size }, (_, index) => {
    const [x, y] = [index % size, Math.floor(index / size)]
    if (isCircular && Math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2) > size / 2) return Color.Transparent
    return new Color(Math.floor((x * 255) / size), Math.floor((y * 255) / size), blue)
  })
  const texture = new Texture2D(game.graphicsDevice, size, size)
  texture.setData(texels)
  return texture
}

export function createBunniesScene(game: Game): Scene {
  const batch = new SpriteBatch(game.graphicsDevice)
  const texture = createGradient(game, 32, 0, true)
  const points = new BouncingPoints(5000)
  return {
    points,
    draw() {
      const { x, y } = points
      batch.begin()
      for (let i = 0; i < x.length; i++) batch.draw(texture, new Vector2(x[i], y[i]), Color.White)
      batch.end()
    },
  }
}

export function createMixedScene(game: Game): Scene {
  const batch = new SpriteBatch(game.graphicsDevice)
  const textures = Array.from({ length: 8 }, (_, index) => createGradient(game, 4, index * 32))
  const points = new BouncingPoints(10_000)
  return {
    points,
    draw() {
      const { x, y } = points
      batch.begin()
      for (let i = 0; i < x.length; i++) batch.draw(textures[i & 7], new Vector2(x[i], y[i]), Color.White)
      batch.end()
    },
  }
}

export function createParticlesScene(game: Game, sortMode = SpriteSortMode.Deferred): Scene {
  const batch = new SpriteBatch(game.graphicsDevice)
  const texture = createGradient(game, 4)
  const points = new BouncingPoints(50_000)
  return {
    points,
    draw(frame) {
      const { x, y } = points
      batch.begin(sortMode, null)
      for (let i = 0; i < x.length; i++) {
        const position = new Vector2(x[i], y[i])
        const depth = MathHelper.clamp(y[i] / 480, 0, 1)
        const angle = frame * 0.02 + i
        batch.draw(texture, position, null, Color.White, angle, new Vector2(2, 2), 1, SpriteEffects.None, depth)
      }
      batch.end()
    },
  }
}

export function createSortedScene(game: Game): Scene {
  return createParticlesScene(game, SpriteSortMode.BackToFront)
}

export function createWorldScene(game: Game): Scene {
  const batch = new SpriteBatch(game.graphicsDevice)
  const tile = createGradient(game, 16)
  return {
    draw(frame) {
      const camera = Matrix.createTranslation(-(frame % 2000), -(frame % 2000), 0)
      batch.begin(SpriteSortMode.Deferred, null, null, null, null, null, camera)
      for (let row = 0; row < 256; row++) {
        for (let column = 0; column < 256; column++) batch.draw(tile, new Vector2(column * 16, row * 16), Color.White)
      }
      batch.end()
    },
  }
}

export function createTextScene(game: Game): Scene {
  const batch = new SpriteBatch(game.graphicsDevice)
  const font = game.content.loadDefaultFont(16)
  const points = new BouncingPoints(500)
  const lines = Array.from(points.x, (_, i) => `Score ${i * 7919} of player ${i}`)
  return {
    points,
    draw() {
      const { x, y } = points
      batch.begin()
      for (let i = 0; i < lines.length; i++) {
        batch.drawString(font, lines[i], new Vector2(Math.floor(x[i]), Math.floor(y[i])), Color.White)
      }
      batch.end()
    },
  }
}

import { test } from 'node:test'
import {
  Color,
  DepthFormat,
  Game,
  type GameOptions,
  type GraphicsDevice,
  PresentationParameters,
  SpriteBatch,
  Texture2D,
} from 'cna-run'
import { startGame } from 'cna-run/testing'
import { testOnEachDriver } from '../support/glDrivers.ts'

export const SIZE = 32

/** A graphics device with a `SIZE` by `SIZE` black back buffer, and a sprite batch. */
export class GraphicsFixture {
  readonly play
  readonly device: GraphicsDevice
  readonly batch: SpriteBatch

  constructor(renderer: GameOptions['renderer'] = 'null') {
    this.play = startGame(() => new Game({ renderer }))
    this.device = this.play.game.graphicsDevice
    const settings = { backBufferWidth: SIZE, backBufferHeight: SIZE, depthStencilFormat: DepthFormat.Depth24Stencil8 }
    this.device.reset(Object.assign(new PresentationParameters(), settings))
    this.device.clear(Color.Black)
    this.batch = new SpriteBatch(this.device)
  }

  /** Creates a texture that is one texel high. */
  createTexture(...colors: Color[]): Texture2D {
    const texture = new Texture2D(this.device, colors.length, 1)
    texture.setData(colors)
    return texture
  }

  readPixels(): Color[] {
    const colors = new Array(SIZE * SIZE)
    this.device.getBackBufferData(colors)
    return colors
  }

  readPixel(x: number, y: number): Color {
    return this.readPixels()[y * SIZE + x]
  }

  /** Returns the back buffer as text, with `#` for each non-black pixel. */
  readMask(): string {
    const pixels = this.readPixels()
    return createMask((x, y) => !pixels[y * SIZE + x].equals(Color.Black))
  }

  [Symbol.dispose](): void {
    this.play.dispose()
  }
}

export function createMask(isLit: (x: number, y: number) => boolean): string {
  const createRow = (y: number) => Array.from({ length: SIZE }, (_, x) => (isLit(x, y) ? '#' : '.')).join('')
  return Array.from({ length: SIZE }, (_, y) => createRow(y)).join('\n')
}

export function testOnOpenGl(name: string, body: (fixture: GraphicsFixture) => void): void {
  testOnEachDriver(name, () => {
    using fixture = new GraphicsFixture('opengl')
    body(fixture)
  })
}

/** Registers the test for the software and OpenGL renderers. */
export function testOnBothRenderers(name: string, body: (fixture: GraphicsFixture) => void): void {
  test(`${name} (software)`, () => {
    using fixture = new GraphicsFixture('software')
    body(fixture)
  })
  testOnOpenGl(name, body)
}

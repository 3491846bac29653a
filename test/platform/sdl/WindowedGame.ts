import { Color, Game, GraphicsDeviceManager, Mouse, SdlPlatform } from 'cna-run'
import { findWindow, focusWindow, runXdotool, waitUntil } from '../../support/display.ts'

let gameCount = 0

/** A game in a real window that the test ticks manually. */
export class WindowedGame extends Game {
  graphics = new GraphicsDeviceManager(this)
  handle = ''
  onUpdate = () => {}

  constructor(renderer = 'software', configureGame = (_: WindowedGame) => {}) {
    super({ platform: new SdlPlatform(), renderer })
    this.window.title = `game ${++gameCount}.`
    this.window.allowUserResizing = true
    this.graphics.preferredBackBufferWidth = 320
    this.graphics.preferredBackBufferHeight = 200
    configureGame(this)
  }

  /** Resolves once the window is visible and has the keyboard focus. */
  static async open(renderer?: string, configureGame?: (game: WindowedGame) => void): Promise<WindowedGame> {
    const game = new WindowedGame(renderer, configureGame)
    game.runOneFrame()
    game.handle = await findWindow(game.window.title)
    await focusWindow(game.handle)
    await game.tickUntil('the focus', () => game.isActive)
    return game
  }

  tickUntil<T>(label: string, condition: () => T | Promise<T>) {
    const tickAndCheck = () => {
      this.runOneFrame()
      return condition()
    }
    return waitUntil(label, tickAndCheck)
  }

  tickUntilSize({ width, height }) {
    return this.tickUntil(
      `${width}x${height}`,
      () => this.window.clientBounds.width === width && this.window.clientBounds.height === height,
    )
  }

  async expectMouse(clientX: number, clientY: number, x: number, y: number) {
    await runXdotool('mousemove', '--window', this.handle, clientX, clientY)
    await this.tickUntil(`the mouse at ${x},${y}`, () => Mouse.getState().x === x && Mouse.getState().y === y)
  }

  protected override update(): void {
    this.onUpdate()
  }

  protected override draw(): void {
    this.graphicsDevice.clear(Color.Lime)
  }
}

// The start-up benchmark, run with --frames 1.
import { Color, Game, GraphicsDeviceManager } from 'cna-run'

export default class StartUpGame extends Game {
  readonly graphics = new GraphicsDeviceManager(this)

  constructor() {
    super()
    this.graphics.synchronizeWithVerticalRetrace = false
    this.isFixedTimeStep = false
  }

  protected override draw(): void {
    this.graphicsDevice.clear(Color.CornflowerBlue)
  }
}

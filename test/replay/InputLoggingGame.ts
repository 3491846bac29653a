// A game whose state depends on every kind of external input.
import { createHash } from 'node:crypto'
import {
  AudioChannels,
  Color,
  Game,
  GamePad,
  GraphicsDeviceManager,
  Keyboard,
  Keys,
  Mouse,
  PlayerIndex,
  Random,
  Rectangle,
  SoundEffect,
  SpriteBatch,
  StorageDevice,
  Texture2D,
} from 'cna-run'

export default class InputLoggingGame extends Game {
  graphics = new GraphicsDeviceManager(this)
  random = new Random()
  hash = createHash('sha1')
  speed = 1
  x = 0
  updateCount = 0
  typedText = ''
  loadFinishUpdates = []

  get state() {
    return `${this.updateCount} ${this.launchCount} ${this.x} ${this.typedText} ${this.loadFinishUpdates} ${this.hash.copy().digest('hex')}`
  }

  loadContent() {
    this.isFixedTimeStep = !this.launchParameters.has('variable')
    this.window.allowUserResizing = true
    this.window.textInput.add((_, { character }) => (this.typedText += character))
    this.batch = new SpriteBatch(this.graphicsDevice)
    this.whiteTexture = new Texture2D(this.graphicsDevice, 1, 1)
    this.whiteTexture.setData([Color.White])
    this.beep = new SoundEffect(new Uint8Array(4800), 48_000, AudioChannels.Mono).createInstance()
    // The version 1 fixtures contain these container and file names.
    using saves = StorageDevice.openContainer('diary')
    this.launchCount = saves.fileExists('visits') ? saves.openFile('visits')[0] + 1 : 1
    saves.createFile('visits', Uint8Array.of(this.launchCount))
  }

  update(time) {
    const keys = Keyboard.getState()
    this.updateCount++
    if (keys.isKeyDown(Keys.Right))
      this.x += this.speed * time.elapsedGameTime.totalMilliseconds * this.random.nextDouble() * 0.2
    if (keys.isKeyDown(Keys.B)) this.beep.play()
    if (keys.isKeyDown(Keys.V)) this.typedText += this.window.clipboardText
    if (keys.isKeyDown(Keys.F)) this.graphics.toggleFullScreen()
    if (keys.isKeyDown(Keys.L))
      void this.content.loadAsync(Texture2D, 'hero').then(() => this.loadFinishUpdates.push(this.updateCount))
    if (keys.isKeyDown(Keys.X)) throw new Error(`crashed in update ${this.updateCount}`)
    if (keys.isKeyDown(Keys.Escape)) this.exit()
    const { thumbSticks } = GamePad.getState(PlayerIndex.One)
    const observedValues = [
      time.totalGameTime,
      time.isRunningSlowly,
      Mouse.getState(),
      thumbSticks.left,
      this.window.clientBounds,
    ]
    this.hash.update([...observedValues, this.beep.state, this.isActive, this.culture, Math.random()].join())
    super.update(time)
  }

  draw() {
    const { x, y } = Mouse.getState()
    this.graphicsDevice.clear(Color.Navy)
    this.batch.begin()
    this.batch.draw(this.whiteTexture, new Rectangle(Math.floor(this.x), 9, 40, 40), Color.Gold)
    this.batch.draw(this.whiteTexture, new Rectangle(x, y, 9, 9), Color.Red)
    this.batch.end()
  }
}

// A game that draws one frame from many independent settings, each of which is an integer from 0 to 3.
import {
  BasicEffect,
  Blend,
  BlendState,
  ClearOptions,
  Color,
  CompareFunction,
  CullMode,
  DepthFormat,
  DepthStencilState,
  Effect,
  FillMode,
  Game,
  GraphicsDeviceManager,
  IndexBuffer,
  IndexElementSize,
  Matrix,
  PresentationMode,
  PrimitiveType,
  RasterizerState,
  Rectangle,
  RenderTarget2D,
  RenderTargetCube,
  SamplerState,
  SpriteBatch,
  SpriteSortMode,
  SurfaceFormat,
  Texture2D,
  Texture3D,
  TextureAddressMode,
  TextureCube,
  TextureFilter,
  Vector2,
  Vector3,
  VertexBuffer,
  VertexPositionColor,
  Viewport,
} from 'cna-run'

/** The settings that the software renderer draws. */
export const SETTINGS = `textureContents textureIdentity laterSetData setDataRegion mipContents mipLevel targetContents
  targetIdentity sourceRectangle flip position rotation tint layerDepth sortMode camera blendState blendFactor
  depthFunction referenceStencil cullMode fillMode sampler viewport scissor effectProgram diffuseColor world vertexColor
  vertexPosition userVertices indices startIndex primitiveType text fontSize clearColor clearDepth clearStencil
  backBufferWidth endDraw dxtContents`.split(/\s+/)

/** The settings that only OpenGL draws. */
export const SHADER_SETTINGS = ['shaderSource', 'shaderParameter', 'cubeFace', 'cubeContents', 'cubeTargetFace']

/** The settings that only the system OpenGL driver draws. */
export const SYSTEM_DRIVER_SETTINGS =
  `volumeContents volumeSlice volumeDepth addressW borderColor mipBias maxMipLevel`.split(/\s+/)

const COLORS = [Color.Red, Color.Lime, Color.Blue, Color.Yellow]
const CELL_SIZE = 16
const CELLS_PER_ROW = 6

/** A missing setting is 0. `usesShaders` and `usesSystemDriver` enable the parts of the scene that need them. */
export function createSceneGame(givenSettings) {
  const settings = new Proxy(givenSettings, { get: (target, name) => target[name] ?? 0 })
  return class SceneGame extends Game {
    graphics = Object.assign(new GraphicsDeviceManager(this), {
      preferredBackBufferWidth: CELLS_PER_ROW * CELL_SIZE + settings.backBufferWidth,
      preferredBackBufferHeight: 6 * CELL_SIZE,
      preferredDepthStencilFormat: DepthFormat.Depth24Stencil8,
      preferMultiSampling: true,
      preferredPresentationMode: settings.presentation ? PresentationMode.Stretch : PresentationMode.Letterbox,
    })

    loadContent() {
      const device = this.graphicsDevice
      this.batch = new SpriteBatch(device)
      this.effect = new BasicEffect(device)
      this.font = this.content.loadDefaultFont(10 + settings.fontSize)
      this.patterns = COLORS.map((_, index) => this.createPattern(index))
      this.generatedTexture = this.createPattern(settings.textureContents)
      this.updatedTexture = this.createPattern(0)
      this.mipmappedTexture = new Texture2D(device, 16, 16, true, SurfaceFormat.Color)
      const level = 1 + settings.mipLevel
      this.mipmappedTexture.setData(level, new Rectangle(0, 0, 1, 1), [COLORS[settings.mipContents]], 0, 1)
      this.compressedTexture = new Texture2D(device, 4, 4, false, SurfaceFormat.Dxt1)
      this.compressedTexture.setData(Uint8Array.of(0, 60 * settings.dxtContents, 0, 0, 0, 0, 0, 0))
      this.targets = COLORS.map(() => new RenderTarget2D(device, 4, 4))
      this.vertices = new VertexBuffer(device, VertexPositionColor, 4)
      this.vertices.setData(createSquare(settings.vertexPosition, COLORS[settings.vertexColor]))
      this.indices = new IndexBuffer(device, IndexElementSize.SixteenBits, 8)
      this.indices.setData(Uint16Array.from({ length: 8 }, (_, index) => (index + settings.indices) % 4))
    }

    createPattern(offset) {
      const texture = new Texture2D(this.graphicsDevice, 2, 2)
      texture.setData(COLORS.map((_, index) => COLORS[(index + offset) % 4]))
      return texture
    }

    /** Sets the viewport to the next grid cell, so that the parts of the scene do not overlap. */
    selectNextCell(inset = 0) {
      const index = this.cellCount++
      const [x, y] = [(index % CELLS_PER_ROW) * CELL_SIZE, Math.floor(index / CELLS_PER_ROW) * CELL_SIZE]
      this.graphicsDevice.viewport = new Viewport(x + inset, y, CELL_SIZE - inset, CELL_SIZE)
    }

    drawCell(options, drawSprites = () => this.drawSprite(this.patterns[0])) {
      this.selectNextCell()
      this.batch.begin({ samplerState: SamplerState.PointClamp, ...options })
      drawSprites()
      this.batch.end()
    }

    drawSprite(
      texture,
      { source = null, x = 0, size = 12, tint = Color.White, rotation = 0, flip = 0, depth = 0 } = {},
    ) {
      this.batch.draw(texture, new Rectangle(x, 0, size, size), source, tint, rotation, Vector2.Zero, flip, depth)
    }

    draw() {
      const device = this.graphicsDevice
      this.cellCount = 0
      for (const [index, target] of this.targets.entries()) {
        device.setRenderTarget(target)
        device.clear(COLORS[(index + settings.targetContents) % 4])
      }
      const cubes = settings.usesShaders ? this.createCubes() : []
      device.setRenderTarget(null)
      const options = ClearOptions.Target | ClearOptions.DepthBuffer | ClearOptions.Stencil
      const color = new Color(40 * settings.clearColor, 40, 90)
      device.clear(options, color, 0.2 + 0.2 * settings.clearDepth, settings.clearStencil)
      this.drawTextures()
      this.drawStates()
      this.drawGeometry()
      for (const cube of cubes) this.drawShader(cube)
      if (settings.usesSystemDriver) this.drawSystemDriverFeatures()
    }

    endDraw() {
      this.drawCell({}, () => this.drawSprite(this.patterns[settings.endDraw]))
      super.endDraw()
    }

    drawTextures() {
      const [pattern, otherPattern] = this.patterns
      const region = new Rectangle(settings.setDataRegion & 1, settings.setDataRegion >> 1, 1, 1)
      this.updatedTexture.setData(0, region, [new Color(60 * settings.laterSetData, 9, 9)], 0, 1)
      const { textureIdentity, targetIdentity, sourceRectangle, flip, position, rotation, tint } = settings
      for (const texture of [
        this.generatedTexture,
        this.updatedTexture,
        this.compressedTexture,
        this.patterns[textureIdentity],
        this.targets[targetIdentity],
      ]) {
        this.drawCell({}, () => this.drawSprite(texture))
      }
      this.drawCell({}, () => {
        for (const size of [8, 4, 2, 1]) this.drawSprite(this.mipmappedTexture, { x: size - 1, size })
      })
      const source = new Rectangle(sourceRectangle & 1, sourceRectangle >> 1, 1, 1)
      for (const sprite of [{ source }, { flip }, { x: position, rotation: rotation / 5, tint: COLORS[tint] }]) {
        this.drawCell({}, () => this.drawSprite(pattern, sprite))
      }
      const { Deferred, BackToFront, FrontToBack, Immediate } = SpriteSortMode
      this.drawCell({ sortMode: [Deferred, BackToFront, FrontToBack, Immediate][settings.sortMode] }, () => {
        this.drawSprite(pattern, { depth: 0.3 })
        this.drawSprite(otherPattern, { depth: 0.6 })
      })
      this.drawCell({ transformMatrix: Matrix.createTranslation(settings.camera, 0, 0) })
      this.drawCell({}, () => this.batch.drawString(this.font, '0689'[settings.text], Vector2.Zero, Color.White))
    }

    drawStates() {
      const device = this.graphicsDevice
      const [pattern] = this.patterns
      const { AlphaBlend, Additive, Opaque, NonPremultiplied } = BlendState
      this.drawCell({ blendState: [AlphaBlend, Additive, Opaque, NonPremultiplied][settings.blendState] }, () =>
        this.drawSprite(pattern, { tint: new Color(200, 200, 200, 100) }),
      )
      const blendFactor = COLORS[settings.blendFactor]
      this.drawCell({
        blendState: Object.assign(new BlendState(), { colorSourceBlend: Blend.BlendFactor, blendFactor }),
      })
      const { Less, Greater, LessEqual, GreaterEqual, Equal } = CompareFunction
      const depthBufferFunction = [Less, Greater, LessEqual, GreaterEqual][settings.depthFunction]
      this.drawCell({ depthStencilState: Object.assign(new DepthStencilState(), { depthBufferFunction }) }, () =>
        this.drawSprite(pattern, { depth: 0.1 + 0.25 * settings.layerDepth }),
      )
      const { referenceStencil } = settings
      const stencil = { depthBufferEnable: false, stencilEnable: true, stencilFunction: Equal, referenceStencil }
      this.drawCell({ depthStencilState: Object.assign(new DepthStencilState(), stencil) })
      const cullMode = settings.cullMode & 1 ? CullMode.CullClockwiseFace : CullMode.None
      this.drawCell({ rasterizerState: Object.assign(new RasterizerState(), { cullMode }) })
      const { PointClamp, PointWrap, LinearClamp, LinearWrap } = SamplerState
      this.drawCell({ samplerState: [PointClamp, PointWrap, LinearClamp, LinearWrap][settings.sampler] }, () =>
        this.drawSprite(pattern, { source: new Rectangle(0, 0, 4, 4) }),
      )
      this.drawCell({ rasterizerState: Object.assign(new RasterizerState(), { scissorTestEnable: true }) }, () => {
        device.scissorRectangle = new Rectangle(device.viewport.x, device.viewport.y, 4 + settings.scissor, CELL_SIZE)
        this.drawSprite(pattern)
      })
    }

    drawGeometry() {
      const { graphicsDevice: device, effect } = this
      const fillMode = settings.fillMode & 1 ? FillMode.WireFrame : FillMode.Solid
      device.rasterizerState = Object.assign(new RasterizerState(), { cullMode: CullMode.None, fillMode })
      effect.vertexColorEnabled = settings.effectProgram < 3
      effect.diffuseColor = new Vector3(1, 1, 1).multiply(1 - 0.2 * settings.diffuseColor)
      effect.world = Matrix.createScale(1 - 0.15 * settings.world)
      effect.currentTechnique.passes[0].apply()
      this.selectNextCell(settings.viewport)
      device.setVertexBuffer(this.vertices)
      device.indices = this.indices
      device.drawIndexedPrimitives(PrimitiveType.TriangleList, 0, 0, 4, settings.startIndex, 1)
      this.selectNextCell()
      const type = settings.primitiveType & 1 ? PrimitiveType.LineStrip : PrimitiveType.TriangleStrip
      device.drawUserPrimitives(type, createSquare(settings.userVertices, Color.White), 0, 2)
    }

    createCubes() {
      const device = this.graphicsDevice
      const cube = new TextureCube(device, 1)
      cube.setData(settings.cubeFace, [COLORS[settings.cubeContents]])
      const target = new RenderTargetCube(device, 1)
      device.setRenderTarget(target, settings.cubeTargetFace)
      device.clear(Color.White)
      return [cube, target]
    }

    drawSystemDriverFeatures() {
      const device = this.graphicsDevice
      const filter = TextureFilter.Point
      const borderState = new SamplerState({
        addressU: TextureAddressMode.Border,
        borderColor: COLORS[settings.borderColor],
      })
      this.drawCell({ samplerState: borderState }, () =>
        this.drawSprite(this.patterns[0], { source: new Rectangle(0, 0, 4, 2) }),
      )
      const texture = new Texture2D(device, 8, 8, true)
      for (const [level, color] of COLORS.entries()) texture.setData(level, null, Array((8 >> level) ** 2).fill(color))
      for (const mipSettings of [
        { mipMapLevelOfDetailBias: settings.mipBias },
        { maxMipLevel: settings.maxMipLevel },
      ]) {
        this.drawCell({ samplerState: new SamplerState({ filter, ...mipSettings }) }, () =>
          this.drawSprite(texture, { size: 8 }),
        )
      }

      const volume = new Texture3D(device, 1, 1, 4 + settings.volumeDepth)
      volume.setData(0, 0, 0, 1, 1, settings.volumeSlice, settings.volumeSlice + 1, [COLORS[settings.volumeContents]])
      const effect = new Effect(
        device,
        `uniform sampler2D Texture;
        uniform sampler3D Volume;
        varying vec2 vTexCoord;
        void main() { gl_FragColor = vec4(texture3D(Volume, vec3(0.5, 0.5, 2.0 * vTexCoord.x)).rgb, 1.0); }`,
      )
      effect.parameters.get('Volume').setValue(volume)
      device.samplerStates[1] = new SamplerState({ addressW: settings.addressW })
      this.drawCell({ effect })
    }

    drawShader(cube) {
      const effect = new Effect(
        this.graphicsDevice,
        `uniform sampler2D Texture;
        uniform samplerCube Cube;
        uniform float Green;
        varying vec2 vTexCoord;
        void main() {
          vec4 faces = textureCube(Cube, vec3(vTexCoord * 8.0 - 4.0, 0.1));
          gl_FragColor = vec4(faces.rgb * 0.5 + vec3(0.${settings.shaderSource}, Green, 0.0), 1.0);
        }`,
      )
      effect.parameters.get('Cube').setValue(cube)
      effect.parameters.get('Green').setValue(settings.shaderParameter / 10)
      this.drawCell({ effect })
    }
  }
}

function createSquare(inset, color) {
  const left = -0.9 + 0.3 * inset
  return [
    [left, 0.9],
    [0.9, 0.9],
    [left, -0.9],
    [0.9, -0.9],
  ].map(([x, y]) => new VertexPositionColor(new Vector3(x, y, 0), color))
}

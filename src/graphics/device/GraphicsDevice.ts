import { checkEnum, checkInstance, checkInteger, checkNumber } from '../../core/checks.ts'
import { InvalidOperationException } from '../../core/errors.ts'
import { EventArgs, GameEvent } from '../../core/GameEvent.ts'
import type { IDisposable } from '../../core/IDisposable.ts'
import { runAllSteps } from '../../core/runAllSteps.ts'
import type { ClearOptions, CubeMapFace, PrimitiveType } from '../../gpu/enums.ts'
import type { IGraphicsRenderer } from '../../gpu/IGraphicsRenderer.ts'
import type { ProgramDescriptor } from '../../gpu/programs.ts'
import { Color } from '../../math/Color.ts'
import type { Rectangle } from '../../math/Rectangle.ts'
import { Vector4 } from '../../math/Vector4.ts'
import type { IPlatform } from '../../platform/IPlatform.ts'
import { GraphicsDeviceStatus, GraphicsProfile, SurfaceFormat } from '../enums.ts'
import type { ResourceCreatedEventArgs, ResourceDestroyedEventArgs } from '../GraphicsResource.ts'
import { checkResource } from '../GraphicsResource.ts'
import { BlendState } from '../states/BlendState.ts'
import { DepthStencilState } from '../states/DepthStencilState.ts'
import { checkState } from '../states/GraphicsState.ts'
import { RasterizerState } from '../states/RasterizerState.ts'
import type { RenderTarget2D } from '../textures/RenderTarget2D.ts'
import { isRenderTarget, RenderTargetBinding } from '../textures/RenderTargetBinding.ts'
import type { RenderTargetCube } from '../textures/RenderTargetCube.ts'
import { type TexelData, TexelTransfer } from '../textures/TexelTransfer.ts'
import { Texture } from '../textures/Texture.ts'
import { IndexBuffer } from '../vertices/IndexBuffer.ts'
import type { IndexData } from '../vertices/indexData.ts'
import type { VertexBuffer, VertexData } from '../vertices/VertexBuffer.ts'
import { VertexBufferBinding } from '../vertices/VertexBufferBinding.ts'
import type { VertexDeclaration } from '../vertices/VertexDeclaration.ts'
import { DeviceCore } from './DeviceCore.ts'
import { DeviceStateTracker } from './DeviceStateTracker.ts'
import type { DisplayMode } from './DisplayMode.ts'
import { GraphicsAdapter } from './GraphicsAdapter.ts'
import { GraphicsMetrics } from './GraphicsMetrics.ts'
import type { PresentationParameters } from './PresentationParameters.ts'
import { CLEAR_ALL, RenderTargetState } from './RenderTargetState.ts'
import { ShaderProgram } from './ShaderProgram.ts'
import type { SamplerStateCollection, TextureCollection } from './SlotCollection.ts'
import { UserPrimitiveUploader } from './UserPrimitiveUploader.ts'
import { VertexInputState } from './VertexInputState.ts'
import type { Viewport } from './Viewport.ts'

/** Draws into the back buffer or render targets, and owns every texture, buffer and effect. Created by `Game`. */
export class GraphicsDevice implements IDisposable {
  /** Raised when the device is lost. Draws are discarded until the device is reset. */
  readonly deviceLost = new GameEvent<EventArgs, GraphicsDevice>()
  /** Raised before a reset. */
  readonly deviceResetting = new GameEvent<EventArgs, GraphicsDevice>()
  /** Raised after a reset. */
  readonly deviceReset = new GameEvent<EventArgs, GraphicsDevice>()
  /** Raised when a texture, buffer or effect has been created. */
  readonly resourceCreated = new GameEvent<ResourceCreatedEventArgs, GraphicsDevice>()
  /** Raised when a resource has been disposed. */
  readonly resourceDestroyed = new GameEvent<ResourceDestroyedEventArgs, GraphicsDevice>()
  /** Raised once, before the device and its resources are disposed. */
  readonly disposing = new GameEvent<EventArgs, GraphicsDevice>()
  /** The textures of the fragment shader's 16 samplers. */
  readonly textures: TextureCollection
  /** The sampler states for `textures`. The default is `LinearWrap`. */
  readonly samplerStates: SamplerStateCollection
  /** The textures of the vertex shader's 4 samplers. */
  readonly vertexTextures: TextureCollection
  /** The sampler states for `vertexTextures`. The default is `LinearWrap`. */
  readonly vertexSamplerStates: SamplerStateCollection
  /** @internal */
  readonly renderer: IGraphicsRenderer
  /** @internal */
  readonly core: DeviceCore
  /** @internal */
  readonly renderTargetState: RenderTargetState
  /** @internal */
  readonly stateTracker: DeviceStateTracker
  readonly #vertexInput: VertexInputState
  readonly #userPrimitives: UserPrimitiveUploader
  readonly #sharedResources = new Map<string, IDisposable>()
  #adapter: GraphicsAdapter
  #profile = GraphicsProfile.Reach
  #lastFrameMetrics = new GraphicsMetrics()
  #hasDisposeStarted = false

  /** @internal */
  constructor(renderer: IGraphicsRenderer, platform: IPlatform) {
    this.renderer = renderer
    this.core = new DeviceCore(renderer)
    this.renderTargetState = new RenderTargetState(this.core)
    this.stateTracker = new DeviceStateTracker(this, this.core, this.renderTargetState)
    this.textures = this.stateTracker.textures
    this.samplerStates = this.stateTracker.samplerStates
    this.vertexTextures = this.stateTracker.vertexTextures
    this.vertexSamplerStates = this.stateTracker.vertexSamplerStates
    this.#vertexInput = new VertexInputState(this.core, this.stateTracker)
    this.#userPrimitives = new UserPrimitiveUploader(this.core, this.#vertexInput)
    this.#adapter = GraphicsAdapter.createDefault(platform, renderer.capabilities)
    this.#applyParameters(this.renderTargetState.parameters)
  }

  /** Whether the device has been disposed. As in XNA, this is already true in a `disposing` handler. */
  get isDisposed(): boolean {
    return this.#hasDisposeStarted
  }

  /** `Normal`, unless the device is lost. */
  get graphicsDeviceStatus(): GraphicsDeviceStatus {
    return this.core.status
  }

  /** The monitor and driver. */
  get adapter(): GraphicsAdapter {
    return this.#adapter
  }

  /** The monitor's current display mode. */
  get displayMode(): DisplayMode {
    return this.#adapter.currentDisplayMode
  }

  /** The requested profile. Its limits are not enforced. */
  get graphicsProfile(): GraphicsProfile {
    return this.#profile
  }

  /**
   * Whether the renderer supports every effect. False on the software renderer, which draws only sprites and an unlit
   * `BasicEffect`. True on the null renderer, so that tests run the same code paths as an OpenGL game.
   */
  get supportsShaders(): boolean {
    return this.renderer.capabilities.supportsShaders
  }

  /**
   * The back buffer's settings. A change to `renderTargetUsage` applies immediately; other changes apply at `reset`.
   */
  get presentationParameters(): PresentationParameters {
    return this.renderTargetState.publicParameters
  }

  /** The counters of the frame in progress. */
  get metrics(): Readonly<GraphicsMetrics> {
    return this.core.metrics
  }

  /** The counters of the last frame that was presented. */
  get lastFrameMetrics(): Readonly<GraphicsMetrics> {
    return this.#lastFrameMetrics
  }

  /** The blend state. The default is `Opaque`. Setting this property also sets `blendFactor`. */
  get blendState(): BlendState {
    return this.stateTracker.blendState
  }

  set blendState(value: BlendState) {
    this.stateTracker.blendState = checkState('GraphicsDevice.blendState', value, BlendState)
    this.stateTracker.blendFactor = value.blendFactor
  }

  /** The constant colour for `Blend.BlendFactor`. */
  get blendFactor(): Color {
    return this.stateTracker.blendFactor
  }

  set blendFactor(value: Color) {
    this.stateTracker.blendFactor = checkInstance('GraphicsDevice.blendFactor', value, Color)
  }

  /** The depth and stencil state, initially `Default`. Setting this property also sets `referenceStencil`. */
  get depthStencilState(): DepthStencilState {
    return this.stateTracker.depthStencilState
  }

  set depthStencilState(value: DepthStencilState) {
    this.stateTracker.depthStencilState = checkState('GraphicsDevice.depthStencilState', value, DepthStencilState)
    this.stateTracker.referenceStencil = value.referenceStencil
  }

  /** The reference value for the stencil test and for `StencilOperation.Replace`. */
  get referenceStencil(): number {
    return this.stateTracker.referenceStencil
  }

  set referenceStencil(value: number) {
    this.stateTracker.referenceStencil = checkInteger('GraphicsDevice.referenceStencil', value, 0, 2 ** 31 - 1)
  }

  /** The rasterizer state. The default is `CullCounterClockwise`. */
  get rasterizerState(): RasterizerState {
    return this.stateTracker.rasterizerState
  }

  set rasterizerState(value: RasterizerState) {
    this.stateTracker.rasterizerState = checkState('GraphicsDevice.rasterizerState', value, RasterizerState)
  }

  /** A copy of the viewport, which may extend beyond the surface. Changing render targets resets the viewport. */
  get viewport(): Viewport {
    return this.renderTargetState.viewport.clone()
  }

  set viewport(value: Viewport) {
    this.renderTargetState.setViewport(value)
  }

  /**
   * A copy of the rectangle that `RasterizerState.scissorTestEnable` clips to. Reset when the render targets change.
   */
  get scissorRectangle(): Rectangle {
    return this.renderTargetState.scissor.clone()
  }

  set scissorRectangle(value: Rectangle) {
    this.renderTargetState.setScissor(value)
  }

  /** The index buffer for indexed draws. */
  get indices(): IndexBuffer | null {
    return this.#vertexInput.indices
  }

  set indices(value: IndexBuffer | null) {
    this.#vertexInput.indices =
      value === null ? null : checkResource('GraphicsDevice.indices', value, IndexBuffer, this)
  }

  /** Clears the whole surface to `color`, its depth buffer to 1 and its stencil buffer to 0. */
  clear(color: Color): void
  /** Clears the buffers in `options`, ignoring any that the surface lacks. `depth` ranges from 0 to 1. */
  clear(options: ClearOptions, color: Color | Vector4, depth: number, stencil: number): void
  clear(colorOrOptions: Color | ClearOptions, explicitColor?: Color | Vector4, depth = 1, stencil = 0): void {
    const options = explicitColor === undefined ? CLEAR_ALL : (colorOrOptions as ClearOptions)
    const color = explicitColor ?? colorOrOptions
    const { x, y, z, w } =
      color instanceof Vector4 ? color : checkInstance('GraphicsDevice.clear: color', color, Color).toVector4()
    checkInteger('GraphicsDevice.clear: options', options, 0, CLEAR_ALL)
    checkNumber('GraphicsDevice.clear: each component of color', x + y + z + w)
    checkNumber('GraphicsDevice.clear: depth', depth, 0, 1)
    checkInteger('GraphicsDevice.clear: stencil', stencil, 0)
    this.renderTargetState.clear('GraphicsDevice.clear', options, x, y, z, w, depth, stencil & 255)
    this.core.metrics.clears++
  }

  /** Presents the back buffer and resets `metrics` for the next frame. Called by `Game.endDraw`. */
  present(): void {
    const canDraw = this.core.canDraw('GraphicsDevice.present')
    if (this.renderTargetState.bindings.length > 0) {
      throw new InvalidOperationException(
        'Cannot present while render targets are bound. Call setRenderTarget(null) before draw returns.',
      )
    }
    if (canDraw) {
      this.renderTargetState.applyBackBufferUsage()
      this.renderer.present()
    }
    this.#lastFrameMetrics = this.core.metrics
    this.core.metrics = new GraphicsMetrics()
    this.core.resources.endFrame()
  }

  /** Copies the back buffer's pixels into `data`, the top row first. */
  getBackBufferData(data: TexelData, startIndex?: number, elementCount?: number): void
  /** Copies the pixels in `rect` into `data`. A `null` rectangle selects the whole back buffer. */
  getBackBufferData(rect: Rectangle | null, data: TexelData, startIndex?: number, elementCount?: number): void
  getBackBufferData(...args: unknown[]): void {
    const methodName = 'GraphicsDevice.getBackBufferData'
    this.core.checkReadable(methodName)
    const { bounds } = this.renderTargetState.parameters
    const transfer = new TexelTransfer(methodName, SurfaceFormat.Color, bounds, typeof args[1] === 'object', args)
    transfer.readInto((bytes) => this.renderer.readBackBuffer(transfer.area, bytes))
  }

  /** Binds `renderTarget` for subsequent draws. `null` binds the back buffer. */
  setRenderTarget(renderTarget: RenderTarget2D | null): void
  /** Binds the face `cubeMapFace` of `renderTarget` for subsequent draws. `null` binds the back buffer. */
  setRenderTarget(renderTarget: RenderTargetCube | null, cubeMapFace: CubeMapFace): void
  setRenderTarget(target: RenderTarget2D | RenderTargetCube | null, face?: CubeMapFace): void {
    const bindings = target === null ? [] : [new RenderTargetBinding(target as RenderTargetCube, face as CubeMapFace)]
    this.#bindTargets('GraphicsDevice.setRenderTarget', bindings)
  }

  /** Binds render targets of equal size, passed as arguments or as an array. An empty list binds the back buffer. */
  setRenderTargets(
    ...targets: (RenderTarget2D | RenderTargetBinding)[] | [readonly RenderTargetBinding[] | null]
  ): void {
    const bindings = targets.flatMap((target) => target ?? [])
    this.#bindTargets(
      'GraphicsDevice.setRenderTargets',
      bindings.map((target) => (target instanceof RenderTargetBinding ? target : new RenderTargetBinding(target))),
    )
  }

  /** Returns the bound render targets, or an empty array if the back buffer is bound. */
  getRenderTargets(): RenderTargetBinding[] {
    return [...this.renderTargetState.bindings]
  }

  /** Binds `vertexBuffer`, skipping its first `vertexOffset` vertices. */
  setVertexBuffer(vertexBuffer: VertexBuffer | null, vertexOffset = 0): void {
    const bindings = vertexBuffer === null ? [] : [new VertexBufferBinding(vertexBuffer, vertexOffset)]
    this.#vertexInput.bindVertexBuffers('GraphicsDevice.setVertexBuffer', this, bindings)
  }

  /** Binds several vertex buffers, passed as arguments or as an array. */
  setVertexBuffers(...buffers: (VertexBuffer | VertexBufferBinding)[] | [readonly VertexBufferBinding[] | null]): void {
    const bindings = buffers.flatMap((buffer) => buffer ?? [])
    this.#vertexInput.bindVertexBuffers(
      'GraphicsDevice.setVertexBuffers',
      this,
      bindings.map((buffer) => (buffer instanceof VertexBufferBinding ? buffer : new VertexBufferBinding(buffer))),
    )
  }

  /** Returns the bound vertex buffers. */
  getVertexBuffers(): VertexBufferBinding[] {
    return [...this.#vertexInput.bindings]
  }

  /** Draws from the bound vertex buffers with the effect that was last applied. */
  drawPrimitives(primitiveType: PrimitiveType, startVertex: number, primitiveCount: number): void {
    this.#vertexInput.draw(primitiveType, startVertex, primitiveCount)
  }

  /**
   * Draws the vertices that `indices` references, adding `baseVertex` to each index. The indices are bounds-checked, so
   * the `minVertexIndex` and `numVertices` hints are ignored.
   */
  drawIndexedPrimitives(
    primitiveType: PrimitiveType,
    baseVertex: number,
    _minVertexIndex: number,
    _numVertices: number,
    startIndex: number,
    primitiveCount: number,
  ): void {
    const methodName = 'GraphicsDevice.drawIndexedPrimitives'
    this.#vertexInput.drawIndexed(methodName, primitiveType, baseVertex, startIndex, primitiveCount, 1)
  }

  /** Draws indexed geometry `instanceCount` times. Buffers bound with an instance frequency advance per instance. */
  drawInstancedPrimitives(
    primitiveType: PrimitiveType,
    baseVertex: number,
    _minVertexIndex: number,
    _numVertices: number,
    startIndex: number,
    primitiveCount: number,
    instanceCount: number,
  ): void {
    const methodName = 'GraphicsDevice.drawInstancedPrimitives'
    this.#vertexInput.drawIndexed(methodName, primitiveType, baseVertex, startIndex, primitiveCount, instanceCount)
  }

  /** Draws from an array. `vertexOffset` is in vertices. A typed array requires `vertexDeclaration`. */
  drawUserPrimitives(
    primitiveType: PrimitiveType,
    vertexData: VertexData,
    vertexOffset: number,
    primitiveCount: number,
    vertexDeclaration?: VertexDeclaration,
  ): void {
    this.#userPrimitives.draw(primitiveType, vertexData, vertexOffset, primitiveCount, vertexDeclaration)
  }

  /** Draws from vertex and index arrays. Indices are relative to `vertexOffset` and must be below `numVertices`. */
  drawUserIndexedPrimitives(
    primitiveType: PrimitiveType,
    vertexData: VertexData,
    vertexOffset: number,
    numVertices: number,
    indexData: IndexData,
    indexOffset: number,
    primitiveCount: number,
    vertexDeclaration?: VertexDeclaration,
  ): void {
    this.#userPrimitives.drawIndexed(
      primitiveType,
      vertexData,
      vertexOffset,
      numVertices,
      indexData,
      indexOffset,
      primitiveCount,
      vertexDeclaration,
    )
  }

  /** Recreates and binds the back buffer, between `deviceResetting` and `deviceReset`. Resources are preserved. */
  reset(presentationParameters = this.renderTargetState.publicParameters, graphicsAdapter = this.#adapter): void {
    const methodName = 'GraphicsDevice.reset'
    this.core.checkNotDisposed(methodName)
    const parameters = this.renderTargetState.selectParameters(methodName, presentationParameters)
    this.#adapter = checkInstance(`${methodName}: graphicsAdapter`, graphicsAdapter, GraphicsAdapter)
    this.deviceResetting.raise(this, EventArgs.Empty)
    this.core.checkNotDisposed(methodName)
    this.renderTargetState.attachTargets([])
    this.#applyParameters(parameters)
    this.deviceReset.raise(this, EventArgs.Empty)
  }

  /** Simulates a device loss, to test a game's handlers. Draws are discarded until `restoreDevice`. */
  simulateDeviceLoss(): void {
    this.core.checkNotDisposed('GraphicsDevice.simulateDeviceLoss')
    this.#loseDevice()
  }

  /** Resets a lost device and restores every resource. Render targets are restored empty and raise `contentLost`. */
  restoreDevice(): void {
    const { core } = this
    core.checkNotDisposed('GraphicsDevice.restoreDevice')
    if (core.status !== GraphicsDeviceStatus.Lost) return
    core.status = GraphicsDeviceStatus.NotReset
    const targets = core.resources.resources.filter(isRenderTarget)
    runAllSteps([
      () => this.deviceResetting.raise(this, EventArgs.Empty),
      () => this.#recreateResources(),
      ...targets.map((target) => () => target.contentLost.raise(target, EventArgs.Empty)),
      () => this.deviceReset.raise(this, EventArgs.Empty),
    ])
  }

  /** Raises `disposing`, then disposes every remaining resource. Called when the game is disposed. */
  dispose(): void {
    if (this.#hasDisposeStarted) return
    this.#hasDisposeStarted = true
    const { core } = this
    runAllSteps([
      // Makes the renderer discard the following calls if the context was lost since the last frame.
      () => void this.renderer.checkContextLost?.(),
      () => this.disposing.raise(this, EventArgs.Empty),
      () => runAllSteps(core.resources.resources.map((resource) => () => resource.dispose())),
      () => {
        core.isDisposed = true
        core.resources.removeAll()
        this.#userPrimitives.destroyBuffers()
      },
    ])
  }

  [Symbol.dispose](): void {
    this.dispose()
  }

  /** @internal Called before each frame. Loses the device with the renderer's context, and restores it with a new one. */
  pollContext(): void {
    const status = this.renderer.pollContext?.() ?? 'valid'
    if (status !== 'valid') this.#handleContextLoss(status === 'recreated')
  }

  /** @internal */
  setProfile(profile: GraphicsProfile): void {
    this.#profile = checkEnum('graphicsProfile', profile, GraphicsProfile, 'GraphicsProfile')
  }

  /** @internal Resizes a back buffer that tracks the window size. Raises no events. */
  resizeBackBuffer(backBufferWidth: number, backBufferHeight: number): void {
    const { renderTargetUsage } = this.renderTargetState.publicParameters
    const parameters = Object.assign(this.renderTargetState.parameters.clone(), {
      backBufferWidth,
      backBufferHeight,
      renderTargetUsage,
    })
    this.#applyParameters(this.renderTargetState.selectParameters('The window', parameters))
  }

  /** @internal Makes the back buffer readable after every later `present`. The first call recreates the back buffer. */
  preserveBackBuffer(): void {
    if (this.renderTargetState.alwaysPreserveContents) return
    this.renderTargetState.alwaysPreserveContents = true
    this.renderTargetState.createBackBuffer()
  }

  /** @internal `values` is not copied: each draw reads its current contents. */
  useProgram(program: ShaderProgram, values: Float32Array): void {
    this.stateTracker.program = program
    this.stateTracker.uniformValues = values
  }

  /** @internal Returns the program cached under `key`, compiling it on first use. */
  getSharedProgram(key: string, createDescriptor: () => ProgramDescriptor): ShaderProgram {
    return (
      (this.#sharedResources.get(key) as ShaderProgram) ??
      this.getSharedResource(key, () => new ShaderProgram(this, createDescriptor()))
    )
  }

  /** @internal Returns the resource cached under `key`, creating it on first use. */
  getSharedResource<T extends IDisposable>(key: string, createResource: () => T): T {
    if (!this.#sharedResources.has(key)) this.#sharedResources.set(key, createResource())
    return this.#sharedResources.get(key) as T
  }

  #handleContextLoss(isRecreated: boolean): void {
    runAllSteps([() => this.#loseDevice(), () => isRecreated && !this.isDisposed && this.restoreDevice()])
  }

  #loseDevice(): void {
    if (this.core.status !== GraphicsDeviceStatus.Normal) return
    this.core.status = GraphicsDeviceStatus.Lost
    for (const target of this.core.resources.resources.filter(isRenderTarget)) target.storage.isContentLost = true
    this.deviceLost.raise(this, EventArgs.Empty)
  }

  #applyParameters(parameters: PresentationParameters): void {
    this.renderTargetState.parameters = parameters
    Object.assign(this.renderTargetState.publicParameters, parameters)
    this.renderTargetState.createBackBuffer()
    if (this.renderTargetState.bindings.length === 0) this.renderTargetState.resetViewportAndScissor()
  }

  #bindTargets(methodName: string, bindings: readonly RenderTargetBinding[]): void {
    this.core.checkNotDisposed(methodName)
    for (const { renderTarget } of bindings) checkResource(methodName, renderTarget, Texture, this)
    this.renderTargetState.bindTargets(methodName, bindings)
    for (const { renderTarget } of bindings) this.stateTracker.unbindTexture(renderTarget)
  }

  #recreateResources(): void {
    const { core, renderTargetState } = this
    core.checkNotDisposed('GraphicsDevice.restoreDevice')
    renderTargetState.runWithTargetsDetached(() => {
      renderTargetState.createBackBuffer()
      this.#userPrimitives.destroyBuffers()
      core.resources.recreateAll()
      this.#vertexInput.rebuildStreams()
    })
    core.status = GraphicsDeviceStatus.Normal
  }
}

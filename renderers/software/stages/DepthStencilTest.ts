import { CompareFunction, DepthFormat, StencilOperation } from '../../../src/gpu/enums.ts'
import type { DepthStencilDescriptor } from '../../../src/gpu/states.ts'
import { DepthBuffer } from '../resources.ts'

/** Runs the depth and stencil tests on a pixel, and updates the depth and stencil buffers. */
export class DepthStencilTest {
  /** False if both tests are disabled, so every pixel passes and nothing is written. */
  isActive = false
  /** The winding of the face being drawn. */
  clockwise = true
  #state: DepthStencilDescriptor | null = null
  #referenceStencil = 0
  #buffer = new DepthBuffer(0, DepthFormat.None)
  #testsDepth = false
  #testsStencil = false

  setState(state: DepthStencilDescriptor, referenceStencil: number): void {
    this.#state = state
    this.#referenceStencil = referenceStencil & 255
  }

  attachBuffer(buffer: DepthBuffer): void {
    this.#buffer = buffer
    this.#testsDepth = this.#state?.depthBufferEnable === true && buffer.depths.length > 0
    this.#testsStencil = this.#state?.stencilEnable === true && buffer.stencils.length > 0
    this.isActive = this.#testsDepth || this.#testsStencil
  }

  /** Returns whether the pixel passes both tests. Call only if `isActive`. `depth` is quantized. */
  testPixel(pixelIndex: number, depth: number): boolean {
    const state = this.#state as DepthStencilDescriptor
    const { depths } = this.#buffer
    const depthPassed = !this.#testsDepth || compareValues(state.depthBufferFunction, depth, depths[pixelIndex])
    if (this.#testsStencil && !this.#testStencil(state, pixelIndex, depthPassed)) return false
    if (depthPassed && this.#testsDepth && state.depthBufferWriteEnable) depths[pixelIndex] = depth
    return depthPassed
  }

  #testStencil(state: DepthStencilDescriptor, pixelIndex: number, depthPassed: boolean): boolean {
    const { stencils } = this.#buffer
    const { stencilMask, stencilWriteMask } = state
    const isBackFace = state.twoSidedStencilMode && !this.clockwise
    const storedValue = stencils[pixelIndex]
    const compareFunction = isBackFace ? state.counterClockwiseStencilFunction : state.stencilFunction
    const stencilPassed = compareValues(
      compareFunction,
      this.#referenceStencil & stencilMask,
      storedValue & stencilMask,
    )
    let operation: StencilOperation
    if (!stencilPassed) operation = isBackFace ? state.counterClockwiseStencilFail : state.stencilFail
    else if (depthPassed) operation = isBackFace ? state.counterClockwiseStencilPass : state.stencilPass
    else operation = isBackFace ? state.counterClockwiseStencilDepthBufferFail : state.stencilDepthBufferFail
    stencils[pixelIndex] =
      (storedValue & ~stencilWriteMask) |
      (applyStencilOperation(operation, storedValue, this.#referenceStencil) & stencilWriteMask)
    return stencilPassed
  }
}

function compareValues(compareFunction: CompareFunction, value: number, storedValue: number): boolean {
  switch (compareFunction) {
    case CompareFunction.LessEqual:
      return value <= storedValue
    case CompareFunction.Less:
      return value < storedValue
    case CompareFunction.Equal:
      return value === storedValue
    case CompareFunction.GreaterEqual:
      return value >= storedValue
    case CompareFunction.Greater:
      return value > storedValue
    case CompareFunction.NotEqual:
      return value !== storedValue
    case CompareFunction.Always:
      return true
    case CompareFunction.Never:
      return false
  }
}

function applyStencilOperation(operation: StencilOperation, storedValue: number, referenceStencil: number): number {
  switch (operation) {
    case StencilOperation.Keep:
      return storedValue
    case StencilOperation.Zero:
      return 0
    case StencilOperation.Replace:
      return referenceStencil
    case StencilOperation.Increment:
      return storedValue + 1
    case StencilOperation.Decrement:
      return storedValue - 1
    case StencilOperation.IncrementSaturation:
      return Math.min(storedValue + 1, 255)
    case StencilOperation.DecrementSaturation:
      return Math.max(storedValue - 1, 0)
    case StencilOperation.Invert:
      return ~storedValue
  }
}

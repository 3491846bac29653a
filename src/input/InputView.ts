import type { Area, Size } from '../core/imageTypes.ts'

/** The back-buffer size, and the rectangle in client coordinates that the back buffer is presented to. */
export interface InputView {
  readonly backBuffer: Size
  readonly destination: Area
}

/** A position with subpixel precision. */
export interface Position {
  readonly x: number
  readonly y: number
}

/** Compensates for rounding error, so a pixel corner maps to the same pixel after a round trip through client space. */
export const EPSILON = 1e-6

/** The view before the first `setView` call: client coordinates equal back-buffer coordinates. */
export const IDENTITY_VIEW: InputView = {
  backBuffer: { width: 1, height: 1 },
  destination: { x: 0, y: 0, width: 1, height: 1 },
}

export function toBackBufferPosition({ backBuffer, destination }: InputView, { x, y }: Position): Position {
  return {
    x: ((x - destination.x) * backBuffer.width) / destination.width,
    y: ((y - destination.y) * backBuffer.height) / destination.height,
  }
}

export function toClientPosition({ backBuffer, destination }: InputView, { x, y }: Position): Position {
  return {
    x: destination.x + (x * destination.width) / backBuffer.width,
    y: destination.y + (y * destination.height) / backBuffer.height,
  }
}

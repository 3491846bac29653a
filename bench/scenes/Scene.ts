/** A benchmark scene. Each frame, the game moves `points`, clears the back buffer and calls `draw`. */
export interface Scene {
  readonly points?: BouncingPoints
  draw(frame: number): void
}

/** Points that bounce around the window, with the same seed on every run and on LÖVE. */
export class BouncingPoints {
  readonly x: Float32Array
  readonly y: Float32Array
  readonly #speedX: Float32Array
  readonly #speedY: Float32Array

  constructor(count: number) {
    let seed = 1
    const nextRandom = () => {
      seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0
      return (seed >>> 8) / 2 ** 24
    }
    ;[this.x, this.y, this.#speedX, this.#speedY] = [0, 1, 2, 3].map(() => new Float32Array(count))
    for (let i = 0; i < count; i++) {
      this.x[i] = nextRandom() * 800
      this.y[i] = nextRandom() * 480
      this.#speedX[i] = nextRandom() * 4 - 2
      this.#speedY[i] = nextRandom() * 4 - 2
    }
  }

  updatePositions(): void {
    const { x, y } = this
    const speedX = this.#speedX
    const speedY = this.#speedY
    for (let i = 0; i < x.length; i++) {
      x[i] += speedX[i]
      y[i] += speedY[i]
      if (x[i] < 0 || x[i] > 800) speedX[i] = -speedX[i]
      if (y[i] < 0 || y[i] > 480) speedY[i] = -speedY[i]
    }
  }
}

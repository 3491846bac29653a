import { Color, type GraphicsDevice, RenderTarget2D, SpriteBatch, type SpriteFont, Vector2 } from 'cna-run'
import { readTexels } from './contentGame.ts'

export const TARGET_WIDTH = 256

/** Draws `text` at (`x`, 0) on a transparent 256x64 render target, and returns the alpha of each pixel. */
export function drawText(
  { device }: { device: GraphicsDevice },
  font: SpriteFont,
  text = 'AVA To, Ωμέγα Жук',
  x = 0,
): number[] {
  using target = new RenderTarget2D(device, TARGET_WIDTH, 64)
  using batch = new SpriteBatch(device)
  device.setRenderTarget(target)
  device.clear(Color.Transparent)
  batch.begin()
  batch.drawString(font, text, new Vector2(x, 0), Color.White)
  batch.end()
  device.setRenderTarget(null)
  return readTexels(target).filter((_, index) => index % 4 === 3)
}

export function sumCoverage(alphas: number[]): number {
  return alphas.reduce((sum, alpha) => sum + alpha) / 255
}

import { Color, type SpriteBatch, type SpriteFont, Vector2 } from 'cna-run'

const ALIGNMENTS = { left: 0, center: 0.5, right: 1 }

/** Draws `text` with a drop shadow, at integer coordinates to avoid blurring. `y` is the vertical centre. */
export function drawText(
  batch: SpriteBatch,
  font: SpriteFont,
  text: string,
  x: number,
  y: number,
  color = Color.White,
  alignment: keyof typeof ALIGNMENTS = 'center',
): void {
  const textSize = font.measureString(text)
  const topLeft = new Vector2(Math.round(x - textSize.x * ALIGNMENTS[alignment]), Math.round(y - textSize.y / 2))
  const shadowOffset = Math.ceil(font.lineSpacing / 20)
  batch.drawString(font, text, new Vector2(topLeft.x, topLeft.y + shadowOffset), new Color(0, 0, 0, color.a >> 1))
  batch.drawString(font, text, topLeft, color)
}

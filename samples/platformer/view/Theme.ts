import { Color, type ContentManager, Matrix, SamplerState, type SpriteBatch, Texture2D, Vector2 } from 'cna-run'
import { snapToPixel, VIEW_SIZE, ZOOM } from './Camera.ts'

const TEXTURE_NAMES = ['sky', 'clouds', 'far', 'middle', 'near', 'tiles', 'tree'] as const

/** The textures in one subdirectory of `Content/themes`. */
export type Theme = Record<(typeof TEXTURE_NAMES)[number], Texture2D>

export async function loadTheme(content: ContentManager, name: string): Promise<Theme> {
  const entryPromises = TEXTURE_NAMES.map(async (key) => [
    key,
    await content.loadAsync(Texture2D, `themes/${name}/${key}`),
  ])
  return Object.fromEntries(await Promise.all(entryPromises))
}

/** Draws the parallax layers. `scrollY` is the camera's height above its lowest position, in world pixels. */
export function drawBackground(
  batch: SpriteBatch,
  theme: Theme,
  scrollX: number,
  scrollY: number,
  timeSeconds: number,
): void {
  const drawLayer = (texture: Texture2D, top: number, parallaxFactor: number, driftSpeed = 0) => {
    const offset = (scrollX * parallaxFactor + driftSpeed * timeSeconds) % texture.width
    for (let x = -offset; x < VIEW_SIZE.width; x += texture.width) {
      batch.draw(texture, snapToPixel(new Vector2(x, top + scrollY * parallaxFactor)), Color.White)
    }
  }
  batch.begin({ samplerState: SamplerState.PointClamp, transformMatrix: Matrix.createScale(ZOOM, ZOOM, 1) })
  drawLayer(theme.sky, 0, 0)
  drawLayer(theme.clouds, 14, 0.04, 3)
  drawLayer(theme.far, VIEW_SIZE.height - theme.far.height, 0.1)
  drawLayer(theme.middle, VIEW_SIZE.height - theme.middle.height, 0.22)
  drawLayer(theme.near, VIEW_SIZE.height - theme.near.height, 0.42)
  batch.end()
}

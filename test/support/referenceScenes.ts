import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DepthFormat, Game, type GameOptions, GraphicsDeviceManager, GraphicsProfile, Texture2D } from 'cna-run'
import { startGame } from 'cna-run/testing'
import { type ReferenceCase, referenceDirectory, runSteps } from './referenceSteps.ts'

const WIDTH = 160
const HEIGHT = 120

/** At most `maxMismatchRatio` of the pixels may differ by more than `maxChannelDelta` in an RGB channel. */
const TOLERANCES = {
  opengl: { maxChannelDelta: 4, maxMismatchRatio: 0.01 },
  software: { maxChannelDelta: 8, maxMismatchRatio: 0.02 },
}

class ReferenceGame extends Game {
  readonly graphics = Object.assign(new GraphicsDeviceManager(this), {
    preferredBackBufferWidth: WIDTH,
    preferredBackBufferHeight: HEIGHT,
    preferredDepthStencilFormat: DepthFormat.Depth24Stencil8,
    graphicsProfile: GraphicsProfile.HiDef,
  })
}

/** Starts a game with the 160x120 back buffer that every scene uses. OpenGL requires `testWithDisplay`. */
export function startReferenceGame(renderer: GameOptions['renderer']) {
  return startGame(() => new ReferenceGame({ renderer }))
}

/** Draws a scene and compares it with `expected/NAME.png` in `directory`, which is also its content root. */
export function assertSceneMatches(
  { name, steps }: ReferenceCase,
  renderer: keyof typeof TOLERANCES,
  directory = referenceDirectory,
): void {
  using play = startReferenceGame(renderer)
  const { graphicsDevice: device, content } = play.game
  content.rootDirectory = directory
  runSteps(steps, { device, content, directory })

  const actual = new Uint8Array(WIDTH * HEIGHT * 4)
  const expected = actual.slice()
  device.getBackBufferData(actual)
  const texture = Texture2D.fromStream(device, readFileSync(join(directory, 'expected', `${name}.png`)))
  texture.getData(expected)
  const { maxChannelDelta, maxMismatchRatio } = TOLERANCES[renderer]
  let mismatchCount = 0
  for (let offset = 0; offset < actual.length; offset += 4) {
    if ([offset, offset + 1, offset + 2].some((i) => Math.abs(actual[i] - expected[i]) > maxChannelDelta))
      mismatchCount++
  }
  if (mismatchCount <= maxMismatchRatio * WIDTH * HEIGHT) return

  const file = join(tmpdir(), `cna-run-${renderer}-${name}.png`)
  texture.setData(actual.map((byte, i) => (i % 4 === 3 ? 255 : byte)))
  writeFileSync(file, texture.saveAsPng())
  assert.fail(
    `${mismatchCount} of ${WIDTH * HEIGHT} pixels differ by more than ${maxChannelDelta}. The actual image is in ${file}`,
  )
}

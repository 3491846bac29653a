// Generates the sprites and sounds: node --import tsx samples/shooter/make-assets.ts
import { Color, MathHelper, Vector2 } from 'cna-run'
import { Bitmap, createColor } from '../shared/assets/Bitmap.ts'
import { SoundBuilder } from '../shared/assets/SoundBuilder.ts'
import { writeAssets } from '../shared/assets/writeAssets.ts'
import { palette } from './palette.ts'
import { createPolarVector } from './rules/field.ts'

type Path = Vector2[]

/** Parses a polyline such as `'0,0 4,2'`. */
function parsePath(points: string): Path {
  return points.split(' ').map((point) => new Vector2(...(point.split(',').map(Number) as [number, number])))
}

/** Creates a closed path of `vertexCount` vertices, whose distances from the origin cycle through `radii`. */
function createStarPath(vertexCount: number, ...radii: number[]): Path {
  return Array.from({ length: vertexCount + 1 }, (_, index) =>
    createPolarVector((MathHelper.TwoPi * index) / vertexCount, radii[index % radii.length]),
  )
}

function getDistanceToSegment(point: Vector2, from: Vector2, to: Vector2): number {
  const line = to.subtract(from)
  const t = MathHelper.clamp(Vector2.dot(point.subtract(from), line) / line.lengthSquared(), 0, 1)
  return Vector2.distance(point, Vector2.lerp(from, to, t))
}

/** Creates an opaque image for additive blending. `getColor` receives each pixel's offset from the image centre. */
function createAdditiveImage(width: number, height: number, getColor: (point: Vector2) => Color): Bitmap {
  return new Bitmap(width, height).fill((x, y) => getColor(new Vector2(x + 0.5 - width / 2, y + 0.5 - height / 2)))
}

function scaleBrightness(color: Color, brightness: number): Color {
  return Color.lerp(Color.Black, color, brightness)
}

/** Returns the colour at `distance` pixels from a neon line: a bright core with a halo of `color`. */
function getNeonColor(distance: number, color: Color, thickness: number): Color {
  const coreWeight = MathHelper.clamp(thickness / 2 + 0.5 - distance, 0, 1)
  const haloBrightness = 0.55 * Math.max(0, 1 - distance / (thickness * 3.5)) ** 2
  return Color.lerp(scaleBrightness(color, haloBrightness), Color.lerp(color, Color.White, 0.3), coreWeight)
}

function getDistanceToPaths(paths: Path[], point: Vector2): number {
  return Math.min(
    ...paths.flatMap((line) => line.slice(1).map((to, index) => getDistanceToSegment(point, line[index], to))),
  )
}

function createNeonImage(color: Color, ...paths: Path[]): Bitmap {
  const size = 2 * Math.ceil(Math.max(...paths.flat().map((point) => point.length())) + 9)
  return createAdditiveImage(size, size, (point) => getNeonColor(getDistanceToPaths(paths, point), color, 2.4))
}

/** The strokes of each letter of the title, on a grid 4 units wide and 6 units high. */
const TITLE_LETTERS = [
  ['0,6 0,1 1,0 3,0 4,1 4,6', '0,3.6 4,3.6'],
  ['0,6 0,0 4,0', '0,3 3,3'],
  ['0,0 4,0', '2,0 2,6'],
  ['4,0 0,0 0,6 4,6', '0,3 3,3'],
  ['0,6 0,0 3,0 4,1 4,2.4 3,3.4 0,3.4', '2,3.4 4,6'],
  ['4,0 1,0 0,1 0,5 1,6 4,6 4,3 2.2,3'],
  ['0,0 0,6 4,6'],
  ['1,0 3,0 4,1 4,5 3,6 1,6 0,5 0,1 1,0'],
  ['0,0 0,6 2,3.6 4,6 4,0'],
]

function createLogoImage(): Bitmap {
  const paths = TITLE_LETTERS.flatMap((strokes, letterIndex) =>
    strokes.map((stroke) =>
      parsePath(stroke).map(({ x, y }) => new Vector2((letterIndex * 5.6 + x - 23.8 - y / 5) * 16, (y - 3) * 17)),
    ),
  )
  const getGradientColor = ({ x }: Vector2) =>
    Color.lerp(palette.splitter, x < 0 ? palette.seeker : palette.drifter, Math.abs(x) / 250)
  return createAdditiveImage(860, 150, (point) =>
    getNeonColor(getDistanceToPaths(paths, point), getGradientColor(point), 6),
  )
}

function createNebulaImage(): Bitmap {
  const getCloudDensity = (point: Vector2, x: number, y: number) =>
    Math.exp(-Vector2.distanceSquared(point, new Vector2(x, y)) / 2600)
  return createAdditiveImage(160, 90, (point) => {
    const [roseDensity, tealDensity] = [getCloudDensity(point, 55, 30), getCloudDensity(point, -55, -25)]
    return new Color(
      Math.round(3 + 24 * roseDensity),
      Math.round(2 + 13 * tealDensity),
      Math.round(10 + 20 * roseDensity + 22 * tealDensity),
    )
  })
}

function createCursorImage(): Bitmap {
  const isInside = (x: number, y: number) => {
    const distance = Math.hypot(x - 64, y - 64)
    return distance < 7 || (Math.abs(distance - 46) < 5 && Math.min(Math.abs(x - 64), Math.abs(y - 64)) > 13)
  }
  return new Bitmap(128, 128).fillShape(isInside, createColor(0xffffff)).downsample(4)
}

/** Eight bars in A minor, at 128 beats per minute. */
function createMusic(): SoundBuilder {
  const stepSeconds = 60 / 128 / 4
  const chords = ['A2 E4 A4 C5', 'F2 F4 A4 C5', 'C3 E4 G4 C5', 'G2 D4 G4 B4'].map((chord) => chord.split(' '))
  /** Creates two bars per chord. Each digit in `pattern` is the index of a note in the chord. */
  const createScore = (pattern: string) =>
    chords.map((chord) => `${pattern} `.repeat(4).replace(/\d/g, (noteIndex) => chord[Number(noteIndex)])).join('')
  const melody = `A5 - - E5 - - C5 D5 E5 - - - . . D5 C5  C5 - - A4 - - C5 D5 F5 - - - E5 - C5 -
    E5 - - G5 - - E5 D5 C5 - - - . . D5 E5  D5 - - B4 - - G4 B4 D5 - - - E5 - G5 -`
  return new SoundBuilder(128 * stepSeconds)
    .addNotes(createScore('1 2 3 2 1 3 2 3'), stepSeconds, {
      waveform: 'square',
      volume: 0.06,
      decayExponent: 3,
      cutoffHertz: 2200,
    })
    .addNotes(melody, 2 * stepSeconds, {
      waveform: 'saw',
      volume: 0.11,
      attackSeconds: 0.02,
      decayExponent: 0.6,
      cutoffHertz: 1800,
    })
    .addEcho(3 * stepSeconds, 0.4)
    .addNotes(createScore('. 0 0 0 . 0 0 0'), stepSeconds, {
      waveform: 'saw',
      volume: 0.3,
      decayExponent: 0.8,
      cutoffHertz: 450,
    })
    .addRhythm('x...', stepSeconds, { waveform: 'sine', pitch: 150, endPitch: 38, durationSeconds: 0.16, volume: 0.5 })
    .addRhythm('....x...', stepSeconds, {
      waveform: 'noise',
      pitch: 6000,
      durationSeconds: 0.14,
      volume: 0.16,
      decayExponent: 3,
    })
    .addRhythm('..x...xx', stepSeconds, {
      waveform: 'noise',
      pitch: 20_000,
      durationSeconds: 0.04,
      volume: 0.06,
      decayExponent: 2,
    })
}

function createExplosionSound(durationSeconds: number, volume: number): SoundBuilder {
  return new SoundBuilder(durationSeconds)
    .addTone({ waveform: 'noise', pitch: 7000, endPitch: 250, volume, decayExponent: 2.5, cutoffHertz: 3500 })
    .addTone({ waveform: 'sine', pitch: 160, endPitch: 30, volume, decayExponent: 2 })
}

const { ship, bullet, gem, drifter, seeker, dodger, dart, splitter, shard, ember, core } = palette
writeAssets(import.meta.url, {
  'sprites/ship.png': createNeonImage(ship, parsePath('20,0 -13,15 -6,0 -13,-15 20,0'), parsePath('7,0 -5,0')),
  'sprites/bullet.png': createNeonImage(bullet, parsePath('9,0 -8,1.5 -8,-1.5 9,0')),
  'sprites/gem.png': createNeonImage(gem, createStarPath(4, 6, 3.5)),
  'sprites/bomb.png': createNeonImage(seeker, createStarPath(12, 11, 5)),
  'sprites/drifter.png': createNeonImage(
    drifter,
    parsePath('0,0 0,-18 12,-12 -12,12 0,18 0,0 18,0 12,12 -12,-12 -18,0 0,0'),
  ),
  'sprites/seeker.png': createNeonImage(seeker, createStarPath(4, 19, 13)),
  'sprites/dodger.png': createNeonImage(dodger, createStarPath(4, 20), parsePath('10,10 -10,10 -10,-10 10,-10 10,10')),
  'sprites/dart.png': createNeonImage(dart, parsePath('19,0 -4,12 3,0 -4,-12 19,0'), parsePath('-15,11 -8,0 -15,-11')),
  'sprites/splitter.png': createNeonImage(splitter, createStarPath(6, 27), createStarPath(3, 27)),
  'sprites/shard.png': createNeonImage(shard, createStarPath(3, 11)),
  'sprites/ember.png': createNeonImage(ember, createStarPath(12, 7), createStarPath(6, 1)),
  'sprites/core.png': createNeonImage(
    core,
    createStarPath(16, 72, 50),
    createStarPath(8, 42),
    createStarPath(8, 32, 14),
    createStarPath(12, 5),
  ),
  'sprites/spark.png': createAdditiveImage(32, 8, ({ x, y }) =>
    scaleBrightness(Color.White, (1 - (x / 16) ** 2) * Math.exp((-y * y) / 3)),
  ),
  'sprites/glow.png': createAdditiveImage(64, 64, (point) =>
    scaleBrightness(Color.White, Math.max(0, 1 - point.length() / 32) ** 2),
  ),
  'sprites/ring.png': createAdditiveImage(256, 256, (point) =>
    getNeonColor(Math.abs(point.length() - 116), Color.White, 3.4),
  ),
  'sprites/logo.png': createLogoImage(),
  'sprites/nebula.png': createNebulaImage(),
  'sprites/cursor.png': createCursorImage(),

  'sounds/shot.wav': new SoundBuilder(0.09).addTone({
    waveform: 'saw',
    pitch: 1300,
    endPitch: 260,
    volume: 0.13,
    cutoffHertz: 3000,
  }),
  'sounds/hit.wav': new SoundBuilder(0.05).addTone({ waveform: 'square', pitch: 240, endPitch: 120, volume: 0.14 }),
  'sounds/kill.wav': createExplosionSound(0.4, 0.3),
  'sounds/blast.wav': createExplosionSound(1.8, 0.5),
  'sounds/gem.wav': new SoundBuilder(0.12).addNotes('E6 A6', 0.06, { waveform: 'sine', volume: 0.18 }),
  'sounds/warp.wav': new SoundBuilder(0.7).addTone({
    waveform: 'triangle',
    pitch: 110,
    endPitch: 880,
    attackSeconds: 0.4,
    volume: 0.4,
  }),
  'sounds/wave.wav': new SoundBuilder(1)
    .addNotes('A4 C5 E5 A5+E5 - - -', 0.1, { waveform: 'triangle', volume: 0.25 })
    .addEcho(0.2, 0.4),
  'sounds/move.wav': new SoundBuilder(0.06).addTone({ waveform: 'triangle', pitch: 'E5' }),
  'sounds/choose.wav': new SoundBuilder(0.2).addNotes('A5 E6 -', 0.06, { waveform: 'triangle' }),
  'music.wav': createMusic(),
})

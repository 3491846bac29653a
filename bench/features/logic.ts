import { join } from 'node:path'
import {
  BoundingFrustum,
  BoundingSphere,
  Color,
  DrawableGameComponent,
  Game,
  type GameComponentCollection,
  Keyboard,
  Keys,
  Matrix,
  Mouse,
  Quaternion,
  Rectangle,
  StorageDevice,
  Vector2,
  Vector3,
} from 'cna-run'
import { type Play, replayGame, startGame } from 'cna-run/testing'
import { createToneEffect } from '../../test/audio/support/sounds.ts'
import { type BenchmarkCase, createArray } from './BenchmarkCase.ts'

/** Returns a case that times one call per item of the function that `createCall` returns. */
function createCallCase(
  unit: string,
  sizes: BenchmarkCase['sizes'],
  createCall: (play: Play) => (index: number) => unknown,
): BenchmarkCase {
  return {
    unit,
    sizes,
    prepare(play, size) {
      const call = createCall(play)
      // Storing the results prevents dead-code elimination.
      const results: unknown[] = []
      return () => {
        for (let i = 0; i < size; i++) results[i & 15] = call(i)
      }
    },
  }
}

type RemoveAll = (list: GameComponentCollection, components: DrawableGameComponent[]) => void

/** Returns a case that adds, reorders and updates components, then removes them with `removeAll`. */
function createComponentCase(removeAll: RemoveAll): BenchmarkCase {
  return {
    unit: 'component',
    sizes: [10_000, 100_000],
    prepare: (play, size) => () => {
      const components = createArray(size, () => new DrawableGameComponent(play.game))
      for (const component of components) play.game.components.add(component)
      play.step()
      for (const [i, component] of components.entries()) component.updateOrder = component.drawOrder = (i * 7919) % 1000
      play.step()
      removeAll(play.game.components, components)
      play.step()
    },
  }
}

class InputGame extends Game {
  x = 0

  protected override update(): void {
    if (Keyboard.getState().isKeyDown(Keys.Right)) this.x += Math.random() * Mouse.getState().x
  }
}

function simulateInput(play: Play, frameCount: number): void {
  for (let i = 0; i < frameCount; i++) {
    if (i % 10 === 0) play.pressKey(Keys.Right)
    play.mouseMove(i % 800, 100)
    play.step()
  }
}

function recordInput(file: string, frameCount: number): void {
  using play = startGame(InputGame, { record: file })
  simulateInput(play, frameCount)
}

const BODY_COUNTS = [1000, 100_000] as const
const FRAME_COUNTS = [600, 36_000] as const
const getRecordingPath = () => join(process.cwd(), 'input.replay')

export const logicCases: Record<string, BenchmarkCase> = {
  'math-2d': createCallCase('body', BODY_COUNTS, () => {
    const [target, wallBounds] = [new Vector2(400, 240), new Rectangle(100, 100, 300, 200)]
    return (i) => {
      const position = new Vector2(i % 800, 0.5 * i)
      const nextPosition = position.add(Vector2.normalize(target.subtract(position)).multiply(2.5))
      return (
        wallBounds.intersects(new Rectangle(nextPosition.x | 0, nextPosition.y | 0, 16, 16)) ||
        Color.lerp(Color.Red, Color.Blue, 0.3)
      )
    }
  }),
  'math-3d': createCallCase('body', BODY_COUNTS, () => {
    const frustum = new BoundingFrustum(Matrix.createPerspectiveFieldOfView(0.8, 1.6, 1, 100))
    const bounds = new BoundingSphere(Vector3.Zero, 1)
    return (i) => {
      const rotation = Quaternion.slerp(Quaternion.Identity, Quaternion.createFromAxisAngle(Vector3.Up, i), 0.5)
      const world = Matrix.createFromQuaternion(rotation).multiply(Matrix.createTranslation(i % 100, 0, -50))
      return frustum.intersects(bounds.transform(world)) && Matrix.invert(world)
    }
  }),

  'components-by-value': createComponentCase((list, components) => {
    for (const component of components) list.remove(component)
  }),
  'components-from-front': createComponentCase((list) => {
    while (list.count > 0) list.removeAt(0)
  }),
  'components-from-end': createComponentCase((list) => {
    while (list.count > 0) list.removeAt(list.count - 1)
  }),
  'components-while-iterating': createComponentCase((list) => {
    for (let i = 0; i < list.count; i++) list.remove(list[i])
    for (const component of list) list.removeAt(list.indexOf(component))
  }),
  'components-disposed': createComponentCase((_, components) => {
    for (const component of components) component.dispose()
  }),
  'components-clear': createComponentCase((list) => list.clear()),
  'components-churn': {
    unit: 'component',
    sizes: [1000, 100_000],
    prepare(play, size) {
      const addComponent = (order: number) =>
        play.game.components.add(Object.assign(new DrawableGameComponent(play.game), { drawOrder: order }))
      createArray(size, (i) => addComponent((i * 7919) % 1000))
      return () => {
        play.game.components.removeAt(0)
        addComponent(500)
        play.step()
      }
    },
  },

  'sound-play': createCallCase('sound', [60, 6000], (play) => {
    const clickSound = createToneEffect(440, 0.1)
    return () => {
      clickSound.play(0.5, 0.2, 0)
      play.step()
    }
  }),

  'storage-files': createCallCase('file', [10, 200], () => {
    const container = StorageDevice.openContainer('Saves')
    return (i) => {
      container.writeJson(`slots/${i}.json`, { level: i })
      return container.readJson(`slots/${i}.json`)
    }
  }),
  'storage-json': {
    unit: 'record',
    sizes: [1000, 100_000],
    prepare(_, size) {
      const container = StorageDevice.openContainer('Saves')
      const world = createArray(size, (i) => ({ id: i, name: `thing ${i}`, xy: [i / 3, 2 * i] }))
      return () => {
        container.writeJson('world.json', world)
        return container.readJson('world.json')
      }
    },
  },

  'kit-start': createCallCase('game', [10, 1000], () => () => startGame(InputGame).dispose()),
  'kit-input': {
    unit: 'frame',
    sizes: FRAME_COUNTS,
    prepare: (_, size) => () => {
      using play = startGame(InputGame)
      simulateInput(play, size)
    },
  },
  'kit-screenshot': {
    ...createCallCase('image', [1, 10], (play) => () => {
      play.step()
      play.matchScreenshot('empty')
    }),
    renderer: 'software',
  },
  'replay-record': {
    unit: 'frame',
    sizes: FRAME_COUNTS,
    prepare: (_, size) => () => recordInput(getRecordingPath(), size),
  },
  'replay-play': {
    unit: 'frame',
    sizes: FRAME_COUNTS,
    prepare(_, size) {
      recordInput(getRecordingPath(), size)
      return async () => (await replayGame(InputGame, getRecordingPath())).dispose()
    },
  },
}

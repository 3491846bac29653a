import { Game, GraphicsDeviceManager } from 'cna-run'
import { startGame } from 'cna-run/testing'

/** Starts a game that calls `readInput` in each update. `stepAndRead(tickCount)` returns the values of those updates. */
export function startInputProbe<T>(readInput: () => T) {
  const readings: T[] = []
  class InputProbeGame extends Game {
    graphics = new GraphicsDeviceManager(this)
    protected override update(): void {
      readings.push(readInput())
    }
  }
  const play = startGame(InputProbeGame)
  play.step()
  return Object.assign(play, {
    stepAndRead(tickCount = 1): T[] {
      readings.length = 0
      play.step(tickCount)
      return [...readings]
    },
  })
}

/** Formats the state and edges of a button, for example `'down pressed'`. */
export function formatButtonState(isDown: boolean, wasPressed: boolean, wasReleased: boolean): string {
  return [isDown ? 'down' : 'up', wasPressed && 'pressed', wasReleased && 'released'].filter(Boolean).join(' ')
}

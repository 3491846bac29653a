import type { GameLoop } from '../runtime/loop/GameLoop.ts'
import type { HashingRenderer } from './HashingRenderer.ts'
import { mixWord } from './HashingRenderer.ts'
import type { RecordedInputs } from './recording.ts'
import { SeededRandom } from './SeededRandom.ts'

/**
 * Calls `onFrame` after each tick with the two numbers by which a replay detects a desync. The first covers behaviour:
 * the count of random numbers generated, and whether the game exited. The second is the hash of the draw commands.
 * @param attachOverlays Subscribes the `loop.drawn` handlers that are not hashed, such as the statistics overlay.
 */
export function watchFrameChecksums(
  loop: GameLoop,
  renderer: HashingRenderer,
  onFrame: (checksum: RecordedInputs['check']) => void,
  attachOverlays: () => void,
): void {
  const { scope, device } = loop.context
  const random = scope.get(SeededRandom)
  // A reset erases the back buffer. The renderer cannot count resets, since `--screenshot` recreates the buffer too.
  let resetCount = 0
  device.deviceReset.add(() => resetCount++)
  loop.ticked.add(() => {
    const drawingChecksum = mixWord(renderer.takeFrameHash(), resetCount) >>> 0
    resetCount = 0
    onFrame([2 * random.takeGeneratedCount() + Number(!loop.runApplication), drawingChecksum])
  })
  loop.drawn.add(() => {
    renderer.isSuspended = true
  })
  attachOverlays()
  loop.drawn.add(() => {
    renderer.isSuspended = false
  })
}

/**
 * The sum of the real elapsed times of a game's ticks, including stalls. Updated once per tick and reproduced exactly
 * by a replay, so all observable audio state uses this clock instead of the audio device's.
 */
export class RealTimeCounter {
  /** In TimeSpan ticks. */
  ticks = 0
}

/** The playback state of `MediaPlayer`. */
export enum MediaState {
  Stopped = 0,
  Playing = 1,
  Paused = 2,
}

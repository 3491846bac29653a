/** The output of `MediaPlayer.getVisualizationData`. */
export class VisualizationData {
  /** The levels of 256 bands, logarithmically spaced from 20 Hz to 20 kHz: 0 is -60 dB and 1 is full scale. */
  readonly frequencies: Float32Array = new Float32Array(256)
  /** The 256 mono samples that start at the playback position, from -1 to 1. */
  readonly samples: Float32Array = new Float32Array(256)
}

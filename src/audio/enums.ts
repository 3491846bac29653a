/** The channel count of PCM data. */
export enum AudioChannels {
  Mono = 1,
  Stereo = 2,
}

/** The playback state of a sound. */
export enum SoundState {
  Playing = 0,
  Paused = 1,
  Stopped = 2,
}

/** The recording state of a microphone. */
export enum MicrophoneState {
  Started = 0,
  Stopped = 1,
}

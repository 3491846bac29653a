import { AudioPose } from './AudioPose.ts'

/** The position, orientation and velocity of the listener of a 3D sound. */
export class AudioListener extends AudioPose {}

/** How the back buffer is scaled to a window of a different size. */
export enum PresentationMode {
  /** Scaled to fit with the aspect ratio preserved, between black bars. */
  Letterbox = 0,
  /** Scaled by the largest integer factor that fits, without filtering. A smaller window uses `Letterbox`. */
  IntegerScale = 1,
  /** Scaled to fill the window, ignoring the aspect ratio. */
  Stretch = 2,
  /** Not scaled: the back buffer is resized to the window's size in pixels. */
  FollowWindow = 3,
}

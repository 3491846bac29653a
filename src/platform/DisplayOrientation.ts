/** The orientation of the display, as flags. */
export enum DisplayOrientation {
  Default = 0,
  LandscapeLeft = 1,
  LandscapeRight = 2,
  Portrait = 4,
}

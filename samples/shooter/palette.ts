import { Color } from 'cna-run'

/** The colour of each entity kind, used for its sprite and its particles. */
export const palette = {
  ship: new Color(190, 235, 255),
  bullet: new Color(255, 205, 90),
  gem: new Color(170, 255, 70),
  drifter: new Color(255, 60, 200),
  seeker: new Color(40, 200, 255),
  dodger: new Color(40, 255, 140),
  dart: new Color(255, 130, 30),
  splitter: new Color(150, 90, 255),
  shard: new Color(190, 120, 255),
  ember: new Color(255, 70, 50),
  core: new Color(255, 50, 90),
  grid: new Color(50, 70, 255),
}

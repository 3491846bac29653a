import type { Color } from 'cna-run'
import { createColor } from '../../shared/assets/Bitmap.ts'

export const OUTLINE_COLOR = createColor(0x2a1a2e)

/** The colours of a theme. Arrays other than `skyColors` and `flowerColors` are ordered from light to dark. */
export interface Palette {
  seed: number
  /** Gradient stops, from the top to the horizon. */
  skyColors: Color[]
  sun: { x: number; y: number; radius: number; color: Color }
  starCount: number
  cloudColor: Color
  mountainColors: Color[]
  hillColor: Color
  forestColor: Color
  turfColors: Color[]
  soilColors: Color[]
  leafColors: Color[]
  flowerColors: Color[]
  hasPines: boolean
}

const createColors = (...hexValues: number[]) => hexValues.map((hex) => createColor(hex))

export const palettes: Record<string, Palette> = {
  meadow: {
    seed: 3,
    skyColors: createColors(0x4f9fe0, 0x86c8ee, 0xc6ebf0, 0xfdf5d4),
    sun: { x: 318, y: 52, radius: 15, color: createColor(0xfffbe0) },
    starCount: 0,
    cloudColor: createColor(0xffffff, 0.85),
    mountainColors: createColors(0xf2f8fc, 0xa5c6e4, 0x8cafd8),
    hillColor: createColor(0x7cbfae),
    forestColor: createColor(0x4a9a88),
    turfColors: createColors(0xc4ec68, 0x74c447, 0x3c8a45),
    soilColors: createColors(0xa06c48, 0x80523c, 0x66402f, 0x3e2629),
    leafColors: createColors(0xa6dc5c, 0x58ac48, 0x2f7747),
    flowerColors: createColors(0xffffff, 0xff8fb1, 0xffe066),
    hasPines: false,
  },
  sunset: {
    seed: 11,
    skyColors: createColors(0x35266b, 0x8e4487, 0xee7a72, 0xffd48a),
    sun: { x: 250, y: 92, radius: 27, color: createColor(0xfff0b8) },
    starCount: 25,
    cloudColor: createColor(0xffb49c, 0.55),
    mountainColors: createColors(0xffc9a8, 0xcf7189, 0xab5a86),
    hillColor: createColor(0x86447a),
    forestColor: createColor(0x552c62),
    turfColors: createColors(0xffdc78, 0xf09c42, 0xb2572f),
    soilColors: createColors(0x864a52, 0x683547, 0x52283d, 0x2c172b),
    leafColors: createColors(0xffb04f, 0xe8603c, 0xa23342),
    flowerColors: createColors(0xfff1c9, 0xff6f91, 0xffd23f),
    hasPines: false,
  },
  night: {
    seed: 8,
    skyColors: createColors(0x090d29, 0x16225a, 0x27508a, 0x54a0b0),
    sun: { x: 110, y: 58, radius: 17, color: createColor(0xeaf4ff) },
    starCount: 170,
    cloudColor: createColor(0x7f9fdc, 0.22),
    mountainColors: createColors(0xa9c8ec, 0x3f64a0, 0x2f4c88),
    hillColor: createColor(0x243d74),
    forestColor: createColor(0x16264f),
    turfColors: createColors(0xffffff, 0xd2e6fa, 0x8aa9da),
    soilColors: createColors(0x5a6698, 0x434c7c, 0x343b66, 0x171a38),
    leafColors: createColors(0xdcecfb, 0x2f7482, 0x1d4c66),
    flowerColors: createColors(0x9ff3ff, 0xc9b2ff, 0xffffff),
    hasPines: true,
  },
}

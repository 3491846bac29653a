import { ArgumentException } from '../core/errors.ts'
import { formatValue, INSPECT } from '../core/formatValue.ts'
import { MathHelper } from './MathHelper.ts'
import { Vector3 } from './Vector3.ts'
import { Vector4 } from './Vector4.ts'

/** A write to this array clamps and rounds half to even, which matches XNA's float-to-byte conversion. */
const roundingBuffer = new Uint8ClampedArray(1)

/** An immutable color of four bytes. The default blend state expects its RGB to be premultiplied by its alpha. */
export class Color {
  /** The four bytes as an unsigned 32-bit integer, with red in the least significant byte. */
  declare readonly packedValue: number

  /** Transparent black. */
  constructor()
  /** Creates a color from integers, clamped to [0, 255]. `a` defaults to 255. Throws for a non-integer. */
  constructor(r: number, g: number, b: number, a?: number)
  /** The RGB of `color` with another alpha, 0 to 255. To fade a sprite, use `multiply`. */
  constructor(color: Color, a: number)
  /** Creates a color from normalized components in [0, 1]. */
  constructor(color: Vector3 | Vector4)
  constructor(r?: number | Color | Vector3 | Vector4, g?: number, b?: number, a = 255) {
    if (typeof r === 'number')
      this.packedValue = packChannels(clampToByte(r), clampToByte(g), clampToByte(b), clampToByte(a))
    else if (r instanceof Color) this.packedValue = packChannels(r.r, r.g, r.b, clampToByte(g))
    else if (r instanceof Vector3)
      this.packedValue = packChannels(normalizedToByte(r.x), normalizedToByte(r.y), normalizedToByte(r.z), 255)
    else if (r instanceof Vector4)
      this.packedValue = packChannels(
        normalizedToByte(r.x),
        normalizedToByte(r.y),
        normalizedToByte(r.z),
        normalizedToByte(r.w),
      )
    else this.packedValue = r === undefined && g === undefined ? 0 : clampToByte(r)
  }

  /** Creates a color from normalized components, clamped to [0, 1]. */
  static fromFloats(r: number, g: number, b: number, a = 1): Color {
    return new Color(normalizedToByte(r), normalizedToByte(g), normalizedToByte(b), normalizedToByte(a))
  }

  /** Creates the color whose `packedValue` is `packed`. */
  static fromPackedValue(packed: number): Color {
    return new Color(packed & 255, (packed >>> 8) & 255, (packed >>> 16) & 255, packed >>> 24)
  }

  /** Premultiplies straight-alpha components in [0, 1]. */
  static fromNonPremultiplied(vector: Vector4): Color
  /** Premultiplies straight-alpha bytes. As in XNA, values outside 0 to 255 are clamped after multiplying. */
  static fromNonPremultiplied(r: number, g: number, b: number, a: number): Color
  static fromNonPremultiplied(r: number | Vector4, g = 0, b = 0, a = 255): Color {
    if (typeof r !== 'number') return Color.fromFloats(r.x * r.w, r.y * r.w, r.z * r.w, r.w)
    return new Color(premultiplyChannel(r, a), premultiplyChannel(g, a), premultiplyChannel(b, a), a)
  }

  /** Interpolates each channel linearly. `amount` is clamped to [0, 1], and NaN is treated as 0. */
  static lerp(from: Color, to: Color, amount: number): Color {
    const t = Math.fround(MathHelper.clamp(amount || 0, 0, 1))
    return new Color(
      lerpChannel(from.r, to.r, t),
      lerpChannel(from.g, to.g, t),
      lerpChannel(from.b, to.b, t),
      lerpChannel(from.a, to.a, t),
    )
  }

  /** Scales all four channels, which fades a premultiplied color. */
  static multiply(color: Color, scale: number): Color {
    return color.multiply(scale)
  }

  /** Red, 0 to 255. */
  get r(): number {
    return this.packedValue & 255
  }

  /** Green, 0 to 255. */
  get g(): number {
    return (this.packedValue >>> 8) & 255
  }

  /** Blue, 0 to 255. */
  get b(): number {
    return (this.packedValue >>> 16) & 255
  }

  /** Alpha, 0 to 255. */
  get a(): number {
    return this.packedValue >>> 24
  }

  /** This color with all four channels scaled, which fades a premultiplied color. */
  multiply(scale: number): Color {
    const factor = Math.fround(scale)
    return new Color(
      truncateToByte(this.r * factor),
      truncateToByte(this.g * factor),
      truncateToByte(this.b * factor),
      truncateToByte(this.a * factor),
    )
  }

  /** RGB from 0 to 1. */
  toVector3(): Vector3 {
    return new Vector3(this.r / 255, this.g / 255, this.b / 255)
  }

  /** RGBA from 0 to 1. */
  toVector4(): Vector4 {
    return new Vector4(this.r / 255, this.g / 255, this.b / 255, this.a / 255)
  }

  /** Returns `this`, because colors are immutable. */
  clone(): Color {
    return this
  }

  /** Whether `other` is a color with the same bytes. */
  equals(other: unknown): boolean {
    return other instanceof Color && other.packedValue === this.packedValue
  }

  /** `{R:255 G:0 B:0 A:255}`. */
  toString(): string {
    return `{R:${this.r} G:${this.g} B:${this.b} A:${this.a}}`
  }

  /** @internal */
  [INSPECT](): string {
    return `Color ${this}`
  }

  /** All four channels zero. */
  static readonly Transparent = new Color()
  /** #F0F8FF. */
  static readonly AliceBlue = new Color(240, 248, 255)
  /** #FAEBD7. */
  static readonly AntiqueWhite = new Color(250, 235, 215)
  /** #00FFFF. */
  static readonly Aqua = new Color(0, 255, 255)
  /** #7FFFD4. */
  static readonly Aquamarine = new Color(127, 255, 212)
  /** #F0FFFF. */
  static readonly Azure = new Color(240, 255, 255)
  /** #F5F5DC. */
  static readonly Beige = new Color(245, 245, 220)
  /** #FFE4C4. */
  static readonly Bisque = new Color(255, 228, 196)
  /** #000000. */
  static readonly Black = new Color(0, 0, 0)
  /** #FFEBCD. */
  static readonly BlanchedAlmond = new Color(255, 235, 205)
  /** #0000FF. */
  static readonly Blue = new Color(0, 0, 255)
  /** #8A2BE2. */
  static readonly BlueViolet = new Color(138, 43, 226)
  /** #A52A2A. */
  static readonly Brown = new Color(165, 42, 42)
  /** #DEB887. */
  static readonly BurlyWood = new Color(222, 184, 135)
  /** #5F9EA0. */
  static readonly CadetBlue = new Color(95, 158, 160)
  /** #7FFF00. */
  static readonly Chartreuse = new Color(127, 255, 0)
  /** #D2691E. */
  static readonly Chocolate = new Color(210, 105, 30)
  /** #FF7F50. */
  static readonly Coral = new Color(255, 127, 80)
  /** #6495ED. */
  static readonly CornflowerBlue = new Color(100, 149, 237)
  /** #FFF8DC. */
  static readonly Cornsilk = new Color(255, 248, 220)
  /** #DC143C. */
  static readonly Crimson = new Color(220, 20, 60)
  /** #00FFFF. */
  static readonly Cyan = new Color(0, 255, 255)
  /** #00008B. */
  static readonly DarkBlue = new Color(0, 0, 139)
  /** #008B8B. */
  static readonly DarkCyan = new Color(0, 139, 139)
  /** #B8860B. */
  static readonly DarkGoldenrod = new Color(184, 134, 11)
  /** #A9A9A9. */
  static readonly DarkGray = new Color(169, 169, 169)
  /** #006400. */
  static readonly DarkGreen = new Color(0, 100, 0)
  /** #BDB76B. */
  static readonly DarkKhaki = new Color(189, 183, 107)
  /** #8B008B. */
  static readonly DarkMagenta = new Color(139, 0, 139)
  /** #556B2F. */
  static readonly DarkOliveGreen = new Color(85, 107, 47)
  /** #FF8C00. */
  static readonly DarkOrange = new Color(255, 140, 0)
  /** #9932CC. */
  static readonly DarkOrchid = new Color(153, 50, 204)
  /** #8B0000. */
  static readonly DarkRed = new Color(139, 0, 0)
  /** #E9967A. */
  static readonly DarkSalmon = new Color(233, 150, 122)
  /** #8FBC8B. */
  static readonly DarkSeaGreen = new Color(143, 188, 139)
  /** #483D8B. */
  static readonly DarkSlateBlue = new Color(72, 61, 139)
  /** #2F4F4F. */
  static readonly DarkSlateGray = new Color(47, 79, 79)
  /** #00CED1. */
  static readonly DarkTurquoise = new Color(0, 206, 209)
  /** #9400D3. */
  static readonly DarkViolet = new Color(148, 0, 211)
  /** #FF1493. */
  static readonly DeepPink = new Color(255, 20, 147)
  /** #00BFFF. */
  static readonly DeepSkyBlue = new Color(0, 191, 255)
  /** #696969. */
  static readonly DimGray = new Color(105, 105, 105)
  /** #1E90FF. */
  static readonly DodgerBlue = new Color(30, 144, 255)
  /** #B22222. */
  static readonly Firebrick = new Color(178, 34, 34)
  /** #FFFAF0. */
  static readonly FloralWhite = new Color(255, 250, 240)
  /** #228B22. */
  static readonly ForestGreen = new Color(34, 139, 34)
  /** #FF00FF. */
  static readonly Fuchsia = new Color(255, 0, 255)
  /** #DCDCDC. */
  static readonly Gainsboro = new Color(220, 220, 220)
  /** #F8F8FF. */
  static readonly GhostWhite = new Color(248, 248, 255)
  /** #FFD700. */
  static readonly Gold = new Color(255, 215, 0)
  /** #DAA520. */
  static readonly Goldenrod = new Color(218, 165, 32)
  /** #808080. */
  static readonly Gray = new Color(128, 128, 128)
  /** #008000. */
  static readonly Green = new Color(0, 128, 0)
  /** #ADFF2F. */
  static readonly GreenYellow = new Color(173, 255, 47)
  /** #F0FFF0. */
  static readonly Honeydew = new Color(240, 255, 240)
  /** #FF69B4. */
  static readonly HotPink = new Color(255, 105, 180)
  /** #CD5C5C. */
  static readonly IndianRed = new Color(205, 92, 92)
  /** #4B0082. */
  static readonly Indigo = new Color(75, 0, 130)
  /** #FFFFF0. */
  static readonly Ivory = new Color(255, 255, 240)
  /** #F0E68C. */
  static readonly Khaki = new Color(240, 230, 140)
  /** #E6E6FA. */
  static readonly Lavender = new Color(230, 230, 250)
  /** #FFF0F5. */
  static readonly LavenderBlush = new Color(255, 240, 245)
  /** #7CFC00. */
  static readonly LawnGreen = new Color(124, 252, 0)
  /** #FFFACD. */
  static readonly LemonChiffon = new Color(255, 250, 205)
  /** #ADD8E6. */
  static readonly LightBlue = new Color(173, 216, 230)
  /** #F08080. */
  static readonly LightCoral = new Color(240, 128, 128)
  /** #E0FFFF. */
  static readonly LightCyan = new Color(224, 255, 255)
  /** #FAFAD2. */
  static readonly LightGoldenrodYellow = new Color(250, 250, 210)
  /** #D3D3D3. */
  static readonly LightGray = new Color(211, 211, 211)
  /** #90EE90. */
  static readonly LightGreen = new Color(144, 238, 144)
  /** #FFB6C1. */
  static readonly LightPink = new Color(255, 182, 193)
  /** #FFA07A. */
  static readonly LightSalmon = new Color(255, 160, 122)
  /** #20B2AA. */
  static readonly LightSeaGreen = new Color(32, 178, 170)
  /** #87CEFA. */
  static readonly LightSkyBlue = new Color(135, 206, 250)
  /** #778899. */
  static readonly LightSlateGray = new Color(119, 136, 153)
  /** #B0C4DE. */
  static readonly LightSteelBlue = new Color(176, 196, 222)
  /** #FFFFE0. */
  static readonly LightYellow = new Color(255, 255, 224)
  /** #00FF00. */
  static readonly Lime = new Color(0, 255, 0)
  /** #32CD32. */
  static readonly LimeGreen = new Color(50, 205, 50)
  /** #FAF0E6. */
  static readonly Linen = new Color(250, 240, 230)
  /** #FF00FF. */
  static readonly Magenta = new Color(255, 0, 255)
  /** #800000. */
  static readonly Maroon = new Color(128, 0, 0)
  /** #66CDAA. */
  static readonly MediumAquamarine = new Color(102, 205, 170)
  /** #0000CD. */
  static readonly MediumBlue = new Color(0, 0, 205)
  /** #BA55D3. */
  static readonly MediumOrchid = new Color(186, 85, 211)
  /** #9370DB. */
  static readonly MediumPurple = new Color(147, 112, 219)
  /** #3CB371. */
  static readonly MediumSeaGreen = new Color(60, 179, 113)
  /** #7B68EE. */
  static readonly MediumSlateBlue = new Color(123, 104, 238)
  /** #00FA9A. */
  static readonly MediumSpringGreen = new Color(0, 250, 154)
  /** #48D1CC. */
  static readonly MediumTurquoise = new Color(72, 209, 204)
  /** #C71585. */
  static readonly MediumVioletRed = new Color(199, 21, 133)
  /** #191970. */
  static readonly MidnightBlue = new Color(25, 25, 112)
  /** #F5FFFA. */
  static readonly MintCream = new Color(245, 255, 250)
  /** #FFE4E1. */
  static readonly MistyRose = new Color(255, 228, 225)
  /** #FFE4B5. */
  static readonly Moccasin = new Color(255, 228, 181)
  /** #FFDEAD. */
  static readonly NavajoWhite = new Color(255, 222, 173)
  /** #000080. */
  static readonly Navy = new Color(0, 0, 128)
  /** #FDF5E6. */
  static readonly OldLace = new Color(253, 245, 230)
  /** #808000. */
  static readonly Olive = new Color(128, 128, 0)
  /** #6B8E23. */
  static readonly OliveDrab = new Color(107, 142, 35)
  /** #FFA500. */
  static readonly Orange = new Color(255, 165, 0)
  /** #FF4500. */
  static readonly OrangeRed = new Color(255, 69, 0)
  /** #DA70D6. */
  static readonly Orchid = new Color(218, 112, 214)
  /** #EEE8AA. */
  static readonly PaleGoldenrod = new Color(238, 232, 170)
  /** #98FB98. */
  static readonly PaleGreen = new Color(152, 251, 152)
  /** #AFEEEE. */
  static readonly PaleTurquoise = new Color(175, 238, 238)
  /** #DB7093. */
  static readonly PaleVioletRed = new Color(219, 112, 147)
  /** #FFEFD5. */
  static readonly PapayaWhip = new Color(255, 239, 213)
  /** #FFDAB9. */
  static readonly PeachPuff = new Color(255, 218, 185)
  /** #CD853F. */
  static readonly Peru = new Color(205, 133, 63)
  /** #FFC0CB. */
  static readonly Pink = new Color(255, 192, 203)
  /** #DDA0DD. */
  static readonly Plum = new Color(221, 160, 221)
  /** #B0E0E6. */
  static readonly PowderBlue = new Color(176, 224, 230)
  /** #800080. */
  static readonly Purple = new Color(128, 0, 128)
  /** #FF0000. */
  static readonly Red = new Color(255, 0, 0)
  /** #BC8F8F. */
  static readonly RosyBrown = new Color(188, 143, 143)
  /** #4169E1. */
  static readonly RoyalBlue = new Color(65, 105, 225)
  /** #8B4513. */
  static readonly SaddleBrown = new Color(139, 69, 19)
  /** #FA8072. */
  static readonly Salmon = new Color(250, 128, 114)
  /** #F4A460. */
  static readonly SandyBrown = new Color(244, 164, 96)
  /** #2E8B57. */
  static readonly SeaGreen = new Color(46, 139, 87)
  /** #FFF5EE. */
  static readonly SeaShell = new Color(255, 245, 238)
  /** #A0522D. */
  static readonly Sienna = new Color(160, 82, 45)
  /** #C0C0C0. */
  static readonly Silver = new Color(192, 192, 192)
  /** #87CEEB. */
  static readonly SkyBlue = new Color(135, 206, 235)
  /** #6A5ACD. */
  static readonly SlateBlue = new Color(106, 90, 205)
  /** #708090. */
  static readonly SlateGray = new Color(112, 128, 144)
  /** #FFFAFA. */
  static readonly Snow = new Color(255, 250, 250)
  /** #00FF7F. */
  static readonly SpringGreen = new Color(0, 255, 127)
  /** #4682B4. */
  static readonly SteelBlue = new Color(70, 130, 180)
  /** #D2B48C. */
  static readonly Tan = new Color(210, 180, 140)
  /** #008080. */
  static readonly Teal = new Color(0, 128, 128)
  /** #D8BFD8. */
  static readonly Thistle = new Color(216, 191, 216)
  /** #FF6347. */
  static readonly Tomato = new Color(255, 99, 71)
  /** #40E0D0. */
  static readonly Turquoise = new Color(64, 224, 208)
  /** #EE82EE. */
  static readonly Violet = new Color(238, 130, 238)
  /** #F5DEB3. */
  static readonly Wheat = new Color(245, 222, 179)
  /** #FFFFFF. */
  static readonly White = new Color(255, 255, 255)
  /** #F5F5F5. */
  static readonly WhiteSmoke = new Color(245, 245, 245)
  /** #FFFF00. */
  static readonly Yellow = new Color(255, 255, 0)
  /** #9ACD32. */
  static readonly YellowGreen = new Color(154, 205, 50)
}

function packChannels(r: number, g: number, b: number, a: number): number {
  return (r | (g << 8) | (b << 16) | (a << 24)) >>> 0
}

function clampToByte(value: unknown): number {
  return MathHelper.clamp(checkChannel(value), 0, 255)
}

function premultiplyChannel(channel: number, alpha: number): number {
  return truncateToByte((checkChannel(channel) * checkChannel(alpha)) / 255)
}

function checkChannel(value: unknown): number {
  if (Number.isInteger(value)) return value as number
  throw new ArgumentException(
    `new Color: channels must be integers from 0 to 255, not ${formatValue(value)}. Round the value, or use Color.fromFloats for 0 to 1.`,
  )
}

function normalizedToByte(value: number): number {
  roundingBuffer[0] = Math.fround(Math.fround(value) * 255)
  return roundingBuffer[0]
}

/** Truncates as a cast from a 32-bit float does. */
function truncateToByte(value: number): number {
  return MathHelper.clamp(Math.fround(value), 0, 255) | 0
}

function lerpChannel(from: number, to: number, amount: number): number {
  return truncateToByte(from + Math.fround((to - from) * amount))
}

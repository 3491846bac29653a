// IEEE 754 binary16 conversion. Node 20 has no `Float16Array`.

const MIN_SUBNORMAL = 2 ** -24
/** The unit in the last place (ULP), indexed by biased exponent. */
const ULP_BY_EXPONENT = Array.from({ length: 31 }, (_, exponent) => MIN_SUBNORMAL * 2 ** Math.max(exponent - 1, 0))

export function decodeHalfFloat(bits: number): number {
  const exponent = (bits >> 10) & 31
  const fraction = bits & 1023
  const sign = bits & 0x8000 ? -1 : 1
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY
  return sign * (exponent ? fraction + 1024 : fraction) * ULP_BY_EXPONENT[exponent]
}

/** Returns the bits of the half float nearest to `value`. */
export function encodeHalfFloat(value: number): number {
  if (Number.isNaN(value)) return 0x7e00
  const sign = value < 0 ? 0x8000 : 0
  const magnitude = Math.abs(value)
  if (magnitude >= 65_520) return sign | 0x7c00
  const exponent = Math.max(32 - Math.clz32(magnitude * 2 ** 14), 1)
  // The implicit leading 1 of a normal number and any rounding carry are added to the exponent field.
  return sign | (((exponent - 1) << 10) + Math.round(magnitude / ULP_BY_EXPONENT[exponent]))
}

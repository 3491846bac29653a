/** Formats `value` with seven significant digits, as .NET formats a `float`. */
export function formatSingle(value: number): string {
  return String(Number(value.toPrecision(7)))
}

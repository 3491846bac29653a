/** Whether `other` has the same class as `value` and recursively equal fields, like .NET's struct equality. */
export function areFieldsEqual(value: object, other: unknown): boolean {
  if (value === other) return true
  if (!(other instanceof value.constructor)) return false
  return Object.entries(value).every(([name, field]) => {
    const otherField = Reflect.get(other as object, name)
    return field instanceof Object ? areFieldsEqual(field, otherField) : field === otherField
  })
}

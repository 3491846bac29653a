import fc from 'fast-check'

/** Generates corrupt copies of `samples`: a few bytes or integers are overwritten, and some copies are truncated. */
export function createMutationArbitrary(samples: readonly Uint8Array[]): fc.Arbitrary<Uint8Array> {
  const patchArbitrary = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 2 }),
    fc
      .constantFrom([255, 255, 255, 255], [255, 255, 255, 127], [0, 0, 0, 0], [0, 0, 0, 1])
      .map((n) => Uint8Array.from(n)),
  )
  return fc.constantFrom(...samples).chain((sample) => {
    const offsetArbitrary = fc.noBias(fc.nat(sample.length - 1))
    const editsArbitrary = fc.array(fc.tuple(offsetArbitrary, patchArbitrary), { minLength: 1, maxLength: 3 })
    return fc
      .tuple(editsArbitrary, fc.oneof(fc.constant(undefined), fc.constant(undefined), offsetArbitrary))
      .map(([changes, truncatedLength]) => {
        const copy = Uint8Array.from(sample)
        for (const [offset, replacement] of changes) copy.set(replacement.subarray(0, copy.length - offset), offset)
        return copy.subarray(0, truncatedLength)
      })
  })
}

/** Checks that for mutations of `samples`, `parseBytes` returns or throws an error that `isExpectedError` accepts. */
export function fuzzParser(
  samples: readonly Uint8Array[],
  parseBytes: (bytes: Uint8Array) => unknown,
  isExpectedError: (error: unknown) => boolean,
  numRuns = 2000,
): void {
  for (const sample of samples) parseBytes(sample)
  const property = fc.property(createMutationArbitrary(samples), (bytes) => {
    try {
      parseBytes(bytes)
    } catch (error) {
      if (!isExpectedError(error)) throw error
    }
  })
  fc.assert(property, { seed: 20_100_916, numRuns })
}

export type LzxBlock = 'verbatim' | 'aligned' | 'stored'

const FRAME_SIZE = 0x8000

/** A minimal LZX compressor for fixtures. Cycles through `blockTypes`, with `blockSize` bytes per block. */
export function compressLzx(
  data: Uint8Array,
  blockTypes: readonly LzxBlock[] = ['verbatim'],
  blockSize = 50_001,
): Buffer {
  const frames: Buffer[] = []
  let frameBytes: number[] = []
  let pendingBits = ''
  const writeBits = (value: number, count: number) => {
    if (count > 0) pendingBits += value.toString(2).padStart(count, '0')
    for (; pendingBits.length >= 16; pendingBits = pendingBits.slice(16)) {
      const word = Number.parseInt(pendingBits.slice(0, 16), 2)
      frameBytes.push(word & 255, word >> 8)
    }
  }
  const endFrame = (size: number) => {
    if (pendingBits) writeBits(0, 16 - pendingBits.length)
    const sizes = [
      ...(size === FRAME_SIZE ? [] : [0xff, size >> 8, size & 255]),
      frameBytes.length >> 8,
      frameBytes.length & 255,
    ]
    frames.push(Buffer.from([...sizes, ...frameBytes]))
    frameBytes = []
  }
  // Symbols 0 to 255 get nine bits and the matches thirteen, so that both short and long codes are used.
  const writeSymbol = (symbol: number) => (symbol < 256 ? writeBits(symbol, 9) : writeBits(4096 + symbol - 256, 13))
  let hasTables = false
  const writeCodeLengths = (count: number, length: number) => {
    for (let i = 0; i < 20; i++) writeBits(5, 4)
    for (let i = 0; i < count; i++) writeBits(hasTables ? 0 : 17 - length, 5)
  }

  const recentOffsets = [1, 1, 1]
  const lastPositions = new Map<number, number>()
  const writeToken = (position: number, endPosition: number, isAligned: boolean): number => {
    const key = data[position] | (data[position + 1] << 8) | (data[position + 2] << 16)
    const offset = position - (lastPositions.get(key) ?? position)
    lastPositions.set(key, position)
    let length = 0
    while (
      offset > 0 &&
      offset < 65_533 &&
      length < Math.min(257, endPosition - position) &&
      data[position + length] === data[position + length - offset]
    )
      length++
    if (length < 2) {
      writeSymbol(data[position])
      return 1
    }
    const repeatIndex = recentOffsets.indexOf(offset)
    const footerBits = repeatIndex < 0 ? 30 - Math.clz32(offset + 2) : 0
    const slot = repeatIndex < 0 ? 2 * footerBits + ((offset + 2) >> footerBits) : repeatIndex
    writeSymbol(256 + slot * 8 + Math.min(length - 2, 7))
    if (length >= 9) writeBits(length - 9, 8)
    // The aligned code has lengths 1, 2, ... 7, 7: a run of ones, and then a zero.
    const footer = (offset + 2) & ((1 << footerBits) - 1)
    if (isAligned && footerBits >= 3) {
      writeBits(footer >> 3, footerBits - 3)
      writeBits((footer & 7) === 7 ? 127 : (2 << (footer & 7)) - 2, Math.min((footer & 7) + 1, 7))
    } else writeBits(footer, footerBits)
    if (repeatIndex < 0) recentOffsets.splice(0, 3, offset, recentOffsets[0], recentOffsets[1])
    else [recentOffsets[0], recentOffsets[repeatIndex]] = [offset, recentOffsets[0]]
    return length
  }

  writeBits(0, 1)
  for (let position = 0, index = 0; position < data.length; index++) {
    const type = blockTypes[index % blockTypes.length]
    const size = Math.min(blockSize, data.length - position)
    writeBits(['verbatim', 'aligned', 'stored'].indexOf(type) + 1, 3)
    writeBits(size, 24)
    if (type === 'stored') {
      writeBits(0, 16 - pendingBits.length)
      frameBytes.push(...new Uint8Array(Int32Array.from(recentOffsets).buffer))
    } else {
      if (type === 'aligned') for (let i = 1; i <= 8; i++) writeBits(Math.min(i, 7), 3)
      writeCodeLengths(256, 9)
      writeCodeLengths(256, 13)
      writeCodeLengths(249, 8)
      hasTables = true
    }
    for (const end = position + size; position < end; ) {
      if (type === 'stored') frameBytes.push(data[position++])
      else
        position += writeToken(
          position,
          Math.min(end, position - (position % FRAME_SIZE) + FRAME_SIZE),
          type === 'aligned',
        )
      if (position % FRAME_SIZE === 0 || position === data.length) endFrame(position % FRAME_SIZE || FRAME_SIZE)
    }
    if (type === 'stored' && size % 2 === 1) frameBytes.push(0)
  }
  return Buffer.concat(frames)
}

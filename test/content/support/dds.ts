import { createWriter } from './BinaryWriter.ts'

export interface DdsOptions {
  readonly fourCc?: string
  /** Bits per pixel, followed by the red, green, blue and alpha masks. */
  readonly masks?: readonly number[]
  readonly levels?: number
  readonly cube?: boolean
  /** The number of slices of a volume. */
  readonly depth?: number
}

export function createDds(width: number, height: number, data: readonly number[], options: DdsOptions): Buffer {
  const { fourCc, masks = [0, 0, 0, 0, 0], levels = 0, cube, depth = 0 } = options
  const header = createWriter()
    .writeBytes('DDS ')
    .writeI32(124, 0x1007, height, width, 0, depth, levels, ...Array(11).fill(0))
  header.writeI32(32, fourCc ? 4 : 0x41).writeBytes(fourCc ?? '\0\0\0\0')
  return header
    .writeI32(...masks, 0x1000, cube ? 0xfe00 : depth ? 0x200000 : 0, 0, 0, 0)
    .writeBytes(data)
    .toBuffer()
}

/** A DXT1 block whose texels are red, blue, and the two interpolated colors, in every row. */
export const DXT1_BLOCK = [0x00, 0xf8, 0x1f, 0x00, 0xe4, 0xe4, 0xe4, 0xe4]

/** Balances the cost of iterating over the chunks against the cost of searching within one chunk. */
const CHUNK_LENGTH = 256

/** A list of distinct items, stored in short chunks, so no insertion, removal or search scans them all. */
export class UniqueList<T> {
  readonly #chunksByItem = new Map<T, T[]>()
  #chunks: T[][] = [[]]

  get count(): number {
    return this.#chunksByItem.size
  }

  has(item: T): boolean {
    return this.#chunksByItem.has(item)
  }

  at(index: number): T | undefined {
    let offset = index
    for (const chunk of this.#chunks) {
      if (offset < chunk.length) return chunk[offset]
      offset -= chunk.length
    }
    return undefined
  }

  indexOf(item: T): number {
    const chunk = this.#chunksByItem.get(item)
    if (!chunk) return -1
    let chunkStart = 0
    for (let i = 0; this.#chunks[i] !== chunk; i++) chunkStart += this.#chunks[i].length
    return chunkStart + chunk.indexOf(item)
  }

  insert(index: number, item: T): void {
    // Searches backwards, because most insertions append.
    let chunkIndex = this.#chunks.length - 1
    let chunkStart = this.count - this.#chunks[chunkIndex].length
    while (chunkStart > index) chunkStart -= this.#chunks[--chunkIndex].length
    const chunk = this.#chunks[chunkIndex]
    chunk.splice(index - chunkStart, 0, item)
    this.#chunksByItem.set(item, chunk)
    if (chunk.length === 2 * CHUNK_LENGTH)
      this.#chunks.splice(chunkIndex + 1, 0, this.#indexChunk(chunk.splice(CHUNK_LENGTH)))
  }

  remove(item: T): boolean {
    const chunk = this.#chunksByItem.get(item)
    if (!chunk) return false
    this.#chunksByItem.delete(item)
    chunk.splice(chunk.indexOf(item), 1)
    if (this.#chunks.length > 4 * (this.count / CHUNK_LENGTH + 1)) this.#compactChunks()
    return true
  }

  toArray(): T[] {
    return ([] as T[]).concat(...this.#chunks)
  }

  #indexChunk(chunk: T[]): T[] {
    for (const item of chunk) this.#chunksByItem.set(item, chunk)
    return chunk
  }

  /** Repacks the items into full chunks. Called when the chunks are mostly empty. */
  #compactChunks(): void {
    const items = this.toArray()
    this.#chunks = []
    do this.#chunks.push(this.#indexChunk(items.splice(-CHUNK_LENGTH)))
    while (items.length > 0)
    this.#chunks.reverse()
  }
}

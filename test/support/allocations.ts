import { GCProfiler, getHeapStatistics } from 'node:v8'

/** The number of bytes that `action` allocates on the JavaScript heap, including those collected while it runs. */
export function measureAllocatedBytes(action: () => void): number {
  const profiler = new GCProfiler()
  profiler.start()
  const initialBytes = getHeapStatistics().used_heap_size
  action()
  let byteCount = getHeapStatistics().used_heap_size - initialBytes
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    byteCount += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize
  }
  return byteCount
}

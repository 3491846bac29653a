// Separate from run.ts and measure.ts, because both are entry points that import the catalog.
import { audioUnderrunBenchmark } from './audioUnderruns.ts'
import type { BenchmarkCase, CustomBenchmark } from './BenchmarkCase.ts'
import { drawingCases } from './drawing.ts'
import { loadingCases } from './loading.ts'
import { logicCases } from './logic.ts'
import { soakBenchmark } from './soak.ts'
import { targetBenchmarks } from './targets.ts'

export const catalog: Record<string, BenchmarkCase | CustomBenchmark> = {
  ...drawingCases,
  ...loadingCases,
  ...logicCases,
  ...targetBenchmarks,
  'audio-underruns': audioUnderrunBenchmark,
  soak: soakBenchmark,
}

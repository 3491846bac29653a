import { serveWorkerApi, TransferResult } from '../../../native-platform/node/serveWorkerApi.ts'
import { InvalidDataException } from '../../../src/core/errors.ts'

const api = {
  add: async (a: number, b: number) => a + b,
  reverse: (bytes: Uint8Array) => new TransferResult(bytes.reverse(), [bytes.buffer]),
  fail() {
    throw new InvalidDataException('truncated')
  },
  exit: () => process.exit(3),
  exhaustMemory() {
    for (let list: object = {}; list; ) list = { list }
  },
}
export type SampleApi = typeof api
serveWorkerApi(api)

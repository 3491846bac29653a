import { nodeHost } from '../native-platform/node/nodeHost.ts'
import { serveWorkerApi, TransferResult } from '../native-platform/node/serveWorkerApi.ts'
import { ContentFile } from './content/ContentFile.ts'
import { type Decoders, decoders } from './content/decoders.ts'
import type { LoadOptions } from './content/LoadOptions.ts'
import { setHost } from './platform/currentHost.ts'

/** Smaller arrays may be slices of a pooled Node.js buffer, and are cheap to copy. */
const MIN_TRANSFER_BYTES = 0x10000

function findTransferableBuffers(value: unknown): ArrayBufferLike[] {
  if (ArrayBuffer.isView(value)) return value.byteLength >= MIN_TRANSFER_BYTES ? [value.buffer] : []
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(findTransferableBuffers) : []
}

const workerApi = {
  decode(name: keyof Decoders, path: string, options: LoadOptions, bytes: Uint8Array | undefined) {
    const data: unknown = decoders[name](new ContentFile(path, options, bytes))
    return new TransferResult(data, findTransferableBuffers(data))
  },
}

setHost(nodeHost)
serveWorkerApi(workerApi)

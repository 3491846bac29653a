import threads, { type MessagePort, type TransferListItem, workerData } from 'node:worker_threads'

/** The functions that a worker exposes, by name. They may be async. */
export type WorkerApi = Record<string, (...args: never[]) => unknown>

/** The result type that the client receives from the worker's function `Call`. */
export type WorkerResult<Call extends WorkerApi[string]> =
  Awaited<ReturnType<Call>> extends TransferResult<infer Value> ? Value : Awaited<ReturnType<Call>>

export interface RpcWorkerData {
  readonly port: MessagePort
  /** Incremented after each reply, to wake a client that is blocked in `Atomics.wait`. */
  readonly replyCount: Int32Array
}

export interface CallRequest {
  readonly id: number
  readonly name: string
  readonly args: unknown[]
}

export interface CallReply {
  readonly id: number
  readonly value?: unknown
  readonly error?: { readonly name: string; readonly message: string; readonly stack?: string }
}

// Native addons' buffers and the Buffer pool are not transferable: Node.js 20 copies them, and later versions throw.
const { isMarkedAsUntransferable } = threads as { isMarkedAsUntransferable?(buffer: unknown): boolean }

/** A result whose `buffers` are transferred to the client instead of copied. */
export class TransferResult<Value> {
  readonly value: Value
  readonly buffers: TransferListItem[]

  constructor(value: Value, buffers: Iterable<ArrayBufferLike>) {
    this.value = value
    this.buffers = [...new Set(buffers)].filter((buffer) => !isMarkedAsUntransferable?.(buffer)) as ArrayBuffer[]
  }
}

/** Handles the requests of a `WorkerClient` with `api`. Call once, at the top level of a `NAME.worker.ts`. */
export function serveWorkerApi(api: WorkerApi): void {
  const { port, replyCount } = workerData as RpcWorkerData
  port.on('message', async (request: CallRequest | null) => {
    if (!request) return
    const { id, name, args } = request
    try {
      const result = await api[name](...(args as never[]))
      const { value, buffers } = result instanceof TransferResult ? result : new TransferResult(result, [])
      port.postMessage({ id, value } satisfies CallReply, buffers)
    } catch (thrownValue) {
      const { name, message, stack } = thrownValue instanceof Error ? thrownValue : new Error(String(thrownValue))
      port.postMessage({ id, error: { name, message, stack } } satisfies CallReply)
    }
    Atomics.add(replyCount, 0, 1)
    Atomics.notify(replyCount, 0)
  })
}

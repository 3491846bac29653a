import {
  MessageChannel,
  type MessagePort,
  type ResourceLimits,
  receiveMessageOnPort,
  type TransferListItem,
  Worker,
} from 'node:worker_threads'
import { ArgumentException, Exception, InvalidDataException, NotSupportedException } from '../../src/core/errors.ts'
import type { CallReply, CallRequest, RpcWorkerData, WorkerApi, WorkerResult } from './serveWorkerApi.ts'

/** The error classes that are preserved across the thread boundary. Any other error is rethrown as an `Exception`. */
const SERIALIZABLE_ERROR_TYPES = [ArgumentException, InvalidDataException, NotSupportedException]
const LIVENESS_POLL_MILLISECONDS = 50

/** An RPC client for a worker that calls `serveWorkerApi`. The worker starts on first use, or after an exit. */
export class WorkerClient<Api extends WorkerApi> {
  readonly #getScriptPath: () => string
  readonly #resourceLimits: ResourceLimits | undefined
  #connection: WorkerConnection | undefined

  /** @param getScriptPath Returns the path of the worker's script. Not called before the first request. */
  constructor(getScriptPath: () => string, resourceLimits?: ResourceLimits) {
    this.#getScriptPath = getScriptPath
    this.#resourceLimits = resourceLimits
  }

  /** Calls the worker's function `name`, and blocks until the reply arrives. */
  call<Name extends keyof Api & string>(
    name: Name,
    args: Parameters<Api[Name]>,
    transferList?: TransferListItem[],
  ): WorkerResult<Api[Name]> {
    const connection = this.#getConnection()
    let reply: CallReply | undefined
    connection.sendRequest(name, args, transferList, (receivedReply) => {
      reply = receivedReply
    })
    while (!reply) connection.waitForReply()
    return unwrapReply(reply) as WorkerResult<Api[Name]>
  }

  /** Like `call`, without blocking. The worker keeps the process alive only while a call is pending. */
  async callAsync<Name extends keyof Api & string>(
    name: Name,
    args: Parameters<Api[Name]>,
    transferList?: TransferListItem[],
  ): Promise<WorkerResult<Api[Name]>> {
    const reply = await new Promise<CallReply>((resolve) =>
      this.#getConnection().sendRequest(name, args, transferList, resolve),
    )
    return unwrapReply(reply) as WorkerResult<Api[Name]>
  }

  /** Terminates the worker and rejects the pending calls. A later call starts a new worker. */
  dispose(): void {
    this.#connection?.terminate('the client was disposed')
  }

  #getConnection(): WorkerConnection {
    if (!this.#connection?.isAlive) this.#connection = new WorkerConnection(this.#getScriptPath(), this.#resourceLimits)
    return this.#connection
  }
}

function unwrapReply({ value, error }: CallReply): unknown {
  if (!error) return value
  const ErrorType = SERIALIZABLE_ERROR_TYPES.find(({ name }) => name === error.name) ?? Exception
  throw new ErrorType(error.message, { cause: error.stack })
}

/** One worker thread and its message port, from start to exit. */
class WorkerConnection {
  isAlive = true
  readonly #worker: Worker
  readonly #port: MessagePort
  readonly #replyCount = new Int32Array(new SharedArrayBuffer(4))
  readonly #pendingCalls = new Map<number, (reply: CallReply) => void>()
  readonly #alivePingResult: unknown
  #lastRequestId = 0

  constructor(file: string, resourceLimits: ResourceLimits | undefined) {
    const { port1, port2 } = new MessageChannel()
    this.#port = port1.on('message', (reply) => this.#handleReply(reply))
    this.#alivePingResult = this.#pingWorker()
    const workerData: RpcWorkerData = { port: port2, replyCount: this.#replyCount }
    // Workers are plain JavaScript, so they skip the loaders that the process was started with.
    this.#worker = new Worker(file, { workerData, transferList: [port2], execArgv: [], resourceLimits })
    this.#worker.on('error', (error) => this.terminate(error.message))
    this.#worker.on('exit', (code) => this.terminate(`exit code ${code}`))
    this.#updateRefState()
  }

  sendRequest(
    name: string,
    args: unknown[],
    transferList: TransferListItem[] | undefined,
    onReply: (reply: CallReply) => void,
  ) {
    const request: CallRequest = { id: ++this.#lastRequestId, name, args }
    this.#port.postMessage(request, transferList)
    this.#pendingCalls.set(request.id, onReply)
    this.#updateRefState()
  }

  /** Blocks until a reply arrives, for at most `LIVENESS_POLL_MILLISECONDS`. */
  waitForReply(): void {
    const previousCount = Atomics.load(this.#replyCount, 0)
    const receivedMessage = receiveMessageOnPort(this.#port)
    if (receivedMessage) this.#handleReply(receivedMessage.message)
    else if (this.#pingWorker() !== this.#alivePingResult) this.terminate('the thread crashed or ran out of memory')
    else Atomics.wait(this.#replyCount, 0, previousCount, LIVENESS_POLL_MILLISECONDS)
  }

  terminate(reason: string): void {
    this.isAlive = false
    const error = { name: Exception.name, message: `The worker thread exited before replying: ${reason}` }
    for (const id of this.#pendingCalls.keys()) this.#handleReply({ id, error })
    this.#port.close()
    void this.#worker.terminate()
  }

  /** A blocked thread receives no `exit` event, but the result of `postMessage` changes when the remote port closes. */
  #pingWorker(): unknown {
    return this.#port.postMessage(null)
  }

  #handleReply(reply: CallReply): void {
    this.#pendingCalls.get(reply.id)?.(reply)
    this.#pendingCalls.delete(reply.id)
    this.#updateRefState()
  }

  #updateRefState(): void {
    this.#port.unref()
    if (this.#pendingCalls.size > 0) this.#worker.ref()
    else this.#worker.unref()
  }
}

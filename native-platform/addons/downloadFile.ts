import { createHash, randomUUID } from 'node:crypto'
import { createWriteStream, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs'
import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { basename, dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { HttpsProxyAgent } from 'https-proxy-agent'
import { getProxyForUrl } from 'proxy-from-env'
import { getErrorMessage, PlatformException } from '../../src/core/errors.ts'
import { renameWithRetry } from '../node/writeAtomically.ts'
import { removeCredentials } from './downloadUrls.ts'
import { runWithProgress } from './runWithProgress.ts'

const DEFAULT_TIMEOUT_SECONDS = 15
const MAX_TIMEOUT_SECONDS = 3600
const MAX_REDIRECTS = 10
const PARTIAL_SUFFIX = '.partial'
const LOOPBACK_HOSTNAME = /^(localhost|127(\.\d+){3}|\[::1\])$/

export interface DownloadOptions {
  /** Names the file in the progress line and in errors, such as `Node.js 22.11.0 for win32-x64`. */
  readonly label: string
  /** The expected SHA-256 digest in hexadecimal. */
  readonly sha256?: string
  /** The expected digest as npm records it, such as `sha512-` followed by Base64. */
  readonly integrity?: string
}

/** A download that failed because of the network, the server or the data. */
export class DownloadError extends PlatformException {
  /** The HTTP status of the last response, or undefined if the server did not respond. */
  readonly status: number | undefined

  constructor(message: string, status: number | undefined, options?: ErrorOptions) {
    super(message, options)
    this.status = status
  }
}

/**
 * Downloads `url` to `path` atomically, with progress on standard error. Follows redirects, and uses the proxy in
 * `HTTPS_PROXY` or `HTTP_PROXY`. Rejects with a `DownloadError`, and leaves `path` unchanged, if the download fails, a
 * digest differs, or no data arrives for `CNA_DOWNLOAD_TIMEOUT` seconds.
 */
export async function downloadFile(url: string, path: string, options: DownloadOptions): Promise<void> {
  const timeoutSeconds = getTimeoutSeconds()
  const expectedDigests = getExpectedDigests(options)
  mkdirSync(dirname(path), { recursive: true })
  removeStalePartialFiles(path)
  const temporaryPath = `${path}.${randomUUID()}${PARTIAL_SUFFIX}`
  const abortController = new AbortController()
  const { signal } = abortController
  const timer = setTimeout(() => abortController.abort(), timeoutSeconds * 1000)
  let response: IncomingMessage | undefined
  let receivedBytes = 0

  const describeProgress = () => {
    const formatMegabytes = (bytes: number) => (bytes / 1e6).toFixed(1)
    const totalBytes = Number(response?.headers['content-length'])
    return response
      ? `${formatMegabytes(receivedBytes)}${totalBytes ? ` of ${formatMegabytes(totalBytes)}` : ''} MB, `
      : ''
  }
  async function* observeChunks(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) {
      timer.refresh()
      receivedBytes += chunk.length
      for (const { hash } of expectedDigests) hash.update(chunk)
      yield chunk
    }
  }
  const transferFile = async () => {
    response = await sendRequest(new URL(url), signal)
    if (response.statusCode !== 200) throw new Error(`HTTP status ${response.statusCode}`)
    await pipeline(response, observeChunks, createWriteStream(temporaryPath, { flush: true }), { signal })
    for (const { hash, algorithm, encoding, expected } of expectedDigests) {
      const actual = hash.digest(encoding)
      if (actual !== expected) throw new Error(`the ${algorithm} checksum is ${actual}, but ${expected} was expected`)
    }
  }

  try {
    await runWithProgress(`downloading ${options.label}`, transferFile, describeProgress)
    renameWithRetry(temporaryPath, path)
  } catch (error) {
    const reason = signal.aborted ? `no data for ${timeoutSeconds} s` : describeFailure(error, receivedBytes)
    const message = `Cannot download ${options.label} from ${removeCredentials(url)}: ${reason}.`
    throw new DownloadError(message, response?.statusCode, { cause: error })
  } finally {
    clearTimeout(timer)
    response?.destroy()
    rmSync(temporaryPath, { force: true })
  }
}

/** Removes the partial downloads of `path` that killed processes left. An active download is modified more recently. */
function removeStalePartialFiles(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    if (!name.startsWith(`${basename(path)}.`) || !name.endsWith(PARTIAL_SUFFIX)) continue
    const partialPath = join(dirname(path), name)
    const modifiedTime = statSync(partialPath, { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (Date.now() - modifiedTime > MAX_TIMEOUT_SECONDS * 1000) rmSync(partialPath, { force: true })
  }
}

function getTimeoutSeconds(): number {
  const text = process.env.CNA_DOWNLOAD_TIMEOUT
  const seconds = text ? Number(text) : DEFAULT_TIMEOUT_SECONDS
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds
  throw new PlatformException(
    `CNA_DOWNLOAD_TIMEOUT must be a number of seconds above 0 and at most ${MAX_TIMEOUT_SECONDS}, but is "${text}".`,
  )
}

function getExpectedDigests({ label, sha256, integrity }: DownloadOptions) {
  const digests: { algorithm: string; encoding: 'hex' | 'base64'; expected: string }[] = []
  if (sha256 !== undefined) digests.push({ algorithm: 'sha256', encoding: 'hex', expected: sha256.toLowerCase() })
  if (integrity !== undefined) {
    const match = /(?:^|\s)(sha(?:1|256|384|512))-([\w+/=]+)/.exec(integrity)
    if (!match) throw new PlatformException(`The integrity value of ${label} is not a SHA digest: "${integrity}".`)
    digests.push({ algorithm: match[1], encoding: 'base64', expected: match[2] })
  }
  return digests.map((digest) => ({ ...digest, hash: createHash(digest.algorithm) }))
}

/** Returns the first response that is not a redirect. Not `fetch`, which ignores proxies before Node.js 24. */
async function sendRequest(url: URL, signal: AbortSignal, redirectCount = 0): Promise<IncomingMessage> {
  const proxyUrl = LOOPBACK_HOSTNAME.test(url.hostname) ? '' : getProxyForUrl(url.href)
  const agent = proxyUrl ? new HttpsProxyAgent(proxyUrl, { signal }) : false
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const client = url.protocol === 'https:' ? https : http
    client.get(url, { agent, signal, headers: { 'user-agent': 'cna-run' } }, resolve).on('error', reject)
  })
  const { statusCode = 0, headers } = response
  if (statusCode < 300 || statusCode >= 400 || !headers.location) return response
  response.destroy()
  const nextUrl = new URL(headers.location, url)
  if (redirectCount === MAX_REDIRECTS) throw new Error(`more than ${MAX_REDIRECTS} redirects`)
  if (url.protocol === 'https:' && nextUrl.protocol !== 'https:') throw new Error('a redirect from https to http')
  return sendRequest(nextUrl, signal, redirectCount + 1)
}

function describeFailure(error: unknown, receivedBytes: number): string {
  // A host with several addresses fails with one error for each, and an empty message.
  if (error instanceof AggregateError) return error.errors.map(getErrorMessage).join('; ')
  if ((error as NodeJS.ErrnoException).code === 'ECONNRESET')
    return `the connection closed after ${receivedBytes} bytes`
  return getErrorMessage(error)
}

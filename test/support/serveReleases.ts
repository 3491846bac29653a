// Loopback servers that replace github.com, so that no test depends on the network.
import { once } from 'node:events'
import { createServer, type RequestListener, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname } from 'node:path'
import type { TestContext } from 'node:test'
import { create } from 'tar'
import type { AddonName } from '../../native-platform/addons/addons.ts'
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'

async function listenOnLoopback(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

/** Runs an HTTP server until the test ends. */
export async function startServer(t: TestContext, listener?: RequestListener) {
  const server = createServer(listener)
  t.after(() => server.close().closeAllConnections())
  return { server, url: await listenOnLoopback(server) }
}

/** The URL of a mirror that answers every request with status 404. */
export const emptyMirrorUrl = await listenOnLoopback(
  createServer((_request, response) => response.writeHead(404, { connection: 'close' }).end()).unref(),
)

/** Returns the contents of `directory` as a release's .tar.gz archive. */
export function createReleaseArchive(directory: string): Buffer {
  return create({ cwd: directory, gzip: { level: 1 }, sync: true }, ['.']).read() as Buffer
}

export function createWorkingRelease(name: AddonName): Buffer {
  return createReleaseArchive(dirname(loadAddon(name).path))
}

/**
 * Runs a release server for the native packages until the test ends. It answers with status 404 if `getRelease` returns
 * undefined. `env` redirects downloads to the server.
 */
export async function serveReleases(
  t: TestContext,
  getRelease: (name: AddonName) => Buffer | undefined | Promise<Buffer> = createWorkingRelease,
) {
  const requests: AddonName[] = []
  const { url } = await startServer(t, async (request, response) => {
    const name = request.url?.includes('/sdl.node-') ? 'sdl' : 'gl'
    requests.push(name)
    const release = await getRelease(name)
    response.writeHead(release ? 200 : 404).end(release)
  })
  return { requests, env: { CNA_ADDON_MIRROR: url } }
}

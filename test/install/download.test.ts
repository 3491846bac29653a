import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { basename, dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, mock, type TestContext, test } from 'node:test'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { Header } from 'tar'
import { downloadAddon } from '../../native-platform/addons/downloadAddon.ts'
import { downloadFile } from '../../native-platform/addons/downloadFile.ts'
import { getAddonUrl } from '../../native-platform/addons/downloadUrls.ts'
import { createTemporaryDirectory } from '../support/Project.ts'
import { createReleaseArchive, serveReleases, startServer } from '../support/serveReleases.ts'

const originalEnv = { ...process.env }
let progressOutput = ''

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/proxy$|^CNA_/i.test(name)) delete process.env[name]
  Object.assign(process.env, { CNA_CACHE_DIR: createTemporaryDirectory('cache'), CNA_DOWNLOAD_TIMEOUT: '600' })
  progressOutput = ''
  mock.method(process.stderr, 'write', (text) => (progressOutput += text))
})

afterEach(() => {
  mock.restoreAll()
  Object.assign(process.env, originalEnv)
})

describe('downloadFile', () => {
  const body = Buffer.from('the body of the file')
  const serveBody: RequestListener = (_request, response) => response.end(body)
  const createPath = () => join(createTemporaryDirectory('download'), 'file')

  /** Asserts that the download fails with `message`, and leaves only the previous file. */
  async function assertFailure(url: string, message: RegExp, options = {}): Promise<void> {
    const path = createPath()
    writeFileSync(path, 'previous')
    await assert.rejects(downloadFile(url, path, { label: 'a file', ...options }), { message })
    assert.deepEqual(readdirSync(dirname(path)), ['file'])
    assert.equal(readFileSync(path, 'utf8'), 'previous')
  }

  test('follows redirects, verifies both kinds of digest and prints progress', async (t) => {
    const { url } = await startServer(t, (request, response) =>
      request.url === '/asset' ? response.end(body) : response.writeHead(302, { location: 'asset' }).end(),
    )
    const path = join(createPath(), 'in a new directory')
    const sha256 = createHash('sha256').update(body).digest('hex').toUpperCase()
    const integrity = `sha512-${createHash('sha512').update(body).digest('base64')}`
    await downloadFile(`${url}/release`, path, { label: 'a file', sha256, integrity })
    assert.deepEqual(readFileSync(path), body)
    assert.match(progressOutput, /cna-run: downloading a file\.\.\./)
  })

  const sendHalfOfBody = (response, callback?) =>
    response.writeHead(200, { 'content-length': 8 }).write('half', callback)
  const failures: [string, RequestListener, RegExp, object?][] = [
    ['an error status', (_, response) => response.writeHead(503).end(), /a file from http.*: HTTP status 503\.$/],
    ['a redirect loop', (_, response) => response.writeHead(301, { location: '/' }).end(), /more than 10 redirects/],
    ['a truncated body', (_, response) => sendHalfOfBody(response, () => response.destroy()), /connection closed/],
    [
      'a wrong SHA-256 digest',
      serveBody,
      /sha256 checksum is \w{64}, but 0{64} was expected/,
      { sha256: '0'.repeat(64) },
    ],
    [
      'a wrong integrity value',
      serveBody,
      /sha512 checksum is .*, but AAAA was expected/,
      { integrity: 'sha512-AAAA' },
    ],
    ['an unknown digest algorithm', serveBody, /not a SHA digest: "md5-AAAA"/, { integrity: 'md5-AAAA' }],
  ]
  for (const [label, listener, message, options] of failures)
    test(`rejects ${label}`, async (t) => assertFailure((await startServer(t, listener)).url, message, options))

  for (const [label, listener] of [
    ['before', () => {}],
    ['during', (_, response) => sendHalfOfBody(response)],
  ] as [string, RequestListener][]) {
    test(`times out if the server hangs ${label} its response`, async (t) => {
      process.env.CNA_DOWNLOAD_TIMEOUT = '0.2'
      await assertFailure((await startServer(t, listener)).url, /no data for 0\.2 s/)
    })
  }

  test('rejects an invalid timeout, and keeps a password out of its errors', async (t) => {
    const { url } = await startServer(t, (_request, response) => response.writeHead(401).end())
    await assertFailure(url.replace('//', '//user:secret@'), /from http:\/\/127\.0\.0\.1:\d+: HTTP status 401/)
    process.env.CNA_DOWNLOAD_TIMEOUT = '30s'
    await assertFailure(url, /CNA_DOWNLOAD_TIMEOUT must be a number of seconds .* "30s"/)
  })

  test('removes the partial file of a killed download, but not that of an active one', async (t) => {
    const path = createPath()
    for (const name of ['killed', 'active']) writeFileSync(`${path}.${name}.partial`, '')
    utimesSync(`${path}.killed.partial`, 0, 0)
    await downloadFile((await startServer(t, serveBody)).url, path, { label: 'a file' })
    assert.deepEqual(readdirSync(dirname(path)).sort(), ['file', 'file.active.partial'])
  })

  /** Runs a proxy that answers a tunnelled request itself, or else hangs. Returns the list of requested hosts. */
  async function startProxy(t: TestContext, isHanging: boolean): Promise<string[]> {
    const hosts: string[] = []
    const { server, url } = await startServer(t)
    server.on('connect', (request, socket) => {
      hosts.push(request.url)
      t.after(() => socket.destroy())
      socket.on('error', () => {})
      if (isHanging) return
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 7\r\n\r\nproxied'))
    })
    process.env.HTTP_PROXY = url
    return hosts
  }

  test('uses the proxy, except for a loopback address', async (t) => {
    const hosts = await startProxy(t, false)
    const path = createPath()
    await downloadFile('http://mirror.invalid/file', path, { label: 'a file' })
    assert.equal(readFileSync(path, 'utf8'), 'proxied')
    await downloadFile((await startServer(t, serveBody)).url, path, { label: 'a file' })
    assert.deepEqual(readFileSync(path), body)
    assert.deepEqual(hosts, ['mirror.invalid:80'])
  })

  test('times out if the proxy hangs', async (t) => {
    await startProxy(t, true)
    process.env.CNA_DOWNLOAD_TIMEOUT = '0.2'
    await assertFailure('http://mirror.invalid/file', /no data for 0\.2 s/)
  })
})

describe('downloadAddon', () => {
  const target = { platform: 'darwin', arch: 'arm64', abi: '127' }
  const releaseDirectory = createTemporaryDirectory('release')
  const addonBytes = Buffer.from(fc.sample(fc.nat(255), { seed: 1, numRuns: 3000 }))
  for (const file of ['sdl.node', 'webgl.node']) writeFileSync(join(releaseDirectory, file), addonBytes)
  const release = createReleaseArchive(releaseDirectory)

  async function useMirror(t: TestContext, getRelease: () => Buffer | undefined) {
    const { env, requests } = await serveReleases(t, getRelease)
    Object.assign(process.env, env)
    return requests
  }

  test("the URLs are those of the packages' install scripts, and a mirror replaces their origin", () => {
    const sdlPath = '/kmamal/node-sdl/releases/download/v0.11.13/sdl.node-v0.11.13-darwin-arm64.tar.gz'
    const glPath = '/kmamal/headless-gl/releases/download/v9.1.0/gl-v9.1.0-node_v127-darwin-arm64.tar.gz'
    assert.equal(getAddonUrl('sdl', target), `https://github.com${sdlPath}`)
    assert.equal(getAddonUrl('gl', target), `https://github.com${glPath}`)
    process.env.CNA_ADDON_MIRROR = 'https://mirror.invalid/github/'
    assert.equal(getAddonUrl('sdl', target), `https://mirror.invalid/github${sdlPath}`)
    process.env.CNA_ADDON_MIRROR = 'mirror.invalid'
    assert.throws(() => getAddonUrl('sdl', target), /CNA_ADDON_MIRROR must be an http or https URL/)
  })

  test('downloads SDL once for all Node.js versions, and ANGLE once for each', async (t) => {
    const requests = await useMirror(t, () => release)
    const directories: string[] = []
    for (const abi of ['127', '137', '127'])
      for (const name of ['sdl', 'gl'] as const) directories.push(await downloadAddon(name, { ...target, abi }))
    assert.deepEqual(requests, ['sdl', 'gl', 'gl'])
    assert.deepEqual(readFileSync(join(directories[0], 'sdl.node')), addonBytes)
    const expectedNames = ['gl-9.1.0-darwin-arm64-abi127', 'gl-9.1.0-darwin-arm64-abi137', 'sdl-0.11.13-darwin-arm64']
    assert.deepEqual([...new Set(directories.map((path) => basename(path)))].sort(), expectedNames)
    assert.deepEqual(readdirSync(process.env.CNA_CACHE_DIR).sort(), expectedNames)
  })

  test("resolves a library's chain of symbolic links", { skip: process.platform === 'win32' }, async (t) => {
    const directory = createTemporaryDirectory('release')
    for (const file of ['sdl.node', 'libSDL2-2.0.so.0.3200.8']) writeFileSync(join(directory, file), addonBytes)
    symlinkSync('libSDL2-2.0.so.0.3200.8', join(directory, 'libSDL2-2.0.so.0'))
    symlinkSync('libSDL2-2.0.so.0', join(directory, 'libSDL2-2.0.so'))
    symlinkSync('libSDL2-2.0.so', join(directory, 'libSDL2.so'))
    await useMirror(t, () => createReleaseArchive(directory))
    const linkPath = join(await downloadAddon('sdl', target), 'libSDL2.so')
    assert.equal(readlinkSync(linkPath), 'libSDL2-2.0.so.0.3200.8')
    assert.deepEqual(readFileSync(linkPath), addonBytes)
  })

  function createArchiveWithEntry(entry: object): Buffer {
    const blocks = Buffer.alloc(1536)
    new Header({ size: 0, ...entry }).encode(blocks)
    return gzipSync(blocks)
  }
  const createLinkArchive = (linkpath: string) =>
    createArchiveWithEntry({ path: 'link', type: 'SymbolicLink', linkpath })

  for (const [label, archive, message] of [
    ['a missing release', undefined, /HTTP status 404/],
    ['a login page', Buffer.from('<html>Log in</html>'), /Cannot extract @kmamal\/sdl .* incorrect header check/],
    ['an empty response', Buffer.alloc(0), /Cannot extract/],
    ['an archive without the addon', createReleaseArchive(createTemporaryDirectory('empty')), /has no sdl\.node/],
    ['a path outside the archive', createArchiveWithEntry({ path: '../file', type: 'File' }), /path contains '\.\.'/],
    ['a link outside the archive', createLinkArchive('../contents.tar.gz'), /does not point to a file/],
    ['a circular link', createLinkArchive('link'), /does not point to a file/],
  ] as const) {
    test(`rejects ${label}, and caches nothing`, async (t) => {
      await useMirror(t, () => archive)
      await assert.rejects(downloadAddon('sdl', target), { message })
      assert.deepEqual(readdirSync(process.env.CNA_CACHE_DIR), [])
    })
  }

  test('a truncated or corrupt archive is never cached with wrong contents', async (t) => {
    let archive = release
    await useMirror(t, () => archive)
    const property = fc.asyncProperty(fc.nat(release.length - 1), fc.boolean(), async (offset, isTruncated) => {
      archive = isTruncated ? release.subarray(0, offset) : Buffer.from(release.with(offset, release[offset] ^ 0x10))
      process.env.CNA_CACHE_DIR = createTemporaryDirectory('cache')
      const result = await downloadAddon('sdl', target).catch((error) => error)
      // The gzip header has fields that do not affect the data.
      if (typeof result === 'string' && !isTruncated)
        assert.deepEqual(readFileSync(join(result, 'sdl.node')), addonBytes)
      else assert.match(result.message, /^Cannot extract/)
      assert.equal(existsSync(join(process.env.CNA_CACHE_DIR, 'sdl-0.11.13-darwin-arm64')), typeof result === 'string')
    })
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })
})

import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { buffer as readStream } from 'node:stream/consumers'
import type { TestContext } from 'node:test'
import { gzipSync } from 'node:zlib'
import { Header } from 'tar'
import { ZipFile } from 'yazl'
import { getPackageFilePath } from '../../../native-platform/node/packageFiles.ts'
import { readPackageJson } from '../../../src/cli/pack/NpmPackage.ts'
import { OFFICIAL_NODE } from '../../../src/cli/pack/PackTarget.ts'
import { createTemporaryDirectory } from '../../support/Project.ts'
import { createBinary } from './binaries.ts'

/** The contents of each file, or the target of a symbolic link, by path. */
export type ArchiveEntries = Record<string, string | Buffer | { readonly linkpath: string }>

const SYSTEMS = ['linux-x64', 'linux-arm64', 'win32-x64', 'darwin-arm64', 'darwin-x64']
const SEA_FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2:0'

/** A loopback server with generated files in the layouts of nodejs.org, GitHub releases and an npm registry. */
export class PackMirror {
  readonly requestedPaths: string[] = []
  /** Replaces the response for each path that `pattern` matches. Undefined is status 404. */
  override: { pattern: RegExp; getBody(body: Buffer): Buffer | undefined } | undefined
  /** Changes the entries of an archive before its checksum is computed. */
  editEntries: (path: string, entries: ArchiveEntries) => ArchiveEntries = (_, entries) => entries
  cacheDirectory = createTemporaryDirectory('cache')
  #url = ''

  static async start(t: TestContext): Promise<PackMirror> {
    const mirror = new PackMirror()
    const server = createServer(async (request, response) => {
      const path = decodeURIComponent(request.url ?? '')
      mirror.requestedPaths.push(path)
      const original = await mirror.getFile(path)
      const body = original && mirror.override?.pattern.test(path) ? mirror.override.getBody(original) : original
      response.writeHead(body ? 200 : 404).end(body)
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    t.after(() => server.close().closeAllConnections())
    mirror.#url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    return mirror
  }

  /** Runs `cna-run pack game.ts` with `args` in `cwd`, against this server. */
  runPack(cwd: string, args: readonly string[], extraEnv: NodeJS.ProcessEnv = {}) {
    const env = {
      ...process.env,
      CNA_CACHE_DIR: this.cacheDirectory,
      CNA_NODE_MIRROR: `${this.#url}/dist`,
      CNA_ADDON_MIRROR: this.#url,
      npm_config_registry: `${this.#url}/npm/`,
      npm_config_cache: createTemporaryDirectory('npm'),
      npm_config_noproxy: '127.0.0.1',
      ...extraEnv,
    }
    return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
      execFile(
        process.execPath,
        [getInstalledCommand(), 'pack', 'game.ts', ...args],
        { cwd, env },
        (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
      )
    })
  }

  async getFile(path: string): Promise<Buffer | undefined> {
    const nodeDirectory = `/dist/v${OFFICIAL_NODE.nodeVersion}/`
    const nodeArchives = SYSTEMS.map((system) => {
      const root = `node-v${OFFICIAL_NODE.nodeVersion}-${system.replace('win32', 'win')}`
      return { system, root, name: `${root}.${system === 'win32-x64' ? 'zip' : 'tar.gz'}` }
    })
    if (path === `${nodeDirectory}SHASUMS256.txt`) {
      const lines = nodeArchives.map(async ({ name }) => {
        const archive = await this.getFile(nodeDirectory + name)
        return `${createHash('sha256')
          .update(archive ?? '')
          .digest('hex')}  ${name}\n`
      })
      return Buffer.from((await Promise.all(lines)).join(''))
    }
    const node = nodeArchives.find(({ name }) => path === nodeDirectory + name)
    if (node) {
      const executable = `${node.root}/${node.system === 'win32-x64' ? 'node.exe' : 'bin/node'}`
      const entries = { [executable]: createNode(node.system), [`${node.root}/LICENSE`]: 'The terms of Node.js' }
      return (path.endsWith('.zip') ? createZip : createTarball)(this.editEntries(path, entries))
    }
    const [, addon, platform, arch] =
      /^\/kmamal\/[\w-]+\/releases\/download\/v[\d.]+\/(sdl\.node-v[\d.]+|gl-v[\d.]+-node_v127)-(\w+)-(\w+)\.tar\.gz$/.exec(
        path,
      ) ?? []
    if (addon) {
      const entries = addon.startsWith('gl') ? createAngleRelease(platform, arch) : createSdlRelease(platform, arch)
      return createTarball(this.editEntries(path, entries))
    }
    return this.#getRegistryFile(path)
  }

  /** Every name with a platform and an architecture is a package with one addon, in the versions that tests use. */
  async #getRegistryFile(path: string): Promise<Buffer | undefined> {
    const [, name, os, cpu, version] =
      /^\/npm\/(.*?-(linux|win32|darwin)-(x64|arm64)[\w-]*)(?:\/-\/(.*)\.tgz)?$/.exec(path) ?? []
    if (!name) return undefined
    if (version) {
      const manifest = JSON.stringify({ name, version, os: [os], cpu: [cpu], license: 'MIT' })
      const entries = { 'package/package.json': manifest, 'package/addon.node': createAddon(os, cpu) }
      return createTarball(this.editEntries(path, entries))
    }
    const versions = ['1.0.0', ...listNativeDependencies().map(({ version }) => version)].map(async (version) => {
      const tarballPath = `${path}/-/${version}.tgz`
      const integrity = getIntegrity((await this.getFile(tarballPath)) ?? Buffer.alloc(0))
      return [version, { name, version, dist: { tarball: this.#url + tarballPath, integrity } }]
    })
    return Buffer.from(JSON.stringify({ name, versions: Object.fromEntries(await Promise.all(versions)) }))
  }
}

export function getIntegrity(bytes: Buffer): string {
  return `sha512-${createHash('sha512').update(bytes).digest('base64')}`
}

/** The Node.js executable that the server has for `system`, such as `darwin-x64`. */
export function createNode(system: string): Buffer {
  const [platform, arch] = system.split('-')
  return createBinary(platform, { arch, text: `${SEA_FUSE}\0GLIBC_2.28` })
}

export function createAddon(platform: string, arch: string, libraries: readonly string[] = []): Buffer {
  return createBinary(platform, { arch, libraries, text: 'napi_register_module_v1' })
}

/** Like the real releases, has SDL under one real name and several symbolic links. */
export function createSdlRelease(platform: string, arch: string): ArchiveEntries {
  const library = createBinary(platform, { arch, text: 'SDL_Init' })
  if (platform === 'win32') {
    return { 'sdl.node': createAddon(platform, arch, ['node.exe', 'SDL2.dll', 'KERNEL32.dll']), 'SDL2.dll': library }
  }
  if (platform === 'darwin') {
    return {
      'sdl.node': createAddon(platform, arch, ['@rpath/libSDL2-2.0.0.dylib', '/usr/lib/libSystem.B.dylib']),
      'libSDL2-2.0.0.dylib': library,
      'libSDL2.dylib': { linkpath: 'libSDL2-2.0.0.dylib' },
    }
  }
  return {
    'sdl.node': createAddon(platform, arch, ['libSDL2-2.0.so.0', 'libc.so.6']),
    'libSDL2-2.0.so.0.3200.8': library,
    'libSDL2-2.0.so.0': { linkpath: 'libSDL2-2.0.so.0.3200.8' },
    'libSDL2.so': { linkpath: 'libSDL2-2.0.so.0' },
  }
}

function createAngleRelease(platform: string, arch: string): ArchiveEntries {
  const dllNames = platform === 'win32' ? ['libEGL.dll', 'libGLESv2.dll', 'd3dcompiler_47.dll'] : []
  return Object.fromEntries(['webgl.node', ...dllNames].map((name) => [name, createBinary(platform, { arch })]))
}

function createTarball(entries: ArchiveEntries): Buffer {
  const blocks = Object.entries(entries).flatMap(([path, entry]) => {
    const isLink = typeof entry === 'object' && 'linkpath' in entry
    const data = isLink ? Buffer.alloc(0) : Buffer.from(entry)
    const type = isLink ? 'SymbolicLink' : 'File'
    const header = Buffer.alloc(512)
    new Header({ path, type, size: data.length, mode: 0o644, mtime: new Date(0), ...(isLink && entry) }).encode(header)
    return [header, data, Buffer.alloc(-data.length & 511)]
  })
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]))
}

function createZip(entries: ArchiveEntries): Promise<Buffer> {
  const zip = new ZipFile()
  for (const [path, data] of Object.entries(entries))
    zip.addBuffer(Buffer.from(data as string), path, { mtime: new Date(0) })
  zip.end()
  return readStream(zip.outputStream)
}

/** The dependencies of cna-run that have one package per system. */
function listNativeDependencies() {
  return Object.keys(readPackageJson(getPackageFilePath('.')).dependencies ?? {})
    .map((name) => ({ ...readPackageJson(getPackageFilePath(`node_modules/${name}`)), name }))
    .filter(({ optionalDependencies = {} }) => Object.keys(optionalDependencies).some((name) => name.includes('win32')))
}

let installedCommand: string | undefined

/** Copies the command out of the checkout, whose lock file has the checksums of the real packages. */
function getInstalledCommand(): string {
  if (installedCommand) return installedCommand
  const root = createTemporaryDirectory('installed')
  const copiedPackages = listNativeDependencies()
    .filter(({ name }) => name !== 'esbuild')
    .map(({ name }) => `node_modules/${name}`)
  const ownPaths = ['bin/cna-run.js', 'dist', 'package.json', 'src/cli/pack/licenses', 'src/formats/font/default']
  for (const path of [...ownPaths, ...copiedPackages]) {
    cpSync(getPackageFilePath(path), join(root, path), {
      recursive: true,
      filter: (file) => !/types$|\.map$/.test(file),
    })
  }
  const modulesDirectory = realpathSync(getPackageFilePath('node_modules'))
  const names = readdirSync(modulesDirectory).flatMap((name) =>
    name.startsWith('@') ? readdirSync(join(modulesDirectory, name)).map((child) => join(name, child)) : name,
  )
  for (const name of names) {
    const link = join(root, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    if (!name.startsWith('.') && !existsSync(link)) symlinkSync(join(modulesDirectory, name), link, 'junction')
  }
  installedCommand = join(root, 'bin/cna-run.js')
  return installedCommand
}

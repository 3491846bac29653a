import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { describe, test } from 'node:test'
import { parseXml, type XmlElement } from '@rgrove/parse-xml'
import { NtExecutable, NtExecutableResource, Resource } from 'resedit'
import yauzl from 'yauzl'
import { getCompiledDirectory } from '../../native-platform/addons/addons.ts'
import { loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { getPackageFilePath } from '../../native-platform/node/packageFiles.ts'
import { hashFile } from '../../src/cli/pack/ExistingPack.ts'
import { readBinary } from '../../src/cli/pack/native/Binary.ts'
import { TARGET_NAMES } from '../../src/cli/pack/PackTarget.ts'
import { decodeImage } from '../support/codecs.ts'
import { createDirectoryWithFiles } from '../support/command.ts'
import { createTemporaryDirectory } from '../support/Project.ts'
import { listRelativePaths, skipWithoutAddons } from '../support/packedGame.ts'
import { createBinary } from './support/binaries.ts'
import { createAddon, createNode, createSdlRelease, getIntegrity, PackMirror } from './support/PackMirror.ts'

const TITLE = 'Rock & Roll: <2>'
const FILE_NAME = 'Rock & Roll 2'
const CONFIG = { id: 'rock roll-é', name: TITLE, version: '1.2.3-beta', icon: 'icon.png' }
const APPLICATION_ID = 'rock-roll-_e9'
const GAME_FILES = {
  'game.ts': "import './lib/rules.ts'",
  'lib/rules.ts': 'export const lives: number = 3',
  'cna.json': JSON.stringify(CONFIG),
  'icon.png': readFileSync(getPackageFilePath('src/cli/init/template/Content/ship.png')),
}
const ADDON_DIRECTORY = 'node_modules/cna-run/node_modules/@kmamal'

const readText = (...segments: string[]) => readFileSync(join(...segments), 'utf8')
const toTargetFlags = (...names: string[]) => names.flatMap((name) => ['--target', name])
const hashDirectory = (directory: string) =>
  listRelativePaths(directory).map((path) => [path, hashFile(join(directory, path))])
const getPngSize = (bytes: Uint8Array) => decodeImage(bytes).width

/** Replaces the Node.js in `nodeFile` with a script that prints its arguments, one per line. */
function mockNode(nodeFile: string): void {
  writeFileSync(nodeFile, '#!/bin/sh\nprintf "%s\\n" "$@"\n')
}

describe('pack --target', {
  skip: process.platform === 'win32' && 'the tests need file modes and a POSIX shell',
}, () => {
  test('one command packs every target', async (t) => {
    const mirror = await PackMirror.start(t)
    const directory = createDirectoryWithFiles(t, {
      ...GAME_FILES,
      'cna.json': JSON.stringify({ ...CONFIG, assets: ['**/*.zip'] }),
    })
    const args = [...toTargetFlags(...TARGET_NAMES, 'macos-x64'), '--zip']
    const { status, stderr } = await mirror.runPack(directory, args)
    assert.equal(status, 0, stderr)
    assert.match(stderr, /downloading Node\.js [\d.]+ for windows-x64/)
    const output = join(directory, 'packed')
    const zipNames = TARGET_NAMES.map((name) => `${FILE_NAME}-${name}.zip`)
    assert.deepEqual(readdirSync(output).sort(), [...TARGET_NAMES, ...zipNames].sort())

    await t.test('each has only its own binaries, and every licence', () => {
      for (const name of TARGET_NAMES) {
        const [platform, arch] = name.replace('windows', 'win32').replace('macos', 'darwin').split('-')
        const paths = listRelativePaths(join(output, name))
        for (const path of paths.filter((path) => /\.(node|dll|dylib|so\.\d+|exe)$|\/node$/.test(path))) {
          const binary = readBinary(join(output, name, path))
          assert.deepEqual([binary?.platform, binary?.architectures], [platform, [arch]], path)
        }
        for (const pattern of [`koffi-${platform}-${arch}/package.json`, `freetype2-${platform}-${arch}/`, '/sdl.node'])
          assert.equal(paths.filter((path) => path.includes(pattern)).length, 1, `${name} ${pattern}`)
        assert.equal(paths.filter((path) => path.includes('SDL2')).length, 1, name)
        assert.deepEqual(
          paths.filter((path) => /@kmamal\/gl|esbuild|resedit/.test(path)),
          [],
        )
        assert.match(readText(output, name, 'LICENSES.txt'), /The terms of Node\.js.*\nkoffi .*Sam Lantinga/s)
      }
    })

    await t.test('the Windows executable has no console, and has the name, version, icon and start script', () => {
      const pack = join(output, 'windows-x64')
      assert.deepEqual(readdirSync(pack).sort(), ['LICENSES.txt', 'README.txt', `${FILE_NAME}.exe`, 'game.data'])
      const bytes = readFileSync(join(pack, `${FILE_NAME}.exe`))
      const executable = NtExecutable.from(bytes)
      assert.equal(executable.newHeader.optionalHeader.subsystem, 2)
      assert.match(bytes.toString('latin1'), /NODE_SEA_FUSE_\w+:1/)
      const { entries } = NtExecutableResource.from(executable)
      const [info] = Resource.VersionInfo.fromEntries(entries)
      const { ProductName, FileDescription, ProductVersion } = info.getStringValues(info.getAvailableLanguages()[0])
      assert.deepEqual([ProductName, FileDescription, ProductVersion], [TITLE, TITLE, '1.2.3-beta'])
      assert.deepEqual([info.fixedInfo.fileVersionMS, info.fixedInfo.fileVersionLS], [0x10002, 0x30000])
      assert.equal(Resource.IconGroupEntry.fromEntries(entries)[0].icons.length, 6)
      const iconSizes = entries.filter(({ type }) => type === 3).map(({ bin }) => getPngSize(new Uint8Array(bin)))
      assert.deepEqual(iconSizes, [16, 24, 32, 48, 64, 256])

      const blob = Buffer.from(
        entries.find(({ type, id }) => type === 10 && id === 'NODE_SEA_BLOB')?.bin ?? new ArrayBuffer(0),
      )
      assert.equal(blob.toString('hex', 0, 9), '20da43010100000000')
      const scriptOffset = 17 + blob.readUInt32LE(9) + 8
      assert.equal(blob.readUInt32LE(scriptOffset - 8), blob.length - scriptOffset)
      // The scripts are portable, so this Node.js can run them as the executable would.
      const script = `process.execPath = process.argv[1]\n${blob.toString('utf8', scriptOffset)}`
      const nodeArgs = ['-e', script, '--', join(pack, `${FILE_NAME}.exe`), '--version']
      assert.equal(execFileSync(process.execPath, nodeArgs, { encoding: 'utf8' }), '1.2.3-beta\n')

      const addon = readBinary(join(pack, 'game.data', ADDON_DIRECTORY, 'sdl/dist/sdl.node'))
      assert.deepEqual(addon?.libraries, [`${FILE_NAME}.exe`, 'SDL2.dll', 'KERNEL32.dll'])
      const { modules } = JSON.parse(readText(pack, 'game.data/cna-run-pack.json'))
      assert.deepEqual(modules['game\\game.ts'].imports, { './lib/rules.ts': 'game\\lib\\rules.ts' })
    })

    await t.test('each archive has the files of its pack with their modes', async () => {
      for (const [index, name] of TARGET_NAMES.entries()) {
        const modes: [string, number][] = []
        for await (const entry of (await yauzl.openPromise(join(output, zipNames[index]))).eachEntry()) {
          modes.push([entry.fileName, entry.externalFileAttributes >>> 16])
          assert.equal(entry.uncompressedSize, statSync(join(output, name, entry.fileName)).size)
        }
        assert.deepEqual(
          modes.map(([path]) => path),
          listRelativePaths(join(output, name)),
        )
        const programModes = modes.filter(([path]) => /^game$|\/(node|MacOS\/game)$|\.exe$/.test(path))
        assert.deepEqual(new Set(programModes.map(([, mode]) => mode)), new Set([0o100755]))
        assert.equal(new Map(modes).get('README.txt'), 0o100644)
      }
    })

    await t.test(
      'packing again needs no server, and gives the same bytes in another directory and time zone',
      async () => {
        const expectedHashes = hashDirectory(output)
        const requestCount = mirror.requestedPaths.length
        const movedDirectory = join(createTemporaryDirectory('moved'), basename(directory))
        renameSync(directory, movedDirectory)
        utimesSync(join(movedDirectory, 'icon.png'), 1e9, 1e9)
        const umask = process.umask(0o077)
        const result = await mirror
          .runPack(movedDirectory, args, { TZ: 'Asia/Tokyo' })
          .finally(() => process.umask(umask))
        renameSync(movedDirectory, directory)
        assert.equal(result.status, 0, result.stderr)
        assert.equal(mirror.requestedPaths.length, requestCount)
        assert.deepEqual(hashDirectory(output), expectedHashes)
        const { stdout } = await mirror.runPack(directory, ['--target=macos-x64', '--list'])
        const expectedPaths = listRelativePaths(output).filter((path) => path.startsWith('macos-x64/'))
        assert.deepEqual(stdout.trimEnd().split('\n'), expectedPaths)
      },
    )

    await t.test('the macOS bundle has a property list, an icon, a launcher and unmodified binaries', () => {
      const contents = join(output, 'macos-arm64', `${FILE_NAME}.app`, 'Contents')
      const listElements = (parent: XmlElement | null) =>
        (parent?.children ?? []).filter((node) => node.type === 'element') as XmlElement[]
      const elements = listElements(listElements(parseXml(readText(contents, 'Info.plist')).root)[0])
      const getValue = (key: string) =>
        elements[elements.findIndex(({ name, text }) => name === 'key' && text === key) + 1].text
      assert.deepEqual(
        [
          'CFBundleName',
          'CFBundleShortVersionString',
          'CFBundleIdentifier',
          'CFBundlePackageType',
          'LSArchitecturePriority',
        ].map(getValue),
        [TITLE, '1.2.3', 'rock-roll--e9', 'APPL', 'arm64'],
      )
      const icns = readFileSync(join(contents, 'Resources', getValue('CFBundleIconFile')))
      assert.deepEqual([icns.toString('latin1', 0, 4), icns.readUInt32BE(4)], ['icns', icns.length])
      const sizes: Record<string, number> = {}
      for (let offset = 8; offset < icns.length; offset += icns.readUInt32BE(offset + 4)) {
        const image = icns.subarray(offset + 8, offset + icns.readUInt32BE(offset + 4))
        sizes[icns.toString('latin1', offset, offset + 4)] = getPngSize(image)
      }
      assert.deepEqual(sizes, { ic11: 32, ic12: 64, ic07: 128, ic08: 256 })

      assert.deepEqual(readFileSync(join(contents, 'MacOS/node')), createNode('darwin-arm64'))
      for (const name of ['sdl.node', 'libSDL2-2.0.0.dylib']) {
        const file = join(contents, 'Resources/game.data', ADDON_DIRECTORY, 'sdl/dist', name)
        assert.deepEqual(readFileSync(file), createSdlRelease('darwin', 'arm64')[name])
      }
      writeFileSync(join(contents, 'MacOS/node'), `#!/bin/sh\nexec '${process.execPath}' "$@"\n`)
      const launcher = join(contents, 'MacOS', getValue('CFBundleExecutable'))
      assert.equal(execFileSync(launcher, ['--version'], { encoding: 'utf8', cwd: '/' }), '1.2.3-beta\n')
    })

    await t.test('the desktop entry starts the game from a link to it, and names its window class and icon', () => {
      const pack = join(createTemporaryDirectory('a "b" $c'), 'pack')
      renameSync(join(output, 'linux-arm64'), pack)
      const desktopFile = join(pack, `${APPLICATION_ID}.desktop`)
      const keys = Object.fromEntries(
        [...readText(desktopFile).matchAll(/^(\w+)=(.*)$/gm)].map((match) => match.slice(1)),
      )
      assert.deepEqual([keys.Name, keys.StartupWMClass], [TITLE, APPLICATION_ID])
      assert.equal(getPngSize(readFileSync(join(pack, `${keys.Icon}.png`))), 256)
      assert.match(readText(pack, 'README.txt'), /glibc 2\.28 or later/)

      const link = join(createTemporaryDirectory('applications'), 'entry.desktop')
      symlinkSync(desktopFile, link)
      mockNode(join(pack, 'game.data/node'))
      // A desktop entry's quoting is a subset of the shell's.
      const command = keys.Exec.replaceAll('\\\\', '\\').replace('%k', '"$0"')
      const nodeArgs = execFileSync('sh', ['-c', command, link], { encoding: 'utf8' })
      assert.equal(nodeArgs, `--\n${pack}/game.data/node_modules/cna-run/dist/cli.js\n--packed\n`)
    })
  })

  test('under a Node.js that is a shared library, the pack for the host gets the official Node.js', {
    skip: skipWithoutAddons,
  }, async (t) => {
    const mirror = await PackMirror.start(t)
    const directory = createDirectoryWithFiles(t, {
      'game.ts': '',
      'shared-node': createBinary('linux', { arch: process.arch, libraries: ['libnode.so.115'] }),
      'preload.cjs': "process.execPath = __dirname + '/shared-node'",
    })
    symlinkSync(dirname(loadAddon('sdl').path), join(mirror.cacheDirectory, basename(getCompiledDirectory('sdl'))))
    const { status, stderr } = await mirror.runPack(directory, [], { NODE_OPTIONS: '--require ./preload.cjs' })
    assert.equal(status, 0, stderr)
    assert.deepEqual(readFileSync(join(directory, 'packed/game.data/node')), createNode(`linux-${process.arch}`))
    assert.deepEqual(
      mirror.requestedPaths.filter((path) => !path.startsWith('/dist/')),
      [],
    )
  })

  test('ANGLE is packed only if cna.json selects it, and without the Direct3D compiler', async (t) => {
    const mirror = await PackMirror.start(t)
    const directory = createDirectoryWithFiles(t, { 'game.ts': '', 'cna.json': '{ "id": "a", "glDriver": "angle" }' })
    const { status, stderr } = await mirror.runPack(directory, toTargetFlags('windows-x64'))
    assert.equal(status, 0, stderr)
    const pack = join(directory, 'packed/windows-x64')
    const angleFiles = readdirSync(join(pack, 'game.data', ADDON_DIRECTORY, 'gl/dist'))
    assert.deepEqual(angleFiles.sort(), ['libEGL.dll', 'libGLESv2.dll', 'webgl.node'])
    assert.match(readText(pack, 'LICENSES.txt'), /ANGLE/)
  })

  test("a game's native packages get the target's binaries, or stop the command", async (t) => {
    const mirror = await PackMirror.start(t)
    const createPackage = (name: string, fields: object = {}, files: Record<string, Buffer> = {}) =>
      Object.entries({
        'package.json': JSON.stringify({ name, version: '1.0.0', ...fields }),
        'index.js': '',
        ...files,
      }).map(([path, data]) => [`node_modules/${name}/${path}`, data])
    const linuxAddon = createAddon('linux', 'x64')
    const variants = { 'split-linux-x64': '1.0.0', 'split-win32-x64': '1.0.0', 'split-win32-arm64': '1.0.0' }
    const directory = createDirectoryWithFiles(t, {
      ...GAME_FILES,
      ...Object.fromEntries([
        ...createPackage('split', { optionalDependencies: variants }),
        ...createPackage('split-linux-x64', { os: ['linux'], cpu: ['x64'] }, { 'addon.node': linuxAddon }),
        ...createPackage(
          'prebuilt',
          {},
          { 'build/Release/a.node': linuxAddon, 'prebuilds/b.node': createAddon('win32', 'x64', ['VCRUNTIME140.dll']) },
        ),
        ...createPackage('compiled', {}, { 'build/Release/a.node': linuxAddon }),
        ...createPackage('restricted', { os: ['linux'] }),
      ]),
    })
    const packWith = (names: string[], targetName = 'windows-x64') => {
      const dependencies = Object.fromEntries(names.map((name) => [name, '1']))
      const optionalDependencies = names.includes('compiled') ? {} : { compiled: '1' }
      writeFileSync(join(directory, 'package.json'), JSON.stringify({ dependencies, optionalDependencies }))
      return mirror.runPack(directory, toTargetFlags(targetName))
    }
    const writeLock = (integrity: string) => {
      const packages = { 'node_modules/split-win32-x64': { version: '1.0.0', os: ['win32'], cpu: ['x64'], integrity } }
      writeFileSync(join(directory, 'package-lock.json'), JSON.stringify({ packages }))
    }

    writeLock(getIntegrity((await mirror.getFile('/npm/split-win32-x64/-/1.0.0.tgz')) ?? Buffer.alloc(0)))
    const { status, stderr } = await packWith(['split', 'prebuilt'])
    assert.equal(status, 0, stderr)
    assert.match(stderr, /compiled has no binary for windows-x64.* The package is optional/)
    assert.match(stderr, /b\.node needs VCRUNTIME140\.dll/)
    const output = join(directory, 'packed')
    assert.match(readText(output, 'windows-x64/README.txt'), /may have to install:\n {2}VCRUNTIME140\.dll/)
    const addons = listRelativePaths(join(output, 'windows-x64/game.data/node_modules')).filter((path) =>
      /^(split|prebuilt|compiled).*\.node$/.test(path),
    )
    assert.deepEqual(addons, ['prebuilt/prebuilds/b.node', 'split-win32-x64/addon.node'])

    const expectedHashes = hashDirectory(output)
    const assertFails = async (result: ReturnType<typeof packWith>, message: RegExp) => {
      assert.match((await result).stderr, message)
      assert.equal((await result).status, 1)
      assert.deepEqual(hashDirectory(output), expectedHashes)
    }
    await assertFails(packWith(['compiled']), /compiled has no binary for windows-x64: .*build\/Release\/a\.node\.\n/)
    await assertFails(packWith(['restricted']), /restricted has no binary for windows-x64: .*"os":\["linux"\]/)
    await assertFails(packWith(['split'], 'macos-x64'), /split has no binary for macos-x64/)
    writeLock(getIntegrity(Buffer.from('other')))
    await assertFails(
      packWith(['split']),
      /split-win32-x64@1\.0\.0: its checksum differs from sha512-.* in package-lock\.json/,
    )
    writeFileSync(join(directory, 'game.ts'), "import 'compiled'")
    await assertFails(packWith([]), /compiled has no binary for windows-x64: .*a\.node\.\n/)
    writeFileSync(join(directory, 'own.node'), linuxAddon)
    writeFileSync(join(directory, 'game.ts'), "require('./own.node')")
    await assertFails(packWith([]), /The game has no binary for windows-x64: .*own\.node/)
  })

  test('bad input and bad downloads name the cause, and change neither the packs nor the cache', async (t) => {
    const mirror = await PackMirror.start(t)
    const directory = createDirectoryWithFiles(t, GAME_FILES)
    const output = join(directory, 'packed')
    assert.equal((await mirror.runPack(directory, ['--target=windows-x64', '--zip'])).status, 0)
    const expectedHashes = hashDirectory(output)
    // The first target would succeed with this change, and must stay as it was.
    writeFileSync(join(directory, 'game.ts'), 'console.log(2)')
    const assertFails = async (message: RegExp, targetName = 'macos-x64', expectedStatus = 1) => {
      const { status, stderr } = await mirror.runPack(directory, [...toTargetFlags('windows-x64', targetName), '--zip'])
      assert.match(stderr, message)
      assert.doesNotMatch(stderr, /\n +at /)
      assert.equal(status, expectedStatus)
      assert.deepEqual(hashDirectory(output), expectedHashes)
      assert.deepEqual(readdirSync(output).sort(), [`${FILE_NAME}-windows-x64.zip`, 'windows-x64'])
    }
    const assertFailsWithFile = async (path: string, message: RegExp) => {
      mkdirSync(dirname(join(directory, path)), { recursive: true })
      writeFileSync(join(directory, path), 'text')
      await assertFails(message)
      rmSync(join(directory, path))
    }

    await assertFails(
      /unknown target 'window-x64'\. Did you mean windows-x64\? The targets are linux-x64, /,
      'window-x64',
      2,
    )
    await assertFailsWithFile('icon.png', /Cannot load the game's icon .*icon\.png: .*PNG/)
    await assertFails(/icon\.png: the file does not exist/)
    writeFileSync(join(directory, 'icon.png'), GAME_FILES['icon.png'])
    await assertFailsWithFile('Content/why?.txt', /why\?\.txt is not a valid path on windows-x64/)

    const truncate = (body: Buffer) => body.subarray(0, -20)
    const overrides: [RegExp, (body: Buffer) => Buffer | undefined, RegExp][] = [
      [/SHASUMS256/, () => Buffer.from('<html>'), /SHASUMS256\.txt has no checksum for node-v.*-darwin-x64\.tar\.gz/],
      [/\/node-v.*darwin/, () => undefined, /Cannot download Node\.js .* for macos-x64 from .*: HTTP status 404/],
      [
        /\/node-v.*darwin/,
        truncate,
        /Node\.js .* for macos-x64 .*: the sha256 checksum is \w{64}, but \w{64} was expected/,
      ],
    ]
    for (const [pattern, getBody, message] of overrides) {
      mirror.override = { pattern, getBody }
      await assertFails(message)
    }
    mirror.override = undefined
    mirror.editEntries = (_, entries) =>
      Object.fromEntries(
        Object.entries(entries).map(([path, data]) => [
          path,
          path.endsWith('bin/node') ? createNode('darwin-arm64') : data,
        ]),
      )
    await assertFails(/Cannot extract Node\.js .*: the executable is not a macos-x64 binary/)
    assert.deepEqual(
      readdirSync(mirror.cacheDirectory).filter((name) => name.includes('darwin')),
      [],
    )

    mirror.editEntries = (path, entries) =>
      path.endsWith('.zip') ? entries : { ...entries, 'package/../../../../escaped': 'text' }
    await assertFails(/Cannot download @.*darwin-x64@[\d.]+: .*'\.\.'/)
    assert.ok(!listRelativePaths(mirror.cacheDirectory).some((path) => path.includes('escaped')))
    assert.ok(!existsSync(join(mirror.cacheDirectory, '../escaped')))
    mirror.editEntries = (_, entries) => entries
    mirror.override = { pattern: /darwin.*\.tgz$/, getBody: truncate }
    await assertFails(/Cannot download @.*darwin-x64@[\d.]+: npm failed/)
    mirror.override = { pattern: /sdl\.node.*darwin/, getBody: truncate }
    await assertFails(/Cannot extract @kmamal\/sdl .* for darwin-x64/)

    mirror.override = undefined
    const foreignZip = join(output, `${FILE_NAME}-macos-x64.zip`)
    writeFileSync(foreignZip, 'mine')
    assert.match((await mirror.runPack(directory, ['--target=macos-x64', '--zip'])).stderr, /zip already exists/)
    assert.equal(readText(foreignZip), 'mine')
    assert.equal((await mirror.runPack(directory, ['--target=macos-x64'])).status, 0)
  })
})

import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { parseBinary, readBinary, renamePeImport } from '../../src/cli/pack/native/Binary.ts'
import { allowsTarget, isAddonForTarget } from '../../src/cli/pack/native/platformPackages.ts'
import { parseTarget } from '../../src/cli/pack/PackTarget.ts'
import { Icon } from '../../src/cli/pack/program/Icon.ts'
import { fuzzParser } from '../content/support/mutations.ts'
import { decodeImage, encodePng } from '../support/codecs.ts'
import { createTemporaryDirectory } from '../support/Project.ts'
import { createBinary, createUniversalBinary } from './support/binaries.ts'

const PLATFORMS = ['linux', 'win32', 'darwin']
const libraries = ['first.so', 'second.dll']
const universalBinary = createUniversalBinary(
  ['x64', 'arm64'].map((arch) => createBinary('darwin', { arch, libraries })),
)

test('the platform, architectures and imports of a binary are read in each format', () => {
  for (const platform of PLATFORMS) {
    for (const arch of ['x64', 'arm64']) {
      const binary = parseBinary(createBinary(platform, { arch, libraries }))
      assert.deepEqual([binary?.platform, binary?.architectures, binary?.libraries], [platform, [arch], libraries])
    }
  }
  assert.deepEqual(parseBinary(universalBinary), { platform: 'darwin', architectures: ['x64', 'arm64'], libraries })
  const text = 'GLIBC_2.9\0GLIBC_2.34\0GLIBCXX_3.4.99'
  assert.equal(parseBinary(createBinary('linux', { arch: 'x64', text }))?.glibcMinorVersion, 34)
  const node = readBinary(process.execPath)
  assert.ok(node?.platform === process.platform && node.architectures.includes(process.arch))
  for (const text of ['', 'MZ', '\x7fELF', '#!/bin/sh\n']) assert.equal(parseBinary(Buffer.from(text)), undefined)
})

test('a corrupt binary never throws', () => {
  const samples = [universalBinary, ...PLATFORMS.map((platform) => createBinary(platform, { arch: 'x64', libraries }))]
  fuzzParser(
    samples,
    (bytes) => parseBinary(Buffer.from(bytes)),
    () => false,
  )
})

test('an import is renamed only if the name fits in the headers', () => {
  const addon = createBinary('win32', { arch: 'x64', libraries: ['NODE.EXE', 'SDL2.dll'] })
  const renamed = renamePeImport(addon, 'node.exe', 'A Long Title.exe')
  assert.deepEqual(renamed && parseBinary(renamed)?.libraries, ['A Long Title.exe', 'SDL2.dll'])
  assert.equal(renamePeImport(addon, 'node.exe', 'x'.repeat(1000)), undefined)
})

test('an addon suits a target by its header, C library and ABI, not by its name', () => {
  const file = join(createTemporaryDirectory('addon'), 'addon.node')
  for (const [options, path, expected] of [
    [{ arch: 'arm64', text: 'napi_' }, 'build/Release/addon.node', true],
    [{ arch: 'x64', text: 'napi_' }, 'prebuilds/linux-arm64/addon.node', false],
    [{ arch: 'arm64', text: 'napi_' }, 'prebuilds/android-arm64/addon.node', false],
    [{ arch: 'arm64', text: 'napi_', libraries: ['libc.musl-aarch64.so.1'] }, 'addon.node', false],
    [{ arch: 'arm64', text: 'node_register_module_v127' }, 'addon.node', true],
    [{ arch: 'arm64', text: 'node_register_module_v108' }, 'addon.node', false],
    [{ arch: 'arm64' }, 'node.abi127.node', true],
    [{ arch: 'arm64' }, 'node.abi108.node', false],
  ] as const) {
    writeFileSync(file, createBinary('linux', options))
    assert.equal(isAddonForTarget(file, path, parseTarget('linux-arm64')), expected, JSON.stringify([options, path]))
  }
})

test("os, cpu and libc follow npm's rules", () => {
  const target = parseTarget('linux-x64')
  for (const fields of [
    {},
    { os: ['!win32'] },
    { os: 'linux', cpu: ['arm64', 'x64'], libc: ['glibc'] },
    { cpu: ['any'] },
  ])
    assert.ok(allowsTarget(fields, target), JSON.stringify(fields))
  for (const fields of [{ os: ['darwin'] }, { os: ['!linux'] }, { cpu: ['arm64'] }, { libc: ['musl'] }])
    assert.ok(!allowsTarget(fields, target), JSON.stringify(fields))
})

test('an icon is centred in a square, and the colour of a transparent pixel has no effect', () => {
  const file = join(createTemporaryDirectory('icon'), 'icon.png')
  const [red, transparentGreen, empty] = [
    [255, 0, 0, 255],
    [0, 255, 0, 0],
    [0, 0, 0, 0],
  ]
  const pixels = Uint8Array.from([...red, ...transparentGreen])
  writeFileSync(file, encodePng({ width: 2, height: 1, pixels }))
  const getPixels = (size: number) => [...decodeImage(new Icon(file).encodePng(size)).pixels]
  assert.deepEqual(getPixels(1), [255, 0, 0, 64])
  const [emptyRow, imageRow] = [
    [empty, empty, empty, empty],
    [red, red, empty, empty],
  ]
  assert.deepEqual(getPixels(4), [emptyRow, imageRow, imageRow, emptyRow].flat(2))
})

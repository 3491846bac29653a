import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { create } from 'tar'
import { installNode, NEWEST_NODE, WINDOWS_NODE } from '../../bin/dev/installNode.ts'
import { createTemporaryDirectory } from '../support/Project.ts'
import { startServer } from '../support/serveReleases.ts'

test('without micromamba, the test scripts download official Node.js builds and verify them', async (t) => {
  const [cwd, releaseName] = [createTemporaryDirectory('release'), `node-v26.1.0-${process.platform}-${process.arch}`]
  mkdirSync(join(cwd, releaseName, 'bin'), { recursive: true })
  writeFileSync(join(cwd, releaseName, 'bin/node'), 'newest')
  const files = {
    [`${releaseName}.tar.gz`]: create({ cwd, gzip: true, sync: true }, [releaseName]).read(),
    'win-x64/node.exe': 'windows',
  }
  const checksums = Object.entries(files)
    .map(([name, contents]) => `${createHash('sha256').update(contents).digest('hex')}  ${name}\n`)
    .join('')
  const { url } = await startServer(t, (request, response) => {
    const name = request.url.replace(/^\/latest(-v22\.x)?\//, '')
    response.end(name === 'SHASUMS256.txt' ? checksums : files[name])
  })
  Object.assign(process.env, { PATH: cwd, CNA_NODE_MIRROR: url, CNA_DOWNLOAD_TIMEOUT: '600' })
  const readExecutable = async (build) =>
    readFileSync(await installNode(build, join(createTemporaryDirectory('output'), 'node')), 'utf8')

  assert.equal(await readExecutable(NEWEST_NODE), 'newest')
  assert.equal(await readExecutable(WINDOWS_NODE), 'windows')
  files['win-x64/node.exe'] = 'corrupt'
  await assert.rejects(readExecutable(WINDOWS_NODE), /sha256 checksum/)
})

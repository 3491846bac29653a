import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, type TestContext, test } from 'node:test'
import { loadProject } from '../../native-platform/node/GameProject.ts'
import { nodeHost } from '../../native-platform/node/nodeHost.ts'
import { getPackageFilePath } from '../../native-platform/node/packageFiles.ts'
import { getHostTarget } from '../../src/cli/pack/PackTarget.ts'
import { planGame } from '../../src/cli/pack/planGame.ts'
import { setHost } from '../../src/platform/currentHost.ts'
import { createDirectoryWithFiles } from '../support/command.ts'

setHost(nodeHost)

interface ProjectOptions {
  assets?: string[]
  /** The target of each symbolic link. */
  links?: Record<string, string>
  game?: string
}

/** Plans the pack of a project in the directory `p`. `paths` lists the packed files, compiled ones by their sources. */
async function planProject(t: TestContext, files: Record<string, string | Buffer>, options: ProjectOptions = {}) {
  const { assets, links = {}, game = 'game.ts' } = options
  const allFiles = {
    'package.json': '{}',
    [game]: '',
    ...(assets && { 'cna.json': JSON.stringify({ assets }) }),
    ...files,
  }
  const root = createDirectoryWithFiles(
    t,
    Object.fromEntries(Object.entries(allFiles).map(([path, text]) => [join('p', path), text])),
  )
  const directory = join(root, 'p')
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true })
    symlinkSync(target, join(directory, path))
  }
  const createPlan = async () => {
    const { contents, warnings } = await planGame(loadProject(join(directory, game)), getHostTarget())
    const paths = [...contents.files.keys()]
      .filter((path) => path !== 'package.json')
      .map((path) => path.replace(/^compiled\/(.*)\.js$/, '$1').replace(/^game\//, ''))
    return { contents, paths: [...new Set(paths)].sort(), warnings: warnings.join('\n') }
  }
  return { ...(await createPlan()), directory, createPlan }
}

const createFiles = (...paths: string[]) =>
  Object.fromEntries(paths.map((path) => [path, path.endsWith('.json') ? '{}' : '']))

describe('the files of a pack', { skip: process.platform === 'win32' && 'needs symbolic links' }, () => {
  test('no word in the code and no path in a data file adds a file', async (t) => {
    const { paths, warnings } = await planProject(t, {
      ...createFiles('id_rsa', 'tools/login.txt', 'art/hero.png', 'Content/.DS_Store', 'Content/.git/config'),
      'Content/map.json': '{ "image": "../art/hero.png" }',
      'game.ts': `import 'node:fs'\nconsole.log('fetch', process.argv, import.meta.url, 'TitleContainer', 'Worker(')`,
    })
    assert.deepEqual(paths, ['Content/map.json', 'game.ts'])
    assert.equal(warnings, '')
  })

  test("a Worker's script is followed like an import, and a class of the game with that name is not", async (t) => {
    for (const [code, expectedPaths, expectedWarning = /^$/] of [
      ["new Worker(new URL('job.ts', import.meta.url))", ['job.ts', 'math.ts']],
      ["new threads.Worker(join(import.meta.dirname, 'job.js'))", ['job.ts', 'math.ts']],
      ["new Worker(new URL(import.meta.resolve('./job.ts')))", ['job.ts', 'math.ts']],
      [
        "const { Worker: Thread } = threads, url = new URL('job.ts', import.meta.url); new Thread(url)",
        ['job.ts', 'math.ts'],
      ],
      ["new Worker(new URL('both.js', import.meta.url))", ['both.js', 'package.json']],
      ["new Worker('./math.ts')", ['math.ts'], /Worker at game\.ts:1 depends on the working directory/],
      ["new Worker(new URL('gone.ts', import.meta.url))", [], /Worker at game\.ts:1 cannot start: gone\.ts does not/],
      ["new Worker('miner'); new Worker(x, y); new Worker('run() // a.ts', { eval: true })", []],
    ] as const) {
      const files = { ...createFiles('math.ts', 'both.js', 'both.ts'), 'job.ts': "import './math'", 'game.ts': code }
      const { paths, warnings } = await planProject(t, files)
      assert.deepEqual(paths, ['game.ts', ...expectedPaths].sort(), code)
      assert.match(warnings, expectedWarning, code)
    }
  })

  test('globs match files, directories, braces and exclusions, and hidden names only explicitly', async (t) => {
    const expected = ['.config/a', 'a.txt', 'b.csv', 'data/deep/x.bin', 'maps [old]/1.tmx', 'win/y.dat']
    const others = [
      '.b.txt',
      'c.md',
      'data/.env',
      'data/node_modules/m/i.js',
      'data/x.psd',
      'sub/a.txt',
      'Content/a.psd',
    ]
    const earlierPack = ['data/out/game.data/cna-run-pack.json', 'data/out/README.txt']
    const assets = ['*.{txt,csv}', './data/', '.config/*', 'maps [old]', 'win\\*.dat', '!**/*.psd', 'typo/**']
    const { paths, warnings } = await planProject(t, createFiles(...expected, ...others, ...earlierPack), { assets })
    assert.deepEqual(paths, [...expected, 'game.ts'].sort())
    assert.equal(warnings, 'the "assets" glob "typo/**" matches no file.')
  })

  test('a glob may start with .., and the icon is declared', async (t) => {
    const files = createFiles('../shared/a.png', '../shared/b.txt', '../private.png')
    const { paths } = await planProject(t, {
      ...files,
      'icon.png': readFileSync(getPackageFilePath('src/cli/init/template/Content/ship.png')),
      'cna.json': '{ "assets": ["../shared/*.png"], "icon": "icon.png" }',
    })
    assert.deepEqual(paths, ['p/game.ts', 'p/icon.png', 'shared/a.png'])
  })

  test('an absolute glob, or one with .. after a wildcard, is an error', async (t) => {
    await assert.rejects(planProject(t, {}, { assets: ['/data/*'] }), /cna\.json: .*"\/data\/\*" is absolute/)
    await assert.rejects(planProject(t, {}, { assets: ['C:\\art'] }), /is absolute/)
    await assert.rejects(planProject(t, {}, { assets: ['*/../../*'] }), /has "\.\." after a wildcard/)
  })

  test('a link out of Content is followed only once it is declared', async (t) => {
    const files = createFiles('Content/a.txt', 'Content/.secret', 'key.pem', '../art/b.png', '../art/.env')
    const links = {
      'Content/alias.txt': 'a.txt',
      'Content/loop': '.',
      'Content/broken': 'nowhere',
      'Content/hidden.txt': '.secret',
      'Content/key.txt': '../key.pem',
      'Content/art': '../../art',
    }
    const plan = await planProject(t, files, { links })
    assert.deepEqual(plan.paths, ['Content/a.txt', 'Content/alias.txt', 'game.ts'])
    assert.match(plan.warnings, /^Content\/broken is a broken symbolic link/m)
    assert.match(plan.warnings, /"assets": \["Content\/art\/\*\*", "Content\/hidden\.txt", "Content\/key\.txt"\]/)
    const declared = await planProject(t, files, { links, assets: ['Content/art/**'] })
    assert.deepEqual(declared.paths, ['Content/a.txt', 'Content/alias.txt', 'Content/art/b.png', 'game.ts'])
    assert.doesNotMatch(declared.warnings, /Content\/art is not packed/)
    const linkedRoot = await planProject(t, createFiles('../art/b.png'), { links: { Content: '../art' } })
    assert.deepEqual(linkedRoot.paths, ['Content/b.png', 'game.ts'])
  })

  test('a computed import adds the modules that its pattern matches', async (t) => {
    const files = createFiles(
      ...['level1.ts', 'level1.test.ts', 'other.ts', 'keys.json', 'tools/deploy.ts', 'levels/a.ts', 'levels/a.json'],
      ...['levels/deep/b.ts', 'levels/.draft.ts', 'mods/m/index.ts', 'mods/m/notes.ts'],
    )
    const levels = ['levels/a.ts', 'levels/deep/b.ts']
    for (const [expression, expected] of [
      ['`./level#{n}.ts`', ['level1.ts']],
      ["'./level' + n + '.js'", ['level1.ts']],
      ['`./#{n}.ts`', ['level1.ts', 'other.ts']],
      ['`./#{n}.json`', ['keys.json']],
      ['`./levels/#{n}.js`', levels],
      ['`./levels/#{n}`', ['levels/a.json', ...levels]],
      ['`./mods/#{n}/index.ts`', ['mods/m/index.ts']],
      ['`./other.ts?version=#{n}`', ['other.ts']],
      ["n ? './other.ts' : './level1.ts'", ['level1.ts', 'other.ts']],
      ['new URL(`levels/#{n}.ts`, import.meta.url).href', levels],
      ["join(import.meta.dirname, 'levels', n + '.ts')", levels],
      ['path', levels],
      ['n', []],
    ] as const) {
      const code = `const n = process.argv[2]\nconst path = \`./levels/#{n}.ts\`\nawait import(${expression})`
      const plan = await planProject(t, { ...files, 'game.ts': code.replaceAll('#{', '${') })
      assert.deepEqual(plan.paths, ['game.ts', ...expected], expression)
      assert.equal(/import\(\) at game\.ts:3 starts with no fixed/.test(plan.warnings), expected.length === 0)
    }
  })

  test('a computed import adds no git-ignored file, also indirectly and without a repository', async (t) => {
    const files = {
      ...createFiles('levels/a.ts', 'levels/local.ts', 'levels/x.wip.ts', 'levels/keep.wip.ts', 'levels/tmp/c.ts'),
      ...createFiles('keys.json', 'levels/excluded.ts'),
      '../.gitignore': '\ufeff*.wip.ts\r\np/\r\n',
      '.gitignore': '/levels/local.ts\ntmp/\nkeys.json',
      'levels/.gitignore': '!keep.wip.ts',
      'levels/upload.ts': "import keys from '../keys.json'\nconsole.log(keys)",
      'game.ts': "await import('./levels/' + process.argv[2] + '.ts')",
    }
    const expected = ['game.ts', 'levels/a.ts', 'levels/keep.wip.ts', 'levels/upload.ts']
    const plan = await planProject(t, files)
    assert.deepEqual(plan.paths, [...expected, 'levels/excluded.ts'].sort())
    assert.match(
      plan.warnings,
      /^levels\/local\.ts is not packed: the computed import\(\) at game\.ts:1 .*git-ignored/m,
    )
    assert.match(plan.warnings, /^keys\.json is not packed: levels\/upload\.ts imports it/m)
    // The root of a repository ends the search for .gitignore files, and has an exclude file of its own.
    const repository = await planProject(
      t,
      { ...files, '.git/info/exclude': 'excluded.ts' },
      { assets: ['levels/local.ts'] },
    )
    assert.deepEqual(repository.paths, [...expected, 'levels/local.ts', 'levels/x.wip.ts'].sort())
  })

  test('a git-ignored file with a literal import is packed, with a warning', async (t) => {
    const files = { '.gitignore': 'keys.json', 'keys.json': '{}', 'game.ts': "import './keys.json'" }
    const { paths, warnings } = await planProject(t, files)
    assert.deepEqual(paths, ['game.ts', 'keys.json'])
    assert.equal(warnings, 'keys.json is hidden or git-ignored, but is packed: game.ts imports it.')
  })

  test('an imported package.json is packed whole, with a warning', async (t) => {
    const { paths, warnings } = await planProject(t, { 'game.ts': "import './package.json'" })
    assert.deepEqual(paths, ['game.ts', 'package.json'])
    assert.equal(warnings, 'package.json is packed whole, with its scripts: game.ts imports it.')
  })

  test('a local dependency adds the files that npm would publish and those that the game imports', async (t) => {
    const { paths, contents } = await planProject(
      t,
      {
        'package.json':
          '{ "dependencies": { "listed": "*", "ignoring": "*", "copied": "file:../c", "installed": "1" } }',
        'game.ts': "import 'ignoring'",
        '../package.json': '{ "workspaces": ["*"] }',
        '../.gitignore': '*.pem',
        '../listed/package.json': '{ "files": ["lib"], "main": "./main.js" }',
        '../listed/notice.txt': 'unpublished',
        ...createFiles('../listed/main.js', '../listed/lib/a.js', '../listed/lib/.env', '../listed/README.md'),
        '../ignoring/package.json': '{ "main": "dist/index.js" }',
        '../ignoring/.gitignore': 'dist/*\nnotes.md',
        '../ignoring/dist/index.js': "require('./used.js')",
        ...createFiles('../ignoring/dist/used.js', '../ignoring/dist/unused.js', '../ignoring/notes.md'),
        ...createFiles('../ignoring/.aws/credentials', '../ignoring/key.pem', '../ignoring/data.bin'),
        'node_modules/copied/package.json': '{ "files": ["a.js"] }',
        'node_modules/installed/package.json': '{ "files": ["binding.gyp"] }',
        ...createFiles(
          'node_modules/copied/a.js',
          'node_modules/copied/notes.md',
          'node_modules/installed/binding.gyp',
        ),
        ...createFiles('node_modules/installed/build/Release/a.node', 'node_modules/installed/build/config.gypi'),
      },
      { links: { 'node_modules/listed': '../../listed', 'node_modules/ignoring': '../../ignoring' } },
    )
    const expected = {
      copied: ['a.js', 'package.json'],
      ignoring: ['data.bin', 'dist/index.js', 'dist/used.js', 'package.json'],
      installed: ['binding.gyp', 'build/Release/a.node', 'package.json'],
      listed: ['README.md', 'lib/a.js', 'main.js', 'package.json'],
    }
    const expectedPaths = Object.entries(expected).flatMap(([name, files]) =>
      files.map((file) => `node_modules/${name}/${file}`),
    )
    assert.deepEqual(paths, ['game.ts', ...expectedPaths])
    assert.doesNotMatch([...contents.licenses].join(''), /unpublished/)
  })

  test('each string that names an undeclared file is reported, and the printed line declares it', async (t) => {
    for (const [code, expected] of [
      ["open('data/a.txt')", ['data/a.txt']],
      ["open('DATA\\\\A.TXT')", ['data/a.txt']],
      ["content.rootDirectory = 'data'", ['data/**']],
      ["content.rootDirectory = '.'; load('hero')", ['hero.png']],
      ["load('../hero')", ['hero.png']],
      ["new URL('./my%20map.tmx', import.meta.url)", ['my map.tmx']],
      ["join(import.meta.dirname, 'data', 'b.txt')", ['data/b.txt']],
      ["open('data/' + index + '.txt')", ['data/*.txt']],
      ["open(root + '/hero.png')", ['hero.png']],
      ["pool.start(new URL('job.js', import.meta.url))", ['job.js']],
      ["open('odd [1]/')", ['odd [1]']],
      ["console.log('hero', 'screens', '.', '..', '/', 'Content', 'game.ts', 'missing.txt'); function data() {}", []],
    ] as const) {
      const files = createFiles(
        'data/a.txt',
        'data/b.txt',
        'hero.png',
        'my map.tmx',
        'job.js',
        'odd [1]/c',
        'screens/a.ts',
      )
      const plan = await planProject(t, { ...files, 'Content/a.txt': '', 'game.ts': `// comment\n\n${code}` })
      assert.deepEqual(plan.paths, ['Content/a.txt', 'game.ts'])
      if (expected.length === 0) {
        assert.equal(plan.warnings, '')
        continue
      }
      assert.match(plan.warnings, /is not packed: game\.ts:3 names it/, code)
      const config = `{ ${/"assets": .*/.exec(plan.warnings)?.[0]} }`
      assert.deepEqual(JSON.parse(config).assets, expected, code)
      writeFileSync(join(plan.directory, 'cna.json'), config)
      assert.equal((await plan.createPlan()).warnings, '', code)
    }
  })

  test('the printed line keeps the existing globs, and a private file gets a line of its own', async (t) => {
    const files = {
      ...createFiles('a.txt', 'b.txt', '.env', 'tools/key.pem'),
      '.gitignore': '*.pem',
      'src/game.ts': "open('../b.txt', '.env', 'tools')",
    }
    const { warnings } = await planProject(t, files, { assets: ['a.txt'], game: 'src/game.ts' })
    assert.match(
      warnings,
      /^\.env is not packed: .* Only if players may read it.*\n {2}"assets": \["a\.txt", "\.env"\]$/m,
    )
    assert.match(warnings, /^tools is not packed: .* Only if players may read it/m)
    assert.match(warnings, /\n {2}"assets": \["a\.txt", "b\.txt"\]$/)
  })

  test('a .spritefont whose font is not packed is reported', async (t) => {
    const describeFont = (name: string) =>
      `<XnaContent><Asset><FontName>${name}</FontName><Size>12</Size></Asset></XnaContent>`
    const font = readFileSync(getPackageFilePath('src/formats/font/default/LiberationSans-Regular.ttf'))
    const { warnings } = await planProject(t, {
      'Content/system.spritefont': describeFont('Segoe UI'),
      'Content/family.spritefont': describeFont('Liberation Sans'),
      'Content/file.spritefont': describeFont('face'),
      'Content/outside.spritefont': describeFont('../fonts/other.ttf'),
      'Content/face.ttf': font,
      'fonts/other.ttf': font,
    })
    assert.match(warnings, /^Content\/system\.spritefont uses the font "Segoe UI", which is not packed/)
    assert.match(warnings, /"assets": \["fonts\/other\.ttf"\]/)
    assert.doesNotMatch(warnings, /family|file\.spritefont/)
  })
})

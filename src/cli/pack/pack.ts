import { dirname, join, relative, resolve, sep } from 'node:path'
import { GameIdentity } from '../../../native-platform/node/GameIdentity.ts'
import { type GameProject, loadProject } from '../../../native-platform/node/GameProject.ts'
import { warnOnce } from '../../core/warnOnce.ts'
import { findGameFile } from '../gameFile.ts'
import { parseFlags } from '../parseFlags.ts'
import { UsageError } from '../UsageError.ts'
import { createPack, getProgramFileName } from './createPack.ts'
import { CHECKSUMS_FILE } from './ExistingPack.ts'
import { getHostTarget, parseTarget } from './PackTarget.ts'
import { type GamePlan, planGame } from './planGame.ts'
import { Icon } from './program/Icon.ts'
import { checkOutputPaths, writePacks } from './writePack.ts'

const FLAGS = {
  out: { type: 'string' },
  target: { type: 'string', multiple: true },
  zip: { type: 'boolean' },
  list: { type: 'boolean' },
} as const

/** `cna-run pack`: creates a directory per target in which a game runs without Node.js. Returns the exit status. */
export async function runPackCommand(args: readonly string[]): Promise<number> {
  const { values, positionals, rest } = parseFlags(args, FLAGS)
  const [path, extraArgument] = [...positionals, ...rest]
  if (!path)
    throw new UsageError(
      'missing the path of the game to pack: cna-run pack game.ts [--target NAME]... [--zip] [--out DIR]',
    )
  if (extraArgument)
    throw new UsageError(`unexpected argument '${extraArgument}'. The output directory goes after --out`)
  const { out = 'packed' } = values
  const targets = values.target ? [...new Set(values.target)].map(parseTarget) : [getHostTarget()]
  const project = loadProject(findGameFile(path))
  const icon = project.icon ? new Icon(project.icon) : undefined

  // The checks of the game's own files precede the downloads of Node.js and the addons.
  const plans = []
  for (const target of targets) {
    const subdirectory = values.target ? target.name : ''
    const zipName = values.zip ? `${getProgramFileName(project)}-${target.name}.zip` : undefined
    const paths = { outputDirectory: resolve(out, subdirectory), zipFile: zipName && resolve(out, zipName) }
    if (!values.list) checkOutputPaths(paths)
    plans.push({ target, subdirectory, zipName, ...paths, plan: await planGame(project, target) })
  }
  const identity = new GameIdentity(project)
  const packs = []
  for (const entry of plans) packs.push({ ...entry, ...(await createPack(project, identity, icon, entry.plan)) })

  if (values.list) {
    const paths = packs.flatMap(({ subdirectory, files, dataDirectory }) =>
      [...files.keys(), join(dataDirectory, CHECKSUMS_FILE)].map((file) => join(subdirectory, file)),
    )
    console.log(paths.sort().join('\n'))
  } else {
    identity.prepareWrite()
    await writePacks(packs)
    for (const { target, subdirectory, executable, zipName, requirements } of packs) {
      const runPath = join(out, subdirectory, executable)
      console.log(
        `Packed ${project.name} for ${target.name} with Node.js ${target.nodeVersion}. Run it with ${runPath}`,
      )
      if (zipName) console.log(`Archive: ${join(out, zipName)}`)
      console.log(requirements)
    }
    printSummary(
      project,
      plans.map(({ plan }) => plan),
    )
  }
  const warnings = new Set(plans.flatMap(({ plan }) => [...plan.warnings, ...plan.contents.warnings]))
  for (const warning of warnings) warnOnce(warning)
  return 0
}

function printSummary(project: GameProject, plans: readonly GamePlan[]): void {
  // Only the packages differ between targets.
  const [{ dataFiles, patternMatches }] = plans
  const packageNames = [...new Set(plans.flatMap((plan) => plan.packageNames))]
  const formatNames = (files: readonly string[]) =>
    [...new Set(files.map((file) => getTopLevelName(relative(dirname(project.file), file))))].join(', ')
  console.log(`Files besides its code: ${formatNames(dataFiles) || 'none'}`)
  if (patternMatches.length > 0) console.log(`Modules that a computed import matches: ${formatNames(patternMatches)}`)
  if (packageNames.length > 0) console.log(`Packages: ${packageNames.join(', ')}`)
  console.log('pack --list prints every file.')
}

/** The first name in a relative path, with any `..` before it. */
function getTopLevelName(path: string): string {
  const segments = path.split(sep)
  return segments.slice(0, segments.findIndex((segment) => segment !== '..') + 1).join(sep)
}

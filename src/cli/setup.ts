import { type AddonName, addonNames, addons } from '../../native-platform/addons/addons.ts'
import { ensureAddons } from '../../native-platform/addons/ensureAddons.ts'
import { canLoadAddon, loadAddon } from '../../native-platform/addons/loadAddon.ts'
import { getErrorMessage } from '../core/errors.ts'
import { parseFlags } from './parseFlags.ts'
import { UsageError } from './UsageError.ts'

/** `cna-run setup`: installs each native addon that does not load. Returns 1 if a required addon fails, otherwise 0. */
export async function runSetup(args: string[]): Promise<number> {
  const { values, positionals, rest } = parseFlags(args, { 'gl-driver': { type: 'string' } })
  const [extraArgument] = [...positionals, ...rest]
  if (extraArgument) throw new UsageError(`unexpected argument '${extraArgument}'. setup takes only --gl-driver`)
  const glDriver = values['gl-driver']
  if (glDriver && glDriver !== 'angle' && glDriver !== 'system')
    throw new UsageError(`--gl-driver must be angle or system, not '${glDriver}'`)

  const names: readonly AddonName[] = glDriver === 'system' ? ['sdl'] : addonNames
  const compileAngle = glDriver === 'angle'
  await ensureAddons(names, { compileAngle, retryDownloads: true }).catch((error) =>
    console.error(`cna-run: ${getErrorMessage(error)}`),
  )
  const readyNames = names.filter(canLoadAddon)
  for (const name of readyNames) console.log(`${addons[name].packageName} is ready: ${loadAddon(name).path}`)
  return readyNames.includes('sdl') && (!compileAngle || readyNames.includes('gl')) ? 0 : 1
}

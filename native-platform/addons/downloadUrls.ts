// Separate from the download code, which a launch that only reads a recorded failure must not load.
import { readFileSync } from 'node:fs'
import { PlatformException } from '../../src/core/errors.ts'
import { type AddonName, type AddonTarget, addons, getCacheDirectory, hostTarget } from './addons.ts'

/** Returns the base URL in the environment variable `variableName`, or else `defaultUrl`, with no trailing slash. */
export function getMirrorUrl(variableName: string, defaultUrl: string): string {
  const url = process.env[variableName]?.trim() || defaultUrl
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new PlatformException(`${variableName} must be an http or https URL, but is "${url}".`)
  return url.replace(/\/+$/, '')
}

/** Returns the URL that the package's own install script downloads. `CNA_ADDON_MIRROR` replaces its origin. */
export function getAddonUrl(name: AddonName, { platform, arch, abi }: AddonTarget): string {
  const { version } = addons[name]
  const [repository, assetPrefix] =
    name === 'sdl' ? ['node-sdl', `sdl.node-v${version}`] : ['headless-gl', `gl-v${version}-node_v${abi}`]
  const mirrorUrl = getMirrorUrl('CNA_ADDON_MIRROR', 'https://github.com')
  return `${mirrorUrl}/kmamal/${repository}/releases/download/v${version}/${assetPrefix}-${platform}-${arch}.tar.gz`
}

/** Returns `url` without its user name and password, for use in messages. */
export function removeCredentials(url: string): string {
  return url.replace(/^(\w+:\/\/)[^/]*@/, '$1')
}

/** Returns the path of the file that contains the error message of the addon's last failed download. */
export function getFailurePath(name: AddonName): string {
  return `${getCacheDirectory(name)}.failed`
}

/** Returns the error message of the last download of the addon, if that download failed and its URL still applies. */
export function readDownloadFailure(name: AddonName): string | undefined {
  try {
    const message = readFileSync(getFailurePath(name), 'utf8')
    return message.includes(removeCredentials(getAddonUrl(name, hostTarget))) ? message : undefined
  } catch {
    return undefined
  }
}

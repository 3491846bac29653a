import type { CodecLoader } from './Codecs.ts'
import type { IHost } from './IHost.ts'
import { MemoryHost } from './MemoryHost.ts'

let currentHost: IHost | undefined

/** Installs the host of this thread. Called once by each entry point, before any game exists. */
export function setHost(host: IHost): void {
  currentHost = host
}

/** The installed host, or an empty `MemoryHost` if there is none. */
export function getHost(): IHost {
  currentHost ??= new MemoryHost()
  return currentHost
}

/** The installed host's codec loader, for passing to the functions of `src/formats`. */
export const loadCodec: CodecLoader = (name) => getHost().loadCodec(name)

// Node's module hooks in a packed game. They serve its compiled modules under the names of their sources.
import { readFileSync } from 'node:fs'
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module'
import { join, relative } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { PackedModule, PackManifest } from './PackManifest.ts'

interface HookData {
  readonly dataDirectory: string
  readonly modules: PackManifest['modules']
}

const IMPLICIT_SUFFIXES = ['.ts', '.tsx', '.js', '.json', '/index.ts', '/index.js']

let pack: HookData

export const initialize: InitializeHook<HookData> = (data) => {
  pack = data
}

function findModule(url = ''): PackedModule | undefined {
  return url.startsWith('file:') ? pack.modules[relative(pack.dataDirectory, fileURLToPath(url))] : undefined
}

export const resolve: ResolveHook = (specifier, context, nextResolve) => {
  const imports = findModule(context.parentURL)?.imports ?? {}
  const [, path, query] = /^([^?]*)(.*)$/s.exec(specifier) ?? []
  const key = [specifier, path].find((name) => Object.hasOwn(imports, name))
  const target = key === undefined ? path : pathToFileURL(join(pack.dataDirectory, imports[key])).href
  if (!/^(\.\.?\/|\/|file:)/.test(target)) return nextResolve(specifier, context)
  // A computed specifier may omit the extension, or give the compiled one.
  const url = new URL(target, context.parentURL).href
  const candidates = [url, url.replace(/\.(m?)js$/, '.$1ts'), ...IMPLICIT_SUFFIXES.map((suffix) => url + suffix)]
  const match = candidates.find((candidate) => findModule(candidate))
  return match ? { url: match + query, shortCircuit: true } : nextResolve(target + query, context)
}

export const load: LoadHook = (url, context, nextLoad) => {
  const { compiledFile, format } = findModule(url) ?? {}
  if (!compiledFile) return nextLoad(url, format ? { ...context, format } : context)
  return { format: 'module', source: readFileSync(join(pack.dataDirectory, compiledFile), 'utf8'), shortCircuit: true }
}

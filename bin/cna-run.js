#!/usr/bin/env node
import module from 'node:module'

// Node.js 22 and later can cache the runtime's bytecode between runs by itself.
if (module.enableCompileCache) module.enableCompileCache()
else await import('../dist/bytecodeCache.js')
await import('../dist/cli.js')

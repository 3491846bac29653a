// `cna-run test` preloads this module with `--import` before each test file.
import { dirname } from 'node:path'
import { isMainThread } from 'node:worker_threads'
import { registerTypeScript } from './gameFile.ts'

// A worker thread inherits `--import`, but receives the test file's settings from the thread that starts it.
if (isMainThread) registerTypeScript(dirname(process.argv[1]))

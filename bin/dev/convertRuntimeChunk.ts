// Compiling the runtime is a quarter of a start, and Node.js 20 can cache the bytecode of a script but not of an ES
// module. So the shared chunk becomes `dist/runtime.cjs`, which src/cli/bytecodeCache.ts loads from a cache.
import { rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build, type OutputChunk } from 'rolldown'

/** Replaces `import()`, which cached bytecode cannot call. The name is as long as the keyword, for the source map. */
const IMPORT_FUNCTION = '$_load'

/** Rebuilds `chunk` in `dist` as CommonJS, and replaces its file with an ES module that has the same exports. */
export async function convertRuntimeChunk(chunk: OutputChunk): Promise<void> {
  const chunkPath = resolve('dist', chunk.fileName)
  const code = chunk.code.replace(/(?<![\w$.])import(?=\()/g, () => IMPORT_FUNCTION)
  const { output } = await build({
    input: chunkPath,
    platform: 'node',
    treeshake: false,
    external: (id) => id !== chunkPath,
    plugins: [{ name: 'runtime-chunk', load: () => ({ code, map: chunk.map }) }],
    output: {
      file: 'dist/runtime.cjs',
      format: 'cjs',
      strict: true,
      sourcemap: true,
      comments: false,
      intro: `const ${IMPORT_FUNCTION} = (specifier) => require('./importModule.cjs')(specifier);`,
      // One non-ASCII character would make V8 decode the whole source and store it as UTF-16.
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
    },
  })
  // The bundler exports a reassigned variable through a getter, which the ES module below would read only once.
  const getter = /^Object\.defineProperty\(exports, ["'][^;]*return (\S+);/m.exec(output[0].code)
  if (getter) throw new Error(`The variable ${getter[1]} is reassigned, so another chunk cannot import it`)
  writeFileSync(join('dist', 'importModule.cjs'), 'module.exports = (specifier) => import(specifier)\n')
  rmSync(`${chunkPath}.map`)
  // An exported name may be a reserved word. A static import would make Node.js scan the whole file for its exports.
  writeFileSync(
    chunkPath,
    `const { createRequire } = process.getBuiltinModule('node:module')
const { ${chunk.exports.map((name) => `${name}: _${name}`).join(', ')} } = createRequire(import.meta.url)('./runtime.cjs')
export { ${chunk.exports.map((name) => `_${name} as ${name}`).join(', ')} }
`,
  )
}

import type { WasmModule } from '../../platform/Codecs.ts'

/** The part of the WebAssembly API that is used here, which TypeScript declares only for browsers. */
declare const WebAssembly: {
  Module: { imports(module: WasmModule): { module: string; name: string }[] }
  Instance: new (module: WasmModule, imports: object) => { exports: object }
}

interface AllocatorExports {
  readonly memory: { readonly buffer: ArrayBuffer }
  malloc(byteCount: number): number
}

/**
 * An instance of a C library that is compiled to WebAssembly, for decoding one file. Nothing is freed: the heap is
 * garbage collected with the instance, so neither a large nor a corrupt file affects the next one. The packages'
 * own JavaScript is not used, since it shares one instance and needs Node.js.
 */
export class WasmCodec<Exports> {
  readonly exports: Exports & AllocatorExports

  /** @param allowedImports The imports that the library may call, by name. Any other, such as a write to stderr, throws. */
  constructor(module: WasmModule, allowedImports: Record<string, () => number> = {}) {
    const imports: Record<string, Record<string, () => number>> = {}
    for (const { module: namespace, name } of WebAssembly.Module.imports(module)) {
      imports[namespace] ??= {}
      imports[namespace][name] =
        allowedImports[name] ??
        (() => {
          throw new Error(`the decoder called ${name}`)
        })
    }
    this.exports = new WebAssembly.Instance(module, imports).exports as Exports & AllocatorExports
  }

  /** The whole memory. Any call into the library may grow the memory, which detaches the returned array. */
  get heap(): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer)
  }

  /** Returns the address of `byteCount` new bytes. */
  allocateBytes(byteCount: number): number {
    const address = this.exports.malloc(byteCount) >>> 0
    if (address === 0) throw new RangeError(`the decoder cannot allocate ${byteCount} bytes`)
    return address
  }

  /** Copies `bytes` into the heap and returns their address. */
  copyToHeap(bytes: Uint8Array): number {
    const address = this.allocateBytes(bytes.length)
    this.heap.set(bytes, address)
    return address
  }

  copyFromHeap(address: number, byteCount: number): Uint8Array {
    return this.heap.slice(address, address + byteCount)
  }
}

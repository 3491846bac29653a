import { InvalidDataException, NotSupportedException } from '../../core/errors.ts'
import { AllocationBudget } from '../AllocationBudget.ts'
import { BinaryReader } from '../BinaryReader.ts'
import { startsWith } from '../binary.ts'
import { throwWrongFormat } from '../identifyFormat.ts'
import type { Mgfx, MgfxParameter, MgfxPass, MgfxRegisterArray, MgfxSampler, MgfxShader } from './Mgfx.ts'
import { readBlendState, readDepthStencilState, readRasterizerState, readSamplerState } from './readStates.ts'

const MIN_VERSION = 8
const MAX_VERSION = 11
const OPENGL_PROFILE = 0
const PROFILE_NAMES: Record<number, string | undefined> = {
  1: 'DirectX 11 (Direct3D bytecode)',
  2: 'DirectX 12 (Direct3D bytecode)',
  80: 'Vulkan',
}
/** The approximate size in memory of a pass without its shaders, of a register, and of a parameter's value. */
const [PASS_BYTES, REGISTER_BYTES, VALUE_BYTES] = [16_384, 64, 16]
const MAX_LIST_LENGTH = 4096
const MAX_NESTING_DEPTH = 16
/** Bool, Int32 and Single, which the OpenGL profile all stores as floats. */
const NUMERIC_TYPES = [1, 2, 3]
const REBUILD_ADVICE = "Rebuild its .fx file with MonoGame's pipeline for DesktopGL, or write it in GLSL"

/** Matches the declaration of a uniform array in a shader, and captures its type, name and length. */
export const REGISTER_ARRAY_PATTERN = /\buniform\s+(vec4|ivec4|bool)\s+(\w+)\s*\[\s*(\d{1,4})\s*\]/g

/** XNA's effect container for Windows and for the Xbox 360, and the raw output of Direct3D's compiler. */
const DIRECT3D_SIGNATURES = ['\xcf\x0b\xf0\xbc', '\xbc\xf0\x0b\xcf', '\x01\x09\xff\xfe']

/** Whether `bytes` is the output of an effect compiler rather than shader source code. */
export function isCompiledEffect(bytes: Uint8Array): boolean {
  return ['MGFX', 'KNIF', ...DIRECT3D_SIGNATURES].some((signature) => startsWith(bytes, signature))
}

/** Parses a MonoGame effect that was compiled for OpenGL. For any other format or profile, the error names it. */
export function parseMgfx(code: Uint8Array): Mgfx {
  if (DIRECT3D_SIGNATURES.some((signature) => startsWith(code, signature))) {
    throw new NotSupportedException(`the effect is Direct3D bytecode, which is not supported. ${REBUILD_ADVICE}`)
  }
  if (startsWith(code, 'KNIF')) throw new NotSupportedException(`the effect is in KNI's format. ${REBUILD_ADVICE}`)
  if (!startsWith(code, 'MGFX')) throwWrongFormat(code, 'a compiled MonoGame effect (MGFX)')
  const [, , , , version, profile] = new BinaryReader(code).readBytes(10)
  if (profile !== OPENGL_PROFILE) {
    const name = PROFILE_NAMES[profile] ?? `profile ${profile}`
    throw new NotSupportedException(`the effect is MGFX version ${version} for ${name}, not OpenGL. ${REBUILD_ADVICE}`)
  }
  if (version < MIN_VERSION || version > MAX_VERSION) {
    throw new NotSupportedException(
      `the effect is MGFX version ${version}, and only ${MIN_VERSION} to ${MAX_VERSION} are supported. ${REBUILD_ADVICE}`,
    )
  }
  return new MgfxReader(code.subarray(10), version).readEffect()
}

class MgfxReader extends BinaryReader {
  readonly #version: number
  readonly #budget = new AllocationBudget('the effect')

  constructor(body: Uint8Array, version: number) {
    super(body)
    this.#version = version
    this.#budget.addInputBytes(body.length)
  }

  readEffect(): Mgfx {
    const registerArrays = this.#readList(() => this.#readRegisterArray())
    const shaders = this.#readList(() => this.#readShader(registerArrays))
    const parameters = this.#readParameters(0)
    const techniques = this.#readList(() => {
      const name = this.#readAnnotatedString()
      return { name, passes: this.#readList(() => this.#readPass(shaders)) }
    })
    if (techniques.length === 0) throw createCorruptEffectError('the list of techniques is empty')
    const parameterReferences = [
      ...registerArrays.flatMap((array) => array.parameters),
      ...shaders.flatMap((shader) => shader.samplers),
    ]
    for (const { parameter } of parameterReferences) getItem(parameters, parameter, 'parameter')
    return { parameters, techniques }
  }

  /** Version 10 widened most counts and indices from one byte to four. */
  #readCountOrIndex(): number {
    return this.#version >= 10 ? this.readInt32() : this.readByte()
  }

  #readList<T>(readItem: () => T, count = this.#readCountOrIndex()): T[] {
    if (count > MAX_LIST_LENGTH)
      throw new InvalidDataException(`the effect has a list of ${count} items, and the limit is ${MAX_LIST_LENGTH}`)
    return this.readMany(count, readItem)
  }

  /** Reads a string and skips the annotation count after it. MonoGame stores no annotation data. */
  #readAnnotatedString(): string {
    const text = this.readString()
    this.#readCountOrIndex()
    return text
  }

  #readOptional<T>(readValue: (reader: BinaryReader) => T): T | null {
    return this.readBoolean() ? readValue(this) : null
  }

  #readRegisterArray(): MgfxRegisterArray {
    const name = this.readString()
    this.readBytes(2) // Size, which the GLSL source also declares
    return {
      name,
      parameters: this.#readList(() => ({ parameter: this.#readCountOrIndex(), register: this.readUInt16() >> 4 })),
    }
  }

  #readShader(registerArrays: MgfxRegisterArray[]): MgfxShader {
    this.readBytes(1) // Stage, which the passes also specify
    if (this.#version >= 11) this.readMany(2, () => this.readString()) // Source file and entry point
    return {
      source: new TextDecoder().decode(this.readBytes(this.readInt32())),
      samplers: this.readMany(this.readByte(), () => this.#readSampler()),
      registerArrays: this.readMany(this.readByte(), () => getItem(registerArrays, this.readByte(), 'constant buffer')),
      attributes: this.readMany(this.readByte(), () => {
        const name = this.readString()
        const [usage, usageIndex] = this.readBytes(4)
        return { name, usage, usageIndex }
      }),
    }
  }

  #readSampler(): MgfxSampler {
    const [type, slot] = this.readBytes(3)
    const shape = type === 1 ? 'cube' : type === 2 ? '3d' : '2d'
    const state = this.#readOptional(readSamplerState)
    return { shape, slot, state, name: this.readString(), parameter: this.readByte() }
  }

  #readParameters(depth: number): MgfxParameter[] {
    if (depth > MAX_NESTING_DEPTH)
      throw new InvalidDataException(`the effect's parameters nest deeper than the limit of ${MAX_NESTING_DEPTH}`)
    const count = this.#version === 9 ? this.read7BitEncodedInt() : this.#readCountOrIndex()
    return this.#readList(() => {
      const [parameterClass, parameterType] = this.readBytes(2)
      const [name, semantic] = [this.readString(), this.#readAnnotatedString()]
      const [rowCount, columnCount] = this.readBytes(2)
      if (rowCount > 4) throw createCorruptEffectError(`the parameter "${name}" has ${rowCount} rows`)
      this.#budget.reserveBytes(rowCount * columnCount * VALUE_BYTES, `the parameter "${name}"`)
      const [elements, members] = [this.#readParameters(depth + 1), this.#readParameters(depth + 1)]
      const hasValues = elements.length + members.length === 0 && NUMERIC_TYPES.includes(parameterType)
      const values = this.readMany(hasValues ? rowCount * columnCount : 0, () => this.readSingle())
      return { parameterClass, parameterType, name, semantic, rowCount, columnCount, elements, members, values }
    }, count)
  }

  #readPass(shaders: MgfxShader[]): MgfxPass {
    const readShader = () => {
      const index = this.#readCountOrIndex()
      if (index === (this.#version >= 10 ? -1 : 255)) return null
      // Each pass has a separate program, with a copy of the shader's source and registers.
      const shader = getItem(shaders, index, 'shader')
      const registerCount = [...shader.source.matchAll(REGISTER_ARRAY_PATTERN)].reduce(
        (sum, match) => sum + Number(match[3]),
        0,
      )
      this.#budget.reserveBytes(shader.source.length + registerCount * REGISTER_BYTES, `shader ${index}`)
      return shader
    }
    this.#budget.reserveBytes(PASS_BYTES, 'the passes')
    return {
      name: this.#readAnnotatedString(),
      vertexShader: readShader(),
      pixelShader: readShader(),
      blendState: this.#readOptional(readBlendState),
      depthStencilState: this.#readOptional(readDepthStencilState),
      rasterizerState: this.#readOptional(readRasterizerState),
    }
  }
}

function getItem<T>(items: readonly T[], index: number, label: string): T {
  if (index >= 0 && index < items.length) return items[index]
  throw createCorruptEffectError(`${label} ${index} of ${items.length} does not exist`)
}

function createCorruptEffectError(reason: string): Error {
  return new InvalidDataException(`the effect is corrupt: ${reason}`)
}

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as cna from 'cna-run'

/** A literal, or an array whose first item names one of the operations in `runSteps`. */
export type Step = number | string | boolean | null | [operation: string, ...operands: Step[]]

export interface ReferenceCase {
  readonly name: string
  readonly steps: readonly Step[]
  readonly expect?: unknown
}

/** The values available to steps in addition to the package's exports. */
export interface StepContext {
  /** The value of the variable `device`. */
  readonly device?: unknown
  /** The content manager for `load` steps. */
  readonly content?: object
  /** The base directory of the files that `bytes` steps read. */
  readonly directory?: string
}

/** The directory of the reference cases and their expected results. */
export const referenceDirectory = join(import.meta.dirname, '../reference')

export function readCases(directory: string, file: string): ReferenceCase[] {
  return JSON.parse(readFileSync(join(directory, file), 'utf8'))
}

/** Runs `steps` against the public API, and returns the value of the last step. */
export function runSteps(
  steps: readonly Step[],
  { device, content, directory = referenceDirectory }: StepContext = {},
): unknown {
  const variables = new Map<Step, unknown>([['device', device]])

  function resolveTarget(step: Step) {
    const target = typeof step === 'string' ? Reflect.get(cna, step) : evaluateStep(step)
    assert.ok(target, `${JSON.stringify(step)} evaluates to no object`)
    return target
  }

  function evaluateStep(step: Step): unknown {
    if (!Array.isArray(step)) return step
    const [operation, ...operands] = step
    const [firstOperand, secondOperand, ...remainingOperands] = operands
    switch (operation) {
      case 'new':
        return Reflect.construct(resolveTarget(firstOperand), operands.slice(1).map(evaluateStep))
      case 'call':
        return resolveTarget(firstOperand)[secondOperand as string](...remainingOperands.map(evaluateStep))
      case 'get':
      case 'at':
        return resolveTarget(firstOperand)[evaluateStep(secondOperand) as string]
      case 'set':
        resolveTarget(firstOperand)[secondOperand as string] = evaluateStep(remainingOperands[0])
        return undefined
      case 'let':
        return variables.set(firstOperand, evaluateStep(secondOperand)).get(firstOperand)
      case 'ref':
        return variables.get(firstOperand)
      case 'list':
        return operands.map(evaluateStep)
      case 'uint16':
        return Uint16Array.from(operands as number[])
      case 'bytes':
        return readFileSync(join(directory, firstOperand as string))
      case 'load':
        return Object(content).load(resolveTarget(firstOperand), secondOperand)
      default:
        throw new Error(`Unknown step ${operation}`)
    }
  }

  return steps.map(evaluateStep).at(-1)
}

/** Asserts that `actual` has the fields of `expected`. Numbers have a tolerance of 1e-3 relative or 1e-4 absolute. */
export function assertClose(actual: unknown, expected: unknown, path = 'value'): void {
  if (typeof expected === 'number') {
    const isClose =
      typeof actual === 'number' && Math.abs(actual - expected) <= Math.max(1e-4, 1e-3 * Math.abs(expected))
    assert.ok(isClose, `${path} is ${actual}, not ${expected}`)
  } else if (typeof expected === 'object' && expected !== null) {
    if (Array.isArray(expected) || ArrayBuffer.isView(expected)) {
      assert.equal(Object(actual).length, Object(expected).length, `${path} has the wrong length`)
    }
    for (const [key, field] of Object.entries(expected)) assertClose(Object(actual)[key], field, `${path}.${key}`)
  } else {
    assert.equal(actual, expected, `${path} is ${actual}, not ${expected}`)
  }
}

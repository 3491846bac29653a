import { checkInstance } from '../../core/checks.ts'
import { InvalidOperationException, NotSupportedException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { isCompiledEffect, parseMgfx } from '../../formats/mgfx/parseMgfx.ts'
import type { GraphicsDevice } from '../device/GraphicsDevice.ts'
import { ShaderProgram } from '../device/ShaderProgram.ts'
import { GraphicsResource } from '../GraphicsResource.ts'
import { BoundPass } from './BoundPass.ts'
import { EffectParameterCollection, EffectTechniqueCollection } from './collections.ts'
import {
  type EffectDescription,
  EffectValues,
  getScalarCount,
  isSameParameter,
  type PassDescription,
} from './EffectDescription.ts'
import { EffectParameter } from './EffectParameter.ts'
import { EffectTechnique } from './EffectTechnique.ts'
import { describeGlsl, type EffectSource } from './glsl/describeGlsl.ts'
import { describeMgfx } from './mgfx/describeMgfx.ts'

/** Shaders and their parameters. Apply a pass before drawing, or pass the effect to `SpriteBatch.begin`. */
export class Effect extends GraphicsResource {
  #compiledEffect: CompiledEffect
  #values!: EffectValues
  #passes!: Map<string, BoundPass[]>
  #parameters = new EffectParameterCollection([])
  #techniques!: EffectTechniqueCollection
  #currentTechnique!: EffectTechnique

  /**
   * Compiles GLSL ES 1.00. A string or byte `source` is a fragment shader for `SpriteBatch`, or both stages under
   * `#ifdef VERTEX` and `#ifdef FRAGMENT`. A byte `source` may also be an effect that MonoGame compiled for OpenGL.
   * Compile errors are thrown with their line numbers.
   */
  constructor(graphicsDevice: GraphicsDevice, source: string | Uint8Array | EffectSource)
  /** Creates a copy of `cloneSource` that shares its shaders and has separate parameter values. */
  constructor(cloneSource: Effect)
  /** @internal */
  constructor(owner: GraphicsDevice | Effect, description: EffectDescription)
  constructor(owner: GraphicsDevice | Effect, source?: string | Uint8Array | EffectSource | EffectDescription) {
    const sourceEffect = owner instanceof Effect ? owner : undefined
    const device = owner instanceof Effect ? owner.graphicsDevice : owner
    sourceEffect?.checkNotDisposed('Effect.clone')
    if (sourceEffect && !source && !sourceEffect.#compiledEffect.description.techniques[0].passes[0]?.program) {
      throw new NotSupportedException(
        `new ${new.target.name}: copy a ${sourceEffect.constructor.name} with its own clone()`,
      )
    }
    const compiledEffect = sourceEffect
      ? sourceEffect.#compiledEffect.retain()
      : new CompiledEffect(device, isDescription(source) ? source : describeSource(source))
    super(device)
    this.#compiledEffect = compiledEffect
    this.#rebuildCollections(sourceEffect?.currentTechnique.name)
    if (sourceEffect) this.#values.copyFrom(sourceEffect.#values)
    this.raiseResourceCreated()
  }

  /** The uniforms and samplers. `parameters.get('Time')` returns the parameter with that name, or `null`. */
  get parameters(): EffectParameterCollection {
    return this.#parameters
  }

  /** The effect's techniques. */
  get techniques(): EffectTechniqueCollection {
    return this.#techniques
  }

  /** The technique whose passes may be applied. Must be one of `techniques`. The default is `techniques[0]`. */
  get currentTechnique(): EffectTechnique {
    return this.#currentTechnique
  }

  set currentTechnique(value: EffectTechnique | null) {
    const { name } = checkInstance('Effect.currentTechnique', value, EffectTechnique)
    const ownTechnique = this.#techniques.get(name)
    if (!ownTechnique || value?.effect !== this) {
      throw new InvalidOperationException(
        `Effect.currentTechnique: ${formatValue(name)} is not one of this effect's techniques`,
      )
    }
    this.#currentTechnique = ownTechnique
  }

  /**
   * Returns a copy that shares the shaders and has separate parameter values. The two can be disposed independently.
   */
  clone(): Effect {
    return new Effect(this)
  }

  /** Called when a pass is applied, before the parameters are read. Override this method to set derived parameters. */
  protected onApply(): void {}

  protected override release(): void {
    this.#compiledEffect.release()
  }

  /** @internal */
  get effectValues(): EffectValues {
    return this.#values
  }

  /** @internal */
  applyPass(techniqueName: string, index: number): void {
    this.checkNotDisposed('EffectPass.apply')
    if (techniqueName !== this.#currentTechnique.name) {
      throw new InvalidOperationException(
        `EffectPass.apply: the pass belongs to the technique ${formatValue(techniqueName)}. Set currentTechnique to that technique first.`,
      )
    }
    this.onApply()
    this.selectPass(techniqueName, index)?.apply(this.#values)
  }

  /** @internal Returns undefined for a pass that a reload has removed. */
  protected selectPass(techniqueName: string, index: number): BoundPass | undefined {
    return this.#passes.get(techniqueName)?.[index]
  }

  /**
   * @internal Replaces the shaders with those of `other`, which the caller must still dispose. Parameters with the same
   * name and type keep their values, and existing references to parameters and passes stay valid.
   */
  reloadFrom(other: Effect): void {
    const previousEffect = this.#compiledEffect
    this.#compiledEffect = other.#compiledEffect.retain()
    this.#rebuildCollections(this.#currentTechnique.name)
    previousEffect.release()
  }

  #rebuildCollections(techniqueName: string | undefined): void {
    const { description } = this.#compiledEffect
    const values = new EffectValues(this.graphicsDevice, description)
    let nextOffset = 0
    const parameters = description.parameters.map((parameter) => {
      const valueOffset = nextOffset
      nextOffset += getScalarCount([parameter])
      const existingParameter = this.#parameters.get(parameter.name)
      if (existingParameter && isSameParameter(existingParameter.description, parameter))
        return existingParameter.moveValueTo(values, valueOffset)
      return new EffectParameter(parameter, { values, valueOffset })
    })
    this.#values = values
    this.#passes = this.#compiledEffect.bindPasses(values)
    this.#parameters = new EffectParameterCollection(parameters)
    this.#techniques = new EffectTechniqueCollection(
      description.techniques.map(
        ({ name, passes }) =>
          new EffectTechnique(
            this,
            name,
            passes.map((pass) => pass.name),
          ),
      ),
    )
    this.#currentTechnique = this.#techniques.get(techniqueName ?? 0) ?? this.#techniques[0]
  }
}

/** The effect of a model's mesh part: a clone of a shared effect, with the part's own parameter values. */
export class EffectMaterial extends Effect {
  /** Shares the shaders of `cloneSource`, and copies its values. */
  constructor(cloneSource: Effect) {
    super(checkInstance('new EffectMaterial: cloneSource', cloneSource, Effect))
  }

  /** Returns a copy that shares the shaders and has separate parameter values. */
  override clone(): EffectMaterial {
    return new EffectMaterial(this)
  }
}

function describeSource(source: string | Uint8Array | EffectSource | undefined): EffectDescription {
  const isCompiled = source instanceof Uint8Array && isCompiledEffect(source)
  return isCompiled ? describeMgfx(parseMgfx(source), 'the effect') : describeGlsl(source)
}

function isDescription(source: unknown): source is EffectDescription {
  return Array.isArray((source as Partial<EffectDescription> | undefined)?.parameters)
}

/** An effect's reference-counted programs, shared by its clones. */
class CompiledEffect {
  readonly description: EffectDescription
  readonly #programs = new Map<PassDescription, ShaderProgram>()
  #referenceCount = 1

  constructor(device: GraphicsDevice, description: EffectDescription) {
    this.description = description
    try {
      for (const pass of description.techniques.flatMap(({ passes }) => passes)) {
        if (pass.program) this.#programs.set(pass, new ShaderProgram(device, pass.program))
      }
    } catch (error) {
      this.release()
      throw error
    }
  }

  /** Returns the bound passes of each technique, keyed by technique name. */
  bindPasses(values: EffectValues): Map<string, BoundPass[]> {
    const bindPass = (pass: PassDescription) => {
      const program = this.#programs.get(pass)
      return program ? [new BoundPass(program, pass, values)] : []
    }
    return new Map(this.description.techniques.map(({ name, passes }) => [name, passes.flatMap(bindPass)]))
  }

  retain(): this {
    this.#referenceCount++
    return this
  }

  release(): void {
    if (--this.#referenceCount === 0) for (const program of this.#programs.values()) program.dispose()
  }
}

import { checkEnum, checkInstance } from '../../core/checks.ts'
import { InvalidOperationException } from '../../core/errors.ts'
import { formatResourceName, GraphicsResource } from '../GraphicsResource.ts'

/** The settings that a state object's constructor accepts. */
export type StateSettings<State> = Partial<Omit<State, keyof GraphicsState | 'clone'>>

const RESOURCE_FIELDS = ['name', 'tag', 'disposing']

/** The base class of the four state objects. The built-in states are immutable. */
export abstract class GraphicsState extends GraphicsResource<null> {
  #descriptor: Record<string, unknown> | undefined
  #isPreset = false

  protected constructor() {
    super(null, 'deviceless')
  }

  /** Does nothing for the built-in states, which all games share. */
  override dispose(): void {
    if (!this.#isPreset) super.dispose()
  }

  /** Returns a mutable copy, even of a built-in state. */
  clone(): this {
    return Object.assign(new (this.constructor as new () => this)(), this.#getSettings())
  }

  /**
   * @internal The validated settings. Renderers compare descriptors by identity, so each change creates a new object.
   */
  get descriptor(): this {
    return this.#descriptor as this
  }

  /** @internal Validates the settings, and installs setters that validate every later change. */
  startValidating(): void {
    if (this.#descriptor) return
    this.validateSettings()
    this.#descriptor = this.#getSettings()
    for (const key of Object.keys(this.#descriptor)) {
      Object.defineProperty(this, key, {
        get: () => this.#descriptor?.[key],
        set: (value) => this.#changeSetting(key, value),
      })
    }
  }

  /** @internal */
  markAsPreset(name: string): this {
    this.name = `${this.constructor.name}.${name}`
    this.#isPreset = true
    this.startValidating()
    return this
  }

  /** @internal */
  protected abstract validateSettings(): void

  /** @internal */
  protected checkEnums(
    members: Record<number, string>,
    enumName: string,
    keys: readonly (keyof this & string)[],
  ): void {
    for (const key of keys) checkEnum(`${this.constructor.name}.${key}`, this[key] as number, members, enumName)
  }

  #changeSetting(key: string, value: unknown): void {
    const previousDescriptor = this.#descriptor
    if (value === previousDescriptor?.[key]) return
    if (this.#isPreset) {
      throw new InvalidOperationException(
        `Cannot change ${key}: ${formatResourceName(this)} is built in. Change a clone() or a new instance.`,
      )
    }
    this.#descriptor = { ...previousDescriptor, [key]: value }
    try {
      this.validateSettings()
    } catch (error) {
      this.#descriptor = previousDescriptor
      throw error
    }
  }

  #getSettings(): Record<string, unknown> {
    return Object.fromEntries(Object.entries(this).filter(([key]) => !RESOURCE_FIELDS.includes(key)))
  }
}

/** Checks that `value` is an undisposed instance of `type`, and validates its settings. */
export function checkState<State extends GraphicsState>(label: string, value: unknown, type: new () => State): State {
  const state = checkInstance(label, value, type)
  state.checkNotDisposed(label)
  state.startValidating()
  return state
}

import { InvalidOperationException } from '../core/errors.ts'
import { runAllSteps } from '../core/runAllSteps.ts'
import { getHost } from './currentHost.ts'
import type { TitleInfo } from './IHost.ts'
import type { IPlatform, PlatformCapabilities } from './IPlatform.ts'

/** The class of per-game state that is accessed through static members, such as the keyboard or mixer state. */
export type ScopedType<T extends object> = new (scope: PlatformScope) => T

/** The scopes that are not disposed, in creation order. */
const activeScopes: PlatformScope[] = []
let enteredScope: PlatformScope | undefined

/**
 * One game's platform, and the state that XNA stores in static fields. Static classes such as `Keyboard` and
 * `MediaPlayer` look up their state in the current scope, so the games in one process share no state.
 */
export class PlatformScope {
  readonly platform: IPlatform
  readonly title: TitleInfo
  /** Whether promises and timers started in `enter` inherit this scope. Slows every promise, so it is for tests. */
  propagatesAsyncContext = false
  readonly #state = new Map<object, { dispose?(): void }>()
  #capabilities: PlatformCapabilities | undefined

  /** Takes ownership of `platform`, and becomes the current scope. */
  constructor(platform: IPlatform, title: TitleInfo) {
    if (activeScopes.some((scope) => scope.platform === platform)) {
      throw new InvalidOperationException('This platform already belongs to a game. Create one platform per game.')
    }
    this.platform = platform
    this.title = title
    activeScopes.push(this)
    enteredScope = undefined
    const { asyncContext } = getHost().environment
    if (asyncContext?.getStore()) asyncContext.enterWith(this)
  }

  /** The scope of the game whose code is running, or else the newest active scope. */
  static get current(): PlatformScope | undefined {
    if (enteredScope) return enteredScope
    const asyncScope =
      activeScopes.length > 1 ? (getHost().environment.asyncContext?.getStore() as PlatformScope) : undefined
    return asyncScope && activeScopes.includes(asyncScope) ? asyncScope : activeScopes[activeScopes.length - 1]
  }

  /** Returns the current scope, or throws an error that names the public member `methodName`. */
  static requireCurrent(methodName: string): PlatformScope {
    const scope = PlatformScope.current
    if (scope) return scope
    throw new InvalidOperationException(`${methodName} needs a game: construct one first, and do not dispose it yet`)
  }

  /** A cached copy of `platform.capabilities`. */
  get capabilities(): PlatformCapabilities {
    this.#capabilities ??= Object.freeze({ ...this.platform.capabilities })
    return this.#capabilities
  }

  /** Returns this scope's instance of `type`, which is created on first use and disposed with the scope. */
  get<T extends object>(type: ScopedType<T>): T {
    let state = this.find(type)
    if (!state) {
      state = new type(this)
      this.#state.set(type, state)
    }
    return state
  }

  /** Returns this scope's instance of `type`, or `undefined` if `get` has not created one. */
  find<T extends object>(type: ScopedType<T>): T | undefined {
    return this.#state.get(type) as T | undefined
  }

  /** Registers `state` to be disposed with this scope. */
  addDisposable(state: { dispose(): void }): void {
    this.#state.set(state, state)
  }

  /** Runs `action` with this scope current, even if a newer scope is active. */
  enter<T>(action: () => T): T {
    const outerScope = enteredScope
    if (activeScopes.includes(this)) enteredScope = this
    try {
      return this.propagatesAsyncContext ? this.#runInAsyncContext(action) : action()
    } finally {
      enteredScope = outerScope && activeScopes.includes(outerScope) ? outerScope : undefined
    }
  }

  /** Like `enter`, but if other scopes are active, the promises and timers that `action` starts inherit this scope. */
  enterWithAsyncContext(action: () => void): void {
    if (activeScopes.length > 1) this.#runInAsyncContext(() => this.enter(action))
    else this.enter(action)
  }

  /** Disposes the state, newest first, then unregisters this scope and disposes `platform`. */
  dispose(): void {
    if (!activeScopes.includes(this)) return
    const states = [...this.#state.values()].reverse()
    runAllSteps([...states.map((state) => () => state.dispose?.()), () => this.#unregisterScope()])
  }

  /** Associates the promises and timers that `action` starts with this scope, if the host has an `asyncContext`. */
  #runInAsyncContext<T>(action: () => T): T {
    const { asyncContext } = getHost().environment
    return asyncContext ? asyncContext.run(this, action) : action()
  }

  #unregisterScope(): void {
    this.#state.clear()
    activeScopes.splice(activeScopes.indexOf(this), 1)
    if (enteredScope === this) enteredScope = undefined
    if (activeScopes.length === 0) getHost().environment.asyncContext?.disable()
    this.platform.dispose()
  }
}

import type { GameEvent } from '../../core/GameEvent.ts'
import type { IDisposable } from '../../core/IDisposable.ts'
import { runAllSteps } from '../../core/runAllSteps.ts'
import type { GameTime } from '../GameTime.ts'
import { throwIfPromise } from '../promises.ts'
import type { ShutdownHooks } from '../ShutdownHooks.ts'
import { GameComponentCollection } from './GameComponentCollection.ts'
import type { IDrawable, IGameComponent, IUpdateable } from './interfaces.ts'

/** Interfaces are erased at run time, so the scheduler tests for each method instead. */
type Component = IGameComponent & Partial<IUpdateable & IDrawable & IDisposable>

/** Initialises, updates, draws and disposes a game's components. */
export class ComponentScheduler {
  readonly components = new GameComponentCollection()
  readonly #updatePass = new OrderedPass<Component>((component) => component.updateOrder ?? 0)
  readonly #drawPass = new OrderedPass<Component>((component) => component.drawOrder ?? 0)
  readonly #initializedComponents = new WeakSet<Component>()
  /** Components added but not yet initialised. A `Set` iterator also visits elements added during the iteration. */
  readonly #uninitializedComponents = new Set<Component>()
  #phase: 'collecting' | 'running' | 'disposed' = 'collecting'

  constructor() {
    this.components.componentAdded.add((_, { gameComponent }) => {
      if (this.#phase === 'running') this.#registerComponent(gameComponent)
      else if (this.#phase === 'collecting') this.#uninitializedComponents.add(gameComponent)
    })
    this.components.componentRemoved.add((_, { gameComponent }) => this.#unregisterComponent(gameComponent))
  }

  /** Initialises the components in the collection's order. A component added later is initialised when it is added. */
  initialize(): void {
    for (const component of this.components)
      if (this.#uninitializedComponents.has(component)) this.#registerComponent(component)
    for (const component of this.#uninitializedComponents) this.#registerComponent(component)
    if (this.#phase === 'collecting') this.#phase = 'running'
  }

  update(gameTime: GameTime): void {
    for (const { member, isRemoved } of this.#updatePass.snapshot) {
      if (!isRemoved && member.enabled !== false) throwIfPromise(member.update?.(gameTime), member, 'update')
    }
  }

  draw(gameTime: GameTime): void {
    for (const { member, isRemoved } of this.#drawPass.snapshot) {
      if (!isRemoved && member.visible !== false) throwIfPromise(member.draw?.(gameTime), member, 'draw')
    }
  }

  dispose(shutdownHooks: ShutdownHooks): void {
    this.#phase = 'disposed'
    this.#uninitializedComponents.clear()
    this.#updatePass.clear()
    this.#drawPass.clear()
    const components: Component[] = [...this.components]
    runAllSteps(components.map((component) => () => shutdownHooks.track(component.dispose?.(), component, 'dispose')))
  }

  #registerComponent(component: Component): void {
    this.#uninitializedComponents.delete(component)
    // Registered before `initialize` runs, so that `component` sorts before any components that its `initialize` adds.
    if (component.update) this.#updatePass.add(component, component.updateOrderChanged)
    if (component.draw) this.#drawPass.add(component, component.drawOrderChanged)
    if (this.#initializedComponents.has(component)) return
    this.#initializedComponents.add(component)
    try {
      throwIfPromise(component.initialize(), component, 'initialize')
    } catch (error) {
      this.#initializedComponents.delete(component)
      this.#unregisterComponent(component)
      throw error
    }
  }

  #unregisterComponent(component: Component): void {
    this.#uninitializedComponents.delete(component)
    this.#updatePass.remove(component)
    this.#drawPass.remove(component)
  }
}

/** A member of an `OrderedPass`, with its sort keys. */
interface PassEntry<T> {
  readonly member: T
  readonly sequenceNumber: number
  readonly unsubscribe: (() => void) | undefined
  order: number
  isRemoved: boolean
}

/** The members of an update or draw pass, sorted lazily when `snapshot` is read. */
class OrderedPass<T> {
  readonly #getOrder: (member: T) => number
  readonly #entries = new Map<T, PassEntry<T>>()
  /** The entries added since the last sort. */
  readonly #addedEntries = new Set<PassEntry<T>>()
  #sortedEntries: readonly PassEntry<T>[] = []
  #needsSort = false
  #nextSequenceNumber = 0

  constructor(getOrder: (member: T) => number) {
    this.#getOrder = getOrder
  }

  /** The sorted entries. The array is never mutated, so a caller that iterates it only has to check `isRemoved`. */
  get snapshot(): readonly PassEntry<T>[] {
    if (this.#needsSort) this.#sortEntries()
    return this.#sortedEntries
  }

  add(member: T, orderChanged: GameEvent | undefined): void {
    if (this.#entries.has(member)) return
    const unsubscribe = orderChanged?.add(this.#invalidateOrder)
    const entry = { member, sequenceNumber: this.#nextSequenceNumber++, unsubscribe, order: 0, isRemoved: false }
    this.#entries.set(member, entry)
    this.#addedEntries.add(entry)
    this.#invalidateOrder()
  }

  remove(member: T): void {
    const entry = this.#entries.get(member)
    if (!entry) return
    entry.isRemoved = true
    entry.unsubscribe?.()
    this.#entries.delete(member)
    this.#addedEntries.delete(entry)
    this.#invalidateOrder()
  }

  clear(): void {
    for (const member of this.#entries.keys()) this.remove(member)
    this.#sortEntries()
  }

  readonly #invalidateOrder = (): void => {
    this.#needsSort = true
  }

  /** Starts from the previous order, so the sort takes linear time when few entries have changed. */
  #sortEntries(): void {
    const entries = this.#sortedEntries.filter((entry) => !entry.isRemoved)
    for (const entry of this.#addedEntries) entries.push(entry)
    for (const entry of entries) entry.order = this.#getOrder(entry.member)
    this.#sortedEntries = entries.sort((a, b) => a.order - b.order || a.sequenceNumber - b.sequenceNumber)
    this.#addedEntries.clear()
    this.#needsSort = false
  }
}

import { checkInteger, checkNotNull } from '../../core/checks.ts'
import { ArgumentException, NotSupportedException, ObjectDisposedException } from '../../core/errors.ts'
import { formatValue } from '../../core/formatValue.ts'
import { EventArgs, GameEvent } from '../../core/GameEvent.ts'
import { runAllSteps } from '../../core/runAllSteps.ts'
import type { IGameComponent } from './interfaces.ts'
import { UniqueList } from './UniqueList.ts'

/** The disposed components. An `isDisposed` property of `GameComponent` could collide with a member of a subclass. */
export const disposedComponents = new WeakSet<object>()

/** The arguments of `componentAdded` and `componentRemoved`. */
export class GameComponentCollectionEventArgs extends EventArgs {
  /** The component that was added or removed. */
  readonly gameComponent: IGameComponent

  constructor(gameComponent: IGameComponent) {
    super()
    this.gameComponent = gameComponent
  }
}

/** A game's components. Supports `components[i]`. Iteration uses a copy, so a loop may add and remove components. */
export class GameComponentCollection implements Iterable<IGameComponent> {
  readonly [index: number]: IGameComponent
  /** Raised after a component has been added. */
  readonly componentAdded = new GameEvent<GameComponentCollectionEventArgs>()
  /** Raised after a component has been removed, also by `clear`. */
  readonly componentRemoved = new GameEvent<GameComponentCollectionEventArgs>()
  readonly #list = new UniqueList<IGameComponent>()

  static {
    // The indexer. Only lookups of missing properties reach this prototype, so methods have no overhead.
    const isIndex = (key: string | symbol): key is string => typeof key === 'string' && /^\d+$/.test(key)
    const indexer = new Proxy(
      {},
      {
        get: (target, key, receiver) =>
          isIndex(key) ? receiver.#list.at(Number(key)) : Reflect.get(target, key, receiver),
        set: (target, key, value, receiver) =>
          isIndex(key) ? receiver.setItem(Number(key), value) : Reflect.set(target, key, value, receiver),
      },
    )
    Object.setPrototypeOf(GameComponentCollection.prototype, indexer)
  }

  /** The number of components. */
  get count(): number {
    return this.#list.count
  }

  /** Adds `component`, and initialises it immediately if the game is initialised. Throws on a duplicate. */
  add(component: IGameComponent): void {
    this.insertItem(this.count, component)
  }

  /** Inserts `component` at `index`. The index does not affect the order of updates or draws. */
  insert(index: number, component: IGameComponent): void {
    this.insertItem(checkInteger('components.insert: index', index, 0, this.count), component)
  }

  /** Removes `component` without disposing it. Returns false if the collection does not contain it. */
  remove(component: IGameComponent): boolean {
    if (!this.#list.remove(component)) return false
    this.componentRemoved.raise(this, new GameComponentCollectionEventArgs(component))
    return true
  }

  /** Removes the component at `index`. */
  removeAt(index: number): void {
    this.removeItem(checkInteger('components.removeAt: index', index, 0, this.count - 1))
  }

  /** Removes every component. */
  clear(): void {
    this.clearItems()
  }

  /** Whether the collection contains `component`. */
  contains(component: IGameComponent): boolean {
    return this.#list.has(component)
  }

  /** Returns the index of `component`, or -1. */
  indexOf(component: IGameComponent): number {
    return this.#list.indexOf(component)
  }

  /** Copies the components into `array`, starting at `index`. */
  copyTo(array: IGameComponent[], index = 0): void {
    let nextIndex = checkInteger('components.copyTo: index', index, 0, array.length)
    for (const component of this) array[nextIndex++] = component
  }

  /** Iterates over a snapshot of the components. */
  [Symbol.iterator](): Iterator<IGameComponent> {
    return this.#list.toArray().values()
  }

  /** Implements `add` and `insert`. */
  protected insertItem(index: number, component: IGameComponent): void {
    if (typeof checkNotNull('components.add: component', component).initialize !== 'function') {
      throw new ArgumentException(`components.add: ${formatValue(component)} is not a component (no initialize method)`)
    }
    const { name } = component.constructor
    if (this.#list.has(component))
      throw new ArgumentException(`components.add: this ${name} is already in the collection`)
    if (disposedComponents.has(component)) throw new ObjectDisposedException(`components.add: this ${name} is disposed`)
    this.#list.insert(index, component)
    this.componentAdded.raise(this, new GameComponentCollectionEventArgs(component))
  }

  /** Implements `removeAt`. */
  protected removeItem(index: number): void {
    this.remove(this.#list.at(index) as IGameComponent)
  }

  /** Implements `clear`. */
  protected clearItems(): void {
    runAllSteps(this.#list.toArray().map((component) => () => this.remove(component)))
  }

  /** Throws, as in XNA: a component cannot be replaced by assignment. */
  protected setItem(index: number, _component: IGameComponent): never {
    throw new NotSupportedException(`components[${index}] cannot be assigned: use removeAt and insert`)
  }
}

import { ArgumentException } from './errors.ts'
import { formatValue } from './formatValue.ts'

/** The arguments of an event with no data, and the base class of all event arguments. */
export class EventArgs {
  /** The shared instance for events with no data. */
  static readonly Empty: EventArgs = Object.freeze(new EventArgs())
}

/** A subscriber to a {@link GameEvent}. */
export type EventHandler<Args = EventArgs, Sender = unknown> = (sender: Sender, args: Args) => void

/** A node of two doubly linked lists: all subscriptions of an event, and those that share one handler. */
interface Subscription<Args> {
  /** Undefined after unsubscribing. */
  handler: EventHandler<Args, never> | undefined
  previous: Subscription<Args> | undefined
  next: Subscription<Args> | undefined
  previousDuplicate: Subscription<Args> | undefined
  nextDuplicate: Subscription<Args> | undefined
}

const NO_HANDLERS: readonly never[] = []

/**
 * A .NET-style event. `raise` calls the handlers that were subscribed when it started, in subscription order. `add` and
 * `remove` take constant time.
 */
export class GameEvent<Args = EventArgs, Sender = unknown> {
  /** @internal Receives each handler's return value, for an owner that awaits `async` handlers. */
  onHandlerResult: ((result: unknown) => void) | undefined
  #subscriptionCount = 0
  #lastSubscription: Subscription<Args> | undefined
  #latestByHandler: WeakMap<object, Subscription<Args> | undefined> | undefined
  /** Never mutated, so a raise in progress is unaffected by changes. Undefined from a change until the next raise. */
  #handlerSnapshot: readonly EventHandler<Args, never>[] | undefined = NO_HANDLERS

  /** The number of subscriptions. */
  get count(): number {
    return this.#subscriptionCount
  }

  /** Subscribes `handler`, and returns a function that removes this subscription. */
  add(handler: EventHandler<Args, Sender>): () => void {
    if (typeof handler !== 'function') {
      throw new ArgumentException(`An event handler must be a function, not ${formatValue(handler)}`)
    }
    this.#latestByHandler ??= new WeakMap()
    const subscription: Subscription<Args> = {
      handler,
      previous: this.#lastSubscription,
      next: undefined,
      previousDuplicate: this.#latestByHandler.get(handler),
      nextDuplicate: undefined,
    }
    if (subscription.previous) subscription.previous.next = subscription
    if (subscription.previousDuplicate) subscription.previousDuplicate.nextDuplicate = subscription
    this.#lastSubscription = subscription
    this.#latestByHandler.set(handler, subscription)
    this.#subscriptionCount++
    this.#handlerSnapshot = undefined
    return () => this.#unlinkSubscription(subscription)
  }

  /** Removes the latest subscription of `handler`, if any. */
  remove(handler: EventHandler<Args, Sender>): void {
    const subscription = this.#latestByHandler?.get(handler)
    if (subscription) this.#unlinkSubscription(subscription)
  }

  /** Calls each handler with `sender` and `args`. Only the event's owner should call this method. */
  raise(sender: Sender, args: Args): void {
    this.#handlerSnapshot ??= this.listHandlers()
    const handlers = this.#handlerSnapshot
    for (let index = 0; index < handlers.length; index++) {
      const handler = handlers[index]
      const result: unknown = handler(sender as never, args)
      this.onHandlerResult?.(result)
    }
  }

  /** @internal The current handlers, in subscription order. */
  listHandlers(): EventHandler<Args, never>[] {
    const handlers: EventHandler<Args, never>[] = []
    for (let node = this.#lastSubscription; node?.handler; node = node.previous) handlers.push(node.handler)
    return handlers.reverse()
  }

  #unlinkSubscription(subscription: Subscription<Args>): void {
    const { handler, previous, next, previousDuplicate, nextDuplicate } = subscription
    if (!handler) return
    if (previous) previous.next = next
    if (next) next.previous = previous
    else this.#lastSubscription = previous
    if (previousDuplicate) previousDuplicate.nextDuplicate = nextDuplicate
    if (nextDuplicate) nextDuplicate.previousDuplicate = previousDuplicate
    else this.#latestByHandler?.set(handler, previousDuplicate)
    // A retained unsubscribe function must not keep any handler reachable.
    subscription.handler = subscription.previous = subscription.next = undefined
    subscription.previousDuplicate = subscription.nextDuplicate = undefined
    this.#subscriptionCount--
    this.#handlerSnapshot = undefined
  }
}

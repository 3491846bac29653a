import { checkInstance, checkNotNull } from '../core/checks.ts'
import { ArgumentException, InvalidOperationException, ObjectDisposedException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { EventArgs, GameEvent } from '../core/GameEvent.ts'
import type { IDisposable } from '../core/IDisposable.ts'
import { runAllSteps } from '../core/runAllSteps.ts'
import { DeviceCore } from './device/DeviceCore.ts'
import type { GraphicsDevice } from './device/GraphicsDevice.ts'
import type { IGpuStorage, ResourceEntry } from './device/ResourceRegistry.ts'

/**
 * A resource owned by a graphics device, which disposes any remaining resources when the game ends. States and vertex
 * declarations work on any device, so their `graphicsDevice` is `null`.
 */
export abstract class GraphicsResource<Device extends GraphicsDevice | null = GraphicsDevice> implements IDisposable {
  /** An optional name, used in error messages. */
  name: string | null = null
  /** Arbitrary user data. */
  tag: unknown = null
  /** Raised once, when the resource is disposed. */
  readonly disposing = new GameEvent<EventArgs, GraphicsResource<GraphicsDevice | null>>()
  readonly #graphicsDevice: Device
  readonly #entry: ResourceEntry | undefined
  #isDisposed = false

  protected constructor(graphicsDevice: Device)
  /** @internal */
  protected constructor(graphicsDevice: Device, storage: IGpuStorage | 'deviceless')
  protected constructor(graphicsDevice: Device, storage?: IGpuStorage | 'deviceless') {
    this.#graphicsDevice = graphicsDevice
    if (storage !== 'deviceless')
      this.#entry = getDeviceCore(new.target.name, graphicsDevice).resources.add(this, storage)
  }

  /** The device that owns the resource. */
  get graphicsDevice(): Device {
    return this.#graphicsDevice
  }

  /** Whether the resource has been disposed. */
  get isDisposed(): boolean {
    return this.#isDisposed
  }

  /** Raises `disposing` and frees the resource. Later calls do nothing. */
  dispose(): void {
    if (this.#isDisposed) return
    this.#isDisposed = true
    const device = this.#graphicsDevice
    runAllSteps([
      () => this.disposing.raise(this, EventArgs.Empty),
      () => this.release(),
      () => this.#entry && device?.core.resources.remove(this.#entry),
      () => device?.resourceDestroyed.raise(device, new ResourceDestroyedEventArgs(this.name, this.tag)),
    ])
  }

  [Symbol.dispose](): void {
    this.dispose()
  }

  /** Returns `name`, or the class name if `name` is not set. */
  toString(): string {
    return this.name || this.constructor.name
  }

  /** Frees the resources that a subclass owns. Called once, by `dispose`. */
  protected release(): void {}

  /** @internal Must be the last step of a subclass's constructor. */
  protected raiseResourceCreated(): void {
    const device = this.#graphicsDevice
    device?.resourceCreated.raise(device, new ResourceCreatedEventArgs(this))
  }

  /** @internal */
  checkNotDisposed(label: string): void {
    if (this.#isDisposed) throw new ObjectDisposedException(`${label}: ${formatResourceName(this)} has been disposed`)
  }
}

/** Validates the `device` argument of the constructor of `className`, and returns its `DeviceCore`. */
export function getDeviceCore(className: string, device: GraphicsDevice | null): DeviceCore {
  const { core } = checkNotNull(`new ${className}: graphicsDevice`, device)
  if (!(core instanceof DeviceCore)) {
    throw new ArgumentException(`new ${className}: graphicsDevice must be a GraphicsDevice, not ${formatValue(device)}`)
  }
  core.checkNotDisposed(`new ${className}`)
  return core
}

/** Checks that `value` is an instance of `type` that belongs to `device` and is not disposed. */
export function checkResource<T extends GraphicsResource>(
  label: string,
  value: unknown,
  type: { readonly prototype: T },
  device: GraphicsDevice,
): T {
  const resource = checkInstance(label, value, type as new () => T)
  resource.checkNotDisposed(label)
  if (resource.graphicsDevice === device) return resource
  throw new InvalidOperationException(
    `${label}: ${formatResourceName(resource)} belongs to another GraphicsDevice. Create or load it with this game's.`,
  )
}

/** Formats a resource's class and `name` for an error message. */
export function formatResourceName({ constructor: type, name }: GraphicsResource<GraphicsDevice | null>): string {
  return name ? `the ${type.name} ${formatValue(name)}` : `the ${type.name}`
}

/** The arguments of `GraphicsDevice.resourceCreated`. */
export class ResourceCreatedEventArgs extends EventArgs {
  /** The new texture, buffer or effect. */
  readonly resource: object

  constructor(resource: object) {
    super()
    this.resource = resource
  }
}

/** The arguments of `GraphicsDevice.resourceDestroyed`. */
export class ResourceDestroyedEventArgs extends EventArgs {
  /** The disposed resource's name. */
  readonly name: string | null
  /** The disposed resource's tag. */
  readonly tag: unknown

  constructor(name: string | null, tag: unknown) {
    super()
    this.name = name
    this.tag = tag
  }
}

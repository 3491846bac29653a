/** The key of an interface in a service container, since an interface has no run-time value. */
export class ServiceToken<T> {
  /** The interface's name, for error messages. */
  readonly name: string
  /** Never set: a phantom field that lets TypeScript infer `T`. */
  declare readonly service?: T

  constructor(name: string) {
    this.name = name
  }
}

/** The key of a service: its class, or the token of its interface. */
export type ServiceType<T> = (abstract new (...args: never[]) => T) | ServiceToken<T>

/** Finds services by their type. */
export interface IServiceProvider {
  /** Returns the service registered under `type`, or `null`. */
  getService<T>(type: abstract new (...args: never[]) => T): T | null
  /** Returns the service registered under `token`, or `null`. */
  getService<T>(token: ServiceToken<T>): T | null
}

import { checkNotNull } from '../core/checks.ts'
import { ArgumentException } from '../core/errors.ts'
import { formatValue } from '../core/formatValue.ts'
import { type IServiceProvider, ServiceToken, type ServiceType } from '../core/ServiceToken.ts'

/** A registry of services by type. Does not own or dispose the services. */
export class GameServiceContainer implements IServiceProvider {
  readonly #services = new Map<ServiceType<unknown>, unknown>()

  /** Registers `provider` under a class or a {@link ServiceToken}. Throws on null or a duplicate `type`. */
  addService<T>(type: ServiceType<T>, provider: NoInfer<T>): void {
    checkType('addService', type)
    checkNotNull(`services.addService: the provider of ${type.name}`, provider)
    if (this.#services.has(type)) {
      throw new ArgumentException(`services.addService: ${type.name} is already registered. Call removeService first.`)
    }
    this.#services.set(type, provider)
  }

  /** Returns the service registered under a class, or `null`. */
  getService<T>(type: abstract new (...args: never[]) => T): T | null
  /** Returns the service registered under a token, or `null`. */
  getService<T>(token: ServiceToken<T>): T | null
  getService(type: ServiceType<unknown>): unknown {
    return this.#services.get(checkType('getService', type)) ?? null
  }

  /** Unregisters the service of `type`, if any. */
  removeService(type: ServiceType<unknown>): void {
    this.#services.delete(checkType('removeService', type))
  }
}

function checkType(method: string, type: ServiceType<unknown>): ServiceType<unknown> {
  if (typeof type === 'function' || type instanceof ServiceToken) return type
  checkNotNull(`services.${method}: type`, type)
  throw new ArgumentException(`services.${method}: type must be a class or a ServiceToken, not ${formatValue(type)}`)
}

import type { IServiceProvider } from '../core/ServiceToken.ts'
import { IGraphicsDeviceService } from '../graphics/index.ts'

/** Runs `action` immediately, or on `deviceCreated` if there is no device yet. Returns an unsubscribe function. */
export function runWhenDeviceExists(services: IServiceProvider, action: () => void): () => void {
  const service = services.getService(IGraphicsDeviceService)
  if (!service || service.graphicsDevice) {
    action()
    return () => {}
  }
  const unsubscribe = service.deviceCreated.add(() => {
    unsubscribe()
    action()
  })
  return unsubscribe
}

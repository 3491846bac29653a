import type * as Koffi from 'koffi'
import { requireLazily } from '../node/packageFiles.ts'

/** The opcode of the request `wl_display.get_registry`. */
const GET_REGISTRY = 1

/**
 * Returns whether the Wayland compositor has a seat (a group of input devices), or undefined if the compositor does
 * not respond. Throws if koffi or libwayland-client does not load.
 */
export function hasWaylandSeat(): boolean | undefined {
  const koffi: typeof Koffi = requireLazily('koffi')
  const wayland = koffi.load('libwayland-client.so.0')
  const display = wayland.func('void *wl_display_connect(const char *)')(null)
  if (!display) return undefined
  const interfaceNames: string[] = []
  const onGlobal = koffi.register(
    (_data: unknown, _registry: unknown, _id: number, name: string) => interfaceNames.push(name),
    koffi.pointer(koffi.proto('void', ['void *', 'void *', 'uint32_t', 'const char *', 'uint32_t'])),
  )
  const onGlobalRemove = koffi.register(() => {}, koffi.pointer(koffi.proto('void', ['void *', 'void *', 'uint32_t'])))
  // A `wl_registry_listener`. libwayland stores the pointer, so the struct is allocated outside the JavaScript heap.
  const listener = koffi.alloc('void *', 2)
  koffi.encode(listener, 'void *', [onGlobal, onGlobalRemove], 2)
  const sendRequest = wayland.func('void *wl_proxy_marshal_constructor(void *, uint32_t, void *, ...)')
  const registry = sendRequest(display, GET_REGISTRY, wayland.symbol('wl_registry_interface', 'void *'), 'void *', null)
  wayland.func('int wl_proxy_add_listener(void *, void *, void *)')(registry, listener, null)
  const hasResponded = wayland.func('int wl_display_roundtrip(void *)')(display) >= 0
  wayland.func('void wl_proxy_destroy(void *)')(registry)
  wayland.func('void wl_display_disconnect(void *)')(display)
  koffi.free(listener)
  koffi.unregister(onGlobal)
  koffi.unregister(onGlobalRemove)
  return hasResponded ? interfaceNames.includes('wl_seat') : undefined
}

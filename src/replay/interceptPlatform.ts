import type { IPlatform, PlatformDisplay } from '../platform/IPlatform.ts'
import type { IPlatformWindow } from '../platform/IPlatformWindow.ts'
import type { PlatformEvent } from '../platform/PlatformEvent.ts'
import type { InputChannel, RecordedInputs, WindowState } from './recording.ts'

/** Supplies a game's external inputs. A recorder stores the result of `readLive`; a replay reads its file instead. */
export interface InputInterceptor {
  readInput<C extends InputChannel>(channel: C, readLive: () => RecordedInputs[C]): RecordedInputs[C]
}

const WINDOW_EVENTS = new Set<PlatformEvent['type']>(['resized', 'moved', 'restored', 'displaysChanged'])

/** Returns a proxy of `platform` that passes every nondeterministic result through `interceptor`. */
export function interceptPlatform(platform: IPlatform, interceptor: InputInterceptor): IPlatform {
  let refreshWindowState = () => {}
  // Renderer selection may create several windows, and a replay may create a different number, so all share one input.
  let initialWindowState: WindowState | undefined
  // A snapshot, refreshed only at points that a replay reproduces.
  let displays = copyDisplays(platform)
  const refreshDisplays = () => {
    displays = interceptor.readInput('displays', () => copyDisplays(platform))
  }
  const openJoysticks = platform.openJoysticks?.bind(platform)
  const pollChannel = (
    channel: 'events' | 'gamepads' | 'joysticks',
    source: Pick<IPlatform, 'pollEvents'>,
    batch: PlatformEvent[],
  ) => {
    const readLive = () => {
      const events: PlatformEvent[] = []
      source.pollEvents(events)
      return events
    }
    for (const event of interceptor.readInput(channel, readLive)) batch.push(event)
  }

  return createOverrideProxy(platform, {
    get displays() {
      return displays
    },
    get clipboardText() {
      return interceptor.readInput('clipboard', () => platform.clipboardText)
    },
    set clipboardText(text) {
      platform.clipboardText = text
    },
    pollEvents(batch) {
      batch.length = 0
      pollChannel('events', platform, batch)
      if (batch.some(({ type }) => type === 'displaysChanged')) refreshDisplays()
      if (batch.some(({ type }) => WINDOW_EVENTS.has(type))) refreshWindowState()
    },
    openGamepads() {
      const gamepads = platform.openGamepads()
      return {
        pollEvents: (batch) => pollChannel('gamepads', gamepads, batch),
        rumble: (id, low, high) => interceptor.readInput('rumble', () => gamepads.rumble(id, low, high)),
      }
    },
    openJoysticks:
      openJoysticks &&
      (() => {
        const joysticks = openJoysticks()
        return { pollEvents: (batch) => pollChannel('joysticks', joysticks, batch) }
      }),
    createWindow(descriptor) {
      const realWindow = platform.createWindow(descriptor)
      initialWindowState ??= interceptor.readInput('window', () => getWindowState(realWindow))
      const [window, refreshState] = interceptWindow(realWindow, initialWindowState, interceptor, refreshDisplays)
      refreshWindowState = refreshState
      return window
    },
  })
}

function getWindowState({ clientSize, pixelSize, displayName }: IPlatformWindow): WindowState {
  return { clientSize: { ...clientSize }, pixelSize: { ...pixelSize }, displayName }
}

/** Returns the displays of `platform` as plain data. */
export function copyDisplays(platform: IPlatform): readonly PlatformDisplay[] {
  return platform.displays.map(({ name, width, height, refreshRate, modes }) => ({
    name,
    width,
    height,
    refreshRate,
    modes,
  }))
}

/** The proxy exposes a snapshot of the state of `window`, refreshed only at points that a replay reproduces. */
function interceptWindow(
  window: IPlatformWindow,
  initialState: WindowState,
  interceptor: InputInterceptor,
  refreshDisplays: () => void,
): [window: IPlatformWindow, refreshState: () => void] {
  const readLive = () => getWindowState(window)
  const overrides: Partial<IPlatformWindow> = {
    ...initialState,
    setClientSize(width, height) {
      window.setClientSize(width, height)
      refreshState()
    },
    setFullScreen(fullScreen, displayMode) {
      window.setFullScreen(fullScreen, displayMode)
      refreshDisplays()
      refreshState()
    },
    setRelativeMouse: (isRelative) => interceptor.readInput('relativeMouse', () => window.setRelativeMouse(isRelative)),
  }
  const refreshState = (): void => void Object.assign(overrides, interceptor.readInput('window', readLive))
  return [createOverrideProxy(window, overrides), refreshState]
}

/** Creates a proxy of `target` whose members are overridden by those of `overrides`. `target` is not modified. */
export function createOverrideProxy<T extends object>(target: T, overrides: Partial<T>): T {
  const boundMethods = new Map<unknown, unknown>()
  const getOwner = (key: string | symbol) => (Object.hasOwn(overrides, key) ? overrides : target)
  return new Proxy(target, {
    get(_, key) {
      const value: unknown = Reflect.get(getOwner(key), key)
      if (typeof value !== 'function') return value
      // Private fields do not pass through a proxy, so methods need the real receiver.
      if (!boundMethods.has(value)) boundMethods.set(value, value.bind(target))
      return boundMethods.get(value)
    },
    set: (_, key, value) => Reflect.set(getOwner(key), key, value),
  })
}

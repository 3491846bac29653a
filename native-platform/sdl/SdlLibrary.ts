import { dirname, join } from 'node:path'
import type * as Koffi from 'koffi'
import { getErrorMessage } from '../../src/core/errors.ts'
import { warnOnce } from '../../src/core/warnOnce.ts'
import { requireLazily } from '../node/packageFiles.ts'

type Pointer = unknown

/** The SDL functions that the addon does not export. */
export interface SdlLibrary {
  clearError(): void
  getError(): string
  /** Fills `version` with the major, minor and patch numbers. */
  getVersion(version: Uint8Array): void
  /** Has no effect if an environment variable called `name` is set. */
  setHint(name: string, value: string): void
  /** Decodes the UTF-8 string that SDL allocated at `address`, and frees it. */
  takeString(address: bigint): string
  pollEvent(event: null): number
  peepEvents(event: Buffer, count: number, action: number, minType: number, maxType: number): number
  startTextInput(): void
  stopTextInput(): void
  /** `rectangle` is an `SDL_Rect`: x, y, width and height. */
  setTextInputRect(rectangle: Int32Array): void
  getWindowWmInfo(window: Pointer, info: Buffer): number
  setWindowDisplayMode(window: Pointer, mode: Int32Array | null): number
  setWindowFullscreen(window: Pointer, flags: number): number
  getWindowFromId(id: number): Pointer
  warpMouseInWindow(window: Pointer, x: number, y: number): void
  /** Returns 0 on success. */
  setRelativeMouseMode(enabled: number): number
  getRelativeMouseState(x: Int32Array, y: Int32Array): void
  getNumDisplayModes(display: number): number
  /** Fills an `SDL_DisplayMode`: format, width, height, refresh rate and a pointer. */
  getDisplayMode(display: number, index: number, mode: Int32Array): number
  getCurrentDisplayMode(display: number, mode: Int32Array): number
  joystickOpen(index: number): Pointer
  joystickClose(joystick: Pointer): void
  joystickNumAxes(joystick: Pointer): number
  joystickNumButtons(joystick: Pointer): number
  joystickNumHats(joystick: Pointer): number
  joystickGetAxis(joystick: Pointer, axis: number): number
  joystickGetButton(joystick: Pointer, button: number): number
  joystickGetHat(joystick: Pointer, hat: number): number
  gameControllerOpen(index: number): Pointer
  gameControllerClose(controller: Pointer): void
  gameControllerFromInstanceId(id: number): Pointer
  gameControllerGetAxis(controller: Pointer, axis: number): number
}

/** Opens the SDL library instance that the addon at `addonPath` is linked to. */
export function openSdlHandle(addonPath: string): Koffi.LibraryHandle {
  const koffi: typeof Koffi = requireLazily('koffi')
  // Symbol lookup includes a library's dependencies on every platform except Windows.
  return koffi.load(process.platform === 'win32' ? join(dirname(addonPath), 'SDL2.dll') : addonPath)
}

const PROTOTYPES: Readonly<Record<Exclude<keyof SdlLibrary, 'takeString'>, string>> = {
  clearError: 'void SDL_ClearError()',
  getError: 'const char *SDL_GetError()',
  getVersion: 'void SDL_GetVersion(_Out_ void *)',
  setHint: 'int SDL_SetHint(const char *, const char *)',
  pollEvent: 'int SDL_PollEvent(void *)',
  peepEvents: 'int SDL_PeepEvents(_Out_ void *, int, int, uint32_t, uint32_t)',
  startTextInput: 'void SDL_StartTextInput()',
  stopTextInput: 'void SDL_StopTextInput()',
  setTextInputRect: 'void SDL_SetTextInputRect(void *)',
  getWindowWmInfo: 'int SDL_GetWindowWMInfo(void *, _Inout_ void *)',
  setWindowDisplayMode: 'int SDL_SetWindowDisplayMode(void *, void *)',
  setWindowFullscreen: 'int SDL_SetWindowFullscreen(void *, uint32_t)',
  getWindowFromId: 'void *SDL_GetWindowFromID(uint32_t)',
  warpMouseInWindow: 'void SDL_WarpMouseInWindow(void *, int, int)',
  setRelativeMouseMode: 'int SDL_SetRelativeMouseMode(int)',
  getRelativeMouseState: 'uint32_t SDL_GetRelativeMouseState(_Out_ int *, _Out_ int *)',
  getNumDisplayModes: 'int SDL_GetNumDisplayModes(int)',
  getDisplayMode: 'int SDL_GetDisplayMode(int, int, _Out_ void *)',
  getCurrentDisplayMode: 'int SDL_GetCurrentDisplayMode(int, _Out_ void *)',
  joystickOpen: 'void *SDL_JoystickOpen(int)',
  joystickClose: 'void SDL_JoystickClose(void *)',
  joystickNumAxes: 'int SDL_JoystickNumAxes(void *)',
  joystickNumButtons: 'int SDL_JoystickNumButtons(void *)',
  joystickNumHats: 'int SDL_JoystickNumHats(void *)',
  joystickGetAxis: 'int16_t SDL_JoystickGetAxis(void *, int)',
  joystickGetButton: 'uint8_t SDL_JoystickGetButton(void *, int)',
  joystickGetHat: 'uint8_t SDL_JoystickGetHat(void *, int)',
  gameControllerOpen: 'void *SDL_GameControllerOpen(int)',
  gameControllerClose: 'void SDL_GameControllerClose(void *)',
  gameControllerFromInstanceId: 'void *SDL_GameControllerFromInstanceID(int32_t)',
  gameControllerGetAxis: 'int16_t SDL_GameControllerGetAxis(void *, int)',
}

/** Binds the SDL functions through koffi, which takes about 10 ms to load. Returns null if koffi does not load. */
export function loadSdlLibrary(addonPath: string): SdlLibrary | null {
  try {
    const sdl = openSdlHandle(addonPath)
    const getStringLength = sdl.func('size_t SDL_strlen(uintptr_t)')
    const copyMemory = sdl.func('void *SDL_memcpy(_Out_ void *, uintptr_t, size_t)')
    const freeMemory = sdl.func('void SDL_free(uintptr_t)')
    const takeString = (address: bigint) => {
      const bytes = Buffer.alloc(address ? getStringLength(address) : 0)
      copyMemory(bytes, address, bytes.length)
      freeMemory(address)
      return bytes.toString()
    }
    const functions = Object.entries(PROTOTYPES).map(([name, prototype]) => [name, sdl.func(prototype)])
    return { ...Object.fromEntries(functions), takeString }
  } catch (error) {
    const features = 'Mouse.setPosition, relative mouse mode, Joystick, IME control and display modes'
    warnOnce(
      `the package koffi does not load, so ${features} are unavailable (${getErrorMessage(error).split('\n')[0]})`,
    )
    return null
  }
}

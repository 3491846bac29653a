export * from './enums.ts'
export { Keyboard } from './keyboard/Keyboard.ts'
export { KeyboardState } from './keyboard/KeyboardState.ts'
export { MouseState } from './mouse/MouseState.ts'

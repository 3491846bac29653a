import { Keys } from '../../src/platform/Keys.ts'

/** Maps `count` consecutive scancodes from `firstScancode` to consecutive keys from `firstKey`. */
function mapRange(firstScancode: number, count: number, firstKey: Keys): [number, Keys][] {
  return Array.from({ length: count }, (_, index) => [firstScancode + index, firstKey + index])
}

/** Maps consecutive scancodes from `firstScancode` to `keys`. */
function mapSequence(firstScancode: number, keys: Keys[]): [number, Keys][] {
  return keys.map((key, index) => [firstScancode + index, key])
}

/** Maps each SDL scancode to its key on a US keyboard. Scancodes up to 231 are USB usage ids. */
export const PHYSICAL_KEYS: ReadonlyMap<number, Keys> = new Map([
  ...mapRange(4, 26, Keys.A),
  ...mapRange(30, 9, Keys.D1),
  ...mapSequence(39, [Keys.D0, Keys.Enter, Keys.Escape, Keys.Back, Keys.Tab, Keys.Space, Keys.OemMinus, Keys.OemPlus]),
  ...mapSequence(47, [Keys.OemOpenBrackets, Keys.OemCloseBrackets, Keys.OemPipe, Keys.OemPipe, Keys.OemSemicolon]),
  ...mapSequence(52, [Keys.OemQuotes, Keys.OemTilde, Keys.OemComma, Keys.OemPeriod, Keys.OemQuestion, Keys.CapsLock]),
  ...mapRange(58, 12, Keys.F1),
  ...mapSequence(70, [
    Keys.PrintScreen,
    Keys.Scroll,
    Keys.Pause,
    Keys.Insert,
    Keys.Home,
    Keys.PageUp,
    Keys.Delete,
    Keys.End,
  ]),
  ...mapSequence(78, [Keys.PageDown, Keys.Right, Keys.Left, Keys.Down, Keys.Up]),
  ...mapSequence(83, [Keys.NumLock, Keys.Divide, Keys.Multiply, Keys.Subtract, Keys.Add, Keys.Enter]),
  ...mapRange(89, 9, Keys.NumPad1),
  ...mapSequence(98, [Keys.NumPad0, Keys.Decimal, Keys.OemBackslash, Keys.Apps]),
  ...mapRange(104, 12, Keys.F13),
  ...mapSequence(116, [Keys.Execute, Keys.Help, Keys.Apps, Keys.Select]),
  ...mapSequence(127, [Keys.VolumeMute, Keys.VolumeUp, Keys.VolumeDown]),
  [133, Keys.Separator],
  [136, Keys.Kana],
  ...mapSequence(138, [Keys.ImeConvert, Keys.ImeNoConvert]),
  [156, Keys.OemClear],
  ...mapSequence(163, [Keys.Crsel, Keys.Exsel]),
  ...mapSequence(224, [Keys.LeftControl, Keys.LeftShift, Keys.LeftAlt, Keys.LeftWindows]),
  ...mapSequence(228, [Keys.RightControl, Keys.RightShift, Keys.RightAlt, Keys.RightWindows]),
  // SDL_SCANCODE_MODE, which is AltGr on some X servers.
  [257, Keys.RightAlt],
  ...mapSequence(258, [
    Keys.MediaNextTrack,
    Keys.MediaPreviousTrack,
    Keys.MediaStop,
    Keys.MediaPlayPause,
    Keys.VolumeMute,
  ]),
  [263, Keys.SelectMedia],
  [265, Keys.LaunchMail],
  ...mapSequence(268, [Keys.BrowserSearch, Keys.BrowserHome, Keys.BrowserBack, Keys.BrowserForward, Keys.BrowserStop]),
  ...mapSequence(273, [Keys.BrowserRefresh, Keys.BrowserFavorites]),
  ...mapSequence(282, [Keys.Sleep, Keys.LaunchApplication1, Keys.LaunchApplication2]),
])

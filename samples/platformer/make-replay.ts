// Records a bot winning the first level: npx tsx samples/platformer/make-replay.ts
import { fileURLToPath } from 'node:url'
import { startGame } from 'cna-run/testing'
import { enterLevel, waitForScreen, winLevel } from './bot.ts'
import Emberfox from './game.ts'
import { DialogScreen } from './screens/DialogScreen.ts'

using play = startGame(Emberfox, { record: fileURLToPath(new URL('clover-hills.replay', import.meta.url)) })
winLevel(play, await enterLevel(play))
await waitForScreen(play, DialogScreen)
play.step(90)

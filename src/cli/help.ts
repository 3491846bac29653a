const FLAGS = `Flags:
  --headless             no window, on a virtual clock, at full speed
  --renderer NAME        opengl, software or null
  --gl-driver NAME       draw with OpenGL through angle or system
  --frames N             exit after N frames
  --screenshot FILE.png  save the last frame that was drawn
  --record FILE          record the run's input, frame times and random seed
  --replay FILE          replay a recording`

export const HELP = `Runs an XNA-style game written in TypeScript.

Usage:
  cna-run <game.ts | directory> [flags] [-- launch parameters]
  cna-run init [directory]             create a starter game with tests
  cna-run test [files | directories]   run the .test.ts files
  cna-run pack <game.ts> [--out DIR]   build a directory that runs without Node.js
    --target NAME                      linux-x64, linux-arm64, windows-x64, macos-arm64 or macos-x64; repeatable
    --zip                              also write an archive of each pack
    --list                             print the files of each pack, and write no pack
  cna-run setup [--gl-driver NAME]     install the native addons for a window; angle may compile ANGLE
  cna-run doctor                       check the addons, the display, the GL drivers and audio

${FLAGS}
  --watch                reload changed assets in place, and restart on changed code
  --stats                show frame times, draw calls and memory
  --dev                  --watch, --stats, and F9 and F10 to lose and restore the device
  --help, --version

CNA_PLATFORM (sdl, headless), CNA_RENDERER and CNA_GL_DRIVER set the defaults.
Exit status: 0 success, 1 game error, 2 usage error, 130 SIGINT, 143 SIGTERM.`

/** The help text of a packed game. `name` is the name of its executable. */
export function formatPackedHelp(name: string): string {
  return `Usage: ${name} [flags] [launch parameters]

Any argument that is not one of these flags, or that follows --, is passed to the game.

${FLAGS}
  --watch                reload changed assets in place
  --stats                show frame times, draw calls and memory
  --dev                  --watch, --stats, and F9 and F10 to lose and restore the device
  --help, --version`
}

/** An OpenGL context that can be current on this thread. */
export interface GlContextOwner {
  /** Called before any other context becomes current. */
  releaseCurrent(): void
}

interface CurrentGlContext {
  owner: GlContextOwner | null
  /** Whether SDL has set the thread's native context since ANGLE last did. ANGLE cannot detect that itself. */
  wasSetBySdl: boolean
}

// A global, because a thread has one current context even if the process has loaded two copies of this package.
const globals = globalThis as Record<symbol, CurrentGlContext | undefined>
const key = Symbol.for('cna-run.currentGlContext')
globals[key] ??= { owner: null, wasSetBySdl: false }

/** Tracks the thread's current OpenGL context across drivers and games. */
export const currentGlContext: CurrentGlContext = globals[key]

/** Releases the current context. Its renderer makes it current again at its next call. */
export function releaseCurrentGlContext(): void {
  const { owner } = currentGlContext
  currentGlContext.owner = null
  owner?.releaseCurrent()
}

import { constants } from 'node:os'

/** SIGHUP is sent when the terminal or the Windows console is closed. */
export const TERMINATION_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGTERM'] as const

export type TerminationSignal = (typeof TERMINATION_SIGNALS)[number]

/** The exit status that a shell reports for a process that `signal` ended. */
export function getSignalStatus(signal: TerminationSignal): number {
  return 128 + constants.signals[signal]
}

export function onTerminationSignal(listener: (signal: TerminationSignal) => void): void {
  for (const signal of TERMINATION_SIGNALS) process.on(signal, () => listener(signal))
}

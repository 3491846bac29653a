const printedMessages = new Set<string>()

/** Prints `message` to standard error, at most once per process. */
export function warnOnce(message: string): void {
  if (printedMessages.has(message)) return
  printedMessages.add(message)
  console.error(`cna-run: ${message}`)
}

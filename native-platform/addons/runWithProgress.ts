/** Prints `label` on standard error while `task` runs: one updating line on a TTY, otherwise a line every 10 s. */
export async function runWithProgress<T>(label: string, task: () => Promise<T>, getDetail = () => ''): Promise<T> {
  const { stderr } = process
  const startTime = performance.now()
  const printLine = (text: string) =>
    stderr.write(stderr.isTTY ? `\r\x1b[K${text.slice(0, (stderr.columns || 80) - 1)}` : `${text}\n`)
  printLine(`cna-run: ${label}...`)
  const timer = setInterval(
    () => printLine(`cna-run: ${label}... ${getDetail()}${Math.round((performance.now() - startTime) / 1000)} s`),
    stderr.isTTY ? 500 : 10_000,
  )
  try {
    return await task()
  } finally {
    clearInterval(timer)
    if (stderr.isTTY) stderr.write('\n')
  }
}

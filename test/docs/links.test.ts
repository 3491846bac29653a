import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { checkoutDirectory } from '../../bin/dev/runNode.ts'

const listPages = (directory: string) =>
  readdirSync(join(checkoutDirectory, directory))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${directory}/${name}`)

/** Returns the text of `page` without its fenced code blocks. */
const readProse = (page: string) => readFileSync(join(checkoutDirectory, page), 'utf8').replaceAll(/^```.*?^```/gms, '')

/** Returns the anchors that GitHub generates for the headings of `page`. */
function getAnchors(page: string): string[] {
  return [...readProse(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
}

test('every relative link and anchor in the manual resolves', () => {
  const pages = [...listPages('.'), ...listPages('docs'), ...listPages('docs/api'), ...listPages('test/reference')]
  const links = pages.flatMap((page) =>
    [
      ...readProse(page)
        .replaceAll(/`[^`\n]*`/g, '')
        .matchAll(/(?:\]\(| src=")(?!https?:)([^)"#]*)(?:#([^)"]*))?/g),
    ].map(([, path, anchor]) => ({ page, target: path ? join(dirname(page), path) : page, anchor })),
  )
  assert.ok(links.some(({ anchor }) => anchor))
  const brokenLinks = links.filter(
    ({ target, anchor }) =>
      !existsSync(join(checkoutDirectory, target)) || (anchor !== undefined && !getAnchors(target).includes(anchor)),
  )
  assert.deepEqual(brokenLinks, [])
})

test('the README links to every page of the manual', () => {
  const readme = readProse('README.md')
  assert.deepEqual(
    listPages('docs').filter((page) => !readme.includes(`(${page})`)),
    [],
  )
})

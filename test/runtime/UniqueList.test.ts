import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Random } from '../../src/core/Random.ts'
import { UniqueList } from '../../src/runtime/components/UniqueList.ts'

test('a long list matches an array as it grows, empties and grows again', () => {
  const list = new UniqueList<number>()
  const array: number[] = []
  const random = new Random(1)
  const pickIndex = (end: number) => [0, end - 1, random.next(end)][random.next(3)]
  let nextItem = 0
  for (const targetLength of [5000, 100, 3000, 0, 600]) {
    while (array.length !== targetLength) {
      const isInsertion = array.length === 0 || array.length < targetLength === random.next(5) > 0
      const index = pickIndex(array.length + Number(isInsertion))
      if (isInsertion) {
        array.splice(index, 0, nextItem)
        list.insert(index, nextItem++)
      }
      assert.equal(list.at(index), array[index])
      assert.equal(list.indexOf(array[index]), index)
      if (!isInsertion) assert.ok(list.remove(array.splice(index, 1)[0]))
    }
    assert.deepEqual([list.count, list.toArray(), list.at(targetLength)], [targetLength, array, undefined])
  }
})

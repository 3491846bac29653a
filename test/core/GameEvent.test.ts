import assert from 'node:assert/strict'
import { test } from 'node:test'
import { EventArgs, GameEvent } from 'cna-run'
import fc from 'fast-check'
import { measureAllocatedBytes } from '../support/allocations.ts'

test('any sequence of add, remove and unsubscribe calls matches an array of subscriptions', () => {
  const operation = fc.tuple(fc.constantFrom('add', 'add', 'remove', 'unsubscribe', 'raise'), fc.nat(20))
  const property = fc.property(fc.array(operation, { size: 'large' }), (operations) => {
    const event = new GameEvent()
    const calls: number[] = []
    const handlers = [0, 1, 2].map((id) => () => calls.push(id))
    const createdSubscriptions: { id: number; unsubscribe: () => void }[] = []
    let expected: typeof createdSubscriptions = []
    for (const [name, index] of operations) {
      const id = index % handlers.length
      if (name === 'add') {
        const subscription = { id, unsubscribe: event.add(handlers[id]) }
        createdSubscriptions.push(subscription)
        expected.push(subscription)
      } else if (name === 'remove') {
        event.remove(handlers[id])
        const latestSubscription = expected.findLast((subscription) => subscription.id === id)
        expected = expected.filter((subscription) => subscription !== latestSubscription)
      } else if (name === 'unsubscribe') {
        createdSubscriptions[index]?.unsubscribe()
        expected = expected.filter((subscription) => subscription !== createdSubscriptions[index])
      } else {
        event.raise(null, EventArgs.Empty)
        assert.deepEqual(
          calls.splice(0),
          expected.map((subscription) => subscription.id),
        )
      }
      assert.equal(event.count, expected.length)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('a raise calls the handlers that were subscribed when it started, also around a nested raise', () => {
  const event = new GameEvent<string>()
  const calls: string[] = []
  const unsubscribeFirst = event.add(() => {
    unsubscribeFirst()
    unsubscribeSecond()
    event.add((_, name) => calls.push(`added ${name}`))
    event.raise(null, 'inner')
  })
  const unsubscribeSecond = event.add((_, name) => calls.push(`removed ${name}`))
  event.raise(null, 'outer')
  assert.deepEqual(calls, ['added inner', 'removed outer'])
})

test('adding and removing handlers allocates a constant number of bytes each, in any order', () => {
  const handlerCount = 10_000
  const distinctHandlers = Array.from({ length: handlerCount }, () => () => {})
  for (const handlers of [distinctHandlers, distinctHandlers.map(() => distinctHandlers[0])]) {
    for (const stride of [1, handlerCount - 1, 7919]) {
      const event = new GameEvent()
      const byteCount = measureAllocatedBytes(() => {
        const unsubscribers = handlers.map((handler) => event.add(handler))
        for (let step = 0; step < handlerCount; step++) {
          const index = (step * stride) % handlerCount
          if (stride === 1) event.remove(handlers[index])
          else unsubscribers[index]()
        }
      })
      assert.equal(event.count, 0)
      // Copying the handler array on each change would average 80,000 bytes.
      assert.ok(byteCount / handlerCount < 1000, `${byteCount / handlerCount} bytes per handler`)
    }
  }
})

test('raising an unchanged event allocates nothing', () => {
  const event = new GameEvent()
  const raiseCount = 200_000
  let callCount = 0
  for (let index = 0; index < 4; index++) event.add(() => callCount++)
  const byteCount = measureAllocatedBytes(() => {
    for (let index = 0; index < raiseCount; index++) event.raise(null, EventArgs.Empty)
  })
  assert.equal(callCount, 4 * raiseCount)
  assert.ok(byteCount < raiseCount, `${byteCount} bytes for ${raiseCount} raises`)
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { TimeSpan } from 'cna-run'

test('each component of a TimeSpan has the sign of the TimeSpan', () => {
  const span = new TimeSpan(1, 2, 3, 4, 5)
  const getComponents = ({ days, hours, minutes, seconds, milliseconds }) => [
    days,
    hours,
    minutes,
    seconds,
    milliseconds,
  ]
  assert.deepEqual(getComponents(span), [1, 2, 3, 4, 5])
  assert.deepEqual(getComponents(span.negate()), [-1, -2, -3, -4, -5])
  assert.equal(new TimeSpan(1, 30, 0).totalHours, 1.5)
})

test('add, subtract, multiply, divide and compareTo operate on TimeSpan ticks', () => {
  const second = TimeSpan.fromSeconds(1)
  assert.equal(TimeSpan.fromSeconds(1 / 60).ticks, 166_667)
  assert.ok(second.add(second).subtract(TimeSpan.fromMilliseconds(500)).equals(second.multiply(1.5)))
  assert.deepEqual([second.divide(4).totalMilliseconds, TimeSpan.fromMinutes(1).divide(second)], [250, 60])
  assert.ok(second > TimeSpan.Zero && second.compareTo(TimeSpan.fromDays(1)) === -1)
  assert.throws(() => TimeSpan.fromSeconds(Number.NaN), /must be finite/)
})

test("toString and parse use .NET's format", () => {
  for (const text of ['00:00:00', '-1.02:03:04.0050000', '23:59:59.9999999']) {
    assert.equal(TimeSpan.parse(text).toString(), text)
  }
  assert.deepEqual([TimeSpan.parse('3').totalDays, TimeSpan.parse('1:30').totalMinutes], [3, 90])
  assert.throws(() => TimeSpan.parse('25:00'), /not of the form/)
})

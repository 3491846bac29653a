import assert from 'node:assert/strict'
import { test } from 'node:test'
import { DrawableGameComponent, GameServiceContainer, GameTime, ServiceToken } from 'cna-run'
import fc from 'fast-check'
import { createSpyGame, runTicks } from '../support/games.ts'

/** Creates a component whose hooks append `name.hook` to `log`, then call `callbacks[hook]`. */
function createSpyComponent(game, name, log, callbacks = {}) {
  const component = Object.assign(new DrawableGameComponent(game), { name })
  for (const hook of ['initialize', 'update', 'draw']) {
    component[hook] = () => {
      log.push(`${name}.${hook}`)
      callbacks[hook]?.(component)
    }
  }
  return component
}

function addComponents(game, log, names) {
  return [...names].map((name) => {
    const component = createSpyComponent(game, name, log)
    game.components.add(component)
    return component
  })
}

/** Runs one tick, and returns the concatenated names of the components whose `hook` was called. */
function recordPass(game, log, hook = 'update') {
  log.length = 0
  game.tick()
  return log.flatMap((entry) => (entry.endsWith(hook) ? entry.split('.')[0] : [])).join('')
}

test('components are sorted by updateOrder and drawOrder, then by insertion, and re-sorted on a change', () => {
  using game = createSpyGame()
  const log = []
  const [a, b, c] = addComponents(game, log, 'abc')
  a.drawOrder = 1
  c.updateOrder = -1
  assert.deepEqual([recordPass(game, log), recordPass(game, log, 'draw')], ['cab', 'bca'])
  b.updateOrder = -1
  a.drawOrder = 0
  assert.deepEqual([recordPass(game, log), recordPass(game, log, 'draw')], ['bca', 'abc'])
  assert.throws(() => (a.updateOrder = Number.NaN), /updateOrder must be a finite number/)
})

test('disabled components are not updated and invisible ones not drawn, and each change raises one event', () => {
  using game = createSpyGame()
  const log = []
  const [a, b] = addComponents(game, log, 'ab')
  let eventCount = 0
  a.enabledChanged.add(() => eventCount++)
  b.visibleChanged.add(() => eventCount++)
  for (const _ of [1, 2]) a.enabled = b.visible = false
  assert.deepEqual([recordPass(game, log), recordPass(game, log, 'draw'), eventCount], ['b', 'a', 2])
})

test('a component added in a pass starts in the next, and one removed is not called again', () => {
  using game = createSpyGame()
  const log = []
  const addedComponent = createSpyComponent(game, 'n', log)
  const removedComponent = createSpyComponent(game, 'x', log)
  const replaceComponent = () => game.components.remove(removedComponent) && game.components.add(addedComponent)
  game.components.add(createSpyComponent(game, 'a', log, { update: replaceComponent }))
  game.components.add(removedComponent)
  assert.deepEqual([recordPass(game, log), recordPass(game, log)], ['a', 'an'])
})

test('adding a component twice, a disposed component or a non-component throws', () => {
  using game = createSpyGame()
  const [a, b] = addComponents(game, [], 'ab')
  b.dispose()
  assert.throws(() => game.components.add(a), /is already in the collection/)
  assert.throws(() => game.components.add(b), /is disposed/)
  assert.throws(() => game.components.add({}), /no initialize method/)
  assert.throws(() => game.components.add(null), /must not be null/)
  assert.throws(() => (game.components[0] = b), /cannot be assigned/)
})

test("clear raises componentRemoved for each component, and removal drops the game's subscriptions", () => {
  using game = createSpyGame()
  const [a] = addComponents(game, [], 'ab')
  game.tick()
  assert.equal(a.updateOrderChanged.count + a.drawOrderChanged.count, 2)
  const removedNames = []
  game.components.componentRemoved.add((_, { gameComponent }) => removedNames.push(gameComponent.name))
  game.components.clear()
  assert.deepEqual([removedNames, game.components.count], [['a', 'b'], 0])
  assert.equal(a.updateOrderChanged.count + a.drawOrderChanged.count, 0)
})

test('GameComponentCollection matches an array under random add, insert, remove and removeAt calls', () => {
  const editsArbitrary = fc.array(fc.tuple(fc.constantFrom('add', 'insert', 'remove', 'removeAt', 'read'), fc.nat()), {
    size: 'large',
  })
  const checkProperty = (operations) => {
    using game = createSpyGame()
    const { components } = game
    const model = []
    for (const [edit, randomValue] of operations) {
      const newComponent = { initialize() {} }
      const index = randomValue % (model.length || 1)
      if (edit === 'add') components.add(model[model.push(newComponent) - 1])
      else if (edit === 'insert') components.insert(index, model.splice(index, 0, newComponent) && newComponent)
      else if (edit === 'read' || model.length === 0) assert.equal(components[index], model[index])
      else if (edit === 'remove') assert.ok(components.remove(model.splice(index, 1)[0]))
      else components.removeAt(model.splice(index, 1) && index)
      assert.equal(components.count, model.length)
    }
    assert.deepEqual(
      model.map((component) => components.indexOf(component)),
      [...model.keys()],
    )
    assert.ok([...components].every((component, index) => component === model[index]))
  }
  fc.assert(fc.property(editsArbitrary, checkProperty), { seed: 5 })
})

test('every component is initialised once before its first update, whichever hook added it', async () => {
  const log = []
  const addComponent = (game, name, callbacks) => game.components.add(createSpyComponent(game, name, log, callbacks))
  using game = createSpyGame({
    async loadContent(game) {
      addComponent(game, 'loading')
      assert.equal(log.at(-1), 'loading.initialize', 'initialised immediately')
      await Promise.resolve()
      addComponent(game, 'task')
    },
    update(game) {
      if (game.updates.length === 1) addComponent(game, 'play')
      else game.exit()
    },
  })
  addComponent(game, 'constructor', { initialize: () => addComponent(game, 'nested') })
  await game.run()
  for (const name of ['constructor', 'nested', 'loading', 'task', 'play']) {
    const componentLog = log.filter((entry) => entry.startsWith(name))
    assert.deepEqual(
      componentLog,
      ['initialize', 'update', 'draw', 'update'].map((hook) => `${name}.${hook}`),
    )
  }
})

test("components are initialised even if the game's initialize does not call super.initialize", () => {
  using game = createSpyGame({ initialize: () => true })
  const log = []
  addComponents(game, log, 'a')
  game.tick()
  assert.deepEqual(log, ['a.initialize', 'a.update', 'a.draw'])
})

test('a component whose initialize threw is never updated', () => {
  using game = createSpyGame()
  const log = []
  game.tick()
  assert.throws(
    () =>
      game.components.add(createSpyComponent(game, 'a', log, { initialize: () => assert.fail('initialize failed') })),
    /initialize failed/,
  )
  assert.equal(recordPass(game, log), '')
})

for (const [name, callNested] of Object.entries({
  update: (game) => game.update(new GameTime()),
  tick: (game) => game.tick(),
})) {
  test(`a nested ${name} does not affect the outer pass`, () => {
    using game = createSpyGame()
    const log = []
    let depth = 0
    addComponents(game, log, 'a')
    game.components.add(createSpyComponent(game, 'b', log, { update: () => depth++ === 0 && callNested(game) }))
    addComponents(game, log, 'c')
    assert.equal(recordPass(game, log), 'ababcc')
  })
}

test('a tick nested in an event handler drops no event of the outer batch', () => {
  using game = createSpyGame()
  let typedText = ''
  game.window.textInput.add((_, { character }) => {
    typedText += character
    if (character === 'a') game.tick()
  })
  for (const text of 'abc') game.platform.post({ type: 'textInput', text })
  game.tick()
  assert.equal(typedText, 'abc')
})

test('a disposed component is no longer updated or drawn', () => {
  using game = createSpyGame()
  const log = []
  game.components.add(createSpyComponent(game, 'a', log, { update: () => b.dispose() }))
  const [b] = addComponents(game, log, 'b')
  assert.deepEqual([recordPass(game, log), recordPass(game, log, 'draw')], ['a', 'a'])
})

test('under random edits from inside every hook, each component is initialised once and called at most once per pass', () => {
  const editsArbitrary = fc.array(
    fc.tuple(fc.constantFrom('add', 'remove', 'reorder', 'dispose', 'none'), fc.nat(7), fc.nat(3)),
    {
      size: 'large',
    },
  )
  const checkProperty = (operations) => {
    const log = []
    const disposedComponents = new Set()
    const applyNextEdit = () => {
      const [action, index, order] = operations.shift() ?? []
      const target = pool[index]
      if (action === 'add' && !game.components.contains(target) && !disposedComponents.has(target))
        game.components.add(target)
      if (action === 'remove') game.components.remove(target)
      if (action === 'reorder') Object.assign(target, { updateOrder: order, drawOrder: -order })
      if (action === 'dispose') disposedComponents.add(target) && target.dispose()
    }
    const checkAndEdit = (component) => {
      assert.ok(game.components.contains(component) && initializedComponents.has(component))
      applyNextEdit()
    }
    const initializedComponents = new Set()
    const initializeAndEdit = (component) => initializedComponents.add(component) && applyNextEdit()
    const startPass = () => void log.push('|') || applyNextEdit()
    using game = createSpyGame({
      initialize: applyNextEdit,
      loadContent: applyNextEdit,
      update: startPass,
      draw: startPass,
      endDraw: applyNextEdit,
    })
    const pool = [...'abcdefgh'].map((name) =>
      createSpyComponent(game, name, log, { initialize: initializeAndEdit, update: checkAndEdit, draw: checkAndEdit }),
    )
    for (const component of pool.slice(0, 4)) game.components.add(component)
    runTicks(game, 12)
    const assertUnique = (entries) => assert.equal(new Set(entries).size, entries.length, entries.join())
    assertUnique(log.filter((entry) => entry.endsWith('initialize')))
    for (const entries of log.join(' ').split('|')) assertUnique(entries.split(' ').filter(Boolean))

    operations.length = 0
    const currentNames = [...game.components].map((component) => component.name)
    assert.deepEqual([...recordPass(game, log)].sort(), currentNames.sort())
  }
  fc.assert(
    fc.property(editsArbitrary, (operations) => checkProperty([...operations])),
    { seed: 3, numRuns: 300 },
  )
})

test('the service container rejects null and duplicates, returns null for a missing service, and disposes nothing', () => {
  class Saves {
    dispose = () => assert.fail('the container disposed a service')
  }
  const IScores = new ServiceToken('IScores')
  using game = createSpyGame()
  const { services } = game
  assert.ok(services instanceof GameServiceContainer)
  const saves = new Saves()
  services.addService(Saves, saves)
  assert.deepEqual([services.getService(Saves), services.getService(IScores)], [saves, null])
  assert.throws(() => services.addService(Saves, new Saves()), /Saves is already registered/)
  assert.throws(() => services.addService(IScores, null), /provider of IScores must not be null/)
  assert.throws(() => services.getService('Saves'), /a class or a ServiceToken/)
  services.addService(IScores, [])
  services.removeService(IScores)
  assert.equal(services.getService(IScores), null)
})

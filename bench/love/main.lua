-- The 2D scenes of ../scenes for LÖVE 11: love bench/love SCENE
local graphics = love.graphics
local WARM_UP_SECONDS, DURATION_SECONDS = 1.5, 4
local x, y, speedX, speedY = {}, {}, {}, {}

local function createPoints(count)
  local seed = 1
  local function nextRandom()
    seed = (seed * 1664525 + 1013904223) % 2 ^ 32
    return math.floor(seed / 256) / 2 ^ 24
  end
  for i = 1, count do
    x[i], y[i] = nextRandom() * 800, nextRandom() * 480
    speedX[i], speedY[i] = nextRandom() * 4 - 2, nextRandom() * 4 - 2
  end
  return count
end

local function movePoints()
  for i = 1, #x do
    x[i], y[i] = x[i] + speedX[i], y[i] + speedY[i]
    if x[i] < 0 or x[i] > 800 then speedX[i] = -speedX[i] end
    if y[i] < 0 or y[i] > 480 then speedY[i] = -speedY[i] end
  end
end

local function createGradient(size, blue, isCircular)
  local texels, radius = love.image.newImageData(size, size), size / 2
  texels:mapPixel(function(column, row)
    if isCircular and (column + 0.5 - radius) ^ 2 + (row + 0.5 - radius) ^ 2 > radius ^ 2 then return 0, 0, 0, 0 end
    return column / size, row / size, blue, 1
  end)
  return graphics.newImage(texels)
end

-- Each scene function sets up its scene and returns the function that draws a frame.
local scenes = {}

function scenes.start() return function() end end

function scenes.bunnies()
  local count, texture = createPoints(5000), createGradient(32, 0, true)
  return function()
    for i = 1, count do graphics.draw(texture, x[i], y[i]) end
  end
end

function scenes.mixed()
  local count, textures = createPoints(10000), {}
  for index = 0, 7 do textures[index] = createGradient(4, index / 8) end
  return function()
    for i = 1, count do graphics.draw(textures[i % 8], x[i], y[i]) end
  end
end

function scenes.particles()
  local count, texture = createPoints(50000), createGradient(4, 0)
  return function(frame)
    for i = 1, count do graphics.draw(texture, x[i], y[i], frame * 0.02 + i, 1, 1, 2, 2) end
  end
end

function scenes.sorted()
  local count, texture, order = createPoints(50000), createGradient(4, 0), {}
  local function isBehind(a, b) return y[a] > y[b] end
  return function(frame)
    for i = 1, count do order[i] = i end
    table.sort(order, isBehind)
    for orderIndex = 1, count do
      local i = order[orderIndex]
      graphics.draw(texture, x[i], y[i], frame * 0.02 + i, 1, 1, 2, 2)
    end
  end
end

function scenes.world()
  local tile = createGradient(16, 0)
  return function(frame)
    graphics.translate(-(frame % 2000), -(frame % 2000))
    for row = 0, 255 do
      for column = 0, 255 do graphics.draw(tile, column * 16, row * 16) end
    end
  end
end

function scenes.text()
  local count, lines = createPoints(500), {}
  graphics.setNewFont(16)
  for i = 1, count do lines[i] = ('Score %d of player %d'):format((i - 1) * 7919, i - 1) end
  return function()
    for i = 1, count do graphics.print(lines[i], math.floor(x[i]), math.floor(y[i])) end
  end
end

function love.run()
  local name = arg[2]
  local draw, frame, frameTimes = scenes[name](), 0, {}
  local startTime = love.timer.getTime()
  local lastTime = startTime
  return function()
    love.event.pump()
    for _ in love.event.poll() do end
    frame = frame + 1
    movePoints()
    graphics.origin()
    graphics.clear(0.39, 0.58, 0.93)
    draw(frame)
    graphics.present()
    if name == 'start' then return 0 end

    local now = love.timer.getTime()
    if now - startTime > WARM_UP_SECONDS then frameTimes[#frameTimes + 1] = (now - lastTime) * 1000 end
    lastTime = now
    if now - startTime > WARM_UP_SECONDS + DURATION_SECONDS then
      table.sort(frameTimes)
      print(('{"ms":%f}'):format(frameTimes[math.floor(#frameTimes / 2) + 1]))
      return 0
    end
  end
end

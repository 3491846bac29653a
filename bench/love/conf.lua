function love.conf(config)
  config.window.width = 800
  config.window.height = 480
  config.window.depth = 24
  config.window.vsync = 0
  config.modules.audio = false
  config.modules.physics = false
end

---@param settings { modules: table<string, boolean> }
function love.conf(settings)
    -- A machine without sound should not have to look for it.
    settings.modules.audio = false
    settings.modules.sound = false
end

-- The usual handler shows the error in the window and waits, which would stall a run.
---@param message string
function love.errorhandler(message)
    io.stderr:write(message, "\n")
    os.exit(1)
end

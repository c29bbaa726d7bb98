-- The workloads of docs/performance.md in LÖVE, with one SpriteBatch that is filled again each frame.
-- tiles.lua has the tile map.

local ffi = require("ffi")
local TileMap = require("tiles")

ffi.cdef([[
    typedef struct { float x, y, vx, vy, phase; } Member;
    void *SDL_GL_GetProcAddress(const char *name);
]])

local WIDTH, HEIGHT, CELL, CELLS, COLUMNS, WARM_UP_FRAMES = 1280, 720, 32, 22, 8, 3
local SIZES = { crowd = 32, specks = 4, world = 32, busy = 4, lines = 96 }
local USAGE = "arguments: crowd|specks|world|busy|lines SHEET SPRITES FRAMES [CAPTURE.png]\n"
    .. "       or: tiles SHEET ZOOM FRAMES [CAPTURE.png]"

---@alias Member { x: number, y: number, vx: number, vy: number, phase: number }

---@class Scene
---@field members table<integer, Member> Counted from 0.
---@field count integer
---@field size number
---@field world boolean The sprites stand still, and the view moves.

local state = 1

---@param low number
---@param high number
---@return number
local function between(low, high)
    state = state * 16807 % 2147483647
    return low + state / 2147483647 * (high - low)
end

---@param workload string
---@param count integer
---@return Scene
local function make_scene(workload, count)
    local size, world = assert(SIZES[workload], USAGE), workload == "world"
    local spread = world and 30 or 1
    -- A C array is more compact than tables, and rounds to 32 bits as the other programs do.
    local members = ffi.new("Member[?]", count) --[[@as table<integer, Member>]]
    for index = 0, count - 1 do
        local member = members[index]
        member.x = between(0, spread * (WIDTH - size))
        member.y = between(0, spread * (HEIGHT - size))
        member.vx = between(-2, 2)
        member.vy = between(-2, 2)
        member.phase = between(0, CELLS)
    end
    return { members = members, count = count, size = size, world = world }
end

---@param scene Scene
local function step(scene)
    local members, right, bottom = scene.members, WIDTH - scene.size, HEIGHT - scene.size
    for index = 0, scene.count - 1 do
        local member = members[index]
        member.x, member.y = member.x + member.vx, member.y + member.vy
        if member.x < 0 or member.x > right then
            member.vx = -member.vx
        end
        if member.y < 0 or member.y > bottom then
            member.vy = -member.vy
        end
    end
end

-- Culls in a loop of its own, which the JIT compiles; it cannot compile the call to `add`.
-- The distance from the middle of the view is one branch that predicts well, where two edges would not.
---@param scene Scene
---@param left number
---@param top number
---@return integer[]
local function in_view(scene, left, top)
    local members, size, found = scene.members, scene.size, {}
    local x, y = left + (WIDTH - size) / 2, top + (HEIGHT - size) / 2
    local reach_x, reach_y = (WIDTH + size) / 2, (HEIGHT + size) / 2
    for index = 0, scene.count - 1 do
        if math.abs(members[index].x - x) < reach_x and math.abs(members[index].y - y) < reach_y then
            found[#found + 1] = index
        end
    end
    return found
end

---@param scene Scene
---@param batch love.SpriteBatch
---@param quads love.Quad[]
---@param number integer
local function fill_plain(scene, batch, quads, number)
    local members, scale, played = scene.members, scene.size / CELL, 11 * number / 60
    local left, top = 0, 0
    local visible ---@type integer[]?
    if scene.world then
        left, top = 10000 + 4 * number, 10000 + 2 * number
        visible = in_view(scene, left, top)
    else
        step(scene)
    end
    local add = batch.add
    for place = 1, visible and #visible or scene.count do
        local member = members[visible and visible[place] or place - 1]
        add(batch, quads[math.floor(member.phase + played) % CELLS + 1], member.x - left, member.y - top, 0, scale)
    end
end

---@param scene Scene
---@param batch love.SpriteBatch
---@param quads love.Quad[]
---@param number integer
local function fill_busy(scene, batch, quads, number)
    local members, scale, played, turned = scene.members, scene.size / CELL, 11 * number / 60, 0.05 * number
    local add, set_color, floor, origin = batch.add, batch.setColor, math.floor, CELL / 2
    step(scene)
    for index = 0, scene.count - 1 do
        local member = members[index]
        local phase = member.phase
        -- This loop is interpreted, and there arithmetic is cheaper than calls to the `bit` library.
        set_color(batch, (128 + index % 128) / 255, (128 + (index - index % 8) / 8 % 128) / 255, 1, 1)
        local quad = quads[floor(phase + played) % CELLS + 1]
        add(batch, quad, member.x, member.y, phase + turned, scale, scale, origin, origin)
    end
end

-- LÖVE's own file system reaches only the game's folder.
---@param path string
---@return love.Image
local function load_sheet(path)
    local file = assert(io.open(path, "rb"))
    local data = love.filesystem.newFileData(file:read("*a"), "sheet.png")
    file:close()
    return love.graphics.newImage(data)
end

---@param canvas love.Canvas
---@param path string
local function capture(canvas, path)
    local file = assert(io.open(path, "wb"))
    assert(file:write(canvas:newImageData():encode("png"):getString()))
    file:close()
end

---@param text string?
---@return integer
local function parse_count(text)
    return math.floor(assert(tonumber((text or ""):match("^[1-9]%d*$")), USAGE))
end

---@param workload string
---@param count integer
---@param sheet love.Image
---@param quads love.Quad[]
---@return fun(number: integer) draw
local function prepare_sprites(workload, count, sheet, quads)
    local scene, fill = make_scene(workload, count), workload == "busy" and fill_busy or fill_plain
    -- Little of the world is in view, and a batch grows as needed.
    local batch = love.graphics.newSpriteBatch(sheet, scene.world and 1000 or count, "stream")
    return function(number)
        batch:clear()
        fill(scene, batch, quads, number)
        love.graphics.draw(batch)
    end
end

---@param count integer
---@return fun(number: integer) draw
local function prepare_lines(count)
    local scene, wave, points = make_scene("lines", count), {}, {}
    for index = 0, CELLS - 1 do
        wave[index] = 8 * (1 + math.sin(4 * math.pi * index / CELLS))
    end
    love.graphics.setLineStyle("smooth")
    love.graphics.setLineWidth(2)
    love.graphics.setColor(1, 1, 1, 0.5)
    -- A function of its own, so that the JIT compiles it.
    ---@param member Member
    ---@param number integer
    local function place(member, number)
        local first = math.floor(member.phase) + number
        for index = 0, 15 do
            points[2 * index + 1] = member.x + 6 * index
            points[2 * index + 2] = member.y + wave[(first + index) % CELLS]
        end
    end
    return function(number)
        step(scene)
        for index = 0, count - 1 do
            place(scene.members[index], number)
            love.graphics.line(points)
        end
    end
end

---@param zoom number
---@param sheet love.Image
---@param quads love.Quad[]
---@return fun(number: integer) draw
local function prepare_tiles(zoom, sheet, quads)
    assert(zoom > 0, USAGE)
    local map = TileMap.new(sheet, quads, zoom)
    return function(number)
        map:draw(number, WIDTH, HEIGHT)
    end
end

-- Takes the place of the usual loop, which would also clear and present the window.
---@return fun(): integer
function love.run()
    local arguments = { unpack(arg, 2) } -- The first is this folder.
    local workload, frames = arguments[1], parse_count(arguments[4])
    local sheet, quads = load_sheet(arguments[2]), {}
    for cell = 0, CELLS - 1 do
        local x, y = cell % COLUMNS * CELL, math.floor(cell / COLUMNS) * CELL
        quads[cell + 1] = love.graphics.newQuad(x, y, CELL, CELL, sheet)
    end
    local draw = workload == "tiles" and prepare_tiles(tonumber(arguments[3]) or 0, sheet, quads)
        or workload == "lines" and prepare_lines(parse_count(arguments[3]))
        or prepare_sprites(workload, parse_count(arguments[3]), sheet, quads)
    local canvas = love.graphics.newCanvas(WIDTH, HEIGHT, { dpiscale = 1 })
    -- LÖVE has no call that waits for the device.
    local finish = ffi.cast("void (*)(void)", ffi.C.SDL_GL_GetProcAddress("glFinish")) --[[@as fun()]]

    local times = {}
    love.graphics.setCanvas(canvas)
    for number = 0, WARM_UP_FRAMES + frames - 1 do
        local began = love.timer.getTime()
        love.graphics.clear(0, 0, 0, 1)
        draw(number)
        finish()
        if number >= WARM_UP_FRAMES then
            times[#times + 1] = (love.timer.getTime() - began) * 1000
        end
    end
    love.graphics.setCanvas()

    if arguments[5] then
        capture(canvas, arguments[5])
    end
    table.sort(times)
    local adapter = select(4, love.graphics.getRendererInfo())
    local median = times[math.floor(frames / 2) + 1]
    print(('{"adapter":%q,"frame_ms":%.3f}'):format(adapter, median))
    return function()
        return 0
    end
end

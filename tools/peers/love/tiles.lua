-- The workload `tiles`, in chunks of SpriteBatches that are built when they first come into view.

local ffi = require("ffi")

local SIDE, CELL, CELLS, ANIMATED_KINDS, FRAMES_PER_STEP = 4096, 32, 22, 4, 6
-- A chunk's side, in tiles. Small chunks draw less that is off screen, and large ones need fewer draw calls, so each
-- zoom gets the size that suits it.
local NEAR_CHUNK, FAR_CHUNK, FAR_ZOOM = 32, 256, 0.1

---@class Chunk
---@field still love.SpriteBatch
---@field slots table<integer, integer> The sprite in `still` of each tile, row by row from 0, or 0 if it has none.
---@field animated love.SpriteBatch A batch of its own, so that a step of the animation uploads no still tiles.
---@field step integer? The step that `animated` shows, or nil after an edit to its tiles.

---@class TileMap
---@field kinds table<integer, integer> Row by row, from 0.
---@field chunks table<integer, Chunk> Those that are built, at `row * SIDE + column`.
---@field chunk_side integer
---@field zoom number
---@field sheet love.Image
---@field quads love.Quad[]
local TileMap = {}
TileMap.__index = TileMap

---@param sheet love.Image
---@param quads love.Quad[]
---@param zoom number
---@return TileMap
function TileMap.new(sheet, quads, zoom)
    local kinds = ffi.new("uint8_t[?]", SIDE * SIDE) --[[@as table<integer, integer>]]
    for y = 0, SIDE - 1 do
        for x = 0, SIDE - 1 do
            kinds[y * SIDE + x] = (x * 7 + y * 13 + x * y % 5) % 16
        end
    end
    local chunk_side = zoom < FAR_ZOOM and FAR_CHUNK or NEAR_CHUNK
    local map = { kinds = kinds, chunks = {}, chunk_side = chunk_side, zoom = zoom, sheet = sheet, quads = quads }
    return setmetatable(map, TileMap)
end

---@alias Tile { x: integer, y: integer, kind: integer }
local found = ffi.new("struct { int32_t x, y, kind; }[?]", FAR_CHUNK * FAR_CHUNK) --[[@as table<integer, Tile>]]

-- Lists a chunk's still or animated tiles in a loop that the JIT compiles; it cannot compile the call to `add`.
---@param column integer
---@param row integer
---@param animated boolean
---@return integer count The number of tiles that are now in `found`.
function TileMap:find(column, row, animated)
    local kinds, side, count = self.kinds, self.chunk_side, 0
    for y = 0, side - 1 do
        local start = (row * side + y) * SIDE + column * side
        for x = 0, side - 1 do
            local kind = kinds[start + x]
            if (kind < ANIMATED_KINDS) == animated then
                found[count].x, found[count].y, found[count].kind = x, y, kind
                count = count + 1
            end
        end
    end
    return count
end

---@param column integer
---@param row integer
---@return Chunk
function TileMap:build(column, row)
    local side, count = self.chunk_side, self:find(column, row, false)
    local still = love.graphics.newSpriteBatch(self.sheet, math.max(count, 1), "static")
    local slots = ffi.new("int32_t[?]", side * side) --[[@as table<integer, integer>]]
    for index = 0, count - 1 do
        local x, y = found[index].x, found[index].y
        slots[y * side + x] = still:add(self.quads[found[index].kind + 1], x * CELL, y * CELL)
    end
    local animated = love.graphics.newSpriteBatch(self.sheet, math.max(side * side - count, 1), "dynamic")
    local chunk = { still = still, slots = slots, animated = animated }
    self.chunks[row * SIDE + column] = chunk
    return chunk
end

---@param batch love.SpriteBatch
---@param column integer
---@param row integer
---@param step integer
function TileMap:animate(batch, column, row, step)
    local add, quads = batch.add, self.quads
    batch:clear()
    for index = 0, self:find(column, row, true) - 1 do
        local tile = found[index]
        add(batch, quads[(tile.kind + step) % CELLS + 1], tile.x * CELL, tile.y * CELL)
    end
end

-- Changes one sprite, without building the chunk again.
---@param x integer
---@param y integer
---@param kind integer One that is not animated.
function TileMap:set_still(x, y, kind)
    self.kinds[y * SIDE + x] = kind
    local side = self.chunk_side
    local chunk = self.chunks[math.floor(y / side) * SIDE + math.floor(x / side)]
    if not chunk then
        return
    end
    x, y = x % side, y % side
    local quad, slot = self.quads[kind + 1], chunk.slots[y * side + x]
    if slot > 0 then
        chunk.still:set(slot, quad, x * CELL, y * CELL)
    else
        chunk.slots[y * side + x] = chunk.still:add(quad, x * CELL, y * CELL)
        chunk.step = nil
    end
end

---@param start number The view's edge, in the map's pixels.
---@param length number
---@param side integer
---@return integer first
---@return integer last
local function chunks_in_view(start, length, side)
    local size = side * CELL
    return math.max(math.floor(start / size), 0), math.min(math.ceil((start + length) / size), SIDE / side) - 1
end

-- Makes the frame's edit, and draws the frame on a target of the given size.
---@param number integer
---@param width number
---@param height number
function TileMap:draw(number, width, height)
    local zoom, side = self.zoom, self.chunk_side
    self:set_still(SIDE / 2 + number % 16, SIDE / 2, ANIMATED_KINDS + number % 12)
    local step, middle = math.floor(number / FRAMES_PER_STEP), SIDE * CELL / 2
    local left, top = middle + 4 * number - width / zoom / 2, middle + 2 * number - height / zoom / 2
    local first_column, last_column = chunks_in_view(left, width / zoom, side)
    local first_row, last_row = chunks_in_view(top, height / zoom, side)
    for row = first_row, last_row do
        for column = first_column, last_column do
            local chunk = self.chunks[row * SIDE + column] or self:build(column, row)
            if chunk.step ~= step then
                self:animate(chunk.animated, column, row, step)
                chunk.step = step
            end
            local x, y = (column * side * CELL - left) * zoom, (row * side * CELL - top) * zoom
            love.graphics.draw(chunk.still, x, y, 0, zoom)
            love.graphics.draw(chunk.animated, x, y, 0, zoom)
        end
    end
end

return TileMap

// The sprites of a tile layer: one for each tile of each cell in view, found from the quad's index alone.
// `crates/core/src/map/grid.rs` explains slots.

// Twin: `TileUniforms` in `src/draw/map/tile_draw.rs`.
struct TileUniforms {
    // From slots to the world.
    origin: vec2f,
    x_axis: vec2f,
    y_axis: vec2f,
    // The column and row that are drawn first, and the step (1 or -1) to the next column and row.
    start: vec2i,
    direction: vec2i,
    to_x: vec2i,
    to_y: vec2i,
    first_cell: vec2i,
    size: vec2u,
    columns: u32,
    // The number of tiles in a cell. It is 0 for the overview: one quad, placed by `origin`, `x_axis` and `y_axis`.
    depth: u32,
    phase: i32,
    mask: i32,
    // In milliseconds.
    time: u32,
    // Multiplies the size of each tile, and its distance from its cell's corner.
    scale: f32,
}

// Twins: `TileLook` and `TileStep` in `crates/core/src/map/cells.rs`.
struct TileLook {
    first_step: u32,
    cycle: u32,
    color: u32,
    step_count: u32,
}

struct TileStep {
    origin: vec2f,
    x_axis: vec2f,
    y_axis: vec2f,
    serial: u32,
    end: u32,
}

@group(0) @binding(3) var<uniform> tiles: TileUniforms;
// Two cells to a word.
@group(0) @binding(4) var tile_cells: texture_2d<u32>;
@group(0) @binding(5) var tile_looks: texture_2d<u32>;
@group(0) @binding(6) var tile_steps: texture_2d<u32>;

// The step that a look shows now: the first that has not ended, by a binary search.
fn current_step(look: TileLook) -> TileStep {
    let time = tiles.time % max(look.cycle, 1);
    var index = look.first_step;
    var count = look.step_count;
    while count > 1 {
        let half = count / 2;
        let has_ended = table_entry(tile_steps, 2 * (index + half) - 1).w <= time;
        index += select(0u, half, has_ended);
        count = select(half, count - half, has_ended);
    }
    let rest = table_entry(tile_steps, 2 * index + 1);
    let first = bitcast<vec4f>(table_entry(tile_steps, 2 * index));
    return TileStep(first.xy, first.zw, bitcast<vec2f>(rest.xy), rest.z, rest.w);
}

fn resident_sprite_at(first: u32, quad: u32) -> Sprite {
    // This means `depth == 0`, since the overview's one quad is number 0. Adding `quad` keeps the branch from depending on
    // a uniform alone, for which Mesa 22's lavapipe would recompile the shader on every draw.
    if tiles.depth + quad == 0 {
        return plain_sprite(Record(WATERTIGHT, 0xffffffff, array(tiles.origin, tiles.x_axis, tiles.y_axis)));
    }
    let number = (first + quad) / tiles.depth;
    let place = tiles.start + tiles.direction * vec2i(vec2(number % tiles.columns, number / tiles.columns));
    let slot = vec2(2 * place.x + ((place.y + tiles.phase) & tiles.mask), place.y);
    let cell = vec2u((vec2(dot(slot, tiles.to_x), dot(slot, tiles.to_y)) >> vec2(1u)) - tiles.first_cell);

    let is_inside = all(cell < tiles.size);
    let position = select(0u, cell.y * tiles.size.x + cell.x, is_inside);
    let stack = select(0u, (table_word(tile_cells, position / 2) >> (16 * (position & 1))) & 0xffff, is_inside);
    let words = table_entry(tile_looks, stack * tiles.depth + (first + quad) % tiles.depth);
    let shown = current_step(TileLook(words.x, words.y, words.z, words.w));

    let corner = transform_point(Affine(tiles.origin, tiles.x_axis, tiles.y_axis), vec2f(slot));
    let placement = array(corner + shown.origin * tiles.scale, shown.x_axis * tiles.scale, shown.y_axis * tiles.scale);
    return plain_sprite(Record(shown.serial | WATERTIGHT, words.z, placement));
}

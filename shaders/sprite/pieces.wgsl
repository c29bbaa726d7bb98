// Finds a texel of a frame that the atlas has cut into pieces. `src/atlas/pieces.rs` has the twins, and explains them.

// A page number from this one up stands for the frame's first row in the table of pieces.
const kineograph_MAX_PAGES = 256u;
const kineograph_PIECE_STEP = 255u;
const kineograph_PIECES_PER_ROW = 68u;

@group(1) @binding(2) var kineograph_pieces: texture_2d<u32>;

// Where to sample: the texture coordinates, and in z the array layer.
fn kineograph_locate(uv: vec2f, page: f32, page_size: vec2u) -> vec3f {
    if page < f32(kineograph_MAX_PAGES) {
        return vec3f(uv, page);
    }
    let texel = uv * vec2f(page_size);
    let piece = vec2u(max(texel - 0.5, vec2f()) / f32(kineograph_PIECE_STEP));
    let index = (u32(page) - kineograph_MAX_PAGES + piece.y) * kineograph_PIECES_PER_ROW + piece.x;
    // This is `table_word` of `common.wgsl`, which a material's module does not have.
    let entry = textureLoad(kineograph_pieces, vec2(index / 4 % 2048, index / 4 / 2048), 0);
    let pair = select(entry.xy, entry.zw, (index & 2) != 0);
    let word = select(pair.x, pair.y, (index & 1) != 0);
    let corner = vec2f(vec2(word % 2048, (word >> 11) % 2048));
    return vec3f((texel - vec2f(piece * kineograph_PIECE_STEP) + corner) / vec2f(page_size), f32(word >> 22));
}

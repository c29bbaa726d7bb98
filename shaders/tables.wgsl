// What the vertex shaders read: the view, the sprites and the atlas's regions.
// Each is a table of 16-byte entries; see `src/gpu/table.rs`.

// Whether the sprites are those of a retained layer, which pick their own frames.
override RETAINED: bool = false;
// Whether each is one entry and not two. Twin: `Compact` in `src/draw/record.rs`.
override COMPACT: bool = false;

// Twin: `Uniforms` in `src/gpu/view.rs`.
struct ViewUniforms {
    x_axis: vec2f,
    y_axis: vec2f,
    origin: vec2f,
    clip_per_pixel: vec2f,
    slot_mask: u32,
    snap: u32,
}

// Twin: `Record` in `src/draw/record.rs`.
struct Sprite {
    x_axis: vec2f,
    y_axis: vec2f,
    origin: vec2f,
    word: u32,
    color: u32,
    // The bits of `x_axis.y` and `y_axis.x`, which an upright sprite has to spare.
    spare: vec2u,
}

const SERIAL_MASK = (1u << 29) - 1;
const ANIMATED = 1u << 29;
const CROPPED = 1u << 29;
const TRIANGLE = 1u << 29;
const ADDITIVE = 1u << 30;
const DETAILED = 1u << 31;
const SPECK = 1u << 31;

// Twin: `Region` in `src/atlas/table.rs`. Rectangles are two corners, in the frame's pixels.
struct Region {
    // What is left of the frame after trimming.
    quad: vec4f,
    // The scale and offset from the frame's pixels to texture coordinates.
    to_uv: vec4f,
    // The centres of the outermost texels.
    bounds: vec4f,
    serial: u32,
    layer: u32,
    smaller: u32,
    size: u32,
}

@group(0) @binding(0) var<uniform> view_uniforms: ViewUniforms;
@group(0) @binding(1) var atlas_sampler: sampler;
// Binding 2 is in `records_in_buffer.wgsl` or `records_in_texture.wgsl`.
// A retained layer has no details, and keeps its records here: a texture can be larger than a binding.
@group(0) @binding(3) var sprite_details: texture_2d<u32>;
// The next three are a retained layer's. Times in them are fractions of 2^32 of a clip's cycle.
@group(0) @binding(4) var sprite_phases: texture_2d<u32>;
// Twins: `Clock` and `Step` in `src/draw/retained/tracks.rs`.
@group(0) @binding(5) var track_clocks: texture_2d<u32>;
@group(0) @binding(6) var track_steps: texture_2d<u32>;
@group(1) @binding(0) var atlas_regions: texture_2d<u32>;
@group(1) @binding(1) var atlas_pages: texture_2d_array<f32>;

fn table_entry(table: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(table, vec2(index & 2047, index >> 11), 0);
}

fn region_of(serial: u32) -> Region {
    let first = (serial & view_uniforms.slot_mask) * 4;
    let numbers = table_entry(atlas_regions, first + 3);
    return Region(
        bitcast<vec4f>(table_entry(atlas_regions, first)),
        bitcast<vec4f>(table_entry(atlas_regions, first + 1)),
        bitcast<vec4f>(table_entry(atlas_regions, first + 2)),
        numbers.x, numbers.y, numbers.z, numbers.w,
    );
}

fn sprite_entry(index: u32) -> vec4u {
    if RETAINED {
        return table_entry(sprite_details, index);
    }
    return record_entry(index);
}

fn sprite_at(index: u32) -> Sprite {
    if COMPACT {
        let entry = record_entry(index);
        let scale = bitcast<f32>(entry.z);
        return Sprite(vec2f(scale, 0.0), vec2f(0.0, scale), bitcast<vec2f>(entry.xy), entry.w, 0xffffffff, vec2u());
    }
    let axes = sprite_entry(index * 2);
    let rest = sprite_entry(index * 2 + 1);
    let sprite = Sprite(bitcast<vec2f>(axes.xy), bitcast<vec2f>(axes.zw), bitcast<vec2f>(rest.xy), rest.z, rest.w, axes.yz);
    if RETAINED && (sprite.word & ANIMATED) != 0 {
        return with_current_frame(sprite, table_entry(sprite_phases, index / 4)[index % 4]);
    }
    return sprite;
}

// An animated sprite names a track. This searches the track's steps, as a `Player` would.
fn with_current_frame(animated: Sprite, phase: u32) -> Sprite {
    let clock = table_entry(track_clocks, animated.word & SERIAL_MASK);
    // The sum wraps round just where the clip does.
    let now = clock.x + phase;
    var found = clock.y;
    for (var candidates = clock.z; candidates > 1; candidates -= candidates / 2) {
        let middle = found + candidates / 2;
        found = select(found, middle, table_entry(track_steps, middle * 2).x <= now);
    }
    // Frames differ in size and pivot, so each step has a scale and an offset of its own.
    let fit = bitcast<vec4f>(table_entry(track_steps, found * 2 + 1));
    var sprite = animated;
    sprite.origin += sprite.x_axis * fit.z + sprite.y_axis * fit.w;
    sprite.x_axis *= fit.x;
    sprite.y_axis *= fit.y;
    sprite.word = (sprite.word & ADDITIVE) | table_entry(track_steps, found * 2).y;
    return sprite;
}

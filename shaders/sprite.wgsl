// The sprite batch. There is no vertex buffer: each vertex fetches its sprite's record and picks a
// corner. The entry points here draw plain sprites; `sprite_detailed.wgsl` draws any.

// Twin: `Uniforms` in `src/gpu/view.rs`.
struct ViewUniforms {
    x_axis: vec2f,
    y_axis: vec2f,
    origin: vec2f,
    clip_per_pixel: vec2f,
    slot_mask: u32,
    snap: u32,
}

// Twin: `Record` in `src/draw/batch.rs`.
struct Sprite {
    x_axis: vec2f,
    y_axis: vec2f,
    origin: vec2f,
    word: u32,
    color: u32,
}

const SERIAL_MASK = (1u << 29) - 1;
const ADDITIVE = 1u << 30;
const DETAILED = 1u << 31;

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
@group(0) @binding(1) var<storage> sprite_records: array<Sprite>;
@group(0) @binding(3) var atlas_sampler: sampler;
@group(1) @binding(0) var<storage> atlas_regions: array<Region>;
@group(1) @binding(1) var atlas_pages: texture_2d_array<f32>;

// From a frame's pixels to the target's.
struct Placement {
    axes: mat2x2f,
    origin: vec2f,
}

fn placement_of(sprite: Sprite) -> Placement {
    let camera = mat2x2f(view_uniforms.x_axis, view_uniforms.y_axis);
    let origin = camera * sprite.origin + view_uniforms.origin;
    return Placement(
        camera * mat2x2f(sprite.x_axis, sprite.y_axis),
        select(origin, floor(origin + 0.5), view_uniforms.snap != 0),
    );
}

fn region_of(serial: u32) -> Region {
    return atlas_regions[serial & view_uniforms.slot_mask];
}

fn corner_of(quad: vec4f, vertex: u32) -> vec2f {
    return select(quad.xy, quad.zw, vec2((vertex & 1) != 0, (vertex & 2) != 0));
}

// A point of a frame in clip space. A quad that is not `alive` collapses to a point off screen.
fn clip_position(placement: Placement, point: vec2f, alive: bool) -> vec4f {
    let pixel = placement.axes * point + placement.origin;
    // NaN and infinity have every exponent bit set. A comparison might be optimised away.
    let finite = (bitcast<u32>(pixel.x + pixel.y) & 0x7f800000) != 0x7f800000;
    let clip = pixel * view_uniforms.clip_per_pixel + vec2f(-1.0, 1.0);
    return vec4f(select(vec2f(2.0), clip, alive && finite), 0.0, 1.0);
}

fn tint_of(sprite: Sprite) -> vec4f {
    let straight = unpack4x8unorm(sprite.color);
    return vec4f(straight.rgb * straight.a, straight.a);
}

// Premultiplied blending adds a colour whose alpha is 0, so adding needs no draw call of its own.
fn cover_of(sprite: Sprite) -> f32 {
    return f32((sprite.word & ADDITIVE) == 0);
}

struct PlainCorner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) layer_and_cover: vec2f,
}

@vertex
fn plain_vertex(@builtin(vertex_index) vertex: u32) -> PlainCorner {
    let sprite = sprite_records[vertex >> 2];
    let serial = sprite.word & SERIAL_MASK;
    let region = region_of(serial);
    let point = corner_of(region.quad, vertex);
    return PlainCorner(
        clip_position(placement_of(sprite), point, region.serial == serial),
        point * region.to_uv.xy + region.to_uv.zw,
        tint_of(sprite),
        vec2f(f32(region.layer), cover_of(sprite)),
    );
}

@fragment
fn plain_fragment(corner: PlainCorner) -> @location(0) vec4f {
    let texel = textureSampleLevel(atlas_pages, atlas_sampler, corner.uv, i32(corner.layer_and_cover.x), 0.0);
    let color = for_target(texel * corner.tint);
    return vec4f(color.rgb, color.a * corner.layer_and_cover.y);
}

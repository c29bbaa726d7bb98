// What every sprite vertex shader needs: the camera, the atlas's regions, and the steps from a record to clip space.
// `src/gpu/sprites/shaders.rs` lists the files that make up each shader module.

// Twin: `ViewUniforms` in `src/gpu/sprites/view_buffers.rs`.
struct ViewUniforms {
    camera_x_axis: vec2f,
    camera_y_axis: vec2f,
    camera_origin: vec2f,
    clip_per_pixel: vec2f,
    // The bits of a serial number that index `atlas_regions`.
    slot_mask: u32,
    snap_to_pixels: u32,
    pixel_art: u32,
    // Where the styles begin in a batch's table of addresses.
    first_style: u32,
}

// Twin: `Region` in `src/atlas/entries.rs`. Rectangles are two corners, in the frame's pixels.
struct Region {
    // What is left of the frame after trimming.
    quad: vec4f,
    // The scale and offset from the frame's pixels to a page's texels, which stay the same when the page grows.
    to_texels: vec4f,
    // The centres of the outermost texels.
    bounds: vec4f,
    serial: u32,
    // The page's low bits, and from `COMPANION_SHIFT` up the low bits of the companion frame's serial number.
    page_and_companion: u32,
    // The low bits of the next mipmap level's serial number, or 0, and from `PAGE_SHIFT` up the page's high bits.
    next_level_and_page: u32,
    // The frame's width and height, in 16 bits each.
    size: u32,
}

@group(0) @binding(0) var<uniform> view: ViewUniforms;
@group(1) @binding(0) var atlas_regions: texture_2d<u32>;
@group(1) @binding(1) var atlas_pages: texture_2d_array<f32>;

// Twin: `WIDTH` in `src/gpu/sprites/table.rs`.
const TABLE_WIDTH = 2048u;

// A table is an array of 16-byte entries, stored row by row in a texture.
fn table_entry(table: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(table, vec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

// An element of a table that has four to an entry.
fn table_word(table: texture_2d<u32>, index: u32) -> u32 {
    let entry = table_entry(table, index / 4);
    let pair = select(entry.xy, entry.zw, (index & 2) != 0);
    return select(pair.x, pair.y, (index & 1) != 0);
}

// The region in the slot of a serial number. If the region's `serial` differs, the frame has been removed.
fn region_of(serial: u32) -> Region {
    let first = (serial & view.slot_mask) * 4;
    let numbers = table_entry(atlas_regions, first + 3);
    return Region(
        bitcast<vec4f>(table_entry(atlas_regions, first)),
        bitcast<vec4f>(table_entry(atlas_regions, first + 1)),
        bitcast<vec4f>(table_entry(atlas_regions, first + 2)),
        numbers.x, numbers.y, numbers.z, numbers.w,
    );
}

const COMPANION_SHIFT = 11u;
const PAGE_SHIFT = 23u;

fn page_of(region: Region) -> f32 {
    let high_bits = (region.next_level_and_page >> PAGE_SHIFT) << COMPANION_SHIFT;
    return f32(high_bits + region.page_and_companion % (1u << COMPANION_SHIFT));
}

fn next_level_of(region: Region) -> u32 {
    return region.next_level_and_page % (1u << PAGE_SHIFT);
}

fn size_of(region: Region) -> vec2f {
    return vec2f(vec2(region.size & 0xffff, region.size >> 16));
}

// The scale and offset from a frame's pixels to texture coordinates.
fn uv_from_frame(region: Region) -> vec4f {
    return region.to_texels / vec2f(textureDimensions(atlas_pages)).xyxy;
}

// From the world to the render target's pixels.
fn camera() -> Affine {
    return Affine(view.camera_origin, view.camera_x_axis, view.camera_y_axis);
}

// A quarter turn clockwise.
fn perpendicular(vector: vec2f) -> vec2f {
    return vec2f(-vector.y, vector.x);
}

fn transform_vector(affine: Affine, vector: vec2f) -> vec2f {
    return mat2x2f(affine.x_axis, affine.y_axis) * vector;
}

fn transform_point(affine: Affine, point: vec2f) -> vec2f {
    return transform_vector(affine, point) + affine.origin;
}

// Applies the camera to a sprite's transform.
fn pixels_from_frame(world_from_frame: Affine) -> Affine {
    let origin = transform_point(camera(), world_from_frame.origin);
    return Affine(
        select(origin, floor(origin + 0.5), view.snap_to_pixels != 0),
        transform_vector(camera(), world_from_frame.x_axis),
        transform_vector(camera(), world_from_frame.y_axis),
    );
}

// Where a point of a sprite's frame lies on the target.
fn pixel_of(header: u32, world_from_frame: Affine, point: vec2f) -> vec2f {
    let offset = transform_vector(world_from_frame, point);
    // Adding the offset after the camera is more precise far from the world's origin. But tiles add it first, so that
    // neighbours put the same corner through the camera, and no crack opens between them.
    let is_watertight = (header & WATERTIGHT) != 0;
    let start = transform_point(camera(), world_from_frame.origin + select(vec2f(), offset, is_watertight));
    let snapped = select(start, floor(start + 0.5), view.snap_to_pixels != 0 && !is_watertight);
    return snapped + transform_vector(camera(), select(offset, vec2f(), is_watertight));
}

// The width of one of the target's pixels, along each axis of the frame.
fn pixel_footprint(transform: Affine) -> vec2f {
    let area = max(abs(determinant(mat2x2f(transform.x_axis, transform.y_axis))), 1e-20);
    return vec2f(length(transform.y_axis), length(transform.x_axis)) / area;
}

// The width of the filter's ramp between two texels: a texel, or with the pixel-art filter a pixel of the target.
fn ramp_width(footprint: vec2f) -> vec2f {
    return select(vec2f(1.0), clamp(footprint, vec2f(1e-6), vec2f(1.0)), view.pixel_art != 0);
}

// The low two bits of a vertex's index pick its corner. The rest are the index of its sprite.
fn corner_of(quad: vec4f, vertex: u32) -> vec2f {
    return select(quad.xy, quad.zw, vec2((vertex & 1) != 0, (vertex & 2) != 0));
}

// A pixel in clip space. A quad that is not `visible` collapses to a point off screen.
fn clip_position(pixel: vec2f, visible: bool) -> vec4f {
    // NaN and infinity have every exponent bit set. A float comparison might be optimised away.
    let finite = (bitcast<u32>(pixel.x + pixel.y) & 0x7f800000) != 0x7f800000;
    let clip = pixel * view.clip_per_pixel + vec2f(-1.0, 1.0);
    return vec4f(select(vec2f(2.0), clip, visible && finite), 0.0, 1.0);
}

// Premultiplied blending adds a colour whose alpha is 0, so additive sprites need no draw call of their own.
fn alpha_factor(header: u32) -> f32 {
    return f32((header & ADDITIVE) == 0);
}

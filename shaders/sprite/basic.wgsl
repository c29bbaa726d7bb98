// The shader for most sprites: a whole frame, transformed and tinted. Read this one first.
// There is no vertex buffer. Each vertex fetches its sprite's record by its own index, and picks a corner.
// A software adapter draws most of these with `src/gpu/software/culled.wgsl` instead, unless KINEOGRAPH_TUNING=card is set.

@group(0) @binding(1) var atlas_sampler: sampler;
@group(1) @binding(1) var atlas_pages: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) array_layer_and_alpha_factor: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let record = record_at(index >> 2);
    let serial = record.header & SERIAL_MASK;
    let region = region_of(serial);
    let point = corner_of(region.quad, index);
    let pixel = transform_point(pixels_from_frame(as_affine(record.payload)), point);
    return Varyings(
        clip_position(pixel, region.serial == serial),
        point * region.to_uv.xy + region.to_uv.zw,
        premultiplied_tint(record.color),
        vec2f(f32(region.array_layer), alpha_factor(record.header)),
    );
}

// The atlas pads each frame, so the texture coordinates need no clamp.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = textureSample(atlas_pages, atlas_sampler, in.uv, i32(in.array_layer_and_alpha_factor.x));
    let color = kineograph_to_target(texel * in.tint);
    return vec4f(color.rgb, color.a * in.array_layer_and_alpha_factor.y);
}

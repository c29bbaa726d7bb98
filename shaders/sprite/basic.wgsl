// The shader for most sprites: a whole frame, transformed and tinted. Read this one first.
// There is no vertex buffer. Each vertex fetches its sprite's record by its own index, and picks a corner. A draw call has one
// instance, whose index says where its sprites start.
// `batch.wgsl` defines `sprite_at`. The other helpers are in `common.wgsl`, `record.wgsl` and `../color.wgsl`.

@group(0) @binding(1) var atlas_sampler: sampler;

// Whether the atlas has cut any large frame into pieces; see `pieces.wgsl`.
override HAS_PIECES: bool = false;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) page_and_alpha_factor: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) first: u32) -> Varyings {
    let sprite = sprite_at(first, index >> 2);
    let serial = sprite.header & SERIAL_MASK;
    let region = region_of(serial);
    let point = corner_of(region.quad, index);
    let pixel = pixel_of(sprite.header, as_affine(sprite.payload), point);
    let to_uv = uv_from_frame(region);
    return Varyings(
        clip_position(pixel, region.serial == serial),
        point * to_uv.xy + to_uv.zw,
        premultiplied(sprite.tint),
        vec2f(page_of(region), alpha_factor(sprite.header)),
    );
}

// The atlas pads each frame, so the texture coordinates need no clamp.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var place = vec3f(in.uv, in.page_and_alpha_factor.x);
    if HAS_PIECES {
        place = kineograph_locate(place.xy, place.z, textureDimensions(atlas_pages));
    }
    let texel = textureSample(atlas_pages, atlas_sampler, place.xy, i32(place.z));
    let color = kineograph_to_target(texel * in.tint);
    return vec4f(color.rgb, color.a * in.page_and_alpha_factor.y);
}

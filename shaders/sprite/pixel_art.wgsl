// `basic.wgsl` with the pixel-art filter, which squeezes the bilinear ramp between two texels into one pixel of the target.

@group(0) @binding(1) var atlas_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    // In the frame's pixels.
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) to_uv: vec4f,
    // xy: the ramp's width. z: the page. w: the factor for the output's alpha.
    @location(3) @interpolate(flat, either) sampling: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) first: u32) -> Varyings {
    let sprite = sprite_at(first, index >> 2);
    let serial = sprite.header & SERIAL_MASK;
    let region = region_of(serial);
    let point = corner_of(region.quad, index);
    let transform = pixels_from_frame(as_affine(sprite.payload));
    return Varyings(
        clip_position(pixel_of(sprite.header, as_affine(sprite.payload), point), region.serial == serial),
        point,
        premultiplied(sprite.tint),
        uv_from_frame(region),
        vec4f(ramp_width(pixel_footprint(transform)), page_of(region), alpha_factor(sprite.header)),
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel_edge = floor(in.point + 0.5);
    let point = texel_edge + clamp((in.point - texel_edge) / in.sampling.xy, vec2f(-0.5), vec2f(0.5));
    let place = kineograph_locate(point * in.to_uv.xy + in.to_uv.zw, in.sampling.z, textureDimensions(atlas_pages));
    let texel = textureSample(atlas_pages, atlas_sampler, place.xy, i32(place.z));
    let color = kineograph_to_target(texel * in.tint);
    return vec4f(color.rgb, color.a * in.sampling.w);
}

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;
@group(0) @binding(1) var sheet: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

struct Instance {
    @location(0) x_axis: vec2f,
    @location(1) y_axis: vec2f,
    @location(2) origin: vec2f,
    @location(3) source_corner: vec2f,
    @location(4) source_size: vec2f,
    @location(5) tint: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    // These are the same all over a sprite, so they need no interpolation.
    @location(1) @interpolate(flat, either) bounds: vec4f,
    @location(2) @interpolate(flat, either) tint: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, sprite: Instance) -> Varyings {
    // The indices 0 to 3 give (0, 0), (1, 0), (0, 1) and (1, 1).
    let corner = vec2f(f32(index & 1), f32(index >> 1));
    let point = corner * sprite.source_size;
    let world = sprite.origin + point.x * sprite.x_axis + point.y * sprite.y_axis;

    // The centres of the source's outermost texels.
    let low = sprite.source_corner + 0.5;
    let high = sprite.source_corner + sprite.source_size - 0.5;
    return Varyings(
        clip_from_world * vec4f(world, 0.0, 1.0),
        sprite.source_corner + point,
        vec4f(low, high),
        // The texture is premultiplied, so the tint has to be too.
        vec4f(sprite.tint.rgb * sprite.tint.a, sprite.tint.a),
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // Any further out, the filter would mix in the next cell.
    let texel = clamp(in.texel, in.bounds.xy, in.bounds.zw);
    let uv = texel / vec2f(textureDimensions(sheet));
    return textureSample(sheet, bilinear, uv) * in.tint;
}

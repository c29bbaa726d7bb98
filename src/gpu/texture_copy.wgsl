// Copies a texture into a render target of the same size, as premultiplied sRGB. `texture_copy.rs` drives it.

// Whether a read gives linear values, as it does from sRGB and float formats.
override LINEAR_SOURCE: bool = false;

@group(0) @binding(0) var source: texture_2d<f32>;

// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = saturate(textureLoad(source, vec2i(position.xy), 0));
    var color = texel.rgb;
    if LINEAR_SOURCE {
        color = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
    }
    return vec4f(color * texel.a, texel.a);
}

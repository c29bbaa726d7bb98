// One quad, textured with one layer of a texture array. `src/gpu/flipbook.rs` drives it.
// `color.wgsl` is appended, and defines `kineograph_to_target`.

// Twin: `Uniforms` in `src/gpu/flipbook.rs`.
struct Uniforms {
    clip_from_quad: mat4x4f,
    layer: u32,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var bilinear: sampler;
@group(1) @binding(0) var frames: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// Runs for each of the six vertices.
@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f) -> Varyings {
    return Varyings(uniforms.clip_from_quad * vec4f(position, 0.0, 1.0), uv);
}

// Runs for each pixel that the two triangles cover, with `uv` interpolated between their corners.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return kineograph_to_target(textureSample(frames, bilinear, in.uv, uniforms.layer));
}

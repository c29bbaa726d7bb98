@group(0) @binding(0) var<uniform> clip_from_quad: mat4x4f;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f) -> Varyings {
    return Varyings(clip_from_quad * vec4f(position, 0.0, 1.0), uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return textureSample(image, bilinear, in.uv);
}

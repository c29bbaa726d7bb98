@group(0) @binding(0) var<uniform> clip_from_quad: mat4x4f;

// What the vertex shader hands to the fragment shader.
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

// Runs once for each vertex. The locations are those of `vertex_attr_array!`.
@vertex
fn vertex(@location(0) position: vec2f, @location(1) color: vec3f) -> Varyings {
    return Varyings(clip_from_quad * vec4f(position, 0.0, 1.0), color);
}

// Runs once for each pixel that a triangle covers, with the colours of its corners interpolated.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.color, 1.0);
}

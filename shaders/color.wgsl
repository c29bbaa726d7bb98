// The last step of every fragment shader. A material shares a module with this file, hence the prefix on its names.

// Whether the render target expects linear values, as sRGB and float formats do.
override kineograph_LINEAR_TARGET: bool = false;

// Converts a premultiplied sRGB colour to the colour space that the render target expects.
fn kineograph_to_target(color: vec4f) -> vec4f {
    if !kineograph_LINEAR_TARGET {
        return color;
    }
    // The sRGB curve applies to straight colour. An additive colour can be brighter than its own alpha.
    let weight = max(max(color.r, color.g), max(color.b, max(color.a, 1e-6)));
    let encoded = color.rgb / weight;
    let decoded = select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
    return vec4f(decoded * weight, color.a);
}

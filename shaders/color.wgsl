// The last step of every fragment shader.

// Whether the target expects linear light, as sRGB and float formats do.
override LINEAR_TARGET: bool = false;

// A premultiplied sRGB colour, as the target expects it.
fn for_target(color: vec4f) -> vec4f {
    if !LINEAR_TARGET {
        return color;
    }
    // The curve applies to straight colour. Added light can be brighter than its own alpha.
    let weight = max(max(color.r, color.g), max(color.b, max(color.a, 1e-6)));
    let encoded = color.rgb / weight;
    let light = select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
    return vec4f(light * weight, color.a);
}

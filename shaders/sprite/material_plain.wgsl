// The basic inputs of a material. A material that compiles with only these needs no extended shader, and is free to
// define the names that `material_extended.wgsl` adds.

struct Fragment {
    color: vec4f,
    point: vec2f,
    size: vec2f,
    screen: vec2f,
}

fn kineograph_describe(in: kineograph_Varyings) -> Fragment {
    return Fragment(frame_color(in.point), in.point, in.shape.xy, in.position.xy);
}

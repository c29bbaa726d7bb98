// What `detailed_vertex.wgsl` hands to `detailed_fragment.wgsl`. Lengths are in the frame's pixels.

struct kineograph_Varyings {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    // Premultiplied by its strength.
    @location(2) @interpolate(flat, either) flash: vec4f,
    // These four are of the two nearest mipmap levels; see `Region`.
    @location(3) @interpolate(flat, either) to_uv: vec4f,
    @location(4) @interpolate(flat, either) bounds: vec4f,
    @location(5) @interpolate(flat, either) next_to_uv: vec4f,
    @location(6) @interpolate(flat, either) next_bounds: vec4f,
    // xy: both levels' pages. z: the weight of the next level.
    // w: the factor for the output's alpha, which is 0 or 1, plus twice the number of its material in a family.
    @location(7) @interpolate(flat, either) mixing: vec4f,
    // xy: the size. z: a shape's corner radius, or -1 if the frame repeats.
    // w: its stroke, which is 0 unless this is a shape.
    @location(8) @interpolate(flat, either) shape: vec4f,
    // xy: the width of one of the target's pixels. zw: the width of the filter's ramp between two texels.
    @location(9) @interpolate(flat, either) widths: vec4f,
}

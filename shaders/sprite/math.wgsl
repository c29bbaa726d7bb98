// Arithmetic for rotation, and for motion that is a function of time. A 64-bit number is a `vec2u`, with the low word first.

const TWO_TO_32 = 4294967296.0;

fn subtract_wide(left: vec2u, right: vec2u) -> vec2u {
    return vec2(left.x - right.x, left.y - right.y - u32(left.x < right.x));
}

fn multiply_to_wide(left: u32, right: u32) -> vec2u {
    let lows = vec2(left, right) & vec2(0xffffu);
    let highs = vec2(left, right) >> vec2(16u);
    let first = highs.x * lows.y + ((lows.x * lows.y) >> 16);
    let second = lows.x * highs.y + (first & 0xffff);
    return vec2(left * right, highs.x * highs.y + (first >> 16) + (second >> 16));
}

fn wide_to_float(number: vec2u) -> f32 {
    return f32(number.y) * TWO_TO_32 + f32(number.x);
}

// The cosine and sine of an angle in turns. WGSL's `cos` and `sin` may be off by 1 / 2048: a pixel on a large sprite.
// Twin: `rotation_by_turns` in `crates/core/src/geom/rotation.rs`.
fn rotation_by_turns(turns: f32) -> vec2f {
    let reduced = turns - round(turns);
    let size = abs(reduced);
    let folded = vec2f(0.25 - size, min(size, 0.5 - size) * sign(reduced));
    let square = folded * folded;
    return folded * ((((39.536705 * square - 76.54978) * square + 81.601006) * square - 41.341656) * square + 6.2831853);
}

fn rotate(rotation: vec2f, vector: vec2f) -> vec2f {
    return rotation * vector.x + perpendicular(rotation) * vector.y;
}

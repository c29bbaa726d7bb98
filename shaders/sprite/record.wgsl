// A sprite as the CPU wrote it, and as the shaders use it. `src/draw/record.rs` has the twins, and explains them.

const ADDITIVE = 1u << 31;
const WATERTIGHT = 1u << 28;
const SERIAL_MASK = (1u << 28) - 1;
// An address is a record's offset, in units of 8 bytes, above its layout.
const OFFSET_SHIFT = 3u;

// `Detail.kind` holds the kind in its low bits, and the number of the style from this bit up.
const STYLE_SHIFT = 3u;
const KIND_FRAME = 0u;
const KIND_SOURCE_RECT = 1u;
const KIND_ROUNDED_BOX = 2u;
const KIND_TRIANGLE = 3u;
const KIND_REPEATED = 4u;
const KIND_WINDOW = 5u;

struct Record {
    header: u32,
    color: u32,
    payload: array<vec2f, 3>,
}

struct Detail {
    kind: u32,
    flash: u32,
    payload: array<vec2f, 3>,
}

// What `sprite_at` returns, whether it reads a batch, a retained layer or particles. All zeros draw nothing.
struct Sprite {
    header: u32,
    payload: array<vec2f, 3>,
    // With straight alpha.
    tint: vec4f,
    // Premultiplied by its strength.
    flash: vec4f,
    kind: u32,
    detail: array<vec2f, 3>,
    // The number of the style, counted from 1, or 0 for none.
    style: u32,
    // The number of its material in a family of them, counted from 1, or 0 for none.
    material: u32,
}

// Twin: `StyleRecord` in `src/draw/style.rs`.
struct StyleRecord {
    parameters: vec4f,
    gradient_start: vec2f,
    gradient_slope: vec2f,
    start_color: u32,
    end_color: u32,
    margin: f32,
    padding: u32,
}

fn no_style() -> StyleRecord {
    return StyleRecord(vec4f(), vec2f(), vec2f(), 0xffffffff, 0xffffffff, 0.0, 0);
}

fn plain_sprite(record: Record) -> Sprite {
    return Sprite(record.header, record.payload, unpack4x8unorm(record.color), vec4f(), KIND_FRAME, array<vec2f, 3>(), 0, 0);
}

fn premultiplied(straight: vec4f) -> vec4f {
    return vec4f(straight.rgb * straight.a, straight.a);
}

// The types that a payload can have. The sprite's kind says which applies.

struct Affine {
    origin: vec2f,
    x_axis: vec2f,
    y_axis: vec2f,
}

fn as_affine(payload: array<vec2f, 3>) -> Affine {
    return Affine(payload[0], payload[1], payload[2]);
}

struct Triangle {
    a: vec2f,
    b: vec2f,
    c: vec2f,
}

fn as_triangle(payload: array<vec2f, 3>) -> Triangle {
    return Triangle(payload[0], payload[1], payload[2]);
}

struct SourceRect {
    min: vec2f,
    max: vec2f,
}

fn as_source_rect(payload: array<vec2f, 3>) -> SourceRect {
    return SourceRect(payload[0], payload[1]);
}

struct RoundedBox {
    size: vec2f,
    corner_radius: f32,
    stroke: f32,
}

fn as_rounded_box(payload: array<vec2f, 3>) -> RoundedBox {
    return RoundedBox(payload[0], payload[1].x, payload[1].y);
}

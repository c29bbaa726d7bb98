// A sprite as the CPU wrote it. Every struct and constant here has a twin in `src/draw/record.rs`, which explains them.

struct Record {
    payload: array<vec2f, 3>,
    header: u32,
    color: u32,
}

struct CompactRecord {
    origin: vec2f,
    scale: f32,
    serial: u32,
}

struct Detail {
    payload: array<vec2f, 3>,
    serial: u32,
    flash: u32,
}

const ADDITIVE = 1u << 31;
const SERIAL_MASK = (1u << 29) - 1;
const INDEX_BITS = 26u;

const KIND_FRAME = 0u;
const KIND_ANIMATED = 8u;
const KIND_FLASHED = 9u;
const KIND_SOURCE_RECT = 10u;
const KIND_ROUNDED_BOX = 11u;
const KIND_TRIANGLE = 12u;

fn kind_of(record: Record) -> u32 {
    let header = record.header & ~ADDITIVE;
    return select(header >> INDEX_BITS, KIND_FRAME, header <= SERIAL_MASK);
}

// The index of the record's detail or track, for every kind but `KIND_FRAME`.
fn index_of(record: Record) -> u32 {
    return record.header & ((1u << INDEX_BITS) - 1);
}

// A record and a detail each take two entries of a table.

fn decode_payload(first: vec4u, second: vec4u) -> array<vec2f, 3> {
    return array(bitcast<vec2f>(first.xy), bitcast<vec2f>(first.zw), bitcast<vec2f>(second.xy));
}

fn decode_record(first: vec4u, second: vec4u) -> Record {
    return Record(decode_payload(first, second), second.z, second.w);
}

fn decode_detail(first: vec4u, second: vec4u) -> Detail {
    return Detail(decode_payload(first, second), second.z, second.w);
}

// The types that a payload can have. The record's kind says which applies.

struct Affine {
    x_axis: vec2f,
    y_axis: vec2f,
    origin: vec2f,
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

// The table of a batch's paths, which both stages read. `src/draw/path` explains it, and has the twins.

const kineograph_KIND_PATH_CELL = 6u;
const kineograph_KIND_PATH_SEGMENT = 7u;

const kineograph_JOIN_MITER = 0u;
const kineograph_JOIN_ROUND = 1u;
const kineograph_JOIN_BEVEL = 2u;
const kineograph_CAP_BUTT = 3u;
const kineograph_CAP_ROUND = 4u;
const kineograph_CAP_SQUARE = 5u;
const kineograph_LAST_POINT = 8u;

override kineograph_HAS_PATHS: bool = false;

struct kineograph_StrokePoint {
    position: vec2f,
    half_width: f32,
    color: u32,
    direction: vec2f,
    kind: u32,
    rivals: u32,
}

@group(3) @binding(7) var kineograph_paths: texture_2d<u32>;

fn kineograph_path_entry(index: u32) -> vec4u {
    return textureLoad(kineograph_paths, vec2(index % 2048, index / 2048), 0);
}

fn kineograph_stroke_point(index: u32) -> kineograph_StrokePoint {
    let first = kineograph_path_entry(index);
    let second = kineograph_path_entry(index + 1);
    return kineograph_StrokePoint(
        bitcast<vec2f>(first.xy), bitcast<f32>(first.z), first.w, bitcast<vec2f>(second.xy), second.z, second.w,
    );
}

fn kineograph_cross(one: vec2f, other: vec2f) -> f32 {
    return one.x * other.y - one.y * other.x;
}

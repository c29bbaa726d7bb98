// Reads the records of a retained layer, and picks the current frame of those that are animated.
// Times are fractions of a clip's cycle, in units of 1 / 2^32.

// Twin: `TrackClock` in `src/draw/retained/tracks.rs`.
struct TrackClock {
    now: u32,
    first_step: u32,
    step_count: u32,
}

// Twin: `TrackStep` in `src/draw/retained/tracks.rs`.
struct TrackStep {
    scale: vec2f,
    offset: vec2f,
    start: u32,
    serial: u32,
}

// The records are in a texture, since that can be larger than a storage binding.
@group(0) @binding(2) var records: texture_2d<u32>;
// Four sprites' phases to an entry.
@group(0) @binding(3) var phases: texture_2d<u32>;
@group(0) @binding(4) var track_clocks: texture_2d<u32>;
@group(0) @binding(5) var track_steps: texture_2d<u32>;

fn record_at(index: u32) -> Record {
    let record = decode_record(table_entry(records, index * 2), table_entry(records, index * 2 + 1));
    if kind_of(record) == KIND_ANIMATED {
        return with_current_frame(record, table_entry(phases, index / 4)[index % 4]);
    }
    return record;
}

// A retained layer holds no kind of record that has a detail.
fn detail_at(index: u32) -> Detail {
    return Detail();
}

fn clock_at(index: u32) -> TrackClock {
    let entry = table_entry(track_clocks, index);
    return TrackClock(entry.x, entry.y, entry.z);
}

fn step_at(index: u32) -> TrackStep {
    let fit = bitcast<vec4f>(table_entry(track_steps, index * 2));
    let rest = table_entry(track_steps, index * 2 + 1);
    return TrackStep(fit.xy, fit.zw, rest.x, rest.y);
}

// Turns an animated record into one of `KIND_FRAME`, by a binary search of its track's steps.
fn with_current_frame(animated: Record, phase: u32) -> Record {
    let clock = clock_at(index_of(animated));
    // The sum overflows exactly where the clip loops.
    let now = clock.now + phase;
    var found = clock.first_step;
    for (var candidates = clock.step_count; candidates > 1; candidates -= candidates / 2) {
        let middle = found + candidates / 2;
        found = select(found, middle, step_at(middle).start <= now);
    }
    // Frames differ in size and pivot, so each step has a scale and an offset of its own.
    let current = step_at(found);
    let placed = as_affine(animated.payload);
    let transform = array(placed.x_axis * current.scale.x, placed.y_axis * current.scale.y, transform_point(placed, current.offset));
    return Record(transform, (animated.header & ADDITIVE) | current.serial, animated.color);
}

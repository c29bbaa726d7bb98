// Reads the sprites of a retained layer, picks the current frame of those that are animated, and applies their tweens.
// A clip's times are fractions of its cycle, in units of 1 / 2^32.

// Twin: `LayerUniforms` in `src/draw/retained/layer_draw.rs`.
struct LayerUniforms {
    offset: vec2f,
    time: vec2u,
    modifier_count: u32,
    unused: u32,
    padding: vec2u,
}

// These two have twins in `src/draw/retained/store.rs`.
const ANIMATED = 1u << 30;
struct Modifiers {
    tween_start: vec2u,
    tween_set: u32,
    flash: u32,
}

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

@group(0) @binding(3) var<uniform> layer: LayerUniforms;
// The slots of the sprites near the camera, four to an entry.
@group(0) @binding(4) var visible_slots: texture_2d<u32>;
@group(0) @binding(5) var track_clocks: texture_2d<u32>;
@group(0) @binding(6) var records: texture_2d<u32>;
// Four to an entry.
@group(0) @binding(7) var phases: texture_2d<u32>;
@group(0) @binding(8) var slot_modifiers: texture_2d<u32>;
@group(0) @binding(9) var track_steps: texture_2d<u32>;
@group(0) @binding(10) var tween_sets: texture_2d<u32>;

// `first` is the draw call's first index in `visible_slots`.
fn resident_sprite_at(first: u32, quad: u32) -> Sprite {
    let slot = table_word(visible_slots, first + quad);
    let start = table_entry(records, slot * 2);
    let axes = bitcast<vec4f>(table_entry(records, slot * 2 + 1));
    var sprite = plain_sprite(Record(start.x, start.y, array(bitcast<vec2f>(start.zw), axes.xy, axes.zw)));
    if slot < layer.modifier_count {
        let entry = table_entry(slot_modifiers, slot);
        let modifiers = Modifiers(entry.xy, entry.z, entry.w);
        sprite.flash = premultiplied(unpack4x8unorm(modifiers.flash));
        if modifiers.tween_set != 0 {
            sprite = with_tweens(sprite, modifiers.tween_set, subtract_wide(layer.time, modifiers.tween_start));
        }
    }
    if (sprite.header & ANIMATED) != 0 {
        sprite = with_current_frame(sprite, table_word(phases, slot));
    }
    sprite.payload[0] += layer.offset;
    return sprite;
}

// A set begins with an entry for the sprite's anchor and the number of tweens.
fn with_tweens(still: Sprite, tween_set: u32, time: vec2u) -> Sprite {
    let header = table_entry(tween_sets, tween_set);
    var sprite = still;
    var offset = vec2f();
    var angle = 0.0;
    var scale = vec2f(1.0);
    for (var index = 0u; index < header.z; index++) {
        let timing = table_entry(tween_sets, tween_set + 2 * index + 1);
        let values = table_entry(tween_sets, tween_set + 2 * index + 2);
        let tween = TweenRecord(timing.xy, timing.zw, values.xy, values.zw);
        let progress = progress_of(tween, time);
        let value = mix(bitcast<vec2f>(tween.start_value), bitcast<vec2f>(tween.end_value), progress);
        switch property_of(tween) {
            case PROPERTY_OFFSET: { offset += value; }
            case PROPERTY_ANGLE: { angle += value.x; }
            case PROPERTY_SCALE: { scale *= value; }
            case PROPERTY_COLOR: {
                sprite.tint *= saturate(mix(unpack4x8unorm(tween.start_value.x), unpack4x8unorm(tween.end_value.x), progress));
            }
            case PROPERTY_ALPHA, default: { sprite.tint.a *= saturate(value.x); }
        }
    }
    let anchor = bitcast<vec2f>(header.xy);
    let placed = as_affine(still.payload);
    let rotation = select(rotation_by_turns(angle / 6.2831853), vec2f(1.0, 0.0), angle == 0.0);
    let x_axis = rotate(rotation, placed.x_axis) * scale.x;
    let y_axis = rotate(rotation, placed.y_axis) * scale.y;
    let origin = placed.origin + offset + (placed.x_axis - x_axis) * anchor.x + (placed.y_axis - y_axis) * anchor.y;
    sprite.payload = array(origin, x_axis, y_axis);
    return sprite;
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

// Gives an animated sprite its frame, by a binary search of its track's steps.
fn with_current_frame(animated: Sprite, phase: u32) -> Sprite {
    let clock = clock_at(animated.header & SERIAL_MASK);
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
    var sprite = animated;
    sprite.header = (animated.header & ADDITIVE) | current.serial;
    sprite.payload = array(transform_point(placed, current.offset), placed.x_axis * current.scale.x, placed.y_axis * current.scale.y);
    return sprite;
}

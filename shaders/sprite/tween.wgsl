// A tween's progress at a time. The struct and the constants have twins in `src/draw/retained/tween.rs` and `ease.rs`.

struct TweenRecord {
    // Cycles per microsecond, in units of 1 / 2^64. A ping-pong's cycle is there and back.
    rate: vec2u,
    // The low 16 bits are the flags. The rest are the start time in signed microseconds, from the sprite's `tween_start`.
    start_and_flags: vec2u,
    start_value: vec2u,
    end_value: vec2u,
}

const PROPERTY_SHIFT = 12u;
const PROPERTY_OFFSET = 0u;
const PROPERTY_ANGLE = 1u;
const PROPERTY_SCALE = 2u;
const PROPERTY_COLOR = 3u;
const PROPERTY_ALPHA = 4u;

const REPETITION_SHIFT = 8u;
const REPETITION_ONCE = 0u;
const REPETITION_PING_PONG = 2u;

const EASE_IN = 1u << 4;
const EASE_OUT = 1u << 5;
const CURVE_QUAD = 1u;
const CURVE_CUBIC = 2u;
const CURVE_QUART = 3u;
const CURVE_QUINT = 4u;
const CURVE_SINE = 5u;
const CURVE_EXPO = 6u;
const CURVE_CIRC = 7u;
const CURVE_BACK = 8u;
const CURVE_ELASTIC = 9u;
const CURVE_BOUNCE = 10u;

fn property_of(tween: TweenRecord) -> u32 {
    return (tween.start_and_flags.x >> PROPERTY_SHIFT) % 16;
}

// How far a tween's value is from its start value to its end value, at a `time` that is relative to its sprite's start.
fn progress_of(tween: TweenRecord, time: vec2u) -> f32 {
    let packed = tween.start_and_flags;
    let start = vec2((packed.x >> 16) | (packed.y << 16), bitcast<u32>(bitcast<i32>(packed.y) >> 16));
    let elapsed = subtract_wide(time, start);
    // Whole cycles are lost to overflow, so the fraction is as exact after a month as at the start.
    let fraction = multiply_to_wide(elapsed.x, tween.rate.x).y + elapsed.x * tween.rate.y + elapsed.y * tween.rate.x;
    let repetition = (packed.x >> REPETITION_SHIFT) % 16;
    var part = f32(fraction) / TWO_TO_32;
    if repetition == REPETITION_PING_PONG {
        part = 2.0 * min(part, 1.0 - part);
    } else if repetition == REPETITION_ONCE {
        // This estimate differs from the fraction by the number of whole cycles.
        let cycles = (wide_to_float(elapsed) / TWO_TO_32) * (wide_to_float(tween.rate) / TWO_TO_32);
        part = select(part, 1.0, cycles - part > 0.5);
    }
    return ease(packed.x, select(part, 0.0, bitcast<i32>(elapsed.y) < 0));
}

// Easing out is easing in, rotated half a turn about the middle of the graph.
fn ease(flags: u32, time: f32) -> f32 {
    let is_both = (flags & (EASE_IN | EASE_OUT)) == (EASE_IN | EASE_OUT);
    let is_out = select((flags & EASE_OUT) != 0, time >= 0.5, is_both);
    let span = select(1.0, 0.5, is_both);
    let along = select(time, 1.0 - time, is_out) / span;
    let eased = select(ease_in(flags % EASE_IN, along, is_both), along, along <= 0.0 || along >= 1.0) * span;
    return select(eased, 1.0 - eased, is_out);
}

// Penner's back and elastic curves have other constants when they ease at both ends.
fn ease_in(curve: u32, t: f32, is_both: bool) -> f32 {
    let square = t * t;
    switch curve {
        case CURVE_QUAD: { return square; }
        case CURVE_CUBIC: { return square * t; }
        case CURVE_QUART: { return square * square; }
        case CURVE_QUINT: { return square * square * t; }
        case CURVE_SINE: { return 1.0 - rotation_by_turns(t / 4.0).x; }
        case CURVE_EXPO: { return exp2(10.0 * t - 10.0); }
        case CURVE_CIRC: { return 1.0 - sqrt(max(1.0 - square, 0.0)); }
        case CURVE_BACK: {
            let overshoot = select(1.70158, 1.70158 * 1.525, is_both);
            return square * ((overshoot + 1.0) * t - overshoot);
        }
        case CURVE_ELASTIC: {
            return exp2(10.0 * t - 10.0) * rotation_by_turns((t - 1.0) / select(0.3, 0.45, is_both)).x;
        }
        case CURVE_BOUNCE: {
            // Four parabolas, each half as wide as the one before.
            let x = 2.75 * (1.0 - t);
            let past_peaks = x - vec4f(0.0, 1.5, 2.25, 2.625);
            let heights = vec4f(1.0, 0.25, 0.0625, 0.015625) - past_peaks * past_peaks;
            return max(max(heights.x, heights.y), max(heights.z, heights.w));
        }
        default: { return t; }
    }
}

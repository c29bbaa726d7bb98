// Works out each particle from its birth and the clock, just as `src/particles/` does on the CPU.
// The structs and the constant have twins in `src/draw/births.rs`.

struct Particle {
    position: vec2f,
    velocity: vec2f,
    spawned_at: u32,
    inverse_lifetime: f32,
    spin: f32,
    angle_and_frame: u32,
}

struct ParticleUniforms {
    gravity: vec2f,
    // The increase per microsecond of the phase, a 32-bit fraction of the clip, with 16 more fractional bits.
    phase_rate: vec2u,
    drag: f32,
    // In microseconds, which wrap.
    now: u32,
    // Whether the clip stops on its last frame.
    clip_ends: u32,
    // Where the clip's steps are in `appearance`.
    first_step: u32,
    step_count: u32,
    unused: u32,
    padding: vec2u,
}

const LIFETIME_SAMPLES = 1024u;

@group(0) @binding(3) var<uniform> emitter: ParticleUniforms;
@group(0) @binding(4) var births: texture_2d<u32>;
// A scale and a colour for each sample of a lifetime; the phase at which each possible first frame starts; and an entry
// for each step of the clip, with its centre, its frame and its last phase.
@group(0) @binding(5) var appearance: texture_2d<u32>;

// `first` is the draw call's first index in `births`.
fn resident_sprite_at(first: u32, quad: u32) -> Sprite {
    let motion = bitcast<vec4f>(table_entry(births, (first + quad) * 2));
    let rest = table_entry(births, (first + quad) * 2 + 1);
    let birth = Particle(motion.xy, motion.zw, rest.x, bitcast<f32>(rest.y), bitcast<f32>(rest.z), rest.w);
    let age = emitter.now - birth.spawned_at;
    let life = f32(age) * birth.inverse_lifetime;
    if life >= 1.0 {
        return Sprite();
    }
    let nearest = u32(round(life * f32(LIFETIME_SAMPLES - 1)));
    let samples = table_entry(appearance, nearest / 2);
    let scale_and_color = select(samples.xy, samples.zw, nearest % 2 == 1);
    let turns = f32(birth.angle_and_frame & 0xffff) / 65536.0 + f32(age) * birth.spin;
    let axis = rotation_by_turns(turns) * bitcast<f32>(scale_and_color.x);
    let shown = step_at(birth.angle_and_frame >> 16, age);
    let origin = birth.position + displacement(birth.velocity, f32(age) * 1e-6) - rotate(axis, bitcast<vec2f>(shown.xy));
    return plain_sprite(Record(shown.z, scale_and_color.y, array(origin, axis, perpendicular(axis))));
}

// Twin: `MotionStep` in `src/particles/motion.rs`.
fn displacement(velocity: vec2f, seconds: f32) -> vec2f {
    let x = emitter.drag * seconds;
    var by_velocity: f32;
    var by_gravity: f32;
    if x < 0.5 {
        by_gravity = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x * (1.0 / 720.0 - x * (1.0 / 5040.0 - x / 40320.0)))));
        by_velocity = 1.0 - x * by_gravity;
    } else {
        by_velocity = (1.0 - exp(-x)) / x;
        by_gravity = (1.0 - by_velocity) / x;
    }
    return velocity * (seconds * by_velocity) + emitter.gravity * (seconds * seconds * by_gravity);
}

// The entry of the step that shows `age` microseconds after the start of the frame at `first_frame`.
fn step_at(first_frame: u32, age: u32) -> vec4u {
    let low = multiply_to_wide(age, emitter.phase_rate.x);
    let high = multiply_to_wide(age, emitter.phase_rate.y);
    let middle = low.y + high.x;
    let played = (low.x >> 16) | (middle << 16);
    var phase = played + table_word(appearance, 2 * LIFETIME_SAMPLES + first_frame);
    let has_wrapped = phase < played || middle < low.y || ((middle >> 16) | high.y) != 0;
    phase = select(phase, 0xffffffff, has_wrapped && emitter.clip_ends != 0);

    var found = emitter.first_step;
    for (var candidates = emitter.step_count; candidates > 1; candidates -= candidates / 2) {
        let later = found + candidates / 2;
        found = select(found, later, table_entry(appearance, later - 1).w < phase);
    }
    return table_entry(appearance, found);
}

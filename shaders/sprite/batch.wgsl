// Reads the records of a batch. `unit_at` is in `batch_in_buffer.wgsl` or `batch_in_texture.wgsl`.
// The structs and constants have twins in `src/draw/record.rs` and `src/gpu/sprites/view_buffers.rs`.

const MIRRORED = 1u << 30;
const POSED = 1u << 29;

const LAYOUT_UPRIGHT = 0u;
const LAYOUT_FULL = 2u;
const LAYOUT_DETAILED = 3u;
const CHUNK_UNITS = (1u << 22) - 8;
const LISTED = 1u << 30;
const MATERIAL_SHIFT = 25u;

// Whether each listed address has the number of its sprite's material, from `MATERIAL_SHIFT` up.
override HAS_MATERIAL_NUMBERS: bool = false;

struct UprightRecord {
    header: u32,
    scale: f32,
    origin: vec2f,
}

struct UniformRecord {
    header: u32,
    color: u32,
    payload: array<vec2f, 2>,
}

struct Pose {
    position: vec2f,
    angle: u32,
    scale: f32,
    anchor: vec2f,
}

// The addresses of records that are not drawn in storage order, such as sorted ones. Four to an entry.
// The batch's styles come after the addresses.
@group(0) @binding(3) var addresses: texture_2d<u32>;

// `first` is the address of the draw call's first record or, with `LISTED`, the index of that address in `addresses`.
fn address_of(first: u32, quad: u32) -> u32 {
    if (first & LISTED) != 0 {
        return table_word(addresses, first - LISTED + quad);
    }
    let units = select(2 + first % 4, 8u, first % 4 == LAYOUT_DETAILED);
    return first + ((quad * units) << OFFSET_SHIFT);
}

fn vector_at(offset: u32) -> vec2f {
    return bitcast<vec2f>(unit_at(offset));
}

fn sprite_at(first: u32, quad: u32) -> Sprite {
    var address = address_of(first, quad);
    var material = 0u;
    if HAS_MATERIAL_NUMBERS {
        material = address >> MATERIAL_SHIFT;
        address %= 1u << MATERIAL_SHIFT;
    }
    let record_layout = address % 4;
    let offset = (address >> OFFSET_SHIFT) % CHUNK_UNITS;

    // Each layout extends the one before. `second` stays as integers, since it may hold a pose's integer angle.
    let start = unit_at(offset);
    let upright = UprightRecord(start.x, bitcast<f32>(start.y), vector_at(offset + 1));
    var second = bitcast<vec2u>(vec2f(upright.scale, 0.0));
    var color = 0xffffffffu;
    if record_layout != LAYOUT_UPRIGHT {
        color = start.y;
        second = unit_at(offset + 2);
    }
    let record = UniformRecord(upright.header, color, array(upright.origin, bitcast<vec2f>(second)));
    let handedness = select(1.0, -1.0, (record.header & MIRRORED) != 0);
    var third = perpendicular(record.payload[1]) * handedness;
    if record_layout >= LAYOUT_FULL {
        third = vector_at(offset + 3);
    }
    var payload = array(record.payload[0], record.payload[1], third);
    if (record.header & POSED) != 0 {
        let middle = size_of(region_of(record.header & SERIAL_MASK)) / 2.0;
        let pose = Pose(record.payload[0], second.x, record.payload[1].y, select(middle, third, record_layout >= LAYOUT_FULL));
        let x_axis = rotation_by_turns(f32(bitcast<i32>(pose.angle)) / TWO_TO_32) * pose.scale;
        let y_axis = perpendicular(x_axis) * handedness;
        payload = array(pose.position - (x_axis * pose.anchor.x + y_axis * pose.anchor.y), x_axis, y_axis);
    }

    var sprite = plain_sprite(Record(record.header, record.color, payload));
    sprite.material = material;
    if record_layout == LAYOUT_DETAILED {
        let words = unit_at(offset + 4);
        let detail = Detail(words.x, words.y, array(vector_at(offset + 5), vector_at(offset + 6), vector_at(offset + 7)));
        sprite.kind = detail.kind % (1u << STYLE_SHIFT);
        sprite.style = detail.kind >> STYLE_SHIFT;
        sprite.flash = premultiplied(unpack4x8unorm(detail.flash));
        sprite.detail = detail.payload;
    }
    return sprite;
}

fn style_at(number: u32) -> StyleRecord {
    if number == 0 {
        return no_style();
    }
    let first = view.first_style + 3 * (number - 1);
    let gradient = bitcast<vec4f>(table_entry(addresses, first + 1));
    let rest = table_entry(addresses, first + 2);
    return StyleRecord(bitcast<vec4f>(table_entry(addresses, first)), gradient.xy, gradient.zw, rest.x, rest.y, bitcast<f32>(rest.z), 0);
}

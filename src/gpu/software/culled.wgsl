// Draws what `cull.rs` leaves of a batch. It is `shaders/sprite/basic.wgsl` with cropping.

// These have twins in `record.rs`, which explains them.
struct CulledRecord {
    scale: vec2f,
    payload: vec2u,
    origin: vec2f,
    header: u32,
    color: u32,
}

const CULLED_KIND_SHIFT = 29u;
const CULLED_TRANSFORMED = 0u;
const CULLED_CROPPED = 1u;
const CULLED_SPECK = 2u;

@group(0) @binding(1) var atlas_sampler: sampler;
@group(0) @binding(2) var records: texture_2d<u32>;

// An entry is two units, and a record two entries. `address` is that of the draw call's first record.
fn record_at(address: u32, quad: u32) -> CulledRecord {
    let entry = (address >> OFFSET_SHIFT) / 2 + quad * 2;
    let first = table_entry(records, entry);
    let second = table_entry(records, entry + 1);
    return CulledRecord(bitcast<vec2f>(first.xy), first.zw, bitcast<vec2f>(second.xy), second.z, second.w);
}

struct Varyings {
    @builtin(position) position: vec4f,
    // zw: positive in those pixels of a speck's triangle that lie outside the speck.
    @location(0) uv_and_outside: vec4f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) array_layer_and_alpha_factor: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) first: u32) -> Varyings {
    let record = record_at(first, index >> 2);
    let kind = (record.header & ~ADDITIVE) >> CULLED_KIND_SHIFT;
    let serial = record.header & SERIAL_MASK;
    let region = region_of(serial);
    var point = corner_of(region.quad, index);
    var pixel: vec2f;
    var outside = vec2f(-1.0);
    if kind == CULLED_TRANSFORMED {
        let skew = bitcast<vec2f>(record.payload);
        pixel = transform_point(Affine(record.origin, vec2f(record.scale.x, skew.x), vec2f(skew.y, record.scale.y)), point);
    } else {
        let low = vec2f(vec2(record.payload.x & 0xffff, record.payload.x >> 16));
        let high = vec2f(vec2(record.payload.y & 0xffff, record.payload.y >> 16));
        pixel = clamp(point * record.scale + record.origin, low, high);
        if kind == CULLED_SPECK {
            // A triangle just around the centres of the box's pixels. The fourth corner falls on the third, so the
            // quad's second triangle has no area.
            let far = vec2f(f32((index & 3) == 1), f32((index & 2) != 0));
            pixel = low + 0.25 + far * (2.0 * (high - low) - 1.25);
            outside = pixel - high;
        }
        point = (pixel - record.origin) / record.scale;
    }
    let to_uv = uv_from_frame(region);
    return Varyings(
        clip_position(pixel, region.serial == serial),
        vec4f(point * to_uv.xy + to_uv.zw, outside),
        premultiplied(unpack4x8unorm(record.color)),
        vec2f(array_layer_of(region), alpha_factor(record.header)),
    );
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let array_layer = i32(in.array_layer_and_alpha_factor.x);
    var texel = textureSample(atlas_pages, atlas_sampler, in.uv_and_outside.xy, array_layer);
    if any(in.uv_and_outside.zw > vec2f()) {
        texel = vec4f();
    }
    let color = kineograph_to_target(texel * in.tint);
    return vec4f(color.rgb, color.a * in.array_layer_and_alpha_factor.y);
}

// Where a graphics card keeps the sprites' records: the cheapest place to upload to.

@group(0) @binding(2) var<storage> sprite_records: array<vec4u>;

fn record_entry(index: u32) -> vec4u {
    return sprite_records[index];
}

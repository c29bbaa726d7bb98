// Where a software adapter keeps the sprites' records: the cheapest place to read from.

@group(0) @binding(2) var sprite_records: texture_2d<u32>;

fn record_entry(index: u32) -> vec4u {
    return table_entry(sprite_records, index);
}

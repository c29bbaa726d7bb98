// A batch's records in a texture, which every device's vertex shaders can read.

@group(0) @binding(2) var records: texture_2d<u32>;

fn unit_at(offset: u32) -> vec2u {
    let entry = table_entry(records, offset / 2);
    return select(entry.xy, entry.zw, offset % 2 == 1);
}

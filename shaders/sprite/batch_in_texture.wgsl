// A batch's records in a texture, which every device's vertex shaders can read.

@group(0) @binding(2) var records: texture_2d<u32>;

fn record_entry(index: u32) -> vec4u {
    return table_entry(records, index);
}

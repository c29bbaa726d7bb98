// A batch's records in a storage buffer, which is the cheapest place to upload to.

@group(0) @binding(2) var<storage> records: array<vec4u>;

fn record_entry(index: u32) -> vec4u {
    return records[index];
}

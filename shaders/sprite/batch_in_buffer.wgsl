// A batch's records in a storage buffer, which is the cheapest place to upload to.

@group(0) @binding(2) var<storage> records: array<vec2u>;

fn unit_at(offset: u32) -> vec2u {
    return records[offset];
}

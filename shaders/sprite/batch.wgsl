// Reads the records and details of a batch. `record_entry` is in `batch_in_buffer.wgsl` or `batch_in_texture.wgsl`.

// Whether the records are `CompactRecord`s, which take one entry each and not two.
override COMPACT: bool = false;

@group(0) @binding(3) var details: texture_2d<u32>;

fn record_at(index: u32) -> Record {
    if COMPACT {
        let entry = record_entry(index);
        let compact = CompactRecord(bitcast<vec2f>(entry.xy), bitcast<f32>(entry.z), entry.w);
        let transform = array(vec2f(compact.scale, 0.0), vec2f(0.0, compact.scale), compact.origin);
        return Record(transform, compact.serial, 0xffffffff);
    }
    return decode_record(record_entry(index * 2), record_entry(index * 2 + 1));
}

fn detail_at(index: u32) -> Detail {
    return decode_detail(table_entry(details, index * 2), table_entry(details, index * 2 + 1));
}

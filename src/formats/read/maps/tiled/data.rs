//! Decodes a layer's or a chunk's global tile ids, in every encoding and compression.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use crate::error::Cause;
use crate::formats::read::text::Value;

/// Returns no more than `count` ids, and what was wrong with the data, if anything was.
pub(super) fn decode(layer: &Value, data: &Value, count: usize) -> (Vec<u32>, Option<Cause>) {
    let (mut ids, mut fault) = (Vec::new(), None);
    let mut or_empty = |id: Option<u32>| {
        if id.is_none() && fault.is_none() {
            fault = Some(Cause::corrupt("a cell is not a tile's number"));
        }
        id.unwrap_or(0)
    };
    match (data, layer.optional::<&str>("encoding")) {
        // An empty cell in XML is an element with no attribute.
        (Value::List(cells), _) => ids.extend(cells.iter().take(count + 1).map(|cell| match cell {
            Value::Object(_) => or_empty(cell.get("gid").map_or(Some(0), |id| id.read("").ok())),
            _ => or_empty(cell.read("").ok()),
        })),
        (Value::Text(text), Some("base64")) => {
            let mut bytes = Vec::new();
            fault =
                inflate(text, layer.optional("compression").unwrap_or(""), 4 * (count as u64 + 1), &mut bytes).err();
            ids.extend(bytes.as_chunks().0.iter().map(|id| u32::from_le_bytes(*id)));
        }
        (Value::Text(text), None | Some("csv")) => {
            let cells = text.split(|it: char| it == ',' || it.is_whitespace()).filter(|cell| !cell.is_empty());
            ids.extend(cells.take(count + 1).map(|cell| or_empty(cell.parse().ok())));
        }
        (_, encoding) => {
            fault = Some(Cause::unsupported(format!(
                "its data in the encoding {:?} cannot be read",
                encoding.unwrap_or("")
            )))
        }
    }
    let amount = if ids.len() > count { "more".to_owned() } else { ids.len().to_string() };
    let fault = fault.or_else(|| {
        (ids.len() != count).then(|| Cause::corrupt(format!("it has {count} cells, but data for {amount}")))
    });
    ids.truncate(count);
    (ids, fault)
}

/// No more than `limit` bytes are ever inflated.
fn inflate(text: &str, compression: &str, limit: u64, bytes: &mut Vec<u8>) -> Result<(), Cause> {
    let corrupt = |error: &dyn std::fmt::Display| Cause::corrupt(format!("its data cannot be decoded: {error}"));
    let packed =
        STANDARD_PAD_INDIFFERENT.decode(String::from_iter(text.split_whitespace())).map_err(|error| corrupt(&error))?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&*packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&*packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&*packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&*packed).map_err(|error| corrupt(&error))?),
        _ => return Err(Cause::unsupported(format!("the compression {compression:?} is not supported"))),
    };
    reader.take(limit).read_to_end(bytes).map(drop).map_err(|error| corrupt(&error))
}

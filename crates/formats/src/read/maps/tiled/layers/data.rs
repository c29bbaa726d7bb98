//! Decodes a layer's or a chunk's global tile ids, in every encoding and compression.

use std::fmt::Display;
use std::io::{Cursor, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use crate::error::Cause;
use crate::read::text::Value;

/// Gives the ids a few at a time, so that no more is ever inflated than is asked for.
pub(super) struct Decoder<'a> {
    source: Source<'a>,
    ids: Vec<u32>,
    bytes: Vec<u8>,
    /// How many ids it has given.
    count: usize,
    /// The first thing that was wrong with the data.
    fault: Option<Cause>,
}

enum Source<'a> {
    /// `None` is for a cell that is not a number.
    Numbers(Box<dyn Iterator<Item = Option<u32>> + 'a>),
    Bytes(Box<dyn Read>),
}

impl<'a> Decoder<'a> {
    pub fn new(layer: &Value, data: &'a Value) -> Self {
        let (source, fault) = match source(layer, data) {
            Ok(source) => (source, None),
            Err(cause) => (Source::nothing(), Some(cause)),
        };
        Self { source, ids: Vec::new(), bytes: Vec::new(), count: 0, fault }
    }

    /// The next `count` ids, or as many as are left. A bad one is 0.
    pub fn next(&mut self, count: usize) -> &[u32] {
        self.ids.clear();
        match &mut self.source {
            Source::Numbers(numbers) => {
                for id in numbers.take(count) {
                    if id.is_none() {
                        self.fault.get_or_insert_with(|| Cause::corrupt("a cell is not a tile's number"));
                    }
                    self.ids.push(id.unwrap_or(0));
                }
            }
            Source::Bytes(reader) => {
                self.bytes.clear();
                if let Err(error) = reader.take(4 * count as u64).read_to_end(&mut self.bytes) {
                    self.fault.get_or_insert(undecodable(error));
                    self.source = Source::nothing();
                }
                self.ids.extend(self.bytes.as_chunks().0.iter().map(|id| u32::from_le_bytes(*id)));
            }
        }
        self.count += self.ids.len();
        &self.ids
    }

    /// What was wrong with the data, if anything was, once `expected` ids have been asked for.
    pub fn finish(mut self, expected: usize) -> Option<Cause> {
        self.next(1);
        if self.fault.is_some() || self.count == expected {
            return self.fault;
        }
        let amount = if self.count > expected { "more".to_owned() } else { self.count.to_string() };
        Some(Cause::corrupt(format!("it has {expected} cells, but data for {amount}")))
    }
}

impl Source<'_> {
    fn nothing() -> Self {
        Self::Numbers(Box::new(std::iter::empty()))
    }
}

fn source<'a>(layer: &Value, data: &'a Value) -> Result<Source<'a>, Cause> {
    Ok(match (data, layer.optional::<&str>("encoding")) {
        (Value::List(cells), _) => Source::Numbers(Box::new(cells.iter().map(|cell| match cell {
            // An empty cell in XML is an element with no attribute.
            Value::Object(_) => cell.get("gid").map_or(Some(0), |id| id.read("").ok()),
            _ => cell.read("").ok(),
        }))),
        (Value::Text(text), Some("base64")) => {
            Source::Bytes(inflate(text, layer.optional("compression").unwrap_or(""))?)
        }
        (Value::Text(text), None | Some("csv")) => {
            let cells =
                text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|cell| !cell.is_empty());
            Source::Numbers(Box::new(cells.map(|cell| cell.parse().ok())))
        }
        (_, encoding) => {
            let encoding = encoding.unwrap_or("");
            return Err(Cause::unsupported(format!("its data in the encoding {encoding:?} cannot be read")));
        }
    })
}

fn inflate(text: &str, compression: &str) -> Result<Box<dyn Read>, Cause> {
    let packed = STANDARD_PAD_INDIFFERENT.decode(text.split_whitespace().collect::<String>());
    let packed = Cursor::new(packed.map_err(undecodable)?);
    Ok(match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(undecodable)?),
        _ => return Err(Cause::unsupported(format!("the compression {compression:?} is not supported"))),
    })
}

fn undecodable(error: impl Display) -> Cause {
    Cause::corrupt(format!("its data cannot be decoded: {error}"))
}

//! Parses the three forms of a BMFont `.fnt`, which have the same entries.

use super::Syntax;
use crate::error::{Cause, Result};
use crate::files::{InputFile, TRUNCATED};
use crate::read::job::Job;
use crate::read::text::{Member, Value, xml};

#[derive(Default)]
pub(super) struct Description {
    pub size: i32,
    pub line_height: i32,
    pub base: i32,
    pub is_packed: bool,
    /// Each page's id and file name.
    pub pages: Vec<(u32, String)>,
    pub chars: Vec<Char>,
    /// Two characters, and the change to the distance between them.
    pub kernings: Vec<[i32; 3]>,
}

pub(super) struct Char {
    /// It is -1 for the glyph that stands for missing ones.
    pub id: i32,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    pub offset: [i32; 2],
    pub advance: i32,
    pub page: u32,
    pub channel: u32,
}

pub(super) fn parse(job: &mut Job, file: &InputFile, bytes: &[u8], syntax: Syntax) -> Result<Description> {
    let mut font = Description::default();
    let mut add = |job: &mut Job, tag: &str, entry: &Value| {
        let added = font.add(tag, entry).map_err(|cause| file.error(cause.prefixed(format!("a {tag} entry: "))));
        job.forgive(added).map(drop)
    };
    match syntax {
        Syntax::Binary => font = parse_binary(&bytes[b"BMF".len()..]).map_err(|cause| file.error(cause))?,
        Syntax::Xml => {
            let xml::Document { root, fault } = xml::parse(&job.read_text(file)?).map_err(|cause| file.error(cause))?;
            if let Some(cause) = fault {
                job.warnings.lose(file.error(cause), "the characters before that are read");
            }
            for element in root.descendants() {
                add(job, &element.name, &element.attributes)?;
            }
        }
        Syntax::Text => {
            for line in job.read_text(file)?.split(['\n', '\r']) {
                let (tag, entry) = parse_line(line);
                add(job, tag, &entry)?;
            }
        }
    }
    if font.line_height <= 0 {
        return Err(job.warnings.first_loss().unwrap_or_else(|| file.error(Cause::corrupt("it has no lineHeight"))));
    }
    Ok(font)
}

/// A tag, and then `key=value` pairs whose values may be quoted.
fn parse_line(line: &str) -> (&str, Value) {
    let (tag, mut rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line, ""));
    let mut members = Vec::new();
    while let Some((key, after)) = rest.split_once('=') {
        let after = after.trim_start();
        let split = match after.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"'),
            None => after.split_once(char::is_whitespace),
        };
        let (value, later) = split.unwrap_or((after, ""));
        members.push(Member::new(key.split_whitespace().next_back().unwrap_or_default(), Value::untyped(value)));
        rest = later;
    }
    (tag, Value::Object(members))
}

impl Description {
    fn add(&mut self, tag: &str, entry: &Value) -> Result<(), Cause> {
        // A code point is read as `f64`, since reading an `i32` applies the range limit for pixels.
        let code = |key| entry.required::<f64>(key).map(|code| code as i32);
        match &*tag.to_ascii_lowercase() {
            "info" => self.size = entry.optional("size").unwrap_or(0),
            "common" => {
                self.line_height = entry.required("lineHeight")?;
                self.base = entry.optional("base").unwrap_or(self.line_height);
                self.is_packed = entry.optional("packed") == Some(true);
            }
            "page" => self.pages.push((entry.optional("id").unwrap_or(0), entry.required("file")?)),
            "char" => self.chars.push(Char {
                id: code("id")?,
                x: entry.required("x")?,
                y: entry.required("y")?,
                width: entry.required("width")?,
                height: entry.required("height")?,
                offset: ["xoffset", "yoffset"].map(|key| entry.optional(key).unwrap_or(0)),
                advance: entry.required("xadvance")?,
                page: entry.optional("page").unwrap_or(0),
                channel: entry.optional("chnl").unwrap_or(15),
            }),
            "kerning" => self.kernings.push([code("first")?, code("second")?, entry.required("amount")?]),
            _ => {}
        }
        Ok(())
    }
}

/// A version, and then blocks that each have a type and a length. Numbers are little-endian.
fn parse_binary(bytes: &[u8]) -> Result<Description, Cause> {
    let mut rest =
        bytes.strip_prefix(&[3]).ok_or_else(|| Cause::unsupported("only version 3 of binary BMFont is read"))?;
    let short = |bytes: &[u8], at: usize| i32::from(i16::from_le_bytes([bytes[at], bytes[at + 1]]));
    let word = |bytes: &[u8], at: usize| u32::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    let long = |bytes: &[u8], at: usize| (word(bytes, at) | word(bytes, at + 2) << 16).cast_signed();
    let mut font = Description::default();
    while !rest.is_empty() {
        let header = rest.split_off(..5).ok_or_else(|| Cause::corrupt(TRUNCATED))?;
        let block =
            rest.split_off(..long(header, 1).cast_unsigned() as usize).ok_or_else(|| Cause::corrupt(TRUNCATED))?;
        match (header[0], block.len()) {
            (1, 2..) => font.size = short(block, 0),
            // Writers disagree on whether the `packed` flag is the lowest or the highest bit.
            (2, 11..) => {
                font.line_height = short(block, 0);
                font.base = short(block, 2);
                font.is_packed = block[10] & 0x81 != 0;
            }
            (3, _) => {
                let names = block.split(|byte| *byte == 0).filter(|name| !name.is_empty());
                font.pages = (0..).zip(names.map(|name| String::from_utf8_lossy(name).into_owned())).collect();
            }
            (4, _) => font.chars.extend(block.chunks_exact(20).map(|record| Char {
                id: long(record, 0),
                x: word(record, 4),
                y: word(record, 6),
                width: word(record, 8),
                height: word(record, 10),
                offset: [short(record, 12), short(record, 14)],
                advance: short(record, 16),
                page: record[18].into(),
                channel: record[19].into(),
            })),
            (5, _) => font
                .kernings
                .extend(block.chunks_exact(10).map(|record| [long(record, 0), long(record, 4), short(record, 8)])),
            _ => {}
        }
    }
    Ok(font)
}

//! Parses the XML of Starling and Sparrow.

use std::collections::HashMap;

use glam::{BVec2, IVec2, Vec2};
use roxmltree::{Document, Node, ParsingOptions};

use super::page::Page;
use super::region::Region;
use crate::error::Cause;
use crate::formats::files::{InputFile, TRUNCATED};
use crate::formats::names::split_number;
use crate::formats::read::text::{self, MAX_NESTING};
use crate::sheet::check_count;

/// The parser's time is quadratic in the attributes of one element.
const MAX_ATTRIBUTES: usize = 128;

pub(super) fn parse(file: &InputFile, text: &str) -> Result<Page, Cause> {
    check_limits(text)?;
    // Entities could hide any amount of nesting, and no packer writes them.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    let document = Document::parse_with_options(text.trim_start(), options).map_err(xml_error)?;
    let has_tag = |node: &Node<'_, '_>, name: &str| node.tag_name().name().eq_ignore_ascii_case(name);
    let root = document.root_element();
    if !has_tag(&root, "TextureAtlas") || !root.descendants().any(|node| has_tag(&node, "SubTexture")) {
        return Err(Cause::unsupported(
            "it is XML, but not Starling's: it has no <TextureAtlas> with <SubTexture>s in it",
        ));
    }
    let mut page = Page::new(file, attribute(root, "imagePath").unwrap_or_default().to_owned());
    let size = pixels(root, "width").ok().flatten().zip(pixels(root, "height").ok().flatten());
    page.size = size.map(|size| IVec2::from(size).max(IVec2::ZERO).as_uvec2());
    // A pivot is written once, and applies to the later frames of its series.
    let mut pivots: HashMap<String, Vec2> = HashMap::new();
    for (index, node) in root.descendants().filter(|node| has_tag(node, "SubTexture")).enumerate() {
        let name = attribute(node, "name").map_or_else(|| index.to_string(), str::to_owned);
        let mut region = region(name.clone(), node).map_err(|cause| cause.prefixed(format!("the frame {name:?}: ")))?;
        if let Some((series, ..)) = split_number(&name) {
            pivots.extend(region.pivot.map(|pivot| (series.to_owned(), pivot)));
            region.pivot = pivots.get(series).copied();
        }
        page.regions.push(region);
    }
    Ok(page)
}

fn xml_error(error: roxmltree::Error) -> Cause {
    let cause = match &error {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => Cause::corrupt(TRUNCATED),
        roxmltree::Error::DtdDetected => Cause::unsupported(format!("it is not valid XML: {error}")),
        other => Cause::corrupt(format!("it is not valid XML: {other}")),
    };
    cause.with_source(error)
}

/// A quick scan that checks the limits first, since parsing a huge file is slow.
fn check_limits(text: &str) -> Result<(), Cause> {
    let (mut depth, mut frames, mut rest) = (0usize, 0, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let skipped =
            [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter().find(|(open, _)| tag.starts_with(open));
        if let Some((open, close)) = skipped {
            rest = tag[open.len()..].split_once(close).map_or("", |(_, after)| after);
            continue;
        }
        // Each kind of tag must end where the parser ends it, or a stray quote could hide what follows.
        let (mut quote, mut attributes, is_doctype) = (None, 0, tag.starts_with("!DOCTYPE"));
        let end = tag.bytes().position(|byte| {
            if matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte) {
                attributes += usize::from(quote.is_none());
                quote = quote.xor(Some(byte));
            }
            match (is_doctype, tag.starts_with('!')) {
                (true, _) => matches!(byte, b'>' | b'[') && quote.is_none(),
                (_, true) => byte == b'>',
                _ => byte == b'>' && quote.is_none(),
            }
        });
        if attributes > MAX_ATTRIBUTES {
            return Err(Cause::past_limit(format!(
                "an element has {attributes} attributes, over the limit of {MAX_ATTRIBUTES}"
            )));
        }
        let Some(end) = end else { break };
        depth = match tag.as_bytes()[..end] {
            [b'/', ..] => depth.saturating_sub(1),
            [b'!', ..] | [.., b'/'] => depth,
            _ => depth + 1,
        };
        if depth > MAX_NESTING {
            return Err(Cause::past_limit(format!("it nests deeper than the limit of {MAX_NESTING}")));
        }
        let name = tag.as_bytes().split(|byte| byte.is_ascii_whitespace() || b"/>".contains(byte)).next();
        frames += usize::from(name.is_some_and(|name| name.eq_ignore_ascii_case(b"SubTexture")));
        check_count(frames)?;
        rest = &tag[end..];
    }
    Ok(())
}

fn attribute<'t>(node: Node<'t, '_>, name: &str) -> Option<&'t str> {
    node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name)).map(|attribute| attribute.value())
}

fn value<T>(node: Node<'_, '_>, name: &str, expected: &str, read: fn(&str) -> Option<T>) -> Result<Option<T>, Cause> {
    let given = attribute(node, name).filter(|text| !text.trim().is_empty());
    given
        .map(|text| read(text).ok_or_else(|| Cause::corrupt(format!("{name} is {text:?}, but must be {expected}"))))
        .transpose()
}

fn pixels(node: Node<'_, '_>, name: &str) -> Result<Option<i32>, Cause> {
    value(node, name, "a number of pixels", |text| text::pixels(text::number(text)?))
}

fn region(name: String, node: Node<'_, '_>) -> Result<Region, Cause> {
    let pair = |x, y| Ok::<_, Cause>(IVec2::new(pixels(node, x)?.unwrap_or(0), pixels(node, y)?.unwrap_or(0)));
    let side = |long, short| {
        pixels(node, long)?.or(pixels(node, short)?).ok_or_else(|| Cause::corrupt(format!("{long} is missing")))
    };
    let flag = |name| Ok::<_, Cause>(value(node, name, "true or false", text::boolean)? == Some(true));
    let stored = IVec2::new(side("width", "w")?, side("height", "h")?);
    let frame = (pair("frameX", "frameY")?, pair("frameWidth", "frameHeight")?);
    let mut region = Region::starling(name, pair("x", "y")?, (stored, flag("rotated")?), frame);
    region.flip = BVec2::new(flag("flipX")?, flag("flipY")?);
    let pivot = |name| value(node, name, "a number", |text| text::number(text).filter(|at| at.abs() < 1e8));
    let (x, y) = (pivot("pivotX")?, pivot("pivotY")?);
    region.pivot = x.or(y).map(|_| Vec2::new(x.unwrap_or(0.0) as f32, y.unwrap_or(0.0) as f32));
    Ok(region)
}

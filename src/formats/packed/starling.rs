//! The XML of Starling and Sparrow.

use std::collections::HashMap;

use glam::{BVec2, IVec2, Vec2};
use roxmltree::{Document, Node, ParsingOptions};

use super::Page;
use super::region::Region;
use crate::formats::file::{CUT_SHORT, File};
use crate::formats::names::numbered;
use crate::formats::text::{self, MAX_NESTING};
use crate::sheet::check_count;

/// The parser compares each attribute of an element with all the others.
const MAX_ATTRIBUTES: usize = 128;

pub(super) fn parse<'a>(file: &File<'a>, text: &str) -> Result<Page<'a>, String> {
    check_limits(text)?;
    // Entities could hide any amount of nesting, and no packer writes them.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    let document = Document::parse_with_options(text.trim_start(), options).map_err(|cause| match cause {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => CUT_SHORT.to_owned(),
        other => format!("it is not valid XML: {other}"),
    })?;
    let is = |node: &Node<'_, '_>, name: &str| node.tag_name().name().eq_ignore_ascii_case(name);
    let root = document.root_element();
    if !is(&root, "TextureAtlas") || !root.descendants().any(|node| is(&node, "SubTexture")) {
        return Err("it is XML, but not Starling's: it has no <TextureAtlas> with <SubTexture>s in it".to_owned());
    }
    let mut page = Page::new(file, attribute(root, "imagePath").unwrap_or_default().to_owned());
    let size = pixels(root, "width").ok().flatten().zip(pixels(root, "height").ok().flatten());
    page.size = size.map(|size| IVec2::from(size).max(IVec2::ZERO).as_uvec2());
    // A pivot is written once, and holds for the later frames of its series.
    let mut pivots: HashMap<String, Vec2> = HashMap::new();
    for (index, node) in root.descendants().filter(|node| is(node, "SubTexture")).enumerate() {
        let name = attribute(node, "name").map_or_else(|| index.to_string(), str::to_owned);
        let mut region = region(name.clone(), node).map_err(|cause| format!("the frame {name:?}: {cause}"))?;
        if let Some((series, ..)) = numbered(&name) {
            pivots.extend(region.pivot.map(|pivot| (series.to_owned(), pivot)));
            region.pivot = pivots.get(series).copied();
        }
        page.regions.push(region);
    }
    Ok(page)
}

/// Parsing a vast file is slow, so this is asked first.
fn check_limits(text: &str) -> Result<(), String> {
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
        let end = tag.bytes().position(|letter| {
            if matches!(letter, b'"' | b'\'') && quote.is_none_or(|open| open == letter) {
                attributes += usize::from(quote.is_none());
                quote = quote.xor(Some(letter));
            }
            match (is_doctype, tag.starts_with('!')) {
                (true, _) => matches!(letter, b'>' | b'[') && quote.is_none(),
                (_, true) => letter == b'>',
                _ => letter == b'>' && quote.is_none(),
            }
        });
        if attributes > MAX_ATTRIBUTES {
            return Err(format!("an element has {attributes} attributes, over the limit of {MAX_ATTRIBUTES}"));
        }
        let Some(end) = end else { break };
        depth = match tag.as_bytes()[..end] {
            [b'/', ..] => depth.saturating_sub(1),
            [b'!', ..] | [.., b'/'] => depth,
            _ => depth + 1,
        };
        if depth > MAX_NESTING {
            return Err(format!("it nests deeper than the limit of {MAX_NESTING}"));
        }
        let name = tag.as_bytes().split(|letter| letter.is_ascii_whitespace() || b"/>".contains(letter)).next();
        frames += usize::from(name.is_some_and(|name| name.eq_ignore_ascii_case(b"SubTexture")));
        check_count(frames)?;
        rest = &tag[end..];
    }
    Ok(())
}

fn attribute<'t>(node: Node<'t, '_>, name: &str) -> Option<&'t str> {
    node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name)).map(|attribute| attribute.value())
}

fn value<T>(node: Node<'_, '_>, name: &str, expected: &str, read: fn(&str) -> Option<T>) -> Result<Option<T>, String> {
    let given = attribute(node, name).filter(|text| !text.trim().is_empty());
    given.map(|text| read(text).ok_or_else(|| format!("{name} is {text:?}, but must be {expected}"))).transpose()
}

fn pixels(node: Node<'_, '_>, name: &str) -> Result<Option<i32>, String> {
    value(node, name, "a number of pixels", |text| text::pixels(text::number(text)?))
}

fn region(name: String, node: Node<'_, '_>) -> Result<Region, String> {
    let pair = |x, y| Ok::<_, String>(IVec2::new(pixels(node, x)?.unwrap_or(0), pixels(node, y)?.unwrap_or(0)));
    let side = |long, short| pixels(node, long)?.or(pixels(node, short)?).ok_or_else(|| format!("{long} is missing"));
    let flag = |name| Ok::<_, String>(value(node, name, "true or false", text::boolean)? == Some(true));
    let stored = IVec2::new(side("width", "w")?, side("height", "h")?);
    let frame = (pair("frameX", "frameY")?, pair("frameWidth", "frameHeight")?);
    let mut region = Region::starling(name, pair("x", "y")?, (stored, flag("rotated")?), frame);
    region.flip = BVec2::new(flag("flipX")?, flag("flipY")?);
    let pivot = |name| value(node, name, "a number", |text| text::number(text).filter(|at| at.abs() < 1e8));
    let (x, y) = (pivot("pivotX")?, pivot("pivotY")?);
    region.pivot = x.or(y).map(|_| Vec2::new(x.unwrap_or(0.0) as f32, y.unwrap_or(0.0) as f32));
    Ok(region)
}

//! Tells whether a file is a map, from its name and its first bytes.

use crate::names::has_extension;
use crate::read::text;

/// Keys that only a map has.
const MAP_KEYS: [&str; 7] =
    ["tiledversion", "infinite", "nextobjectid", "jsonVersion", "defaultGridSize", "worldLayout", "layerInstances"];

/// Whether a file with this name and these first bytes is a map.
pub fn is_map(name: &str, head: &[u8]) -> bool {
    let text = text::decode(head).0;
    if has_extension(name, &["tmx", "tmj", "ldtk", "ldtkl"]) {
        return ["<", "{", "//", "/*"].iter().any(|start| text.trim_start().starts_with(start));
    }
    match without_leading_comments(&text).chars().next() {
        Some('<') => text.contains("<map ") && text.contains("tilewidth"),
        Some('{') => is_json_map(&text),
        _ => false,
    }
}

fn is_json_map(text: &str) -> bool {
    let has = |word: &str| text.contains(&format!("\"{word}\""));
    let position = |key: &str| {
        let quoted = format!("\"{key}\"");
        let mut starts = text.match_indices(&quoted).map(|(start, _)| start);
        starts.find(|start| text[start + quoted.len()..].trim_start().starts_with(':'))
    };
    // An atlas may have any key among its frames' names, and a map may have an atlas's keys among its properties.
    let atlas_start = ["frames", "meta"].into_iter().filter_map(position).min();
    let map_start = MAP_KEYS.into_iter().filter_map(position).min();
    if let Some(atlas_start) = atlas_start {
        return map_start.is_some_and(|map_start| map_start < atlas_start);
    }
    map_start.is_some()
        || has("tilelayer")
        || has("LDtk Project JSON")
        || (has("layers") && has("height") && has("data"))
        || (has("defs") && ["layers", "tilesets", "entities"].into_iter().any(has))
}

fn without_leading_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    loop {
        let end = match rest.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return rest,
        };
        rest = rest[2..].split_once(end).map_or("", |(_, after)| after).trim_start();
    }
}

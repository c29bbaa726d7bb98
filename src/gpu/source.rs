//! Putting the sprite shaders together.

use std::collections::HashSet;

use super::table::Home;

/// What the shaders' own names begin with once they are put together. A material shares their
/// module, so without it every name that they gain could break one.
pub(super) const PREFIX: &str = "kineograph_";
/// What a material may use.
const OFFERED: [&str; 2] = ["Fragment", "frame_color"];

fn parts(records: Home) -> [&'static str; 4] {
    let records = match records {
        Home::Texture => include_str!("../../shaders/records_in_texture.wgsl"),
        Home::Buffer => include_str!("../../shaders/records_in_buffer.wgsl"),
    };
    let [sprite, tables] = [include_str!("../../shaders/sprite.wgsl"), include_str!("../../shaders/tables.wgsl")];
    [sprite, tables, records, include_str!("../../shaders/color.wgsl")]
}

pub(super) fn plain(records: Home) -> String {
    prefixed(&parts(records).concat())
}

/// The shader for any sprite, around a material's source. That comes first, to keep its line numbers.
pub(super) fn detailed(records: Home, material: Option<&str>) -> String {
    let material = material.unwrap_or("fn shade(fragment: Fragment) -> vec4f { return fragment.color; }");
    let own = [include_str!("../../shaders/sprite_detailed.wgsl"), &parts(records).concat()].concat();
    [material, "\n", &prefixed(&own)].concat()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Renames what `wgsl` declares at the start of a line.
fn prefixed(wgsl: &str) -> String {
    let declared = wgsl.lines().filter(|line| !line.starts_with([' ', '/'])).filter_map(|line| {
        let is_keyword =
            |word: &str| ["fn", "struct", "const", "override", "var"].contains(&word) || word.starts_with("var<");
        line.split(' ').skip_while(|word| !is_keyword(word)).nth(1)?.split(|letter| !is_in_word(letter)).next()
    });
    let declared: HashSet<&str> = declared.filter(|name| !OFFERED.contains(name)).collect();
    let pieces = wgsl.split_inclusive(|letter| !is_in_word(letter));
    let is_declared = |piece: &str| declared.contains(piece.trim_end_matches(|letter| !is_in_word(letter)));
    pieces.flat_map(|piece| [if is_declared(piece) { PREFIX } else { "" }, piece]).collect()
}

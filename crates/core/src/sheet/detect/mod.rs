//! Finds the sprites of a sheet that has no metadata.
//!
//! Each axis is solved on its own: `split` lists the ways to divide it, and `score` rates them from the sums in
//! `profile`. The best of each axis are then rated in pairs. Leaving the picture whole competes like any other grid.

mod background;
mod islands;
mod name;
mod profile;
mod score;
mod split;

use glam::UVec2;
use image::RgbaImage;

pub(super) use background::Background;
pub(super) use islands::islands;
use name::Hint;
use profile::Profile;
use score::Candidate;
use split::Split;

/// How many of each axis's best splits are paired up.
const SHORTLIST: usize = 32;

/// A grid of equal cells, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub cell: UVec2,
    /// The top left corner of the first cell.
    pub offset: UVec2,
    pub spacing: UVec2,
    /// Columns and rows, including empty ones.
    pub count: UVec2,
}

/// The grid of a sheet, or `None` for a picture of one thing. `name` is the file's name, without its folder.
pub(super) fn grid(image: &RgbaImage, name: &str) -> Option<Layout> {
    let axes = Profile::both(image, Background::of(image)).map(|profile| ranked(&profile));
    // The size of the whole image says nothing about its cells.
    let whole = Hint::Cell([image.width() as usize, image.height() as usize]);
    let named = Hint::all(name).into_iter().filter(|&hint| hint != whole).filter_map(|hint| {
        let (score, splits) = best_pair(&axes, |axis, split| hint.allows(axis, split))?;
        Some((score + hint.bonus(), splits))
    });
    let (_, splits) = named.chain(best_pair(&axes, |_, _| true)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let both = |value: fn(Split) -> usize| UVec2::from(splits.map(|split| value(split) as u32));
    let count = both(|split| split.count);
    let cell = both(|split| split.cell);
    let offset = both(|split| split.margin);
    let spacing = both(|split| split.spacing);
    (count != UVec2::ONE).then_some(Layout { cell, offset, spacing, count })
}

/// The splits of one axis, best first. A blank image has none.
fn ranked(profile: &Profile) -> Vec<Candidate> {
    let mut candidates: Vec<_> =
        Split::all(&profile.lines).filter_map(|split| Candidate::new(profile, split)).collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates
}

/// The best grid that is made of allowed splits, and its score.
fn best_pair(axes: &[Vec<Candidate>; 2], allows: impl Fn(usize, Split) -> bool) -> Option<(f32, [Split; 2])> {
    let [columns, rows] = [0, 1].map(|axis| {
        let allowed = axes[axis].iter().filter(|candidate| allows(axis, candidate.split));
        allowed.take(SHORTLIST).collect::<Vec<_>>()
    });
    let pairs = columns.iter().flat_map(|x| rows.iter().map(move |y| (x.score_with(y), [x.split, y.split])));
    pairs.max_by(|a, b| a.0.total_cmp(&b.0))
}

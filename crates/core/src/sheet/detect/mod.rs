//! Finds the sprites of a sheet that has no metadata.
//!
//! Each axis is solved on its own: `profile` sums the pixels along it, `split` lists the ways to divide it, `axis`
//! measures each way, and `axis_cues` rates it. The best splits of the two axes are then rated together by `pair_cues`.
//! `score` adds the cues up with the table in `weights`. Leaving the picture whole competes like any other grid.
//!
//! The background is transparency, or else the commonest colour of the border. Cuts should cross background or a seam
//! of colour, the picture should repeat at their pitch, and each cell should hold one thing near its middle.

mod axis;
mod axis_cues;
mod background;
pub mod fitting;
mod islands;
mod math;
mod name;
mod pair_cues;
mod profile;
mod score;
mod split;
mod weights;

use glam::UVec2;
use image::RgbaImage;

use axis::Axis;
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
pub struct Layout {
    /// The size of a cell.
    pub cell: UVec2,
    /// The top left corner of the first cell.
    pub offset: UVec2,
    /// The gap between columns, and between rows.
    pub spacing: UVec2,
    /// Columns and rows, including empty ones.
    pub count: UVec2,
}

impl Layout {
    fn new(splits: [Split; 2]) -> Self {
        let both = |value: fn(Split) -> usize| UVec2::from(splits.map(|split| value(split) as u32));
        Self {
            cell: both(|split| split.cell),
            offset: both(|split| split.margin),
            spacing: both(|split| split.spacing),
            count: both(|split| split.count),
        }
    }
}

/// A split of each axis, and the score of the grid that they make.
struct Scored {
    splits: [Split; 2],
    score: f32,
}

/// The grid of a sheet, or `None` for a picture of one thing. `name` is the file's name, without its folder.
pub(super) fn grid(image: &RgbaImage, name: &str) -> Option<Layout> {
    let axes = Profile::both(image, Background::of(image)).map(|profile| ranked(&profile));
    // A name that gives the size of the whole image says nothing about its cells.
    let whole = Hint::Cell([image.width() as usize, image.height() as usize]);
    let named = Hint::all(name).into_iter().filter(|&hint| hint != whole).filter_map(|hint| {
        let mut grid = best_pair(&axes, |axis, split| hint.allows(axis, split))?;
        grid.score += hint.bonus();
        Some(grid)
    });
    let unnamed = best_pair(&axes, |_, _| true);
    let layout = Layout::new(best(named.chain(unnamed))?.splits);
    (layout.count != UVec2::ONE).then_some(layout)
}

/// The splits of one axis, best first. A blank image has none.
fn ranked(profile: &Profile) -> Vec<Candidate> {
    let mut candidates: Vec<_> = Axis::all(profile).map(|axis| Candidate::new(&axis)).collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates
}

/// The best grid that is made of allowed splits.
fn best_pair(axes: &[Vec<Candidate>; 2], allows: impl Fn(usize, Split) -> bool) -> Option<Scored> {
    let shortlist = |axis: usize| {
        let allowed = axes[axis].iter().filter(|candidate| allows(axis, candidate.summary.split));
        allowed.take(SHORTLIST).collect::<Vec<_>>()
    };
    let columns = shortlist(0);
    let rows = shortlist(1);
    let pair =
        |x: &Candidate, y: &Candidate| Scored { splits: [x.summary.split, y.summary.split], score: x.score_with(y) };
    best(columns.iter().flat_map(|x| rows.iter().map(|y| pair(x, y))))
}

fn best(grids: impl Iterator<Item = Scored>) -> Option<Scored> {
    grids.max_by(|a, b| a.score.total_cmp(&b.score))
}

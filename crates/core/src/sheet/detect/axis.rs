//! Measures the cells and the cuts of one split, for the cues to read.

use super::math::{contrast, mean};
use super::profile::{Line, Profile};
use super::split::Split;

/// One split of a profile, with its measurements.
pub(super) struct Axis<'a> {
    pub profile: &'a Profile,
    pub split: Split,
    /// `None` for an empty cell.
    pub cells: Vec<Option<Content>>,
    /// The number of cells up to and including the last one with ink.
    pub used: usize,
    pub cuts: Vec<Cut>,
    pub gutter: Gutter,
    /// The weight of evidence in the cuts, which grows as the logarithm of their number.
    pub support: f32,
    pub summary: Summary,
}

/// What the margin and the spacing hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gutter {
    /// Only background, or there is no margin or spacing.
    Clear,
    /// Copies of each cell's first and last lines.
    Extruded,
    /// Grid lines.
    Ruled,
}

/// The measurements that are kept for the cues that compare columns with rows.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub split: Split,
    /// The number of cells with ink.
    pub filled: usize,
    /// From 0 to 1, how little ink the cuts cross.
    pub clearance: f32,
    /// Whether ink reaches both ends of the cell, as it does when frames are trimmed to their common bounds.
    pub is_tight: bool,
    /// Whether larger cells with no gutters, and one spare pixel at the end, would explain the picture as well.
    pub may_be_spare_pixel: bool,
}

impl<'a> Axis<'a> {
    /// Every split of the profile that has ink in a cell. A blank image has none.
    pub fn all(profile: &'a Profile) -> impl Iterator<Item = Self> {
        Split::all(&profile.lines).filter_map(|split| Self::new(profile, split))
    }

    fn new(profile: &'a Profile, split: Split) -> Option<Self> {
        let lines = &profile.lines;
        let cells: Vec<_> = split.cells().map(|cell| Content::of(&lines[cell])).collect();
        let used = cells.iter().rposition(Option::is_some)? + 1;
        let gutter = Gutter::of(lines, split);
        let cuts = cells.windows(2).zip(split.cells()).filter_map(|(pair, cell)| {
            let crossing = match split.spacing {
                0 => lines[cell.end],
                _ if gutter == Gutter::Extruded => lines[cell.end + split.margin],
                _ => Line::default(),
            };
            Some(Cut::new(pair[0].as_ref()?, pair[1].as_ref()?, crossing))
        });
        let cuts: Vec<_> = cuts.collect();
        let support = (cuts.len() as f32).ln_1p();

        let filled = || cells.iter().flatten();
        let is_tight = filled().any(|cell| cell.start == 0) && filled().any(|cell| cell.end == split.cell);
        let is_usual_layout = split.margin == 1 && split.cell.is_multiple_of(4);
        let is_gutter_likely = gutter != Gutter::Clear || is_tight || is_usual_layout;
        let summary = Summary {
            split,
            filled: filled().count(),
            clearance: mean(&cuts, |cut| 1.0 - cut.contact.sqrt()),
            is_tight,
            may_be_spare_pixel: 2 * split.margin == split.spacing + 1 && !is_gutter_likely,
        };
        Some(Self { profile, split, cells, used, cuts, gutter, support, summary })
    }

    /// The cells with ink.
    pub fn filled(&self) -> impl Iterator<Item = &Content> {
        self.cells.iter().flatten()
    }

    /// Whether there are several cells.
    pub fn is_divided(&self) -> bool {
        self.split.count > 1
    }

    /// From -1 to 1, how well the picture matches a copy shifted by `lag`. It is 0 unless the axis is divided.
    pub fn repeat(&self, lag: usize) -> f32 {
        if self.is_divided() { self.profile.repeats.get(lag).copied().unwrap_or(0.0) } else { 0.0 }
    }
}

impl Gutter {
    fn of(lines: &[Line], split: Split) -> Self {
        let has_ink = split.gutters().any(|gutter| lines[gutter].iter().any(|line| line.ink > 0));
        if !has_ink {
            Self::Clear
        } else if split.is_extruded(lines) {
            Self::Extruded
        } else {
            Self::Ruled
        }
    }
}

/// The ink in one column of cells, or in one row.
pub(super) struct Content {
    /// The first line with ink.
    start: usize,
    /// One past the last line with ink.
    end: usize,
    ink: f32,
    /// The most ink in one line.
    peak: f32,
    /// The sharpest change from one line to the next.
    edge: f32,
    /// The centre of mass, from 0 to 1.
    pub centre: f32,
    /// From 0 to 1, how cleanly the ink would divide into two equal parts.
    pub hollow: f32,
}

impl Content {
    fn of(lines: &[Line]) -> Option<Self> {
        let start = lines.iter().position(|line| line.ink > 0)?;
        let end = lines.iter().rposition(|line| line.ink > 0)? + 1;
        let inked = &lines[start..end];
        let ink = inked.iter().map(|line| u64::from(line.ink)).sum::<u64>() as f32;
        let peak = inked.iter().map(|line| line.ink).max()? as f32;
        let edge = inked.iter().skip(1).map(|line| line.edge).max().unwrap_or(0) as f32;
        let mut before = 0.0;
        let mut hollow = 0.0f32;
        let mut moment = 0.0;
        for (index, line) in (start..).zip(inked) {
            let balance = 2.0 * f32::min(before, ink - before) / ink;
            hollow = hollow.max(balance * (1.0 - 2.0 * line.contact as f32 / peak));
            before += line.ink as f32;
            moment += line.ink as f32 * (index as f32 + 0.5);
        }
        Some(Self { start, end, ink, peak, edge, centre: moment / ink / lines.len() as f32, hollow })
    }
}

/// The boundary between two cells that both hold ink.
pub(super) struct Cut {
    /// From 0 to 1, how much ink runs across it.
    pub contact: f32,
    /// The change of colour across it.
    pub edge: f32,
    /// That change, compared with the sharpest one inside the cells.
    pub seam: f32,
    /// How much the two cells differ in their amount of ink.
    pub imbalance: f32,
    /// How far apart their centres of mass are.
    pub drift: f32,
}

impl Cut {
    fn new(a: &Content, b: &Content, crossing: Line) -> Self {
        let contact = (crossing.contact as f32 / a.peak.min(b.peak)).min(1.0);
        let edge = crossing.edge as f32;
        let seam = contrast(edge, a.edge.max(b.edge)).max(-0.5) * contact.sqrt();
        Self { contact, edge, seam, imbalance: contrast(a.ink, b.ink).abs(), drift: (a.centre - b.centre).abs() }
    }
}

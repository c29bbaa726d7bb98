//! Scores a grid as a weighted sum of cues. A score is a log-likelihood, up to a constant.
//!
//! The weights were fitted together, by softmax regression on sheets and single pictures from open-source games.
//! Changing one cue shifts the best values of the others.

use super::profile::{Line, Profile};
use super::split::Split;

/// Cells smaller than this are rare, and are easily confused with a texture.
const SMALL_CELL: f32 = 16.0;
/// A weaker match of the picture with its shifted copy is chance.
const MIN_REPEAT: f32 = 0.1;

/// A weight, and the value that it multiplies.
type Cue = (f32, f32);

/// A split of one axis, with its score and what it takes to match it with a split of the other.
pub(super) struct Candidate {
    pub split: Split,
    pub score: f32,
    /// Cells that hold any ink.
    filled: usize,
    /// From 0 to 1, how little ink the cuts cross.
    clearance: f32,
    /// Whether ink reaches both ends of the cell, as it does when frames are trimmed to their common bounds.
    is_tight: bool,
    /// Whether it has gutters that add up to one pixel more than its pitches, and nothing speaks for them.
    may_be_spare_pixel: bool,
}

impl Candidate {
    /// `None` if every cell is empty.
    pub fn new(profile: &Profile, split: Split) -> Option<Self> {
        let lines = &profile.lines;
        let cells: Vec<_> = split.cells().map(|cell| Content::of(&lines[cell])).collect();
        let filled = || cells.iter().flatten();
        let used = cells.iter().rposition(Option::is_some)? + 1;
        let is_tight = filled().any(|cell| cell.start == 0) && filled().any(|cell| cell.end == split.cell);

        let has_gutter = split.margin + split.spacing > 0;
        let inked_gutter = split.gutters().any(|gutter| lines[gutter].iter().any(|line| line.ink > 0));
        let is_extruded = inked_gutter && split.is_extruded(lines);
        let is_ruled = inked_gutter && !is_extruded;
        // Flat or scaled-up art has lines that pass for extrusion or for grid lines anywhere.
        let inked = lines.iter().filter(|line| line.ink > 0);
        let copies = if is_extruded { mean(inked, |line| flag(line.edge == 0)) } else { 1.0 };
        let inside = split.cells().flat_map(|cell| &lines[cell]).filter(|line| line.ink > 0);
        let plain = if is_ruled { mean(inside, |line| flag(line.is_plain)) } else { 1.0 };

        let cuts = cells.windows(2).zip(split.cells()).filter_map(|(pair, cell)| {
            let crossing = match split.spacing {
                0 => lines[cell.end],
                _ if is_extruded => lines[cell.end + split.margin],
                _ => Line::default(),
            };
            Some(Cut::new(pair[0].as_ref()?, pair[1].as_ref()?, crossing))
        });
        let cuts: Vec<_> = cuts.collect();
        let support = (cuts.len() as f32).ln_1p();
        let cut_edge = mean(&cuts, |cut| cut.edge);
        let middle_edge = mean(split.cells(), |cell| lines[cell.start + split.cell / 2].edge as f32);
        let contact = mean(&cuts, |cut| cut.contact);
        let clearance = mean(&cuts, |cut| 1.0 - cut.contact.sqrt());

        let pitch = split.pitch();
        let divided = flag(split.count > 1);
        let picture = |lag: usize| divided * profile.repeats.get(lag).unwrap_or(&0.0);
        let peak = picture(pitch) - picture(pitch - 1).max(picture(pitch + 1));

        let score = total(&[
            // Cuts run through background, or else along a sharp change of colour.
            (3.0, mean(&cuts, |cut| flag(cut.contact == 0.0))),
            (-3.0, cuts.iter().fold(0.0, |worst, cut| cut.contact.sqrt().max(worst))),
            (4.4, mean(&cuts, |cut| cut.seam)),
            (3.6, contrast(cut_edge, middle_edge) * contact),
            // The picture repeats at this pitch, and better than a pixel either way.
            (5.3, picture(pitch).max(0.0).powi(2)),
            (4.5, peak.signum() * peak.abs().sqrt()),
            // Many cuts are better evidence than few, unless they cross ink and nothing repeats.
            (0.9, support),
            (-1.6, support * (1.0 - clearance) * flag(picture(pitch) < MIN_REPEAT)),
            // Each cell holds one thing, near its middle, where its neighbour has it too.
            (-4.6, mean(filled(), |cell| cell.hollow)),
            (-6.0, mean(filled(), |cell| cell.hollow) * divided),
            (-9.7, mean(filled(), |cell| (cell.centre - 0.5).abs()) * divided),
            (-9.5, mean(&cuts, |cut| cut.drift) * support),
            // Few columns or rows are empty.
            (-4.4, mean(&cells[..used], |cell| flag(cell.is_none()))),
            (-3.0, (split.count - used) as f32 / split.count as f32),
            // A frame that is nearly empty matches its neighbour badly, which is no fault of the grid.
            (2.9, mean(&cuts, |cut| cut.imbalance)),
            // The cells fill the image, unless it was padded to a power of two.
            (-4.5, flag(split.spare > 0)),
            (2.5, flag(split.spare > 1 && lines.len().is_power_of_two())),
            // Background around a sprite is part of its cell, unless something marks it as a gutter.
            (-2.9, flag(has_gutter)),
            (1.7, flag(has_gutter && is_tight)),
            (-0.6, flag(split.margin > 0 && split.spacing == 2 * split.margin && !is_extruded)),
            (4.9, (1.0 - 2.0 * copies).max(0.0)),
            (-8.7, flag(is_ruled)),
            (6.7, (1.0 - plain).powi(4)),
            // Artists prefer some sizes.
            (1.0, flag(split.cell.is_multiple_of(8) && split.cell < lines.len())),
            (0.9, flag(split.cell.is_power_of_two()) * divided),
            (-8.3, (SMALL_CELL / split.cell as f32).ln().max(0.0) * divided),
        ]);
        let is_marked = inked_gutter || is_tight || (split.margin == 1 && split.cell.is_multiple_of(4));
        let may_be_spare_pixel = 2 * split.margin == split.spacing + 1 && !is_marked;
        Some(Self { split, score, filled: filled().count(), clearance, is_tight, may_be_spare_pixel })
    }

    /// The score of the grid that has these columns and those rows.
    pub fn score_with(&self, rows: &Self) -> f32 {
        let x = self.split;
        let y = rows.split;
        let is_whole = x.count * y.count == 1;
        let is_table = x.count > 1 && y.count > 1;
        let elongation = (x.cell as f32 / y.cell as f32).ln().abs();
        let together = total(&[
            // How common each kind of picture is.
            (2.7, flag(is_whole)),
            (1.3, flag(is_whole && x.cell == y.cell)),
            (0.6, flag(is_table)),
            // It takes two sprites to make a sheet. Not fitted: only a name should overrule this.
            (-15.0, flag(!is_whole && self.filled * rows.filled == 1)),
            // Cells are near square, and strips are mostly horizontal.
            (3.2, flag(x.cell == y.cell)),
            (-2.3, elongation),
            (-2.0, flag(x.count == 1 && y.count > 1)),
            // Both axes were laid out the same way.
            (-9.0, flag(x.margin != y.margin || (is_table && x.spacing != y.spacing))),
            // Not fitted: clear gutters can look the same as larger cells with one spare pixel past them.
            (-4.0, flag(self.may_be_spare_pixel && rows.may_be_spare_pixel)),
            (1.6, flag(!is_whole && self.is_tight && rows.is_tight)),
            (-3.7, flag(is_table) * (self.clearance - rows.clearance).abs()),
        ]);
        self.score + rows.score + together
    }
}

/// The ink in one column of cells, or in one row.
struct Content {
    start: usize,
    end: usize,
    ink: f32,
    /// The most ink in one line.
    peak: f32,
    /// The sharpest change from one line to the next.
    edge: f32,
    /// The centre of mass, from 0 to 1.
    centre: f32,
    /// From 0 to 1, how cleanly it would divide into two equal parts.
    hollow: f32,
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
struct Cut {
    /// From 0 to 1, how much ink runs across it.
    contact: f32,
    /// The change of colour across it.
    edge: f32,
    /// That change, compared with the sharpest one inside the cells.
    seam: f32,
    /// How much the two cells differ in their amount of ink.
    imbalance: f32,
    /// How far apart their centres of mass are.
    drift: f32,
}

impl Cut {
    fn new(a: &Content, b: &Content, crossing: Line) -> Self {
        let contact = (crossing.contact as f32 / a.peak.min(b.peak)).min(1.0);
        let edge = crossing.edge as f32;
        let seam = contrast(edge, a.edge.max(b.edge)).max(-0.5) * contact.sqrt();
        Self { contact, edge, seam, imbalance: contrast(a.ink, b.ink).abs(), drift: (a.centre - b.centre).abs() }
    }
}

fn total(cues: &[Cue]) -> f32 {
    cues.iter().map(|(weight, value)| weight * value).sum()
}

fn flag(condition: bool) -> f32 {
    f32::from(condition)
}

/// From -1 to 1, how much larger `a` is than `b`.
fn contrast(a: f32, b: f32) -> f32 {
    (a - b) / (a + b + 1.0)
}

/// Zero if there are no items.
fn mean<T>(items: impl IntoIterator<Item = T>, value: impl Fn(T) -> f32) -> f32 {
    let (sum, count) = items.into_iter().fold((0.0, 0), |(sum, count), item| (sum + value(item), count + 1));
    sum / count.max(1) as f32
}

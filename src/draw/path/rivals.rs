//! Lists each segment's rivals: the segments of its stroke, besides its neighbours, that may cover the same pixels.

use std::ops::ControlFlow;

use glam::Vec4;

use super::stroke::{POINT_ENTRIES, StrokePoint};
use super::tessellation::{Entry, Request, Tessellation};
use crate::geom::Rect;

/// A segment with more rivals than this lists none, since every pixel of it would have to look at them all.
const MAX_RIVALS: usize = 255;
/// When this many have been found in a path, its other segments list none.
const MAX_TOTAL: usize = 1 << 21;
/// The boxes that each box of the tree holds. Segments in a row are near each other, so the tree needs no sorting.
const FAN_OUT: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Rivals {
    /// The levels of a tree of bounds, from the segments' own up. Any beyond `depth` are spare memory.
    levels: Vec<Vec<Rect>>,
    depth: usize,
    /// The entries of one segment's rivals.
    found: Vec<u32>,
}

impl Rivals {
    /// Adds the lists to the table. The two pieces of each of `seams` are always rivals.
    pub fn list(&mut self, path: &mut Tessellation, mut seams: &[[usize; 2]], request: Request) {
        let mut budget = if request.shows_overlaps { MAX_TOTAL } else { 0 };
        if budget > 0 {
            // Each segment colours pixels up to half a pixel's diagonal away.
            self.build_tree(path.pieces.iter().map(|piece| piece.bounds.grown(0.75 * request.pixel.most)));
        }
        let Tessellation { table, pieces, .. } = path;
        let mut found = std::mem::take(&mut self.found);
        for (index, piece) in pieces.iter().enumerate() {
            found.clear();
            if let Some(&[first, last]) = seams.first() {
                if index == first {
                    found.push(pieces[last].entry);
                } else if index == last {
                    found.push(pieces[first].entry);
                    seams = &seams[1..];
                }
            }
            if budget > 0 && request.view.is_none_or(|view| overlap(view, piece.bounds)) {
                let known = found.len();
                let outcome = self.search(self.depth - 1, 0, self.levels[0][index], &mut |other| {
                    if pieces[other].entry.abs_diff(piece.entry) > POINT_ENTRIES {
                        found.push(pieces[other].entry);
                    }
                    if found.len() > MAX_RIVALS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                budget = budget.saturating_sub(found.len());
                if outcome.is_break() {
                    found.truncate(known);
                }
            }
            if !found.is_empty() {
                let link = (table.len() << 8 | found.len()) as u32;
                let entries = &mut table[piece.entry as usize..][..POINT_ENTRIES as usize];
                bytemuck::cast_slice_mut::<_, StrokePoint>(entries)[0].rivals = link;
                found.resize(found.len().next_multiple_of(4), 0);
                table.extend_from_slice(bytemuck::cast_slice::<_, Entry>(&found));
            }
        }
        self.found = found;
    }

    fn build_tree(&mut self, bounds: impl Iterator<Item = Rect>) {
        // Enough for the most points that a path may have.
        self.levels.resize(7, Vec::new());
        self.levels[0].clear();
        self.levels[0].extend(bounds);
        self.depth = 1;
        while let [.., lower, upper] = &mut self.levels[..=self.depth]
            && lower.len() > FAN_OUT
        {
            upper.clear();
            upper.extend(lower.chunks(FAN_OUT).filter_map(|boxes| boxes.iter().copied().reduce(Rect::union)));
            self.depth += 1;
        }
    }

    /// Calls `visit` with each segment that overlaps `bounds`, among those under the boxes of a level from `first` on.
    fn search(
        &self,
        level: usize,
        first: usize,
        bounds: Rect,
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let boxes = self.levels[level][first..].iter().take(FAN_OUT);
        // The tests are gathered as bits, since a branch for each would often be mispredicted.
        let mut hits =
            boxes.zip(0..).fold(0_u32, |hits, (other, bit)| hits | u32::from(overlap(*other, bounds)) << bit);
        while hits != 0 {
            let index = first + hits.trailing_zeros() as usize;
            hits &= hits - 1;
            if level == 0 { visit(index)? } else { self.search(level - 1, index * FAN_OUT, bounds, visit)? }
        }
        ControlFlow::Continue(())
    }
}

#[inline]
fn overlap(one: Rect, other: Rect) -> bool {
    Vec4::from((one.min, other.min)).cmple(Vec4::from((other.max, one.max))).all()
}

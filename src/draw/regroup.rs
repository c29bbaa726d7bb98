//! Joins the draw calls of one state that other states come between, where that cannot change the picture.
//!
//! Sprites that do not overlap may be drawn in any order. So each sprite goes into the first draw call of its state that
//! does not come before any earlier sprite that it overlaps.

use glam::UVec2;

use super::footprint::Footprints;
use super::overlaps::OverlapGrid;
use super::record::Address;
use super::runs::{DrawState, Records, Run, SHORT_RUN, Source};

/// Fewer short runs in a row than this are left as they are, since there is little to gain.
const MIN_RUNS: usize = 4;
/// The grid numbers draw calls in 16 bits, and a run adds one call at most.
const MAX_RUNS: usize = i16::MAX as usize;
/// A sprite looks for its state among this many of the latest draw calls, which bounds the search.
const LOOK_BACK: usize = 256;

/// Looking at each sprite of a long run would cost more than the draw call that it might save.
fn is_movable(run: &Run) -> bool {
    (run.count as usize) < SHORT_RUN && !matches!(run.state.source, Source::Resident(_))
}

/// It keeps its memory from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Regrouper {
    grid: OverlapGrid,
    /// The state of each draw call, and the number of its sprites.
    calls: Vec<(DrawState, u32)>,
    /// Each sprite with its draw call, in the old order.
    assigned: Vec<(Address, i16)>,
    runs: Vec<Run>,
    list: Vec<Address>,
}

impl Regrouper {
    /// Replaces `runs`, and the `list` that they refer to. `pixels` is the size of the render target.
    pub fn regroup(
        &mut self,
        runs: &mut Vec<Run>,
        list: &mut Vec<Address>,
        footprints: &Footprints<'_>,
        pixels: UVec2,
    ) {
        let stretches = || runs.chunk_by(|one, next| is_movable(one) && is_movable(next));
        if stretches().all(|stretch| stretch.len() < MIN_RUNS) {
            return;
        }
        self.runs.clear();
        self.list.clear();
        for stretch in stretches().flat_map(|stretch| stretch.chunks(MAX_RUNS)) {
            if stretch.len() < MIN_RUNS {
                self.keep(stretch, list);
            } else {
                self.grid.clear(pixels);
                self.assign_calls(stretch, list, footprints);
                self.list_calls();
            }
        }
        // Copying keeps each vector at its own size, where swapping would make both grow.
        runs.clone_from(&self.runs);
        list.clone_from(&self.list);
    }

    fn keep(&mut self, runs: &[Run], list: &[Address]) {
        for mut run in runs.iter().copied() {
            if let Records::Listed(first) = run.records {
                run.records = Records::Listed(self.list.len() as u32);
                self.list.extend(&list[first as usize..][..run.count as usize]);
            }
            self.runs.push(run);
        }
    }

    fn assign_calls(&mut self, runs: &[Run], list: &[Address], footprints: &Footprints<'_>) {
        let Self { grid, calls, assigned, .. } = self;
        calls.clear();
        assigned.clear();
        for run in runs {
            for address in (0..run.count).map(|index| run.address(index, list)) {
                let Some(rect) = footprints.of(address).and_then(|bounds| grid.pixels_in(bounds)) else { continue };
                let first = (grid.last_call_under(rect) as usize).max(calls.len().saturating_sub(LOOK_BACK));
                let found = calls[first..].iter().position(|(state, _)| state.differs_only_in_shader(run.state));
                let call = found.map_or(calls.len(), |index| first + index);
                if call == calls.len() {
                    calls.push((run.state, 0));
                }
                let (state, count) = &mut calls[call];
                *state = state.with_shader_for(run.state);
                *count += 1;
                // Nothing can go before the first call, so the grid need not know of it.
                if call > 0 {
                    grid.add(rect, call as i16);
                }
                assigned.push((address, call as i16));
            }
        }
    }

    /// Adds a run for each draw call. It is a counting sort of the sprites by their call.
    fn list_calls(&mut self) {
        let mut end = self.list.len() as u32;
        for (state, count) in &mut self.calls {
            self.runs.push(Run { records: Records::Listed(end), count: *count, state: *state });
            // From here on, the count is where the call's next sprite goes.
            end += std::mem::replace(count, end);
        }
        self.list.resize(end as usize, Address::default());
        for &(address, call) in &self.assigned {
            let next = &mut self.calls[call as usize].1;
            self.list[*next as usize] = address;
            *next += 1;
        }
    }
}

//! Turns a batch's records into the runs that are drawn.

use super::Batch;
use crate::atlas::Atlas;
use crate::draw::footprint::Footprints;
use crate::draw::path::tessellation::MAX_BATCH_ENTRIES;
use crate::draw::record::{Address, Layout};
use crate::draw::runs::{Records, Run, Source};
use crate::draw::sort::Sort;

/// The size of a chunk, in `Unit`s: the records that one draw call can reach. With room for its last record to overhang,
/// a chunk is 32 MiB, well within what any device can bind.
pub(crate) const CHUNK_UNITS: usize = (1 << 22) - Layout::Detailed.units() as usize;

impl Batch {
    /// Applies the previous sort to the records added since the last call, and starts a new sort.
    pub(in crate::draw) fn begin_sort(&mut self, sort: Sort) {
        self.stream.close_run();
        if !self.is_too_large() {
            self.sorter.apply(&mut self.stream.runs, self.settled_runs, &mut self.list);
        }
        self.settled_runs = self.stream.runs.len();
        self.sorter.begin(sort);
    }

    /// Sorts the records, and finds the runs to draw.
    pub(in crate::draw) fn finish(&mut self, atlas: &Atlas) {
        self.begin_sort(Sort::None);
        if self.is_too_large() {
            return;
        }
        if self.stream.len() > CHUNK_UNITS && !self.list.is_empty() {
            self.gather();
        }
        self.stream.finish();
        self.merger.merge(&self.stream.runs, &mut self.list);
        // A draw call reaches only one chunk. Regrouping drops what is off the screen, which an outline may need.
        if self.stream.len() <= CHUNK_UNITS && self.nesting.is_none_or(|nesting| nesting.margin == 0.0) {
            let footprints = Footprints {
                stream: &self.stream,
                styles: &self.styles,
                atlas,
                pixels_from_world: self.pixels_from_world,
                snaps_to_pixels: self.snap_to_pixels,
            };
            self.regrouper.regroup(&mut self.merger.merged, &mut self.list, &footprints, self.screen.pixels);
        }
        self.list.resize(self.list.len().next_multiple_of(4), Address::default());
    }

    /// Moves sorted records into their order, so that each draw call finds all its records in one chunk.
    fn gather(&mut self) {
        let gathered = &mut self.spare_stream;
        gathered.clear();
        for run in &self.stream.runs {
            for address in (0..run.count).map(|index| run.address(index, &self.list)) {
                gathered.push_copy(&self.stream, address, run.state);
            }
        }
        std::mem::swap(&mut self.stream, gathered);
        self.list.clear();
    }

    /// Whether the batch has more records than an `Address` can reach, or more paths than a record can. Such a batch has no runs.
    pub(crate) fn is_too_large(&self) -> bool {
        self.stream.len() >= Address::LIMIT - 1 || self.path_table.len() > MAX_BATCH_ENTRIES
    }

    /// The runs to draw, in order.
    pub(crate) fn runs(&self) -> &[Run] {
        &self.merger.merged
    }

    /// The number of records, without the blank placeholder record of each resident.
    pub(crate) fn sprite_count(&self) -> usize {
        let own = self.runs().iter().filter(|run| !matches!(run.state.source, Source::Resident(_)));
        own.map(|run| run.count as usize).sum()
    }

    /// The longest prefix of `run` that lies in one chunk and has at most `limit` records, and the index of that chunk.
    pub(crate) fn first_piece(&self, run: Run, limit: u32) -> (Run, usize) {
        let first = run.address(0, &self.list);
        let chunk = first.offset() / CHUNK_UNITS;
        let count = run.count.min(limit) as usize;
        let end = (chunk + 1) * CHUNK_UNITS;
        let count = match run.records {
            Records::From(_) => count.min((end - first.offset()).div_ceil(first.layout().units() as usize)),
            // In a batch of several chunks, `gather` has left the addresses in ascending order.
            Records::Listed(start) => {
                self.list[start as usize..][..count].partition_point(|address| address.offset() < end)
            }
        };
        (Run { count: count as u32, ..run }, chunk)
    }
}

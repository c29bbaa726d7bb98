//! Which elements of an array have changed, so that only those are uploaded.

use std::collections::VecDeque;
use std::ops::Range;

/// However short an array is, its log keeps this many edits.
const MIN_KEPT: usize = 1024;
/// Up to this many edits are uploaded one by one.
const FEW_EDITS: usize = 64;
/// With more edits, those up to this far apart share an upload. A separate upload costs as much as this many elements.
const NEAR: u32 = 256;

#[derive(Debug, Default)]
pub(crate) struct EditLog {
    /// The indices of the latest edits.
    latest: VecDeque<u32>,
    /// The number of older edits, whose indices have been dropped.
    earlier: u64,
}

impl EditLog {
    /// Notes an edit of an array that has this `length`.
    pub fn add(&mut self, index: usize, length: usize) {
        self.latest.push_back(index as u32);
        // With more edits than this, uploading the whole array is as quick.
        if self.latest.len() > (length / 4).max(MIN_KEPT) {
            self.latest.pop_front();
            self.earlier += 1;
        }
    }

    /// Notes that every element has changed.
    pub fn add_all(&mut self) {
        self.earlier = self.count() + 1;
        self.latest.clear();
    }

    fn count(&self) -> u64 {
        self.earlier + self.latest.len() as u64
    }
}

/// How much of an [`EditLog`] one copy of its array has seen. By default, it has seen nothing.
#[derive(Debug, Default)]
pub(crate) struct EditCursor {
    seen: Option<u64>,
    edited: Vec<u32>,
}

impl EditCursor {
    /// Calls `upload` with ranges that cover every edit since the last call, in an array that has this `length`.
    pub fn catch_up(&mut self, log: &EditLog, length: usize, mut upload: impl FnMut(Range<usize>)) {
        let seen = self.seen.replace(log.count());
        let Some(first) = seen.and_then(|seen| seen.checked_sub(log.earlier)) else {
            // This is the first call, or the log has dropped edits that this copy has not seen.
            return upload(0..length);
        };
        self.edited.clear();
        self.edited.extend(log.latest.range(first as usize..));
        for range in merged_edits(&mut self.edited) {
            upload(range);
        }
    }
}

/// Ranges that cover the `edited` indices, in order.
pub(crate) fn merged_edits(edited: &mut Vec<u32>) -> impl Iterator<Item = Range<usize>> {
    edited.sort_unstable();
    edited.dedup();
    let near = if edited.len() > FEW_EDITS { NEAR } else { 1 };
    let runs = edited.chunk_by(move |index, next| next - index <= near);
    runs.map(|run| run[0] as usize..run[run.len() - 1] as usize + 1)
}

//! Runs: the stretches of a batch that can each be drawn with one call.

use std::ops::Range;

use crate::geom::Blend;
use crate::id::MaterialId;

/// A run this short is drawn by its neighbour's costlier shader, since a draw call of its own would cost more.
const SHORT_RUN: usize = 256;
/// In a large batch the same goes for a run shorter than this share of it, which bounds the number of draw calls.
const SHORT_RUN_DIVISOR: usize = 64;

/// What a run samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum TextureSource {
    #[default]
    Atlas,
    /// The render target with this serial number.
    Target(u32),
    /// The batch's retained layer at this index. The run is one blank record that holds its place in the order.
    RetainedLayer(u32),
}

/// The built-in shaders, from the cheapest. Each can draw all that those before it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ShaderTier {
    /// Records of the kind `Frame`.
    #[default]
    Basic,
    /// Every kind of record, materials and the pixel-art filter.
    Detailed,
    /// The same, with a second texture read for mipmaps.
    Mipmapped,
}

/// What cannot change within a draw call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DrawState {
    pub source: TextureSource,
    pub material: Option<MaterialId>,
    pub blend: Blend,
    pub shader: ShaderTier,
}

/// A range of a batch's records, and their state.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub records: Range<usize>,
    pub state: DrawState,
}

/// Where each run of a batch begins.
#[derive(Clone, Debug, Default)]
pub(super) struct Runs {
    /// The first run is implied: it begins at 0 with the default state.
    starts: Vec<(usize, DrawState)>,
    current: DrawState,
    /// Whether `current` differs from the default, cached so that the usual sprite needs a single test.
    is_special: bool,
}

impl Runs {
    /// Sets the state of the records from `index` on.
    #[inline]
    pub fn set_state(&mut self, index: usize, state: DrawState) {
        if state != self.current {
            (self.current, self.is_special) = (state, state != DrawState::default());
            self.starts.push((index, state));
        }
    }

    #[inline(always)]
    pub fn is_in_default_state(&self) -> bool {
        !self.is_special
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        (self.current, self.is_special) = (DrawState::default(), false);
    }

    /// The runs of a batch of `count` records, without the empty ones.
    pub fn iter(&self, count: usize) -> impl Iterator<Item = Run> {
        let starts = std::iter::once((0, DrawState::default())).chain(self.starts.iter().copied());
        let ends = self.starts.iter().map(|(start, _)| *start).chain([count]);
        let runs = starts.zip(ends).map(|((start, state), end)| Run { records: start..end, state });
        runs.filter(|run| !run.records.is_empty())
    }

    /// Replaces `reordered` with the runs that the records form in this `order`. `run_of` is scratch space.
    pub fn reorder(&self, order: &[u32], run_of: &mut Vec<u32>, reordered: &mut Self) {
        run_of.clear();
        for (run, end) in self.starts.iter().map(|(start, _)| *start).chain([order.len()]).enumerate() {
            run_of.resize(end, run as u32);
        }
        reordered.clear();
        let mut previous = 0;
        for (place, run) in order.iter().map(|&index| run_of[index as usize] as usize).enumerate() {
            if std::mem::replace(&mut previous, run) != run {
                reordered
                    .set_state(place, run.checked_sub(1).map_or_else(DrawState::default, |run| self.starts[run].1));
            }
        }
    }

    /// Replaces `merged` with the runs to draw, none with a shader below `min_shader`. Neighbours that differ only in
    /// their shader are joined if the cheaper one is short.
    pub fn merge(&self, count: usize, min_shader: ShaderTier, merged: &mut Vec<Run>) {
        let short = SHORT_RUN.max(count / SHORT_RUN_DIVISOR);
        merged.clear();
        for mut run in self.iter(count) {
            run.state.shader = run.state.shader.max(min_shader);
            while let Some(earlier) = merged.pop_if(|earlier| can_join(earlier, &run, short)) {
                run.records.start = earlier.records.start;
                run.state.shader = run.state.shader.max(earlier.state.shader);
            }
            merged.push(run);
        }
    }
}

fn can_join(one: &Run, other: &Run, short: usize) -> bool {
    let cheaper = if one.state.shader < other.state.shader { one } else { other };
    one.state == other.state
        || (one.state == DrawState { shader: one.state.shader, ..other.state } && cheaper.records.len() < short)
}

#[cfg(test)]
mod tests {
    use ShaderTier::{Basic, Detailed, Mipmapped};

    use super::*;

    /// Merges runs that are given, and returned, as their lengths and shaders.
    fn merged(given: &[(usize, ShaderTier)], min_shader: ShaderTier) -> Vec<(usize, ShaderTier)> {
        let (mut runs, mut count, mut merged) = (Runs::default(), 0, Vec::new());
        for &(length, shader) in given {
            runs.set_state(count, DrawState { shader, ..DrawState::default() });
            count += length;
        }
        runs.merge(count, min_shader, &mut merged);
        merged.iter().map(|run| (run.records.len(), run.state.shader)).collect()
    }

    #[test]
    fn a_long_run_keeps_its_cheap_shader_and_a_short_one_joins_its_neighbours() {
        let given = [(5000, Basic), (1, Detailed), (20, Basic), (1, Mipmapped), (5000, Basic)];
        assert_eq!(merged(&given, Basic), [(5000, Basic), (22, Mipmapped), (5000, Basic)]);
        assert_eq!(merged(&given, Detailed), [(5021, Detailed), (1, Mipmapped), (5000, Detailed)]);
    }

    #[test]
    fn alternating_shaders_make_a_bounded_number_of_runs() {
        for gap in [1, 255, 256, 3000, 4000, 20_000] {
            let given = [(gap, Basic), (1, Detailed)].repeat(1_000_000 / gap);
            assert!(merged(&given, Basic).len() <= 2 * SHORT_RUN_DIVISOR + 1, "with gaps of {gap}");
        }
    }
}

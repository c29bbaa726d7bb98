//! Runs: the stretches of a batch that can each be drawn with one call.
//!
//! A run has one layout and one state: the same texture, shader, blend mode and material. A batch keeps a larger layout
//! until 64 sprites in a row could have done with less, so sprites that alternate do not make a run each.
//!
//! A draw call either steps through one run, or reads its records through a *list* of their *addresses*, at 4 bytes
//! each. A list joins short runs of different layouts, and it is how a batch is sorted. Only past 32 MiB, which is all
//! that one draw call can reach, are sorted records moved into their order.
//!
//! To save a draw call, a few plain sprites next to complex ones are drawn with the complex shader. A few means under
//! 256 sprites, or under a 64th of a large batch. A draw call also ends at a resident, where a run of over 4,096
//! sprites changes its layout, and after 1,048,576 sprites.

use std::ops::Range;

use super::record::Address;
use crate::geom::Blend;
use crate::id::MaterialId;

/// To save a draw call, up to this many plain sprites next to complex ones are drawn with the complex shader.
pub(super) const SHORT_RUN: usize = 256;
/// Listing this many records' addresses costs about as much as a draw call.
const SHORT_LIST: usize = 4096;
/// A run also counts as short if it is under the batch's size divided by this, which bounds the number of draw calls.
const SHORT_RUN_DIVISOR: usize = 64;

/// What a run samples, and where its sprites are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Source {
    #[default]
    Atlas,
    /// The render target with this serial number.
    Target(u32),
    /// The batch's resident at this index. The run is one blank record that holds its place in the order.
    Resident(u32),
}

/// The built-in shaders, from the cheapest. Each can draw everything that a cheaper one can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ShaderTier {
    /// Whole frames, tinted or additive.
    #[default]
    Basic,
    /// The same, for an atlas that has cut frames into pieces.
    Pieces,
    /// The same, with the pixel-art filter.
    PixelArt,
    /// Every kind of record, flashes and materials.
    Detailed,
    /// The same, with a second texture read for mipmaps.
    Mipmapped,
    /// Also paths. It has only the extended form.
    Paths,
}

impl ShaderTier {
    pub fn for_atlas(has_pieces: bool) -> Self {
        if has_pieces { Self::Pieces } else { Self::Basic }
    }

    /// `has_detail` says whether the sprite is more than a whole, tinted frame.
    #[inline]
    pub fn for_sprite(has_detail: bool, mipmaps: bool) -> Self {
        if mipmaps {
            Self::Mipmapped
        } else if has_detail {
            Self::Detailed
        } else {
            Self::Basic
        }
    }
}

/// What cannot change within a draw call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DrawState {
    pub source: Source,
    pub material: Option<MaterialId>,
    pub blend: Blend,
    pub shader: ShaderTier,
    /// Whether some of its sprites have a style or are paths, which takes the extended form of the shader.
    pub is_styled: bool,
}

impl DrawState {
    /// The state for a sprite that by itself needs `shader`.
    #[inline]
    pub fn new(source: Source, shader: ShaderTier, blend: Blend, material: Option<MaterialId>) -> Self {
        let needs_detailed = material.is_some() || blend == Blend::Opaque;
        let shader = if needs_detailed { shader.max(ShaderTier::Detailed) } else { shader };
        // Additive blending is a flag in the record, so it shares a draw call with alpha blending.
        Self {
            source,
            material,
            blend: if blend == Blend::Add { Blend::Alpha } else { blend },
            shader,
            is_styled: false,
        }
    }

    /// The same state, with at least this shader.
    pub fn at_least(self, shader: ShaderTier) -> Self {
        Self { shader: self.shader.max(shader), ..self }
    }

    /// Whether a costlier shader is all that it takes to draw both in one call.
    #[inline]
    pub fn differs_only_in_shader(self, other: Self) -> bool {
        (self.source, self.material, self.blend) == (other.source, other.material, other.blend)
    }

    /// The same state, with a shader that can draw the sprites of `other` too.
    #[inline]
    pub fn with_shader_for(self, other: Self) -> Self {
        Self { is_styled: self.is_styled || other.is_styled, ..self.at_least(other.shader) }
    }
}

/// Where a run's records are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Records {
    /// One after another from this address, all in its layout.
    From(Address),
    /// At the addresses in a list, starting at this index of the list.
    Listed(u32),
}

/// Some records that share a state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run {
    pub records: Records,
    pub count: u32,
    pub state: DrawState,
}

impl Run {
    /// The address of its record at `index`.
    #[inline(always)]
    pub fn address(&self, index: u32, list: &[Address]) -> Address {
        match self.records {
            Records::From(first) => first.moved(index as usize * first.layout().units() as usize),
            Records::Listed(first) => list[(first + index) as usize],
        }
    }

    /// Its records from `index` on.
    pub fn skip(self, index: u32) -> Self {
        let records = match self.records {
            Records::From(_) => Records::From(self.address(index, &[])),
            Records::Listed(first) => Records::Listed(first + index),
        };
        Self { records, count: self.count - index, ..self }
    }
}

/// Some neighbouring runs that are drawn in one state.
#[derive(Clone, Debug)]
struct Group {
    runs: Range<usize>,
    count: usize,
    state: DrawState,
}

/// Joins runs where that costs less than separate draw calls. It keeps its memory from frame to frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Merger {
    groups: Vec<Group>,
    /// The result of the last merge.
    pub merged: Vec<Run>,
}

impl Merger {
    /// Neighbouring runs that differ only in their shader are joined if the run with the cheaper shader is short. Short
    /// runs that differ in their layout are joined too, by adding their addresses to `list`.
    pub fn merge(&mut self, runs: &[Run], list: &mut Vec<Address>) {
        let share = runs.iter().map(|run| run.count as usize).sum::<usize>() / SHORT_RUN_DIVISOR;
        self.group(runs, share.max(SHORT_RUN));
        self.merged.clear();
        let is_short =
            |run: &Run| matches!(run.records, Records::From(_)) && (run.count as usize) < share.max(SHORT_LIST);
        for Group { runs: range, state, .. } in self.groups.iter().cloned() {
            for joined in runs[range].chunk_by(|one, next| is_short(one) && is_short(next)) {
                let mut run = Run { state, ..joined[0] };
                if joined.len() > 1 {
                    let first = list.len();
                    for run in joined {
                        list.extend((0..run.count).map(|index| run.address(index, &[])));
                    }
                    run.records = Records::Listed(first as u32);
                    run.count = (list.len() - first) as u32;
                }
                match self.merged.last_mut() {
                    Some(last) if last.skip(last.count) == (Run { count: 0, ..run }) => last.count += run.count,
                    _ => self.merged.push(run),
                }
            }
        }
    }

    fn group(&mut self, runs: &[Run], short: usize) {
        self.groups.clear();
        let mut start = 0;
        for alike in runs.chunk_by(|one, next| one.state == next.state) {
            let count = alike.iter().map(|run| run.count as usize).sum();
            let mut group = Group { runs: start..start + alike.len(), count, state: alike[0].state };
            start = group.runs.end;
            while let Some(earlier) = self.groups.pop_if(|earlier| can_join(earlier, &group, short)) {
                group.runs.start = earlier.runs.start;
                group.count += earlier.count;
                group.state = group.state.with_shader_for(earlier.state);
            }
            self.groups.push(group);
        }
    }
}

fn can_join(one: &Group, other: &Group, short: usize) -> bool {
    let cheaper = std::cmp::min_by_key(one, other, |group| (group.state.is_styled, group.state.shader));
    one.state == other.state || (one.state.differs_only_in_shader(other.state) && cheaper.count < short)
}

#[cfg(test)]
mod tests {
    use ShaderTier::{Basic, Detailed, Mipmapped};

    use super::*;
    use crate::draw::record::Layout;

    /// Merges runs that are given as their lengths, shaders and layouts. Returns each result's length and shader, and how
    /// many addresses were listed.
    fn merged(given: &[(u32, ShaderTier, Layout)]) -> (Vec<(u32, ShaderTier)>, usize) {
        let mut runs = Vec::new();
        let mut offset = 0;
        let mut merger = Merger::default();
        let mut list = Vec::new();
        for &(count, shader, layout) in given {
            let records = Records::From(Address::new(offset, layout, false));
            runs.push(Run { records, count, state: DrawState::default().at_least(shader) });
            offset += (count * layout.units()) as usize;
        }
        merger.merge(&runs, &mut list);
        let addresses = |runs: &[Run]| -> Vec<Address> {
            runs.iter().flat_map(|run| (0..run.count).map(|index| run.address(index, &list))).collect()
        };
        assert!(addresses(&merger.merged) == addresses(&runs));
        (merger.merged.iter().map(|run| (run.count, run.state.shader)).collect(), list.len())
    }

    #[test]
    fn a_long_run_keeps_its_cheap_shader_and_a_short_one_joins_its_neighbours() {
        let plain = |count| (count, Basic, Layout::Upright);
        let flashed = (1, Detailed, Layout::Detailed);
        let given = [plain(5000), flashed, plain(20), (1, Mipmapped, Layout::Uniform), plain(5000)];
        assert_eq!(merged(&given), (vec![(5000, Basic), (22, Mipmapped), (5000, Basic)], 22));
    }

    #[test]
    fn only_short_runs_of_different_layouts_are_listed() {
        let given = [(9000, Basic, Layout::Upright), (70, Basic, Layout::Uniform), (30, Basic, Layout::Full)];
        assert_eq!(merged(&given), (vec![(9000, Basic), (100, Basic)], 100));
    }

    #[test]
    fn alternating_shaders_or_layouts_make_a_bounded_number_of_runs() {
        for gap in [1, 255, 256, 3000, 4000, 20_000] {
            for other in [(1, Detailed, Layout::Detailed), (1, Basic, Layout::Full)] {
                let given = [(gap, Basic, Layout::Upright), other].repeat(1_000_000 / gap as usize);
                assert!(merged(&given).0.len() <= 2 * SHORT_RUN_DIVISOR + 1, "with gaps of {gap}");
            }
        }
    }
}

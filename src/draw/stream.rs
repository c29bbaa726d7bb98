//! A batch's records, end to end in the order in which they were drawn.

use super::block::Block;
use super::record::{Address, Detail, Layout, Record, Unit};
use super::runs::{DrawState, Records, Run};

/// After this many records in a row that would fit a smaller layout, the stream switches to it. Switching at every
/// record would cost more than it saves when sprites alternate between layouts.
const PATIENCE: u32 = 64;
/// Testing every record for a smaller layout would slow the fast path, so it tests one in this many units to start a count.
const CHECK_INTERVAL: usize = 1024;

/// Records of any layouts, and the runs that they form. It keeps its memory when it is cleared.
#[derive(Clone, Debug, Default)]
pub(crate) struct RecordStream {
    /// The block that is being filled. There are several so that other threads' records can be joined without a copy.
    units: Block,
    /// The first `closed` of these come before `units`, each with its offset. The rest are spare memory.
    blocks: Vec<(usize, Block)>,
    closed: usize,
    /// The finished runs, each of one layout and state. The open run is not among them.
    pub(super) runs: Vec<Run>,
    /// The open run's first record and its state.
    open: (Address, DrawState),
    /// The offset of `units`, with the open run's layout.
    base: Address,
    /// The open run's layout, if its state is the default and `oversized` is 0. So the usual sprite needs a single test.
    usual_layout: Option<Layout>,
    /// How many of the latest records would have fitted a smaller layout.
    oversized: u32,
    /// Whether the size in a render target's id may differ from the size in the atlas. The shader then cannot work out the frame's middle.
    pub(super) has_resized_targets: bool,
}

impl RecordStream {
    pub fn clear(&mut self) {
        // Each block's memory is reused at the same position in the next frame, where it is likely to be large enough.
        if self.closed > 0 {
            self.close_block();
            std::mem::swap(&mut self.units, &mut self.blocks[0].1);
            self.blocks.rotate_left(1);
        }
        self.units.clear();
        self.runs.clear();
        self.closed = 0;
        self.open = Default::default();
        self.base = Address::default();
        self.usual_layout = Some(Layout::Upright);
        self.oversized = 0;
    }

    /// The number of units.
    pub fn len(&self) -> usize {
        self.blocks[..self.closed].last().map_or(0, |(offset, units)| offset + units.len()) + self.units.len()
    }

    /// The address of the next record.
    #[inline(always)]
    pub fn next_address(&self) -> Address {
        self.base.moved(self.units.len())
    }

    /// The open run's layout, if it is sure to suit this record in the default state.
    #[inline(always)]
    pub fn usual_layout(&self, record: &Record, is_uniform: bool) -> Option<Layout> {
        let is_due_a_check = self.units.len() % CHECK_INTERVAL < Layout::Full.units() as usize;
        self.usual_layout.filter(|layout| match layout {
            Layout::Upright => is_uniform && record.is_upright(),
            Layout::Uniform => is_uniform && !is_due_a_check,
            Layout::Full | Layout::Detailed => !is_due_a_check,
        })
    }

    /// Opens a run for a record with this state and layout, unless the open run suits it. Returns the layout to push it in.
    #[inline]
    pub fn layout_for(&mut self, state: DrawState, needed: Layout) -> Layout {
        let needed = if needed == Layout::Uniform && self.has_resized_targets { Layout::Full } else { needed };
        let open = self.base.layout();
        self.oversized = (self.oversized + 1) * u32::from(needed < open);
        if state != self.open.1 || needed > open || self.oversized == PATIENCE {
            self.open_run(state, needed);
            return needed;
        }
        self.usual_layout = (!self.base.is_special() && self.oversized == 0).then_some(open);
        open
    }

    /// Adds a record in the open run's layout, which has no detail.
    #[inline(always)]
    pub fn push(&mut self, layout: Layout, record: Record) {
        record.encode(layout, &mut self.units);
    }

    /// Adds a record in the open run's layout, which has a detail if one is given.
    #[inline]
    pub fn push_with_detail(&mut self, layout: Layout, record: Record, detail: Option<Detail>) {
        self.push(layout, record);
        if layout == Layout::Detailed {
            self.units.push::<4>(detail.unwrap_or(bytemuck::Zeroable::zeroed()));
        }
    }

    /// Makes the next record take the slow path, which checks its state and layout.
    pub fn leave_fast_path(&mut self) {
        self.usual_layout = None;
    }

    /// Calls `edit` with the detail of every record that has a style or is part of a path.
    pub fn edit_styled(&mut self, edit: impl Fn(&mut Detail)) {
        self.close_run();
        for run in self.runs.iter().filter(|run| run.state.is_styled) {
            for offset in (0..run.count).map(|index| run.address(index, &[]).offset()) {
                let block = self.blocks[..self.closed].iter_mut().map(|(start, units)| (*start, units));
                let mut blocks = block.chain([(self.base.offset(), &mut self.units)]);
                if let Some((start, units)) = blocks.rfind(|(start, _)| *start <= offset) {
                    let record = &mut units[offset - start..][..Layout::Detailed.units() as usize];
                    edit(&mut bytemuck::cast_slice_mut(&mut record[Layout::Full.units() as usize..])[0]);
                }
            }
        }
    }

    /// Opens a run of just this state and layout, unless that is the open one.
    pub fn continue_with(&mut self, state: DrawState, layout: Layout) {
        if (state, layout) != (self.open.1, self.base.layout()) {
            self.open_run(state, layout);
        }
    }

    fn open_run(&mut self, state: DrawState, layout: Layout) {
        let (first, previous) = self.open;
        let count = self.next_address().offset().wrapping_sub(first.offset()) as u32 / first.layout().units();
        if count > 0 {
            self.runs.push(Run { records: Records::From(first), count, state: previous });
        }
        let is_special = state != DrawState::default();
        self.base = Address::new(self.base.offset(), layout, is_special);
        self.open = (self.next_address(), state);
        self.usual_layout = (!is_special).then_some(layout);
        self.oversized = 0;
    }

    /// Ends the open run, so that `runs` covers every record.
    pub fn close_run(&mut self) {
        self.open_run(DrawState::default(), Layout::Upright);
    }

    /// Ends the open run, and pads the block to the 16 bytes that an upload needs.
    pub fn finish(&mut self) {
        self.close_run();
        if !self.units.len().is_multiple_of(2) {
            self.units.push::<1>(Unit::default());
        }
        self.open.0 = self.next_address();
    }

    /// Moves on to a new block. The one before must be finished.
    fn close_block(&mut self) {
        if self.closed == self.blocks.len() {
            self.blocks.push(Default::default());
        }
        let end = self.len();
        let (offset, units) = &mut self.blocks[self.closed];
        *offset = end - self.units.len();
        std::mem::swap(units, &mut self.units);
        self.units.clear();
        self.closed += 1;
        self.base = Address::new(end, Layout::Upright, false);
        self.open = (self.base, DrawState::default());
    }

    /// Takes the records of `other`, and gives it spare memory in exchange. `adapt` changes each run's state.
    /// Returns the offset that its addresses have moved by.
    pub fn join(&mut self, other: &mut Self, adapt: impl Fn(DrawState) -> DrawState) -> usize {
        self.finish();
        other.finish();
        let moved_by = self.len();
        for units in other.blocks[..other.closed].iter_mut().map(|(_, units)| units).chain([&mut other.units]) {
            self.close_block();
            std::mem::swap(&mut self.units, units);
        }
        self.open.0 = self.next_address();
        self.runs.extend(other.runs.iter().map(|run| {
            let Records::From(first) = run.records else { unreachable!("only the whole batch is sorted") };
            Run { records: Records::From(first.moved(moved_by)), count: run.count, state: adapt(run.state) }
        }));
        moved_by
    }

    /// Each block with its offset, in order.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, &[Unit])> {
        let closed = self.blocks[..self.closed].iter().map(|(offset, units)| (*offset, &**units));
        closed.chain([(self.base.offset(), &*self.units)])
    }

    /// The units from a record's first to the end of its block.
    #[inline(always)]
    pub fn units_from(&self, address: Address) -> &[Unit] {
        match address.offset().checked_sub(self.base.offset()) {
            Some(index) => &self.units[index..],
            None => {
                let later = self.blocks[..self.closed].partition_point(|(offset, _)| *offset <= address.offset());
                let (offset, units) = &self.blocks[later - 1];
                &units[address.offset() - offset..]
            }
        }
    }

    /// Adds a copy of a record of `other`.
    #[inline]
    pub fn push_copy(&mut self, other: &Self, address: Address, state: DrawState) {
        self.continue_with(state, address.layout());
        for &unit in &other.units_from(address)[..address.layout().units() as usize] {
            self.units.push::<1>(unit);
        }
    }
}

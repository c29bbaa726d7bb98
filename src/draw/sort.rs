//! Sorting a batch by sort layer and by y. The records stay where they are, and their addresses are listed in order.

use super::radix::{copy_values, key_of, pair, radix_sort};
use super::record::Address;
use super::runs::{DrawState, Records, Run};

/// The order in which a batch's sprites are drawn. The sort is stable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sort {
    /// In the order of drawing; [sort layers](crate::Sprite::layer) are ignored.
    #[default]
    None,
    /// From the lowest sort layer to the highest.
    Layer,
    /// By sort layer, and within it by the y of each position, so that what is lower on the screen is in front.
    #[doc(alias = "y_sort")]
    LayerThenY,
}

/// Collects the keys of the records that are to be sorted. It keeps its memory from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    pub sort: Sort,
    /// A group sorts as its frontmost member does, even if that one is out of view.
    pub is_in_group: bool,
    /// In a group, the sort layer and the ordered y of the frontmost record that was culled.
    culled_front: Option<(i16, u32)>,
    /// Each record's y, as an unsigned number that sorts in the same order, paired with its address.
    items: Vec<u64>,
    /// Each record's sort layer, up to the last one that is not 0.
    layers: Vec<i16>,
    by_layer: Vec<u64>,
    scratch: Vec<u64>,
    /// For each pair of units, the run of the special record that begins there. Other entries are stale.
    run_at: Vec<u32>,
    unsorted_runs: Vec<Run>,
}

/// An unsigned number that sorts as `y` does.
#[inline(always)]
fn ordered(y: f32) -> u32 {
    // Adding zero makes -0 equal to 0.
    let bits = (y + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

impl Sorter {
    pub fn begin(&mut self, sort: Sort) {
        self.sort = sort;
        self.culled_front = None;
        self.items.clear();
        self.layers.clear();
    }

    #[inline(always)]
    pub fn is_sorting(&self) -> bool {
        self.sort != Sort::None
    }

    /// Adds the key of the record at `address`, which is the next.
    #[inline(always)]
    pub fn add_key(&mut self, layer: i16, y: f32, address: Address) {
        if layer != 0 {
            self.add_layer(layer);
        }
        self.items.push(pair(ordered(y), address.0));
    }

    /// Takes note of a record that is culled.
    #[inline(always)]
    pub fn skip(&mut self, layer: i16, y: f32) {
        if self.is_in_group && self.is_sorting() {
            self.culled_front = self.culled_front.max(Some((layer, ordered(y))));
        }
    }

    /// The sort layer and the y of the record that is furthest in front so far.
    pub fn front(&self) -> Option<(i16, f32)> {
        let layers = self.layers.iter().copied().chain(std::iter::repeat(0));
        let keys = layers.zip(&self.items).map(|(layer, item)| (layer, key_of(*item)));
        let (layer, ordered) = keys.chain(self.culled_front).max()?;
        let bits = if ordered >> 31 == 1 { ordered ^ (1 << 31) } else { !ordered };
        Some((layer, f32::from_bits(bits)))
    }

    fn add_layer(&mut self, layer: i16) {
        self.layers.resize(self.items.len(), 0);
        self.layers.push(layer);
    }

    /// Adds the keys of `other`, whose records have moved by this many units.
    pub fn join(&mut self, other: &Self, moved_by: usize) {
        self.culled_front = self.culled_front.max(other.culled_front);
        if !other.layers.is_empty() {
            self.layers.resize(self.items.len(), 0);
            self.layers.extend(&other.layers);
        }
        let step = u64::from(Address(0).moved(moved_by).0);
        self.items.extend(other.items.iter().map(|item| item.wrapping_add(step)));
    }

    /// Sorts the records that have keys, which are those of the runs from `first_run` on. Unless they are in order
    /// already, it adds their addresses to `list`, and replaces those runs.
    pub fn apply(&mut self, runs: &mut Vec<Run>, first_run: usize, list: &mut Vec<Address>) {
        let first = list.len();
        list.resize(first + self.items.len(), Address::default());
        let addresses = bytemuck::cast_slice_mut(&mut list[first..]);
        self.sort_into(addresses);
        if addresses.is_sorted() {
            return list.truncate(first);
        }
        self.unsorted_runs.clear();
        self.unsorted_runs.extend(runs.drain(first_run..));
        self.find_runs(list, first, runs);
    }

    fn sort_into(&mut self, addresses: &mut [u32]) {
        let Self { sort, items, layers, by_layer, scratch, .. } = self;
        let sort_layer = |items: &mut [u64], scratch: &mut Vec<u64>, addresses: &mut [u32]| {
            if *sort == Sort::LayerThenY {
                radix_sort(items, scratch, addresses);
            } else {
                copy_values(items, addresses);
            }
        };
        let Some(lowest) = layers.iter().min().map(|&layer| layer.min(0)) else {
            return sort_layer(items, scratch, addresses);
        };
        layers.resize(items.len(), 0);
        by_layer.clear();
        by_layer.extend(layers.iter().zip(0..).map(|(layer, index)| pair(layer.abs_diff(lowest).into(), index)));
        // Until a layer is sorted, its part of the output holds the indices of its items.
        radix_sort(by_layer, scratch, addresses);
        for indices in addresses.chunk_by_mut(|&one, &next| layers[one as usize] == layers[next as usize]) {
            by_layer.clear();
            by_layer.extend(indices.iter().map(|&index| items[index as usize]));
            sort_layer(by_layer, scratch, indices);
        }
    }

    /// Adds the runs that the addresses from `first` on form.
    fn find_runs(&mut self, list: &[Address], first: usize, runs: &mut Vec<Run>) {
        let Self { run_at, unsorted_runs, .. } = self;
        let listed = |start: usize, count: usize, state| Run {
            records: Records::Listed(start as u32),
            count: count as u32,
            state,
        };
        if unsorted_runs.iter().all(|run| run.state == unsorted_runs[0].state) {
            return runs.push(listed(first, list.len() - first, unsorted_runs[0].state));
        }
        for (run, index) in unsorted_runs.iter().zip(0..).filter(|(run, _)| run.state != DrawState::default()) {
            let [start, last] = [0, run.count - 1].map(|record| run.address(record, &[]).offset() / 2);
            run_at.resize(run_at.len().max(last + 1), 0);
            run_at[start..=last].fill(index);
        }
        let state_of = |address: &Address| {
            if address.is_special() {
                unsorted_runs[run_at[address.offset() / 2] as usize].state
            } else {
                DrawState::default()
            }
        };
        let mut start = first;
        while let Some(state) = list.get(start).map(state_of) {
            let rest = &list[start..];
            let count = if state == DrawState::default() {
                rest.iter().position(|address| address.is_special())
            } else {
                rest.iter().position(|address| state_of(address) != state)
            };
            runs.push(listed(start, count.unwrap_or(rest.len()), state));
            start += count.unwrap_or(rest.len());
        }
    }
}

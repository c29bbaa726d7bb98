//! Sorting a batch by sort layer and by y.

use super::record::Record;
use super::runs::Runs;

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

/// Bits in a radix digit. Three digits hold a y key, and their histograms fit in the L1 cache.
const DIGIT: u32 = 11;
const BUCKETS: usize = 1 << DIGIT;

/// A stable radix sort. It is written here because it has to keep its memory from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    sort: Sort,
    /// Each record's keys, mapped to unsigned numbers that sort in the same order.
    ys: Vec<u32>,
    layers: Vec<u16>,
    /// Records' indices, in the order so far; empty while nothing has moved.
    order: Vec<u32>,
    scratch_order: Vec<u32>,
    scratch_records: Vec<Record>,
    scratch_runs: Runs,
}

impl Sorter {
    /// Starts to collect keys. The `earlier` records get the lowest key, so they stay first.
    pub fn begin(&mut self, sort: Sort, earlier: usize) {
        self.sort = sort;
        self.ys.clear();
        self.ys.resize(earlier, 0);
        self.layers.clear();
        self.layers.resize(earlier, 0);
    }

    #[inline]
    pub fn add_key(&mut self, layer: i16, y: f32) {
        if self.sort != Sort::None {
            // Adding zero makes -0 equal to 0.
            let bits = (y + 0.0).to_bits();
            self.ys.push(bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31));
            self.layers.push(layer.cast_unsigned() ^ 1 << 15);
        }
    }

    pub fn add_keys(&mut self, layer: i16, ys: impl Iterator<Item = f32>) {
        if self.sort != Sort::None {
            ys.for_each(|y| self.add_key(layer, y));
        }
    }

    /// Reorders the records by their keys, and their runs.
    pub fn apply(&mut self, records: &mut Vec<Record>, runs: &mut Runs) {
        self.order.clear();
        if self.sort == Sort::LayerThenY {
            order_by::<3>(&self.ys, &mut self.order, &mut self.scratch_order);
        }
        if self.sort != Sort::None {
            order_by::<2>(&self.layers, &mut self.order, &mut self.scratch_order);
        }
        if self.order.is_empty() {
            return;
        }
        self.scratch_records.clear();
        self.scratch_records.extend(self.order.iter().map(|&index| records[index as usize]));
        std::mem::swap(records, &mut self.scratch_records);
        if runs.iter(records.len()).nth(1).is_some() {
            runs.reorder(&self.order, &mut self.scratch_order, &mut self.scratch_runs);
            std::mem::swap(runs, &mut self.scratch_runs);
        }
    }
}

/// Sorts `order` by `keys`, with a counting sort for each digit in which they differ.
fn order_by<const DIGITS: usize>(keys: &[impl Copy + Into<u32>], order: &mut Vec<u32>, scratch: &mut Vec<u32>) {
    let digit = |key: u32, place: usize| (key >> (DIGIT * place as u32)) as usize % BUCKETS;
    let Some(&first) = keys.first() else { return };
    let differing = keys.iter().fold(0, |bits, &key| bits | (key.into() ^ first.into()));
    if differing == 0 {
        return;
    }
    let mut counts = [[0_u32; BUCKETS]; DIGITS];
    for &key in keys {
        (0..DIGITS).for_each(|place| counts[place][digit(key.into(), place)] += 1);
    }
    for (place, starts) in counts.iter_mut().enumerate().filter(|(place, _)| digit(differing, *place) != 0) {
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        scratch.resize(keys.len(), 0);
        let sorted = scratch.as_mut_slice();
        let scatter = |index: u32| {
            let start = &mut starts[digit(keys[index as usize].into(), place)];
            sorted[*start as usize] = index;
            *start += 1;
        };
        if order.is_empty() {
            (0..keys.len() as u32).for_each(scatter)
        } else {
            order.iter().copied().for_each(scatter)
        }
        std::mem::swap(order, scratch);
    }
}

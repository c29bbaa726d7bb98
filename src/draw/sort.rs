//! Putting a batch in order of layer and height.

use super::Record;
use super::batch::Runs;

/// The order in which a view's sprites are drawn. Equal ones keep the order they were given in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sort {
    /// As given; layers are ignored.
    #[default]
    None,
    /// From the lowest layer to the highest.
    Layer,
    /// By layer, and within it by the y of each position, so that what stands lower is in front.
    LayerThenY,
}

/// Bits to a digit: three make a height, and their counts stay in the fastest cache.
const DIGIT: u32 = 11;
const BUCKETS: usize = 1 << DIGIT;

/// A stable radix sort. It is written here because it has to keep its memory from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    sort: Sort,
    /// Each record's keys, as numbers whose unsigned order is the right one.
    heights: Vec<u32>,
    layers: Vec<u16>,
    /// Records' indices, in the order so far; empty while that is their own.
    order: Vec<u32>,
    spare_order: Vec<u32>,
    spare_records: Vec<Record>,
    spare_runs: Runs,
}

impl Sorter {
    /// Starts to note keys. The `earlier` records have none, and will stay in front of the queue.
    pub fn begin(&mut self, sort: Sort, earlier: usize) {
        self.sort = sort;
        self.heights.clear();
        self.heights.resize(earlier, 0);
        self.layers.clear();
        self.layers.resize(earlier, 0);
    }

    #[inline]
    pub fn note(&mut self, layer: i16, y: f32) {
        if self.sort != Sort::None {
            // Adding zero makes -0 equal to 0.
            let bits = (y + 0.0).to_bits();
            self.heights.push(bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31));
            self.layers.push(layer.cast_unsigned() ^ 1 << 15);
        }
    }

    pub fn note_all(&mut self, layer: i16, heights: impl Iterator<Item = f32>) {
        if self.sort != Sort::None {
            heights.for_each(|y| self.note(layer, y));
        }
    }

    /// Reorders the records that were noted, and their runs.
    pub fn apply(&mut self, records: &mut Vec<Record>, runs: &mut Runs) {
        self.order.clear();
        if self.sort == Sort::LayerThenY {
            order_by::<3>(&self.heights, &mut self.order, &mut self.spare_order);
        }
        if self.sort != Sort::None {
            order_by::<2>(&self.layers, &mut self.order, &mut self.spare_order);
        }
        if self.order.is_empty() {
            return;
        }
        self.spare_records.clear();
        self.spare_records.extend(self.order.iter().map(|&index| records[index as usize]));
        std::mem::swap(records, &mut self.spare_records);
        if runs.iter(records.len()).nth(1).is_some() {
            self.spare_runs.clear();
            for (place, &index) in self.order.iter().enumerate() {
                self.spare_runs.enter(place, runs.state_of(index as usize));
            }
            std::mem::swap(runs, &mut self.spare_runs);
        }
    }
}

/// Sorts `order` by `keys`, with a counting sort for each digit in which they differ.
fn order_by<const DIGITS: usize>(keys: &[impl Copy + Into<u32>], order: &mut Vec<u32>, spare: &mut Vec<u32>) {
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
        spare.resize(keys.len(), 0);
        let sorted = spare.as_mut_slice();
        let file = |index: u32| {
            let start = &mut starts[digit(keys[index as usize].into(), place)];
            sorted[*start as usize] = index;
            *start += 1;
        };
        if order.is_empty() {
            (0..keys.len() as u32).for_each(file)
        } else {
            order.iter().copied().for_each(file)
        }
        std::mem::swap(order, spare);
    }
}

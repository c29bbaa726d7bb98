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

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    y: u32,
    layer: u16,
    index: u32,
}

/// A stable radix sort. It is written here because it has to keep its memory from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    sort: Sort,
    entries: Vec<Entry>,
    spare_entries: Vec<Entry>,
    spare_records: Vec<Record>,
    spare_runs: Runs,
}

impl Sorter {
    /// Starts to note keys. The `earlier` records have none, and will stay in front of the queue.
    pub fn begin(&mut self, sort: Sort, earlier: usize) {
        self.sort = sort;
        self.entries.clear();
        self.entries.extend((0..earlier as u32).map(|index| Entry { index, ..Entry::default() }));
    }

    #[inline]
    pub fn note(&mut self, layer: i16, y: f32) {
        if self.sort != Sort::None {
            // Adding zero makes -0 equal to 0. The flips make unsigned order the numbers' own.
            let bits = (y + 0.0).to_bits();
            self.entries.push(Entry {
                y: bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31),
                layer: layer.cast_unsigned() ^ 1 << 15,
                index: self.entries.len() as u32,
            });
        }
    }

    /// Reorders the records that were noted, and their runs.
    pub fn apply(&mut self, records: &mut Vec<Record>, runs: &mut Runs) {
        if self.sort == Sort::None {
            return;
        }
        if self.sort == Sort::LayerThenY {
            for shift in [0, 11, 22] {
                self.pass(|entry| entry.y >> shift);
            }
        }
        for shift in [0, 11] {
            self.pass(|entry| u32::from(entry.layer) >> shift);
        }
        self.spare_records.clear();
        self.spare_records.extend(self.entries.iter().map(|entry| records[entry.index as usize]));
        std::mem::swap(records, &mut self.spare_records);
        if runs.iter(records.len()).nth(1).is_some() {
            self.spare_runs.clear();
            for (place, entry) in self.entries.iter().enumerate() {
                self.spare_runs.enter(place, runs.state_of(entry.index as usize));
            }
            std::mem::swap(runs, &mut self.spare_runs);
        }
    }

    /// A counting sort by the low 11 bits of `key`.
    fn pass(&mut self, key: impl Fn(&Entry) -> u32) {
        let digit = |entry: &Entry| key(entry) as usize % 2048;
        if self.entries.windows(2).all(|pair| digit(&pair[0]) == digit(&pair[1])) {
            return;
        }
        let mut places = [0_u32; 2048];
        self.entries.iter().for_each(|entry| places[digit(entry)] += 1);
        let mut total = 0;
        for place in &mut places {
            total += std::mem::replace(place, total);
        }
        self.spare_entries.resize(self.entries.len(), Entry::default());
        for entry in &self.entries {
            let place = &mut places[digit(entry)];
            self.spare_entries[*place as usize] = *entry;
            *place += 1;
        }
        std::mem::swap(&mut self.entries, &mut self.spare_entries);
    }
}

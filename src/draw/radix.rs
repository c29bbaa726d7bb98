//! A radix sort. It is written here because it has to keep its memory from frame to frame.

/// Bits in a digit. Three digits hold a key, and their histograms fit in the L1 cache.
const DIGIT: u32 = 11;
const BUCKETS: usize = 1 << DIGIT;
/// For fewer items than this, going through the histograms takes longer than a comparison sort.
const FEW: usize = 512;

/// An item to sort: a key, and a value that goes with it.
#[inline(always)]
pub(super) fn pair(key: u32, value: u32) -> u64 {
    u64::from(key) << 32 | u64::from(value)
}

/// Sorts [`pair`]s by key. The values must be in ascending order; the sort is then stable.
pub(super) fn radix_sort(items: &mut [u64], scratch: &mut Vec<u64>) {
    if items.len() < FEW {
        return items.sort_unstable();
    }
    let digit = |item: u64, place: usize| (item >> (32 + DIGIT * place as u32)) as usize % BUCKETS;
    let mut counts = [[0_u32; BUCKETS]; 3];
    for &item in &*items {
        for place in 0..3 {
            counts[place][digit(item, place)] += 1;
        }
    }
    scratch.resize(scratch.len().max(items.len()), 0);
    let mut to = &mut scratch[..items.len()];
    let mut from = items;
    let mut is_in_scratch = false;
    for (place, starts) in counts.iter_mut().enumerate() {
        if starts[digit(from[0], place)] as usize == from.len() {
            continue;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            let count = *start;
            *start = total;
            total += count;
        }
        for &item in &*from {
            let start = &mut starts[digit(item, place)];
            to[*start as usize] = item;
            *start += 1;
        }
        std::mem::swap(&mut from, &mut to);
        is_in_scratch = !is_in_scratch;
    }
    if is_in_scratch {
        to.copy_from_slice(from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_sort_whichever_digits_differ() {
        for mask in [0, 0x7ff, 0x3f_f800, 0xffc0_0001, 0x0040_0801, u32::MAX] {
            for count in [0, 1, FEW as u32 - 1, 5000] {
                let key = |index: u32| index.wrapping_mul(0x9e37_79b9).rotate_left(13) & mask;
                let mut items: Vec<u64> = (0..count).map(|index| pair(key(index), index)).collect();
                let mut expected = items.clone();
                expected.sort_by_key(|item| item >> 32);
                radix_sort(&mut items, &mut Vec::new());
                assert!(items == expected, "{count} keys under {mask:x}");
            }
        }
    }
}

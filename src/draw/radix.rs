//! A radix sort. It is written here because it has to keep its memory from frame to frame.

/// The lowest bit of each digit of a key. The low digits have few buckets, so that those fit in the cache. The top digit
/// can have many, since it holds a float's exponent, and few of its values are in use.
const SHIFTS: [u32; 3] = [0, 9, 18];
const BUCKETS: [usize; 3] = [1 << 9, 1 << 9, 1 << 14];
/// For fewer items than this, going through the histograms takes longer than a comparison sort.
const FEW: usize = 1024;

/// An item to sort: a key, and a value that goes with it.
#[inline(always)]
pub(super) fn pair(key: u32, value: u32) -> u64 {
    u64::from(key) << 32 | u64::from(value)
}

pub(super) fn key_of(item: u64) -> u32 {
    (item >> 32) as u32
}

pub(super) fn copy_values(items: &[u64], values: &mut [u32]) {
    for (value, item) in values.iter_mut().zip(items) {
        *value = *item as u32;
    }
}

#[inline(always)]
fn digit<const PLACE: usize>(item: u64) -> usize {
    (item >> (32 + SHIFTS[PLACE])) as usize % BUCKETS[PLACE]
}

/// Puts the values of [`pair`]s into `values`, in the order of their keys. It leaves `items` in no order.
/// The values must be in ascending order; the sort is then stable.
pub(super) fn radix_sort(items: &mut [u64], scratch: &mut Vec<u64>, values: &mut [u32]) {
    if items.len() < FEW {
        items.sort_unstable();
        return copy_values(items, values);
    }
    let mut low = [0; BUCKETS[0]];
    let mut middle = [0; BUCKETS[1]];
    let mut high = [0; BUCKETS[2]];
    for &item in &*items {
        low[digit::<0>(item)] += 1;
        middle[digit::<1>(item)] += 1;
        high[digit::<2>(item)] += 1;
    }
    scratch.resize(scratch.len().max(items.len()), 0);
    let mut to = &mut scratch[..items.len()];
    let mut from = items;
    // A digit that is the same in every key needs no pass.
    if (low[digit::<0>(from[0])] as usize) < from.len() {
        scatter(from, to, &mut low, digit::<0>, |item| item);
        std::mem::swap(&mut from, &mut to);
    }
    if (middle[digit::<1>(from[0])] as usize) < from.len() {
        scatter(from, to, &mut middle, digit::<1>, |item| item);
        std::mem::swap(&mut from, &mut to);
    }
    if (high[digit::<2>(from[0])] as usize) < from.len() {
        scatter(from, values, &mut high, digit::<2>, |item| item as u32);
    } else {
        copy_values(from, values);
    }
}

/// Orders the items by one digit, whose histogram is `counts`.
#[inline(always)]
fn scatter<T>(
    from: &[u64],
    to: &mut [T],
    counts: &mut [u32],
    digit: impl Fn(u64) -> usize,
    convert: impl Fn(u64) -> T,
) {
    let mut total = 0;
    for start in counts.iter_mut() {
        total += std::mem::replace(start, total);
    }
    for &item in from {
        let start = &mut counts[digit(item)];
        to[*start as usize] = convert(item);
        *start += 1;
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
                let mut expected: Vec<u32> = (0..count).collect();
                expected.sort_by_key(|&index| key(index));
                let mut values = vec![0; items.len()];
                radix_sort(&mut items, &mut Vec::new(), &mut values);
                assert!(values == expected, "{count} keys under {mask:x}");
            }
        }
    }
}

//! GIF's LZW, for pixels that may each take either of two indices.
//!
//! A general compressor needs the index chosen in advance. This one searches its dictionary for the longest string that
//! is right for the coming pixels, whichever mix of indices that has.

pub(super) const MAX_CODES: u16 = 4096;
/// Looking ahead saves about 3% on pixel art, and little on large pictures, for which it is slow.
const MAX_PIXELS_TO_LOOK_AHEAD: usize = 1 << 18;
const MAX_SHORTENING: usize = 4;

pub(super) struct Compressor {
    /// The code for each code followed by each index, or 0.
    children: Vec<u16>,
    /// The entries of `children` that are set.
    used: Vec<usize>,
    /// The codes that a search has yet to extend, each with its length.
    stack: Vec<(u16, usize)>,
}

fn slot(code: u16, index: u8) -> usize {
    usize::from(code) << 8 | usize::from(index)
}

fn distinct(pair: &[u8; 2]) -> &[u8] {
    &pair[..if pair[0] == pair[1] { 1 } else { 2 }]
}

/// Orders each pair by preference. A run of unchanged pixels is drawn again if it is of one colour, since that is as
/// simple as transparency and often continues a neighbour.
fn preferred_first(pixels: &[[u8; 2]]) -> Vec<[u8; 2]> {
    let mut ordered = pixels.to_vec();
    for run in ordered.chunk_by_mut(|one, other| (one[0] == one[1]) == (other[0] == other[1])) {
        if run.iter().all(|pair| *pair == run[0]) {
            for pair in run.iter_mut() {
                pair.reverse();
            }
        }
    }
    ordered
}

impl Compressor {
    pub fn new() -> Self {
        Self { children: vec![0; slot(MAX_CODES, 0)], used: Vec::new(), stack: Vec::new() }
    }

    /// The minimum code size and the compressed data, for pixels that are each `[transparent, drawn]` or one index
    /// twice. The search is greedy, so fixing each pixel's index in advance sometimes compresses better, and is tried
    /// too.
    pub fn compress_best(&mut self, pixels: &[[u8; 2]]) -> Vec<u8> {
        let by_runs = preferred_first(pixels);
        let fixed = |pixels: &[[u8; 2]], side: usize| pixels.iter().map(|pair| [pair[side]; 2]).collect::<Vec<_>>();
        let mut candidates = vec![fixed(pixels, 1)];
        if pixels.iter().any(|[one, other]| one != other) {
            candidates.extend([fixed(&by_runs, 0), by_runs]);
        }
        let results = candidates.iter().map(|pixels| (self.compress(pixels, 0), pixels));
        let Some((best, pixels)) = results.min_by_key(|(bytes, _)| bytes.len()) else { return Vec::new() };
        if pixels.len() > MAX_PIXELS_TO_LOOK_AHEAD {
            return best;
        }
        std::cmp::min_by_key(best, self.compress(pixels, MAX_SHORTENING), Vec::len)
    }

    /// A match may be cut by up to `shortening` pixels, so that the next is longer.
    fn compress(&mut self, pixels: &[[u8; 2]], shortening: usize) -> Vec<u8> {
        let highest = pixels.as_flattened().iter().copied().max().unwrap_or(0);
        let min_size = (8 - highest.leading_zeros()).max(2);
        let clear = 1_u16 << min_size;
        let end = (1_u16 << min_size) + 1;
        let mut bits = BitWriter::new(min_size);
        let mut width = min_size + 1;
        let mut next = end + 1;
        let mut rest = pixels;
        // The entry that the last code began. The first index of the next string completes it.
        let mut open = None;
        self.clear();
        bits.write(clear, width);
        while let Some(first) = rest.first() {
            let matches = distinct(first).iter().map(|&index| (self.longest_match(open, index, &rest[1..]), index));
            let longest = matches.reduce(|best, other| {
                let ((_, best_length), _) = best;
                let ((_, other_length), _) = other;
                if other_length > best_length { other } else { best }
            });
            let Some(((code, length), index)) = longest else {
                break;
            };
            if let Some((prefix, entry)) = open.filter(|(prefix, _)| self.children[slot(*prefix, index)] == 0) {
                self.children[slot(prefix, index)] = entry;
                self.used.push(slot(prefix, index));
            }
            let (code, length) = match self.best_length(rest, length, shortening) {
                shorter if shorter < length => self.longest_match(None, index, &rest[1..shorter]),
                _ => (code, length),
            };
            bits.write(code, width);
            rest = &rest[length..];
            if next < MAX_CODES {
                width += u32::from(next == 1 << width);
                open = Some((code, next));
                next += 1;
            } else {
                bits.write(clear, width);
                self.clear();
                width = min_size + 1;
                next = end + 1;
                open = None;
            }
        }
        bits.write(end, width);
        bits.write(0, 7);
        bits.bytes
    }

    /// The length at which to end a match so that the next one reaches furthest. A cut wastes an entry of the
    /// dictionary, so it must reach a seventh further.
    fn best_length(&mut self, pixels: &[[u8; 2]], longest: usize, shortening: usize) -> usize {
        if shortening == 0 || longest == pixels.len() {
            return longest;
        }
        let reach = |&length: &usize| {
            let next =
                distinct(&pixels[length]).iter().map(|&index| self.longest_match(None, index, &pixels[length + 1..]).1);
            let reach = length + next.max().unwrap_or(0);
            if length == longest { reach + reach / 7 } else { reach }
        };
        (longest.saturating_sub(shortening).max(1)..=longest).max_by_key(reach).unwrap_or(longest)
    }

    /// The code and the length of the longest string that starts with `index` and then fits `rest`.
    fn longest_match(&mut self, open: Option<(u16, u16)>, index: u8, rest: &[[u8; 2]]) -> (u16, usize) {
        let mut best = (u16::from(index), 1);
        self.stack.push(best);
        while let Some((code, length)) = self.stack.pop() {
            if length > best.1 {
                best = (code, length);
            }
            for &next in rest.get(length - 1).map_or(&[][..], distinct).iter().rev() {
                match (self.children[slot(code, next)], open) {
                    (0, Some((prefix, entry))) if (prefix, index) == (code, next) => {
                        self.stack.push((entry, length + 1));
                    }
                    (0, _) => {}
                    (child, _) => self.stack.push((child, length + 1)),
                }
            }
        }
        best
    }

    fn clear(&mut self) {
        for slot in self.used.drain(..) {
            self.children[slot] = 0;
        }
    }
}

/// Packs codes, lowest bit first.
pub(super) struct BitWriter {
    pub bytes: Vec<u8>,
    pending: u32,
    count: u32,
}

impl BitWriter {
    /// The data of a frame begins with its minimum code size.
    pub fn new(min_size: u32) -> Self {
        Self { bytes: vec![min_size as u8], pending: 0, count: 0 }
    }

    pub fn write(&mut self, code: u16, width: u32) {
        self.pending |= u32::from(code) << self.count;
        self.count += width;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.count -= 8;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(64) })]

        /// The longer inputs fill the dictionary.
        #[test]
        fn another_decoder_gets_one_of_each_pair(
            runs in vec((any::<[u8; 2]>(), any::<bool>(), 1..4_usize), 1..9000),
            mask in prop::sample::select(&[0_u8, 1, 7, 255]),
            shortening in 0..=MAX_SHORTENING,
        ) {
            let pair = |&([one, other], has_two, _): &([u8; 2], bool, usize)| [one & mask, if has_two { other } else { one } & mask];
            let pixels: Vec<_> = runs.iter().flat_map(|run| std::iter::repeat_n(pair(run), run.2)).collect();
            let compressed = Compressor::new().compress(&pixels, shortening);
            let decoded = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, compressed[0]).decode(&compressed[1..]).unwrap();
            prop_assert!(decoded.len() == pixels.len() && decoded.iter().zip(&pixels).all(|(index, pair)| pair.contains(index)));
        }
    }
}

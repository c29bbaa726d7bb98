//! GIF's LZW, trading error for length.
//!
//! At each step it searches the dictionary for the string that costs least for each pixel that it covers. The cost is the
//! bits of its code, at a given price, plus the squared error that it adds.

use super::lzw::{BitWriter, MAX_CODES};

/// The index that leaves a pixel as it is.
pub(super) const KEEP: u8 = 0;
/// The error of an index that a pixel must not take.
pub(super) const FORBIDDEN: f32 = f32::INFINITY;
/// No one pixel may add more error than this share of a code's price. It keeps the search short, and stray specks out.
const MAX_PIXEL_SHARE: f32 = 0.5;
/// Nor may a string add more than this many codes' price.
const MAX_STRING_SHARE: f32 = 2.0;
const NONE: u16 = u16::MAX;

/// What one pixel should look like.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub color: [f32; 3],
    /// What its squared error counts for. It is [`FORBIDDEN`] if the pixel must stay clear.
    pub weight: f32,
    /// Its weighted error if it is left as it is.
    pub kept_error: f32,
    /// The index with the least error, and that error.
    pub best: u8,
    pub least_error: f32,
}

impl Target {
    /// How much worse an index is than the best.
    #[inline]
    fn excess(&self, index: u8, colors: &[[f32; 3]; 256]) -> f32 {
        if index == KEEP {
            return self.kept_error - self.least_error;
        }
        if self.weight == FORBIDDEN {
            return FORBIDDEN;
        }
        self.weight * distance(colors[usize::from(index)], self.color) - self.least_error
    }
}

#[inline]
pub(super) fn distance(one: [f32; 3], other: [f32; 3]) -> f32 {
    let [r, g, b] = [one[0] - other[0], one[1] - other[1], one[2] - other[2]];
    r * r + g * g + b * b
}

/// One string of the dictionary.
#[derive(Clone, Copy)]
struct Node {
    parent: u16,
    first_child: u16,
    sibling: u16,
    /// Its last index.
    index: u8,
}

/// A string, as far as it has been compared with the coming pixels.
#[derive(Clone, Copy)]
struct Match {
    code: u16,
    length: u32,
    excess: f32,
}

pub(super) struct Coder<'a> {
    /// By index. That of [`KEEP`] is unused.
    colors: &'a [[f32; 3]; 256],
    /// For each index, all the colours' indices, the nearest first.
    neighbours: &'a [Vec<u8>],
    min_size: u32,
    nodes: Vec<Node>,
    stack: Vec<Match>,
}

impl<'a> Coder<'a> {
    pub fn new(colors: &'a [[f32; 3]; 256], neighbours: &'a [Vec<u8>]) -> Self {
        let min_size = neighbours.len().next_power_of_two().ilog2().max(2);
        Self { colors, neighbours, min_size, nodes: Vec::new(), stack: Vec::new() }
    }

    /// The compressed data, and the index that each pixel got. `price` is the squared error that one bit is worth.
    pub fn compress(&mut self, targets: &[(Target, u8)], price: f32) -> (Vec<u8>, Vec<u8>) {
        let clear = 1_u16 << self.min_size;
        let mut bits = BitWriter::new(self.min_size);
        let mut indices = vec![KEEP; targets.len()];
        let mut width = self.min_size + 1;
        let mut done = 0;
        // The last code. The first index of the next string extends it to a new entry.
        let mut previous = None;
        self.clear();
        bits.write(clear, width);
        while done < targets.len() {
            let best = self.best_match(&targets[done..], price * width as f32, previous);
            if let Some(prefix) = previous {
                // A code that is not in the dictionary yet stands for the last string and its own first index.
                let first =
                    self.first_index(if usize::from(best.code) == self.nodes.len() { prefix } else { best.code });
                self.add(prefix, first);
            }
            self.spell(best.code, &mut indices[done..][..best.length as usize]);
            done += best.length as usize;
            bits.write(best.code, width);
            previous = Some(best.code);
            if self.nodes.len() < usize::from(MAX_CODES) {
                width += u32::from(self.nodes.len() == 1 << width);
            } else {
                bits.write(clear, width);
                self.clear();
                width = self.min_size + 1;
                previous = None;
            }
        }
        bits.write(clear + 1, width);
        bits.write(0, 7);
        (bits.bytes, indices)
    }

    /// Each target comes with the index of its nearest colour.
    fn best_match(&mut self, targets: &[(Target, u8)], code_price: f32, previous: Option<u16>) -> Match {
        let max_pixel = code_price * MAX_PIXEL_SHARE;
        let max_string = code_price * MAX_STRING_SHARE;
        let (first, nearest) = &targets[0];
        let start = |index: u8| Match { code: index.into(), length: 1, excess: first.excess(index, self.colors) };
        let drawn = self.neighbours[usize::from(*nearest)].iter().map(|&index| start(index));
        // They are in order of their distance from the nearest colour, which is close to that from the target.
        let drawn = drawn.take_while(|found| found.excess <= 2.0 * max_pixel);
        self.stack.extend(drawn.chain([start(KEEP)]).filter(|found| found.excess <= max_pixel));
        let repeated = previous.map(|code| (code, self.first_index(code)));
        let mut best = start(first.best);
        while let Some(found) = self.stack.pop() {
            if (code_price + found.excess) * (best.length as f32) < (code_price + best.excess) * (found.length as f32) {
                best = found;
            }
            let (Some((target, _)), Some(node)) =
                (targets.get(found.length as usize), self.nodes.get(usize::from(found.code)))
            else {
                continue;
            };
            let mut try_next = |code: u16, index: u8| {
                let excess = target.excess(index, self.colors);
                if excess <= max_pixel && found.excess + excess <= max_string {
                    self.stack.push(Match { code, length: found.length + 1, excess: found.excess + excess });
                }
            };
            let mut child = node.first_child;
            while let Some(next) = self.nodes.get(usize::from(child)) {
                try_next(child, next.index);
                child = next.sibling;
            }
            if let Some((_, index)) = repeated.filter(|(code, _)| *code == found.code) {
                try_next(self.nodes.len() as u16, index);
            }
        }
        best
    }

    fn first_index(&self, mut code: u16) -> u8 {
        while self.nodes[usize::from(code)].parent != NONE {
            code = self.nodes[usize::from(code)].parent;
        }
        code as u8
    }

    fn spell(&self, mut code: u16, indices: &mut [u8]) {
        for index in indices.iter_mut().rev() {
            let node = self.nodes[usize::from(code)];
            *index = node.index;
            code = node.parent;
        }
    }

    fn add(&mut self, parent: u16, index: u8) {
        let code = self.nodes.len() as u16;
        let sibling = std::mem::replace(&mut self.nodes[usize::from(parent)].first_child, code);
        self.nodes.push(Node { parent, first_child: NONE, sibling, index });
    }

    /// Leaves a string for each index, and the two codes that follow those.
    fn clear(&mut self) {
        let root = |index: u32| Node { parent: NONE, first_child: NONE, sibling: NONE, index: index as u8 };
        self.nodes.clear();
        self.nodes.extend((0..(1 << self.min_size) + 2).map(root));
    }
}

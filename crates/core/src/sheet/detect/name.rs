//! Reads what a file's name says about its grid.

use super::split::Split;

/// One reading of the numbers in a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    /// A cell's width and height.
    Cell([usize; 2]),
    /// Columns and rows.
    Count([usize; 2]),
    /// Frames in one row.
    Strip(usize),
}

impl Hint {
    /// Every reading of the patterns in a name, which are like `32x48`, `16px` and GameMaker's `_strip8`.
    pub fn all(name: &str) -> Vec<Self> {
        let name = name.to_lowercase().replace('×', "x").replace(" x ", "x");
        let mut hints = Vec::new();
        for (at, _) in name.match_indices('x') {
            let before = &name[..at];
            let after = &name[at + 1..];
            if let (Some(x), Some(y)) = (trailing_number(before), leading_number(after)) {
                hints.extend([Self::Cell([x, y]), Self::Count([x, y])]);
            }
            hints.extend(before.strip_suffix('p').and_then(trailing_number).map(|side| Self::Cell([side; 2])));
        }
        hints.extend(name.split("_strip").skip(1).filter_map(leading_number).map(Self::Strip));
        hints
    }

    /// Whether this split of the x axis (0) or the y axis (1) is the one that the name gives.
    pub fn allows(self, axis: usize, split: Split) -> bool {
        match self {
            Self::Cell(size) => split.cell == size[axis],
            Self::Count(count) => split.count == count[axis],
            Self::Strip(frames) => split.count == [frames, 1][axis] && !split.has_gutter() && split.spare <= 1,
        }
    }

    /// What a grid gains in score by agreeing with the name.
    pub fn bonus(self) -> f32 {
        match self {
            Self::Strip(_) => 1000.0,
            // Enough to win whenever the grid fits. If the numbers fit as a size and as a count, the cues decide.
            Self::Cell([x, y]) | Self::Count([x, y]) if x.min(y) >= 8 => 30.0,
            // Small numbers may also be a size in tiles, as in `house_2x2`.
            Self::Cell(_) | Self::Count(_) => 5.0,
        }
    }
}

fn leading_number(text: &str) -> Option<usize> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn trailing_number(text: &str) -> Option<usize> {
    text.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

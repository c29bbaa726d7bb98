//! The numbers in file names.

use std::cmp::Ordering;

/// The order in which a person would list names: numbers by value, and letters in any case.
pub(super) fn natural_order(left: &str, right: &str) -> Ordering {
    let stem = |name: &str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase();
    alphanumeric_sort::compare_str(stem(left), stem(right)).then_with(|| left.cmp(right))
}

/// The last number before the extension, and the text on each side of it, in lower case.
fn numbered(name: &str) -> Option<(String, u64, String)> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let end = stem.rfind(|letter: char| letter.is_ascii_digit())? + 1;
    let before = stem[..end].trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((before.to_lowercase(), stem[before.len()..end].parse().ok()?, stem[end..].to_lowercase()))
}

/// Whether `next` goes on with the series of `name`, but skips a number.
pub(super) fn is_gap(name: &str, next: &str) -> bool {
    numbered(name).zip(numbered(next)).is_some_and(
        |((before, number, after), (next_before, next_number, next_after))| {
            before == next_before && after == next_after && next_number.saturating_sub(number) > 1
        },
    )
}

/// A file name with a `%d` or `%03d` in it, as `printf` has them.
#[derive(Debug)]
pub(super) struct Pattern {
    before: String,
    width: usize,
    after: String,
}

impl Pattern {
    pub fn parse(name: &str) -> Option<Self> {
        let literal = |text: &str| text.replace("%%", "%").to_lowercase();
        // The last one, so that a name such as `50%done_%d.png` keeps its own percent sign.
        name.rmatch_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let width = match width {
                "" => 0,
                digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => digits.parse().ok()?,
                _ => return None,
            };
            Some(Self { before: literal(&name[..at]), width, after: literal(after) })
        })
    }

    /// Whether a name fits, in any letter case. A plain `%d` takes padded numbers too.
    pub fn matches(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let digits =
            name.strip_prefix(&self.before).and_then(|rest| rest.strip_suffix(&self.after)).unwrap_or_default();
        let right_width =
            self.width == 0 || digits.len() == self.width || (digits.len() > self.width && !digits.starts_with('0'));
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) && right_width
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted<const N: usize>(mut names: [&str; N]) -> [&str; N] {
        names.sort_by(|left, right| natural_order(left, right));
        names
    }

    #[test]
    fn numbers_sort_by_value_in_any_case() {
        assert_eq!(sorted(["f10", "f2", "f1"]), ["f1", "f2", "f10"]);
        assert_eq!(
            sorted(["Run (10).PNG", "run (9).png", "RUN (011).png"]),
            ["run (9).png", "Run (10).PNG", "RUN (011).png"]
        );
        assert_eq!(sorted(["a (2).png", "a.png"]), ["a.png", "a (2).png"]);
    }

    #[test]
    fn a_gap_is_within_one_series() {
        assert!(is_gap("v2 walk [3].png", "V2 Walk [05].jpg"));
        assert!(!is_gap("walk3.png", "walk4.png") && !is_gap("climb1.png", "walk5.png") && !is_gap("a.png", "b7.png"));
    }

    #[test]
    fn patterns_match_as_printf_would_write() {
        let matching = |pattern: &str, name| Pattern::parse(pattern).unwrap().matches(name);
        assert!(
            matching("a[%03d].png", "A[007].PNG") && matching("%03d.png", "1000.png") && matching("%d.png", "01.png")
        );
        assert!(matching("50%done_%d.png", "50%done_3.png") && matching("50%%_%d.png", "50%_3.png"));
        assert!(
            !matching("%03d.png", "07.png") && !matching("%03d.png", "0007.png") && !matching("a%d.png", "ab1.png")
        );
        assert!(Pattern::parse("100% red.png").is_none());
    }
}

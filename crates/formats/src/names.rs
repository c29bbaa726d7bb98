//! Compares, sorts and parses the names of files and frames.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

/// File systems allow 255 bytes, and the rest of the name needs some.
const MAX_SAFE_BYTES: usize = 100;

/// The text in Unicode NFC.
#[cfg(not(target_arch = "wasm32"))]
fn composed(text: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    text.nfc().collect()
}

/// The browser has the same tables, which would add a tenth to a small game's download.
#[cfg(target_arch = "wasm32")]
fn composed(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

/// The name in lower case and in Unicode NFC, since operating systems differ in both.
pub(crate) fn fold_case(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { composed(&name.to_lowercase()) }
}

/// A name's stem and extension. An extension is at most 8 letters, so `walk.001` and `Mr. Fox 1` have none.
pub(crate) fn split_extension(name: &str) -> (&str, &str) {
    let is_extension = |text: &str| text.len() <= 8 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    name.rsplit_once('.').filter(|(_, extension)| is_extension(extension)).unwrap_or((name, ""))
}

/// How messages name the formats of still images.
pub(crate) const IMAGE_FORMATS: &str = "PNG, JPEG, BMP, TGA, WebP or GIF";
pub(crate) const IMAGE_EXTENSIONS: [&str; 11] =
    ["png", "webp", "jpg", "jpeg", "bmp", "tga", "gif", "apng", "tif", "tiff", "exr"];

pub(crate) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let found = split_extension(name).1;
    extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
}

/// Whether a name is that of a project file. A copy's, such as `hero.kine (1).toml`, counts too.
pub(crate) fn is_project(name: &str) -> bool {
    has_extension(name, &["toml"])
}

/// A size such as `500000`, `500k` or `1.5 MB`. The binary units are `KiB` and `MiB`.
#[doc(hidden)]
pub fn parse_bytes(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit {
        "" | "b" => 1,
        "k" | "kb" => 1_000,
        "m" | "mb" => 1_000_000,
        "kib" => 1 << 10,
        "mib" => 1 << 20,
        _ => return None,
    };
    let bytes = number.trim().parse::<f64>().ok()? * f64::from(unit);
    (1.0..1e15).contains(&bytes).then_some(bytes as u64)
}

/// A stable natural sort: numbers compare by value, negative ones too, and letter case is ignored.
#[doc(hidden)]
pub fn sort_naturally<T>(items: &mut Vec<T>, name: impl Fn(&T) -> String) {
    let names: Vec<String> = items.iter().map(name).collect();
    let borrowed: Vec<&str> = names.iter().map(String::as_str).collect();
    let negatives = negative_numbers(&borrowed);
    // A negative frame sorts under the name of its series' frame 0, and its number then puts it before frame 0.
    let keyed = items.drain(..).enumerate().map(|(index, item)| {
        let (like, magnitude) = negatives.get(&index).copied().unwrap_or((index, 0));
        (fold_case(split_extension(&names[like]).0), (Reverse(magnitude), &names[index]), item)
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by(|left, right| alphanumeric_sort::compare_str(&left.0, &right.0).then_with(|| left.1.cmp(&right.1)));
    items.extend(keyed.into_iter().map(|(.., item)| item));
}

/// For the index of each name whose number is negative, the index of its series' frame 0 and the number's magnitude.
/// A hyphen is usually a separator, so it counts as a sign only if `run-1` is beside `run0` and there is no `run-0`.
pub(crate) fn negative_numbers(names: &[&str]) -> HashMap<usize, (usize, u64)> {
    let numbered = || names.iter().enumerate().filter_map(|(index, name)| Some((index, split_number(name)?)));
    let zeros = numbered().filter(|(_, (_, number, _))| *number == 0);
    let zeros: HashMap<_, usize> = zeros.map(|(index, (before, _, after))| ((before, after), index)).collect();
    let mut negatives = HashMap::new();
    for (index, (before, number, after)) in numbered() {
        if let Some(unsigned) = before.strip_suffix('-')
            && let Some(&zero) = zeros.get(&(unsigned, after))
            && !zeros.contains_key(&(before, after))
        {
            negatives.insert(index, (zero, number));
        }
    }
    negatives
}

/// Splits a name at its last number into a prefix, the number and a suffix. The extension is dropped.
pub(crate) fn split_number(name: &str) -> Option<(&str, u64, &str)> {
    let stem = split_extension(name).0;
    let end = stem.rfind(|character: char| character.is_ascii_digit())? + 1;
    let before = stem[..end].trim_end_matches(|character: char| character.is_ascii_digit());
    Some((before, stem[before.len()..end].parse().ok()?, &stem[end..]))
}

/// What the names of a numbered series have in common. A name without a number is a series of its own.
pub(crate) fn series_prefix(name: &str) -> &str {
    split_number(name).map_or(name, |(before, ..)| before)
}

/// Makes names unique by appending `#2`, `#3` and so on to repeats.
#[derive(Default)]
pub(crate) struct UniqueNames {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn claim(&mut self, name: &str) -> String {
        let mut unique = name.to_owned();
        while !self.taken.insert(unique.clone()) {
            let count = self.repeats.entry(name.to_owned()).or_insert(1);
            *count += 1;
            unique = format!("{name}#{count}");
        }
        unique
    }
}

/// Makes names safe to put in a path on any system, and distinct from each other in any letter case.
#[derive(Default)]
pub(crate) struct SafeNames(UniqueNames);

impl SafeNames {
    /// It keeps letters, digits and inner hyphens. Anything else becomes `_`, dots and separators too.
    pub fn claim(&mut self, name: &str) -> String {
        let is_kept = |index: usize, character: char| character.is_alphanumeric() || (character == '-' && index > 0);
        let name = composed(name);
        let safe =
            name.chars().enumerate().map(|(index, character)| if is_kept(index, character) { character } else { '_' });
        let mut safe = safe.collect::<String>();
        safe.truncate(safe.floor_char_boundary(MAX_SAFE_BYTES));
        let folded = fold_case(&safe);
        let is_port = |kind| {
            folded
                .strip_prefix(kind)
                .is_some_and(|digit| digit.chars().count() == 1 && digit.starts_with(char::is_numeric))
        };
        // Windows takes these for devices, whatever extension follows.
        if ["", "con", "prn", "aux", "nul"].contains(&&*folded) || is_port("com") || is_port("lpt") {
            safe.push('_');
        }
        let mut number = self.0.repeats.get(&folded).copied().unwrap_or(1);
        let mut unique = safe.clone();
        while !self.0.taken.insert(fold_case(&unique)) {
            number += 1;
            unique = format!("{safe}-{number}");
        }
        self.0.repeats.insert(folded, number);
        unique
    }
}

/// A file name with a `printf`-style `%d` or `%03d` in it.
#[derive(Debug)]
pub(crate) struct Pattern {
    before: String,
    width: usize,
    after: String,
}

impl Pattern {
    pub fn parse(name: &str) -> Option<Self> {
        let literal = |text: &str| fold_case(&text.replace("%%", "%"));
        // Use the last placeholder, so that a name such as `50%done_%d.png` keeps its own percent sign.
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

    /// Whether a name matches, in any letter case. A plain `%d` also matches zero-padded numbers.
    pub fn matches(&self, name: &str) -> bool {
        let name = fold_case(name);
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

    fn sorted<const N: usize>(names: [&str; N]) -> Vec<&str> {
        let mut names = names.to_vec();
        sort_naturally(&mut names, ToString::to_string);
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
    fn negative_numbers_come_before_frame_zero() {
        assert_eq!(sorted(["f0001", "f-0001", "f0000", "f-0010", "e1"]), ["e1", "f-0010", "f-0001", "f0000", "f0001"]);
        assert_eq!(sorted(["f-2", "f-1"]), ["f-1", "f-2"]);
    }

    #[test]
    fn patterns_match_what_printf_would_write() {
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

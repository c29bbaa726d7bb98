//! Reads TOML's tables and values, with errors that give the line.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use glam::UVec2;
use toml_edit::{Item, TableLike, Value};

use crate::error::{Cause, Error, Result};
use crate::geom::Color;
use crate::sheet::MAX_SIDE;

/// How alike a key has to be to a known one, for that to be suggested.
const MIN_SIMILARITY: f64 = 0.7;
/// What other tools call some of our keys.
const SYNONYMS: [(&str, &str); 14] = [
    ("file", "path"),
    ("image", "path"),
    ("path", "output"),
    ("file", "output"),
    ("speed", "fps"),
    ("rate", "fps"),
    ("framerate", "fps"),
    ("loop", "repeat"),
    ("events", "markers"),
    ("animations", "clips"),
    ("origin", "pivot"),
    ("anchor", "pivot"),
    ("offset", "nudge"),
    ("hitboxes", "boxes"),
];

/// The file that is being read.
pub(super) struct Text<'a> {
    path: &'a Path,
    line_starts: Vec<usize>,
}

impl<'a> Text<'a> {
    pub fn new(path: &'a Path, text: &str) -> Self {
        Self { path, line_starts: text.match_indices('\n').map(|(at, _)| at + 1).collect() }
    }

    pub fn line(&self, span: Option<Range<usize>>) -> u32 {
        span.map_or(0, |span| self.line_starts.partition_point(|start| *start <= span.start)) as u32 + 1
    }

    pub fn error(&self, span: Option<Range<usize>>, message: impl Display) -> Error {
        Error::in_file(self.path, Cause::corrupt(message)).with_line(self.line(span))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    text: &'a Text<'a>,
    entries: &'a dyn TableLike,
    pub line: u32,
}

/// One key and its value.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    text: &'a Text<'a>,
    pub key: &'a str,
    pub item: &'a Item,
    pub line: u32,
}

impl<'a> Table<'a> {
    pub fn root(text: &'a Text<'a>, entries: &'a dyn TableLike) -> Self {
        Self { text, entries, line: 1 }
    }

    pub fn error(self, message: impl Display) -> Error {
        self.text.error(None, message).with_line(self.line)
    }

    pub fn field(self, key: &str) -> Option<Field<'a>> {
        let (key, item) = self.entries.get_key_value(key)?;
        Some(Field { text: self.text, key: key.get(), item, line: self.text.line(key.span().or(item.span())) })
    }

    pub fn fields(self) -> impl Iterator<Item = Field<'a>> {
        self.entries.iter().filter_map(move |(key, _)| self.field(key))
    }

    /// The value of a key that may be missing.
    pub fn get<T>(self, key: &str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.field(key).map(read).transpose()
    }

    /// Each entry of the table at a key that may be missing.
    pub fn each<T>(self, key: &str, read: impl FnMut(Field<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.get(key, Field::table)?.into_iter().flat_map(Table::fields).map(read).collect()
    }

    /// Refuses any other key. `what` names the table.
    pub fn allow(self, what: &str, known: &[&str]) -> Result<()> {
        let Some(unknown) = self.fields().find(|field| !known.contains(&field.key)) else { return Ok(()) };
        let typed = format!("{:.40}", unknown.key).to_lowercase();
        let synonym =
            SYNONYMS.iter().find(|(other, ours)| *other == typed && known.contains(ours)).map(|(_, ours)| ours);
        let rated = known.iter().map(|key| (similarity(&typed, key), key));
        let nearest =
            rated.filter(|(rating, _)| *rating > MIN_SIMILARITY).max_by(|one, other| one.0.total_cmp(&other.0));
        let advice = match synonym.or(nearest.map(|(_, key)| key)) {
            Some(key) => format!("did you mean `{key}`?"),
            None => format!("its keys are {}", known.join(", ")),
        };
        Err(unknown.error(format!("{what} has no key `{:.40}`; {advice}", unknown.key)))
    }
}

impl<'a> Field<'a> {
    pub fn error(self, message: impl Display) -> Error {
        self.text.error(None, message).with_line(self.line)
    }

    pub fn expected(self, what: impl Display) -> Error {
        let found = match self.item.as_value() {
            Some(Value::String(text)) => format!("the text \"{:.40}\"", text.value()),
            Some(Value::Integer(number)) => number.value().to_string(),
            Some(Value::Float(number)) => format!("{:?}", number.value()),
            Some(Value::Boolean(flag)) => flag.value().to_string(),
            Some(Value::Array(_)) => "this list".to_owned(),
            Some(Value::Datetime(_)) => "a date".to_owned(),
            Some(Value::InlineTable(_)) | None => "a table".to_owned(),
        };
        self.error(format!("`{:.40}` must be {what}, not {found}", self.key))
    }

    pub fn table(self) -> Result<Table<'a>> {
        let entries = self.item.as_table_like().ok_or_else(|| self.expected("one table"))?;
        Ok(Table { text: self.text, entries, line: self.line })
    }

    /// One table or several.
    pub fn tables(self) -> Result<Vec<Table<'a>>> {
        let table = |entries: &'a dyn TableLike, span| Table { text: self.text, entries, line: self.text.line(span) };
        match self.item {
            Item::ArrayOfTables(tables) => Ok(tables.iter().map(|one| table(one, one.span())).collect()),
            Item::Value(Value::Array(items)) => {
                let tables = items.iter().map(|item| Some(table(item.as_inline_table()?, item.span())));
                tables.collect::<Option<_>>().ok_or_else(|| self.expected("a list of tables"))
            }
            _ => Ok(vec![self.table().map_err(|_| self.expected(format!("written as [[{}]]", self.key)))?]),
        }
    }

    pub fn text(self) -> Result<String> {
        self.item.as_str().map(str::to_owned).ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn path(self) -> Result<String> {
        self.checked_path(self.text()?)
    }

    /// One path, or a list of them.
    pub fn paths(self) -> Result<Vec<String>> {
        let paths = if self.item.is_array() { self.names()? } else { vec![self.text()?] };
        paths.into_iter().map(|path| self.checked_path(path)).collect()
    }

    fn checked_path(self, path: String) -> Result<String> {
        if path.contains(char::is_control) {
            return Err(self.error("in double quotes, a backslash begins an escape such as \\n; write the path with /"));
        }
        if path.trim().is_empty() { Err(self.expected("a path")) } else { Ok(path) }
    }

    /// One value, or a list of them.
    pub fn list<T>(self, what: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Vec<T>> {
        let items = match self.item.as_value() {
            Some(Value::Array(items)) => items.iter().map(read).collect(),
            value => value.and_then(read).map(|item| vec![item]),
        };
        items.ok_or_else(|| self.expected(what))
    }

    pub fn names(self) -> Result<Vec<String>> {
        self.list("a name in quotes, or a list of them", |value| value.as_str().map(str::to_owned))
    }

    pub fn flag(self) -> Result<bool> {
        self.item.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.item.as_value().and_then(number_of).filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(format!("a number from {} to {}", range.start(), range.end())))
    }

    pub fn whole(self, range: RangeInclusive<u32>) -> Result<u32> {
        let number = self.item.as_value().and_then(whole_of).filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(format!("a whole number from {} to {}", range.start(), range.end())))
    }

    /// A list of `N` coordinates.
    pub fn coordinates<const N: usize>(self, what: &str) -> Result<[f32; N]> {
        let numbers =
            self.list(what, |value| number_of(value).filter(|number| number.abs() <= 1e6).map(|number| number as f32))?;
        numbers.try_into().map_err(|_| self.expected(what))
    }

    /// One number of pixels for both axes, or one for each.
    pub fn pixels(self) -> Result<UVec2> {
        let what = "a number of pixels, or [x, y]";
        match self.list(what, |value| whole_of(value).filter(|pixels| *pixels <= MAX_SIDE))?[..] {
            [both] => Ok(UVec2::splat(both)),
            [x, y] => Ok(UVec2::new(x, y)),
            _ => Err(self.expected(what)),
        }
    }

    /// Two numbers from 1, as in `"32x48"` or `[32, 48]`.
    pub fn size(self, what: &str) -> Result<UVec2> {
        let written = self.item.as_str().and_then(|text| text.split_once(['x', 'X', '×']));
        let written = written.and_then(|(x, y)| Some(UVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
        let size = written.or_else(|| self.pixels().ok());
        size.filter(|size| size.min_element() > 0 && size.max_element() <= MAX_SIDE).ok_or_else(|| self.expected(what))
    }

    pub fn color(self) -> Result<Color> {
        let digits = self.item.as_str().map(|text| text.trim().trim_start_matches('#'));
        let digits = digits.filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rgb.map(Color::hex).ok_or_else(|| self.expected("six hexadecimal digits in quotes, such as \"ff00ff\""))
    }

    /// One of these words, in any letter case and with any separators.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let plain = |word: &str| word.to_lowercase().replace(['_', '-', ' '], "");
        let chosen = self.item.as_str().and_then(|word| choices.iter().find(|(known, _)| plain(known) == plain(word)));
        let words = || choices.iter().map(|(word, _)| format!("\"{word}\"")).collect::<Vec<_>>().join(" or ");
        chosen.map(|(_, value)| *value).ok_or_else(|| self.expected(words()))
    }
}

/// From 0 to 1. The usual measure makes too much of one slip in a short word.
fn similarity(typed: &str, key: &str) -> f64 {
    if strsim::osa_distance(typed, key) <= 1 { 1.0 } else { strsim::jaro_winkler(typed, key) }
}

fn number_of(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|number| number as f64))
}

fn whole_of(value: &Value) -> Option<u32> {
    number_of(value)
        .filter(|number| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number))
        .map(|number| number as u32)
}

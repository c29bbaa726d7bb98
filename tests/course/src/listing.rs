//! The code blocks of the lessons' pages.
//!
//! A block's first line has its language, and then the file that it is from:
//!
//! | After the three backticks | The block is |
//! |---|---|
//! | `rust FILE`, and likewise `wgsl` and `toml` | Consecutive lines of the file, less their indentation |
//! | `rust FILE whole` | The whole file |
//! | `diff FILE [PICTURE]` | A mistake or an exercise's answer, and the name of the picture that it gives |
//! | `text error` | Parts of the message that the `diff` before it gives |

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use crate::lessons_folder;

pub struct Page {
    pub path: PathBuf,
    pub text: String,
}

pub struct Listing<'a> {
    pub language: &'a str,
    /// What follows the language.
    pub words: Vec<&'a str>,
    pub code: &'a str,
    /// Where `code` is in the page.
    pub span: Range<usize>,
}

/// The lessons' pages, in order.
pub fn pages() -> Vec<Page> {
    let entries = fs::read_dir(lessons_folder().join("pages")).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    paths.into_iter().map(|path| Page { text: fs::read_to_string(&path).unwrap(), path }).collect()
}

impl Page {
    pub fn listings(&self) -> Vec<Listing<'_>> {
        let fences: Vec<usize> = self.text.match_indices("\n```").map(|(index, _)| index + 1).collect();
        let listing = |&[open, close]: &[usize; 2]| {
            let (first_line, code) = self.text[open + 3..close].split_once('\n').unwrap();
            let mut words = first_line.split(' ');
            Listing { language: words.next().unwrap(), words: words.collect(), code, span: close - code.len()..close }
        };
        fences.as_chunks().0.iter().map(listing).collect()
    }
}

impl Listing<'_> {
    pub fn source(&self) -> String {
        let file = self.words.first().unwrap_or_else(|| panic!("this block names no file:\n{}", self.code));
        fs::read_to_string(lessons_folder().join(file)).unwrap_or_else(|cause| panic!("{file}: {cause}"))
    }

    /// The file with this `diff` applied. Parts of it that are separated by `@@` are applied one by one.
    pub fn patched(&self) -> Result<String, String> {
        let source = self.source();
        let mut lines: Vec<&str> = source.lines().collect();
        for hunk in self.code.split("@@\n") {
            let side = |other| {
                hunk.lines().filter(move |line| !line.starts_with(other)).map(|line| line.get(1..).unwrap_or(""))
            };
            let before: Vec<&str> = side('+').collect();
            let [start] = places(&before, &lines)[..] else {
                return Err(format!("{} does not have this exactly once:\n{}", self.words[0], before.join("\n")));
            };
            lines.splice(start..start + before.len(), side('-'));
        }
        Ok(lines.join("\n"))
    }
}

/// Where `part` begins in `whole`, whatever their indentation.
pub fn places(part: &[&str], whole: &[&str]) -> Vec<usize> {
    let matches = |window: &[&str]| window.iter().map(|line| line.trim()).eq(part.iter().map(|line| line.trim()));
    whole.windows(part.len()).enumerate().filter(|(_, window)| matches(window)).map(|(index, _)| index).collect()
}

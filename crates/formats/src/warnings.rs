//! Collects the warnings of one import or export, and merges those that are alike.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::error::{Cause, Error, Remedy, Result, Warning};

#[derive(Default)]
pub(crate) struct Warnings {
    groups: Vec<Group>,
    /// The index of each template's group.
    by_template: HashMap<String, usize>,
    first_loss: Option<Error>,
}

/// Warnings that differ only in their file, and in the names and numbers that they quote.
struct Group {
    path: PathBuf,
    message: String,
    others: usize,
    /// The names or files that the merged warnings are about, so that merging them hides no name.
    subjects: Vec<String>,
    known_subjects: HashSet<String>,
}

impl Group {
    fn add(&mut self, path: &Path, message: &str) {
        if self.others == 0 && path == self.path && message == self.message {
            return;
        }
        self.others += 1;
        let differing = quotations(message).zip(quotations(&self.message)).find(|(own, first)| own != first);
        let subject = match differing {
            Some((own, _)) => format!("\"{own}\""),
            None if path != self.path => path.file_name().unwrap_or_default().display().to_string(),
            None => return,
        };
        if self.known_subjects.insert(subject.clone()) {
            self.subjects.push(subject);
        }
    }

    fn warning(&self) -> Warning {
        let rest = match self.others {
            0 => String::new(),
            others if self.subjects.is_empty() => format!(" (and {others} more like it)"),
            others => format!(" (and {others} more like it: {})", self.subjects.join(", ")),
        };
        Warning::new(&self.path, format_args!("{}{rest}", self.message))
    }
}

impl Warnings {
    pub fn add(&mut self, path: &Path, message: impl Display) {
        let message = message.to_string();
        let index = *self.by_template.entry(template(&message)).or_insert(self.groups.len());
        match self.groups.get_mut(index) {
            Some(group) => group.add(path, &message),
            None => self.groups.push(Group {
                path: path.to_owned(),
                message,
                others: 0,
                subjects: Vec::new(),
                known_subjects: HashSet::new(),
            }),
        }
    }

    /// Turns the failure of one entry of a file into a warning that ends with `outcome`, and gives `None`. Failures
    /// that are not the entry's own fault, such as a limit or a disk error, stay errors.
    pub fn forgive<T>(&mut self, entry: Result<T>, outcome: &str) -> Result<Option<T>> {
        match entry {
            Ok(value) => Ok(Some(value)),
            Err(error) => {
                self.forgive_error(error, outcome)?;
                Ok(None)
            }
        }
    }

    /// Like [`forgive`](Self::forgive), for a failure that is already known.
    pub fn forgive_error(&mut self, error: Error, outcome: &str) -> Result<()> {
        if !error.kind().is_forgivable() {
            return Err(error);
        }
        self.lose(error, outcome);
        Ok(())
    }

    /// Warns of an entry that could not be read, and says what became of it.
    pub fn lose(&mut self, error: Error, outcome: &str) {
        if let Some(path) = error.path() {
            self.add(path, format!("{}; {outcome}{}", error.message(), error.remedy().map_or("", Remedy::hint)));
        }
        self.first_loss.get_or_insert(error);
    }

    /// The first failure that was forgiven. It is the error to report if nothing else could be used.
    pub fn first_loss(&mut self) -> Option<Error> {
        self.first_loss.take()
    }

    pub fn take(&mut self) -> Vec<Warning> {
        std::mem::take(self).groups.iter().map(Group::warning).collect()
    }
}

/// A message's parts, alternately outside and inside quotation marks.
fn split_at_quotes(message: &str) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    message.split(move |character| {
        let is_quote = character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_quote
    })
}

fn quotations(message: &str) -> impl Iterator<Item = &str> {
    split_at_quotes(message).skip(1).step_by(2)
}

/// The message without its quoted text and its numbers.
fn template(message: &str) -> String {
    let unquoted = split_at_quotes(message).step_by(2).flat_map(str::chars);
    unquoted.filter(|character| !matches!(character, '0'..='9' | '-' | '.')).collect()
}

/// The error of a strict import or export, if there are warnings.
pub(crate) fn refuse(path: &Path, warnings: &[Warning]) -> Result<()> {
    match warnings {
        [] => Ok(()),
        _ => Err(Error::in_file(
            path,
            Cause::corrupt(format!("strict mode allows no warnings: {}", warnings.join("; "))),
        )),
    }
}

//! Collects the warnings of one import or export, and merges those that are alike.

use std::fmt::Display;
use std::path::Path;

use crate::error::{Cause, Error, Result, one_line};

/// More would bury the first ones, which usually name the cause.
const MAX_WARNINGS: usize = 20;

#[derive(Default)]
pub(super) struct Warnings {
    groups: Vec<Group>,
    overflowed: bool,
    first_loss: Option<Error>,
}

/// Warnings that differ only in their file, and in the names and numbers that they quote.
struct Group {
    template: String,
    first: String,
    others: usize,
}

impl Warnings {
    pub fn add(&mut self, path: &Path, message: impl Display) {
        let message = message.to_string();
        let template = template(&message);
        let line = || one_line(format!("{}: {message}", path.display()));
        match self.groups.iter().position(|group| group.template == template) {
            Some(at) if self.groups[at].others == 0 && self.groups[at].first == line() => {}
            Some(at) => self.groups[at].others += 1,
            None if self.groups.len() < MAX_WARNINGS => self.groups.push(Group { template, first: line(), others: 0 }),
            None => self.overflowed = true,
        }
    }

    /// Turns the failure of one entry of a file into a warning that ends with `outcome`, and gives `None`. Failures
    /// that are not the entry's own fault, such as a limit or a disk error, stay errors.
    pub fn forgive<T>(&mut self, entry: Result<T>, outcome: &str) -> Result<Option<T>> {
        match entry {
            Err(error) if error.kind().is_forgivable() => self.lose(error, outcome),
            other => return other.map(Some),
        }
        Ok(None)
    }

    /// Warns of an entry that could not be read, and says what became of it.
    pub fn lose(&mut self, error: Error, outcome: &str) {
        if let Error::File { path, cause, .. } = &error {
            self.add(path, format!("{cause}; {outcome}"));
        }
        self.first_loss.get_or_insert(error);
    }

    /// The first failure that was forgiven. It is the error to report if nothing else could be used.
    pub fn first_loss(&mut self) -> Option<Error> {
        self.first_loss.take()
    }

    pub fn take(&mut self) -> Vec<String> {
        let Self { groups, overflowed, .. } = std::mem::take(self);
        let lines = groups.into_iter().map(|Group { first, others, .. }| match others {
            0 => first,
            _ => format!("{first} (and {others} more like it)"),
        });
        lines.chain(overflowed.then(|| "further warnings are left out".to_owned())).collect()
    }
}

/// The message without its quoted text and its numbers.
fn template(message: &str) -> String {
    let unescaped = message.replace("\\\\", "").replace("\\\"", "");
    let unquoted = unescaped.split('"').step_by(2).flat_map(str::chars);
    unquoted.filter(|character| !matches!(character, '0'..='9' | '-' | '.')).collect()
}

/// The error of a strict import or export, if there are warnings.
pub(super) fn refuse(path: &Path, warnings: &[String]) -> Result<()> {
    match warnings {
        [] => Ok(()),
        _ => Err(Error::in_file(
            path,
            Cause::corrupt(format!("strict mode allows no warnings: {}", warnings.join("; "))),
        )),
    }
}

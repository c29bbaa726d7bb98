//! Collects the warnings of one import.

use std::fmt::Display;
use std::path::Path;

use crate::error::one_line;

/// More would bury the first ones, which usually name the cause.
const MAX_WARNINGS: usize = 20;

#[derive(Default)]
pub(super) struct Warnings(Vec<String>);

impl Warnings {
    pub fn add(&mut self, path: &Path, message: impl Display) {
        match self.0.len() {
            ..MAX_WARNINGS => self.0.push(one_line(format!("{}: {message}", path.display()))),
            MAX_WARNINGS => self.0.push("further warnings are left out".to_owned()),
            _ => {}
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.0)
    }
}

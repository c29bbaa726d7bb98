//! Reads a list of real pictures with their labels.

use std::fs;
use std::path::Path;

use glam::UVec2;

use crate::Result;
use crate::art;
use crate::label::{Label, Picture};

/// The pictures of a list, each with its name. A line is like `hero.png 32x48` or `logo.png whole`.
pub fn read(list: &Path) -> Result<Vec<(String, Picture)>> {
    let text = fs::read_to_string(list).map_err(|error| format!("cannot read {}: {error}", list.display()))?;
    let folder = list.parent().unwrap_or(Path::new(""));
    let mut pictures = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let Some((name, label)) = parse(line) else {
            return Err(format!("{}: {line:?} is not like `hero.png 32x48` or `logo.png whole`", list.display()));
        };
        pictures.push((name.to_owned(), Picture { image: art::open(&folder.join(name))?, label }));
    }
    Ok(pictures)
}

fn parse(line: &str) -> Option<(&str, Label)> {
    let (name, label) = line.rsplit_once(char::is_whitespace)?;
    let label = match label.split_once('x') {
        Some((width, height)) => Label::Cell(UVec2::new(width.parse().ok()?, height.parse().ok()?)),
        None if label == "whole" => Label::Whole,
        None => return None,
    };
    Some((name.trim_end(), label))
}

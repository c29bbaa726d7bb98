//! Rewrites the numbers in the detector's table of weights.

use std::fs;

use crate::{Result, repository};

pub const PATH: &str = "crates/core/src/sheet/detect/weights.rs";

/// Sets the weight of each named cue, and leaves the rest of the file as it is.
pub fn write(names: &[&str], weights: &[f32]) -> Result<()> {
    let path = repository().join(PATH);
    let text = fs::read_to_string(&path).map_err(|error| format!("cannot read {PATH}: {error}"))?;
    fs::write(&path, rewritten(&text, names, weights)?).map_err(|error| format!("cannot write {PATH}: {error}"))
}

fn rewritten(text: &str, names: &[&str], weights: &[f32]) -> Result<String> {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    for (name, weight) in names.iter().zip(weights) {
        let start = format!("        {name}: ");
        let line = lines.iter_mut().find(|line| line.starts_with(&start));
        let line = line.ok_or_else(|| format!("{PATH} has no line that starts with {start:?}"))?;
        *line = format!("{start}{weight:.1},");
    }
    Ok(lines.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_weight_changes() {
        let text = fs::read_to_string(repository().join(PATH)).unwrap();
        let new = rewritten(&text, &["gutter"], &[-99.5]).unwrap();
        let changed: Vec<_> = new.lines().zip(text.lines()).filter(|(new, old)| new != old).collect();
        assert_eq!(changed.len(), 1);
        assert_eq!(changed[0].0, "        gutter: -99.5,");
    }
}

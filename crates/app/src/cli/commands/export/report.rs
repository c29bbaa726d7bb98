//! Prints what an export has written.

use std::path::Path;

use kineograph::Result;
use kineograph::formats::Written;
use kineograph_demos::cli::console;

use super::task::Outcome;
use crate::text::{file_detail, file_size, printable};

/// Prints a task's messages and its files, and returns its error.
pub fn show(outcome: Outcome) -> Result<()> {
    console::warnings(&outcome.warnings);
    for note in &outcome.notes {
        console::message(format_args!("note: {note}"));
    }
    let are_frames = |one: &Written, next: &Written| {
        is_frame(&one.path) && is_frame(&next.path) && one.path.parent() == next.path.parent()
    };
    for files in outcome.files?.chunk_by(are_frames) {
        console::result(printable(&describe(files)))?;
    }
    Ok(())
}

fn is_frame(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".png").is_some_and(|stem| stem.bytes().all(|byte| byte.is_ascii_digit()))
}

/// One file, or the numbered frames of one folder.
fn describe(files: &[Written]) -> String {
    let size = file_size(files.iter().map(|file| file.bytes).sum());
    let [Written { path, detail, .. }] = files else {
        let folder = files[0].path.parent().unwrap_or(Path::new("")).join("");
        return format!("wrote {}: {size}, {} frames", folder.display(), files.len());
    };
    let detail = detail.map(|detail| format!(", {}", file_detail(detail))).unwrap_or_default();
    format!("wrote {}: {size}{detail}", path.display())
}

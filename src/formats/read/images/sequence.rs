//! Reads an image sequence: one file for each frame.

use super::still;
use crate::error::Result;
use crate::formats::files::InputFile;
use crate::formats::names::is_gap;
use crate::formats::parallel::parallel_map;
use crate::formats::progress::Progress;
use crate::formats::read::builder::SheetBuilder;
use crate::formats::read::job::Job;
use crate::sheet::{LazyFrame, LazySheet};

pub fn read(job: &mut Job, files: &[InputFile]) -> Result<LazySheet> {
    // Every header is checked before any image is allocated.
    let headers = parallel_map(files, &Progress::default(), still::read_header)?;
    for (file, header) in files.iter().zip(&headers) {
        let prefix = if files.len() > 1 { "with this one, " } else { "" };
        job.reserve_frames(1, header.size).map_err(|cause| file.error(cause.prefixed(prefix)))?;
    }
    still::warn_of_profile(job, files.iter().zip(headers));
    warn_of_gaps(job, files);
    let frames = parallel_map(files, &job.import.progress, |file| Ok(LazyFrame::of(file.name(), still::read(file)?.into())))?;
    let mut builder = SheetBuilder::new(if files.len() == 1 { "still" } else { "frames" }, frames);
    builder.find_series();
    builder.finish(job, &files[0])
}

fn warn_of_gaps(job: &mut Job, files: &[InputFile]) {
    let mut gaps = files.array_windows().filter(|[file, next]| is_gap(&file.name(), &next.name()));
    let Some([file, next]) = gaps.next() else { return };
    let others = match gaps.count() {
        0 => String::new(),
        count => format!(", and {count} more after it"),
    };
    job.warn(file, format!("there is a gap in the numbering between this and {}{others}", next.name()));
}

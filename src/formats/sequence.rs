//! A file for each frame.

use super::draft::Draft;
use super::file::File;
use super::job::Job;
use super::names::is_gap;
use super::parallel::on_all_cores;
use super::{Progress, still};
use crate::error::Result;
use crate::sheet::{Frame, Sheet};

pub(super) fn read(job: &mut Job<'_>, files: &[File<'_>]) -> Result<Sheet> {
    // Every header is checked before any picture is allocated.
    let headers = on_all_cores(files, &Progress::default(), still::measure)?;
    for (file, header) in files.iter().zip(&headers) {
        let and_others = if files.len() > 1 { "with this one, " } else { "" };
        job.reserve_frames(1, header.size).map_err(|cause| file.error(format!("{and_others}{cause}")))?;
    }
    still::mention_profile(job, files.iter().zip(headers));
    mention_gaps(job, files);
    let frames = on_all_cores(files, &job.import.progress, |file| Ok(Frame::new(file.name(), still::read(file)?)))?;
    let mut draft = Draft::new(if files.len() == 1 { "still" } else { "frames" }, frames);
    draft.find_series();
    draft.finish(job, &files[0])
}

fn mention_gaps(job: &mut Job<'_>, files: &[File<'_>]) {
    let mut gaps = files.array_windows().filter(|[file, next]| is_gap(&file.name(), &next.name()));
    let Some([file, next]) = gaps.next() else { return };
    let others = match gaps.count() {
        0 => String::new(),
        count => format!(", and {count} more after it"),
    };
    job.warn(file, format!("there is a gap in the numbering between this and {}{others}", next.name()));
}

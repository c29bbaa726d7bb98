//! Runs exports: into memory for a preview, to the disk, or into one download.

use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::path::{Component, Path};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use kineograph::formats::{Build, Detail, Progress};
use kineograph::{Error, Result};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::export::{ExportJob, Studio, pause};
use crate::text::{count_of, file_size};
use crate::viewer::job::in_background;

pub struct OutputFile {
    pub name: String,
    pub bytes: Arc<Vec<u8>>,
    pub detail: Option<Detail>,
}

#[derive(Default)]
pub struct Output {
    pub files: Vec<OutputFile>,
    pub warnings: Vec<String>,
}

/// How an export went.
pub struct Outcome {
    pub summary: String,
    pub warnings: Vec<String>,
    /// In a page, the name and the bytes to hand over.
    pub download: Option<(String, Vec<u8>)>,
}

/// Tells how far some work has come. Dropping it stops the work, which then leaves no file.
#[derive(Default)]
pub struct Meter(Arc<Reading>);

#[derive(Default)]
struct Reading {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Meter {
    pub fn progress(&self) -> Progress {
        let reading = Arc::clone(&self.0);
        Progress::new(move |done, total| {
            reading.thousandths.store((1000 * done as u64 / total.max(1) as u64) as u32, Ordering::Relaxed);
            if reading.is_cancelled.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    pub fn fraction(&self) -> f32 {
        self.0.thousandths.load(Ordering::Relaxed) as f32 / 1000.0
    }

    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.cancel();
    }
}

async fn draw_all(jobs: Vec<ExportJob>, studio: &Studio) -> Result<Vec<ExportJob>> {
    // A page stands still while it encodes, so it first shows that it has begun.
    pause().await;
    let mut drawn = Vec::new();
    for job in jobs {
        drawn.push(job.drawn(studio).await?);
    }
    Ok(drawn)
}

pub async fn encode(jobs: Vec<ExportJob>, studio: Studio) -> Result<Output> {
    let jobs = draw_all(jobs, &studio).await?;
    in_background(move || {
        let mut output = Output::default();
        for job in jobs {
            let mut encoded = job.export.encode(&job.sheet, &job.path.to_string_lossy())?;
            output.warnings.extend(job.warnings);
            output.warnings.extend(encoded.warnings.iter().map(ToString::to_string));
            for (name, bytes) in encoded.files {
                output.files.push(OutputFile { detail: encoded.details.remove(&name), name, bytes: Arc::new(bytes) });
            }
        }
        Ok(output)
    })
    .await
}

/// Writes all the jobs' files, or none.
pub async fn write(jobs: Vec<ExportJob>, studio: Studio) -> Result<Outcome> {
    let jobs = draw_all(jobs, &studio).await?;
    in_background(move || {
        let mut build = Build::default();
        let mut warnings = Vec::new();
        for job in jobs {
            build.add(&job.export, &job.sheet, &job.path)?;
            warnings.extend(job.warnings);
        }
        let report = build.commit()?;
        warnings.extend(report.warnings.iter().map(ToString::to_string));
        let size = file_size(report.files.iter().map(|file| file.bytes).sum());
        let first = report.files.first().map(|file| file.path.display().to_string()).unwrap_or_default();
        let others = match report.files.len() {
            0 | 1 => String::new(),
            count => format!(" and {}", count_of(count - 1, "more file")),
        };
        Ok(Outcome { summary: format!("Wrote {first}{others}, {size}"), warnings, download: None })
    })
    .await
}

/// Several files become `name.zip`, since a browser limits downloads and renames them.
pub async fn download(jobs: Vec<ExportJob>, name: String, studio: Studio) -> Result<Outcome> {
    let Output { files, warnings } = encode(jobs, studio).await?;
    let (name, bytes) = match &files[..] {
        [only] => (within_zip(&only.name).replace('/', "-"), only.bytes.to_vec()),
        _ => {
            let name = format!("{name}.zip");
            let bytes = zip(&files).map_err(|cause| Error::file(&name, cause))?;
            (name, bytes)
        }
    };
    let summary = format!("Downloaded {name}, {}", file_size(bytes.len() as u64));
    Ok(Outcome { summary, warnings, download: Some((name, bytes)) })
}

/// Images are compressed already, so the files are only stored.
fn zip(files: &[OutputFile]) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        writer.start_file(within_zip(&file.name), SimpleFileOptions::default())?;
        writer.write_all(&file.bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// A name that stays inside the folder that it is unpacked in.
fn within_zip(name: &str) -> String {
    let name = name.replace('\\', "/");
    let parts = Path::new(&name).components().filter(|part| matches!(part, Component::Normal(_)));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

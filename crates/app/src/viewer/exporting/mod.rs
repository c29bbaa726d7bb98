//! Exporting from the viewer, with a preview of the result. It never replaces a file without asking.

mod form;
mod output;
mod preview;

use std::path::PathBuf;

use kineograph::error::Remedy;
use kineograph::sheet::LazySheet;
use kineograph::{Error, Export, Result};

pub use self::form::{FORMATS, Family, Form};
pub use self::output::{Meter, Outcome, Output};
pub use self::preview::is_image;
use super::job::{Job, Latest};
use super::leaving::Question;
use super::{Mode, Viewer};
use crate::export::ExportJob;
use crate::text::file_name;

/// Which exports to run.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Form,
    /// All that the project keeps.
    Kept,
}

#[derive(Default)]
pub struct Exporter {
    pub form: Form,
    /// Its key is a text of the sheet's version and the form's options.
    pub preview: Latest<String, Output>,
    /// That key now, unless there is to be no preview.
    pub wanted: Option<String>,
    /// Whether a preview has been asked for, of a sheet that is too large to get one by itself.
    pub is_preview_asked: bool,
    /// The key of a preview that has turned out too large to get by itself.
    too_large: Option<String>,
    /// The index of the preview's file that is on the stage.
    pub shown: usize,
    decoded: Latest<(String, usize), LazySheet>,
    pub running: Option<Running>,
    /// The export that waits for leave to replace a file.
    pub blocked: Vec<ExportJob>,
    pub outcome: Option<Result<Outcome, String>>,
}

pub struct Running {
    pub name: String,
    pub meter: Meter,
    jobs: Vec<ExportJob>,
    job: Job<Outcome>,
}

impl Viewer {
    /// `in_memory` leaves out the folders, as a preview and a download do.
    fn export_jobs(&self, order: Order, in_memory: bool) -> Result<Vec<ExportJob>> {
        let Some((document, playback)) = self.document().zip(self.playback()) else { return Ok(Vec::new()) };
        let import = &document.work.source.import;
        let form = &self.exporter.form;
        let requests: Vec<(Export, PathBuf)> = match order {
            Order::Form => {
                let (mut export, name) = form.request(document, playback);
                export.create_folders = true;
                vec![(export, if in_memory { name.into() } else { form.folder(document).join(name) })]
            }
            Order::Kept => {
                let kept = document.project().exports(import)?.into_iter().zip(document.project().outputs());
                kept.map(|((export, path), output)| (export, if in_memory { output.into() } else { path })).collect()
            }
        };
        // The exports that are kept are of the project's level, whichever one is shown.
        let sheet = if order == Order::Kept && import.level.is_some() {
            let mut import = import.clone();
            import.level = None;
            document.project().assemble(&import)?.sheet
        } else {
            document.sheet().clone()
        };
        let job = |(mut export, path): (Export, PathBuf)| {
            export.protect = self.input_files();
            export.max_bytes = import.max_bytes;
            let clip = Some(export.clip.clone()).filter(|clip| clip != "all");
            ExportJob::new(sheet.clone(), export, clip.as_deref(), path)
        };
        requests.into_iter().map(job).collect()
    }

    pub(super) fn start_export(&mut self, order: Order) {
        match self.export_jobs(order, self.host.is_page()) {
            Ok(jobs) => self.run_export(jobs),
            Err(error) => self.fail_export(&error),
        }
    }

    /// Runs the export that a file was in the way of. The form, or even the open file, may have changed since.
    pub(super) fn replace_and_export(&mut self) {
        let mut jobs = std::mem::take(&mut self.exporter.blocked);
        for job in &mut jobs {
            job.export.replace = true;
        }
        self.run_export(jobs);
    }

    fn run_export(&mut self, mut jobs: Vec<ExportJob>) {
        if jobs.is_empty() || self.exporter.running.is_some() {
            return;
        }
        let meter = Meter::default();
        for job in &mut jobs {
            job.export.progress = meter.progress();
        }
        let name = file_name(&jobs[0].path);
        let job = if self.host.is_page() {
            let stem = kineograph::formats::name_of(&jobs[0].path).replace("{clip}", "clips");
            Job::new(self.waker.clone(), output::download(jobs.clone(), stem, self.studio()))
        } else {
            Job::new(self.waker.clone(), output::write(jobs.clone(), self.studio()))
        };
        self.exporter.outcome = None;
        self.exporter.running = Some(Running { name, meter, jobs, job });
    }

    fn fail_export(&mut self, error: &Error) {
        let words = self.host.describe(error);
        self.host.report(error);
        self.warn(&words);
        self.exporter.outcome = Some(Err(words));
    }

    /// Takes the result of an export that has ended.
    pub(super) fn poll_export(&mut self, waits: bool) {
        let Some(outcome) = self.exporter.running.as_mut().and_then(|running| running.job.poll(waits)) else { return };
        let Some(Running { jobs, .. }) = self.exporter.running.take() else { return };
        let was_awaited = self.question == Some(Question::Quit);
        match outcome {
            Ok(mut outcome) => {
                if let Some((name, bytes)) = outcome.download.take() {
                    self.host.download(&name, &bytes);
                }
                self.tell(&outcome.summary);
                let went_well = outcome.warnings.is_empty();
                self.exporter.outcome = Some(Ok(outcome));
                if went_well {
                    return self.quit_if_awaited();
                }
            }
            Err(error) if error.remedy() == Some(Remedy::Replace) => {
                self.exporter.blocked = jobs;
                self.question = Some(Question::ReplaceExport(error.path().map(file_name).unwrap_or_default()));
                return;
            }
            Err(error) => self.fail_export(&error),
        }
        // The user has to see how it went.
        if was_awaited {
            self.question = None;
            self.set_mode(Mode::Export);
        }
    }
}

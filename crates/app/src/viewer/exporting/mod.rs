//! Exporting from the viewer, with a preview of the result. It never replaces a file without asking.

mod form;
mod output;

use std::path::PathBuf;
use std::time::Duration;

use kineograph::error::Remedy;
use kineograph::sheet::LazySheet;
use kineograph::{Error, Export, Result};

pub use self::form::{FORMATS, Family, Form};
pub use self::output::{Meter, Outcome, Output};
use super::job::{Job, Latest, in_background};
use super::leaving::Question;
use super::stage::Slot;
use super::{Mode, Viewer};
use crate::content::decoded_bytes;
use crate::export::ExportJob;
use crate::text::{file_detail, file_name, file_size};

/// A larger sheet is previewed only on request. A page stands still while it encodes, so its limit is lower.
const MAX_UNASKED_BYTES: u64 = if cfg!(target_arch = "wasm32") { 16 << 20 } else { 256 << 20 };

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
    /// By a text that changes with anything that the result depends on.
    pub preview: Latest<String, Output>,
    /// That text now, unless there is to be no preview.
    pub wanted: Option<String>,
    /// Whether a preview has been asked for, of a sheet that is too large to get one by itself.
    pub is_preview_asked: bool,
    /// The index of the preview's file that is on the stage.
    pub shown: usize,
    decoded: Latest<(String, usize), LazySheet>,
    pub running: Option<Running>,
    pub outcome: Option<Result<Outcome, String>>,
}

pub struct Running {
    pub name: String,
    pub meter: Meter,
    order: Order,
    job: Job<Outcome>,
}

/// Whether the stage can show a file of this name.
pub fn is_image(name: &str) -> bool {
    [".png", ".gif", ".webp", ".apng"].iter().any(|ending| name.ends_with(ending))
}

impl Exporter {
    /// Describes the file that is on the stage.
    pub fn caption(&self) -> String {
        let output = self.wanted.as_ref().and_then(|key| self.preview.get(key)?.as_ref().ok());
        let Some(file) = output.and_then(|output| output.files.get(self.shown)) else {
            return "Working it out…".to_owned();
        };
        let facts = [file.name.clone(), file_size(file.bytes.len() as u64)];
        facts.into_iter().chain(file.detail.map(file_detail)).collect::<Vec<_>>().join("  ·  ")
    }
}

impl Viewer {
    /// `in_memory` leaves out the folders, as a preview and a download do.
    fn export_jobs(&self, order: Order, in_memory: bool, meter: &Meter) -> Result<Vec<ExportJob>> {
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
        let job = |(mut export, path): (Export, PathBuf)| {
            export.protect = self.input_files();
            export.max_bytes = import.max_bytes;
            export.progress = meter.progress();
            let clip = Some(export.clip.clone()).filter(|clip| clip != "all");
            ExportJob::new(document.sheet().clone(), export, clip.as_deref(), path)
        };
        requests.into_iter().map(job).collect()
    }

    pub(super) fn start_export(&mut self, order: Order, replace: bool) {
        let meter = Meter::default();
        let is_page = self.host.is_page();
        let mut jobs = match self.export_jobs(order, is_page, &meter) {
            Ok(jobs) if jobs.is_empty() || self.exporter.running.is_some() => return,
            Ok(jobs) => jobs,
            Err(error) => return self.fail_export(&error),
        };
        for job in &mut jobs {
            job.export.replace = replace;
        }
        let name = file_name(&jobs[0].path);
        let job = if is_page {
            let stem = kineograph::formats::name_of(&jobs[0].path).replace("{clip}", "clips");
            Job::new(self.waker.clone(), output::download(jobs, stem, self.studio()))
        } else {
            Job::new(self.waker.clone(), output::write(jobs, self.studio()))
        };
        self.exporter.outcome = None;
        self.exporter.running = Some(Running { name, meter, order, job });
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
        let Some(Running { order, .. }) = self.exporter.running.take() else { return };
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
                self.question = Some(Question::ReplaceExport(order, error.path().map(file_name).unwrap_or_default()));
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

    /// Whether the sheet is small enough to be encoded after every change.
    pub(super) fn is_preview_automatic(&self) -> bool {
        self.document().is_some_and(|document| decoded_bytes(document.sheet()) <= MAX_UNASKED_BYTES)
    }

    /// Keeps the preview, and its image on the stage, in step with the form.
    pub(super) fn update_preview(&mut self, patience: Duration) {
        let waits = !patience.is_zero();
        let is_wanted = self.mode == Mode::Export
            && self.exporter.form.format.family != Family::Video
            && (self.is_preview_automatic() || self.exporter.is_preview_asked);
        let key = self.document().zip(self.stage().pane(Slot::Main)).filter(|_| is_wanted).map(|(document, pane)| {
            format!("{} {:?}", pane.version, self.exporter.form.request(document, &pane.playback))
        });
        if self.exporter.wanted.is_some() && key != self.exporter.wanted {
            self.exporter.is_preview_asked = false;
        }
        self.exporter.wanted = key.filter(|_| self.is_preview_automatic() || self.exporter.is_preview_asked);
        let Some(key) = self.exporter.wanted.clone() else {
            self.exporter.preview = Latest::default();
            self.exporter.decoded = Latest::default();
            return self.stage_mut().close(Slot::Preview);
        };
        let mut preview = std::mem::take(&mut self.exporter.preview);
        preview.abandon_all_but(&key);
        let start = || {
            let meter = Meter::default();
            let jobs = self.export_jobs(Order::Form, true, &meter);
            let studio = self.studio();
            Job::new(self.waker.clone(), async move {
                // The job owns the meter, so that abandoning it stops the encoder.
                let _meter = meter;
                output::encode(jobs?, studio).await
            })
        };
        // Not while a number is being dragged, since each value would start an encoder.
        let has_changed = !self.is_dragging && preview.update(&key, waits, start);
        self.exporter.preview = preview;
        self.show_preview(&key, has_changed, waits);
    }

    fn show_preview(&mut self, key: &String, is_new: bool, waits: bool) {
        let exporter = &mut self.exporter;
        let files = match exporter.preview.get(key) {
            Some(Ok(output)) => &output.files,
            Some(Err(_)) => return self.stage_mut().close(Slot::Preview),
            None => return,
        };
        if is_new && !files.get(exporter.shown).is_some_and(|file| is_image(&file.name)) {
            exporter.shown = files.iter().position(|file| is_image(&file.name)).unwrap_or(0);
        }
        let Some(file) = files.get(exporter.shown) else { return };
        let decode = || {
            let name = file.name.clone();
            let bytes = file.bytes.clone();
            Job::new(
                self.waker.clone(),
                in_background(move || Ok(kineograph::decode(&[(&name, &bytes)])?.with_mipmaps().into())),
            )
        };
        if exporter.decoded.update(&(key.clone(), exporter.shown), waits, decode) {
            let stage = self.stage.scene_mut();
            stage.close(Slot::Preview);
            if let Some((_, Ok(sheet))) = &exporter.decoded.done {
                stage.show(Slot::Preview, sheet, false);
            }
        }
    }
}

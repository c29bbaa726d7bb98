//! Shows on the stage the file that an export would write.

use std::time::Duration;

use kineograph::ErrorKind;

use super::{Exporter, Family, Meter, Order, output};
use crate::content::decoded_bytes;
use crate::text::{file_detail, file_size};
use crate::viewer::job::{Job, Latest, in_background};
use crate::viewer::stage::Slot;
use crate::viewer::{Mode, Viewer};

/// A larger sheet is previewed only on request. A page stands still while it encodes, so its limit is lower.
const MAX_UNASKED_BYTES: u64 = if cfg!(target_arch = "wasm32") { 16 << 20 } else { 256 << 20 };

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
    /// Keeps the preview, and its image on the stage, in step with the form.
    pub(in crate::viewer) fn update_preview(&mut self, patience: Duration) {
        let waits = !patience.is_zero();
        let is_wanted = self.mode == Mode::Export && self.exporter.form.format.family != Family::Video;
        let key = self.document().zip(self.stage().pane(Slot::Main)).filter(|_| is_wanted).map(|(document, pane)| {
            format!("{} {:?}", pane.version, self.exporter.form.request(document, &pane.playback))
        });
        if self.exporter.wanted.is_some() && key != self.exporter.wanted {
            self.exporter.is_preview_asked = false;
        }
        let is_asked = self.exporter.is_preview_asked;
        let is_small = self.document().is_some_and(|document| decoded_bytes(document.sheet()) <= MAX_UNASKED_BYTES);
        self.exporter.wanted =
            key.filter(|key| is_asked || (is_small && self.exporter.too_large.as_ref() != Some(key)));
        let Some(key) = self.exporter.wanted.clone() else {
            self.exporter.preview = Latest::default();
            self.exporter.decoded = Latest::default();
            return self.stage_mut().close(Slot::Preview);
        };
        let mut preview = std::mem::take(&mut self.exporter.preview);
        preview.abandon_all_but(&key);
        let start = || {
            let meter = Meter::default();
            let mut jobs = self.export_jobs(Order::Form, true);
            for job in jobs.iter_mut().flatten() {
                job.export.progress = meter.progress();
                // A small skeleton or tileset can stand for gigabytes of frames.
                if job.is_drawn() && !is_asked {
                    job.export.max_bytes = job.export.max_bytes.min(MAX_UNASKED_BYTES);
                }
            }
            let studio = self.studio();
            Job::new(self.waker.clone(), async move {
                // The job owns the meter, so that abandoning it stops the encoder.
                let _meter = meter;
                output::encode(jobs?, studio).await
            })
        };
        // Not while a number is being dragged, since each value would start an encoder.
        let has_changed = !self.is_dragging && preview.update(&key, waits, start);
        if !is_asked && matches!(preview.get(&key), Some(Err(error)) if error.kind() == ErrorKind::LimitExceeded) {
            self.exporter.too_large = self.exporter.wanted.take();
            return self.stage_mut().close(Slot::Preview);
        }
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

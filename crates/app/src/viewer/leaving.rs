//! Saving and quitting, and the questions that keep either from losing work.

use eframe::egui::{self, ViewportCommand};
use kineograph::{Error, ErrorKind, Result};

use super::Viewer;
use crate::text::file_name;

#[derive(Clone, PartialEq)]
pub enum Question {
    /// There is unsaved work, or an export is under way.
    Quit,
    /// Someone else has saved the project file.
    ReplaceProject,
    /// This file is in the way of an export.
    ReplaceExport(String),
    /// The draft at this index is about to be thrown away.
    Discard(usize),
    /// It only has to be read.
    Failure(String),
}

impl Viewer {
    /// Whether leaving now would lose anything.
    pub fn would_lose_work(&self) -> bool {
        self.files.unsaved().next().is_some() || self.exporter.running.is_some()
    }

    /// Holds the window open if it is being closed and that needs a question. Call it in each frame, even a hidden one.
    pub fn guard_closing(&mut self, interface: &egui::Context) {
        if interface.input(|input| input.viewport().close_requested()) && !self.has_quit {
            // A name that is being typed is an edit too, so the question waits until its field has let go.
            let is_typing = interface.text_edit_focused();
            if self.would_lose_work() || is_typing {
                interface.memory_mut(egui::Memory::stop_text_input);
                interface.send_viewport_cmd(ViewportCommand::CancelClose);
                interface.send_viewport_cmd(ViewportCommand::Minimized(false));
                self.commands.push(super::Command::Quit);
            }
        }
    }

    /// Closes the window with no question. Unsaved work stays as a draft.
    pub fn close(&mut self, interface: &egui::Context) {
        self.has_quit = true;
        interface.send_viewport_cmd(ViewportCommand::Close);
    }

    /// Waits for an export that is under way, and returns the error that the run ends with, if there is one.
    pub fn finish(&mut self) -> Result<()> {
        self.poll_export(true);
        self.store_drafts();
        let first_failure = self.files.opening.as_mut().and_then(|opening| opening.failure.take());
        let first_failure = first_failure.filter(|_| !self.has_opened).map(|(error, _)| error);
        self.parting_error.take().or(first_failure).map_or(Ok(()), Err)
    }

    pub(super) fn quit(&mut self) {
        if self.would_lose_work() {
            self.question = Some(Question::Quit);
        } else {
            self.has_quit = true;
        }
    }

    /// Quits if the user was only waiting for an export.
    pub(super) fn quit_if_awaited(&mut self) {
        if self.question == Some(Question::Quit) {
            self.quit();
        }
    }

    pub(super) fn save_and_quit(&mut self) {
        match self.files.save_all() {
            Ok(()) => self.quit(),
            Err(error) => self.fail_to_save(&error),
        }
    }

    pub(super) fn quit_anyway(&mut self) {
        if let Some(running) = &self.exporter.running {
            running.meter.cancel();
            self.parting_error =
                Some(Error::file(&running.name, "the viewer was closed before this export had finished"));
        }
        if let Err(error) = self.files.discard_all() {
            self.host.report(&error);
        }
        self.has_quit = true;
    }

    pub(super) fn save(&mut self, replace: bool) {
        match self.files.save(replace) {
            Ok(()) => {
                let name = self.document().map(|document| file_name(document.project().path())).unwrap_or_default();
                let advice = if self.host.is_page() { ". Put the download beside the picture" } else { "" };
                self.tell(&format!("Saved {name}{advice}"));
            }
            Err(error) => self.fail_to_save(&error),
        }
    }

    fn fail_to_save(&mut self, error: &Error) {
        let is_about_open_file = self.files.opening.is_none();
        self.question = Some(if error.kind() == ErrorKind::AlreadyExists && is_about_open_file {
            Question::ReplaceProject
        } else {
            Question::Failure(format!("{}\n\nYour edits are still here.", self.host.describe(error)))
        });
    }

    pub(super) fn store_drafts(&mut self) {
        if let Err(error) = self.files.store_drafts() {
            self.warn(&format!("Save soon: no copy could be kept in case of a crash. {}", self.host.describe(&error)));
        }
    }
}

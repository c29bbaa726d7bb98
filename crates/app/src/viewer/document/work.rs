//! An artist's work on one source: the project's text, its history, and whether it is saved.

use std::path::PathBuf;

use kineograph::formats::project::Project;
use kineograph::{Error, ErrorKind, Result};

use super::history::{Gesture, History};
use crate::content::Source;
use crate::viewer::absolute;

/// It holds no pixels, so the viewer keeps it for every file that it has opened.
#[derive(Clone)]
pub struct Work {
    pub source: Source,
    pub project: Project,
    pub history: History,
    /// The text that needs no saving: the file's, with the options that it was opened with.
    baseline: String,
    /// Whether the text was made from an older version of the file than the project has read.
    is_behind: bool,
}

impl Work {
    /// The project beside the source, or a new one. The source's options become those of the project's first source.
    pub fn open(mut source: Source) -> Result<Self> {
        let mut project = Project::beside(&source.paths)?;
        let import = &mut source.import;
        let shown = std::mem::take(&mut import.layers);
        let hidden = std::mem::take(&mut import.hidden_layers);
        if !shown.is_empty() || !hidden.is_empty() {
            project.set_layers(0, &borrowed(&shown), &borrowed(&hidden))?;
        }
        if let Some(color) = import.color_key.take() {
            project.set_color_key(0, Some(color))?;
        }
        if let Some(cutting) = source.cutting {
            project.set_cutting(0, Some(cutting))?;
        }
        if let Some(timing) = &source.timing {
            project.set_timing(0, timing)?;
        }
        let baseline = project.text().to_owned();
        Ok(Self { source, project, history: History::default(), baseline, is_behind: false })
    }

    pub fn is_unsaved(&self) -> bool {
        self.project.text() != self.baseline
    }

    pub(super) fn count_as_saved(&mut self) {
        self.project.text().clone_into(&mut self.baseline);
    }

    pub fn absolute_paths(&self) -> Vec<PathBuf> {
        self.source.paths.iter().map(|path| absolute(path)).collect()
    }

    /// Whether both were opened by the same paths, or come from one project file.
    pub fn is_same(&self, other: &Self) -> bool {
        let file = |work: &Self| work.project.saved_text().map(|_| absolute(work.project.path()));
        self.absolute_paths() == other.absolute_paths() || (file(self).is_some() && file(self) == file(other))
    }

    pub(super) fn replace_project(&mut self, project: Project, name: &'static str, gesture: Option<Gesture>) {
        self.history.record(name, self.project.text(), gesture);
        self.project = project;
    }

    pub fn undo(&mut self) -> Result<()> {
        self.history.undo(self.project.text()).map_or(Ok(()), |text| self.project.set_text(&text))
    }

    pub fn redo(&mut self) -> Result<()> {
        self.history.redo(self.project.text()).map_or(Ok(()), |text| self.project.set_text(&text))
    }

    /// Takes up a text that was never saved. `saved` is what the file held when it was written.
    pub fn restore(&mut self, text: &str, saved: Option<&str>) -> Result<()> {
        let mut project = self.project.clone();
        project.set_text(text)?;
        self.is_behind = project.saved_text().is_some_and(|now| Some(now) != saved);
        self.replace_project(project, "restoring", None);
        Ok(())
    }

    /// Whether the project cuts its source or chooses its layers, either of which a new version may not allow.
    pub fn can_be_simplified(&self) -> bool {
        let mut simple = self.clone();
        simple.simplify().is_ok() && !simple.project.reads_like(&self.project)
    }

    pub fn simplify(&mut self) -> Result<()> {
        let mut project = self.project.clone();
        project.set_cutting(0, None)?;
        project.set_layers(0, &[], &[])?;
        self.replace_project(project, "dropping the grid and the layers", None);
        self.source.cells = None;
        Ok(())
    }

    /// Takes the file's text if another program has changed it, unless there are edits here. Saving those then asks.
    pub fn follow_file(&mut self) -> Result<()> {
        if self.is_unsaved() || !kineograph::formats::fs::exists(self.project.path()) {
            return Ok(());
        }
        let saved = self.project.reopen()?;
        // A file that has appeared since may be that of another source of the same name.
        let is_ours =
            self.project.saved_text().is_some() || Project::beside(&self.source.paths)?.path() == saved.path();
        if is_ours && saved.saved_text() != self.project.saved_text() {
            self.take(saved);
        }
        Ok(())
    }

    /// Goes back to what is saved. That can be undone.
    pub fn revert(&mut self) -> Result<()> {
        let saved = Project::beside(&self.source.paths)?;
        self.take(saved);
        Ok(())
    }

    fn take(&mut self, saved: Project) {
        self.replace_project(saved, "loading the saved project", None);
        self.is_behind = false;
        self.count_as_saved();
    }

    /// Fails with [`ErrorKind::AlreadyExists`] if that would lose what someone else has saved, unless it may `replace` that.
    pub fn save(&mut self, replace: bool) -> Result<()> {
        if self.project.saved_text().is_none() && !replace {
            // The project of another source may have taken the name since this one was opened.
            let mut fresh = Project::beside(&self.source.paths)?;
            fresh.set_text(self.project.text())?;
            self.is_behind = fresh.saved_text().is_some();
            self.project = fresh;
        }
        if self.is_behind && !replace {
            let error = Error::new(ErrorKind::AlreadyExists, "it has changed since these edits were made");
            return Err(error.with_path(self.project.path()));
        }
        if replace { self.project.save_replacing() } else { self.project.save() }?;
        self.is_behind = false;
        self.count_as_saved();
        self.history.set_gesture(None);
        Ok(())
    }
}

pub(super) fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

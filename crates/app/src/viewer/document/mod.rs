//! A project with its edits and its history. Nothing here knows of the interface or of the GPU.

mod edit;
mod feet;
mod history;
#[cfg(test)]
mod tests;
mod work;

use kineograph::formats::project::{Assembly, Project, Sources};
use kineograph::sheet::LazySheet;
use kineograph::{Result, Timing};

pub use self::edit::{ClipEdit, Edit, FrameEdit, pivot_of};
pub use self::history::Gesture;
pub use self::work::Work;
use crate::content::{CELLS_CLIP, Cells, Cutting, cutting};

/// [`Work`] whose sources have been read, so that it can be shown and edited.
pub struct Document {
    pub work: Work,
    sources: Sources,
    /// The project as it was when they were read.
    read_by: Project,
    assembly: Assembly,
    /// It changes whenever the sheet does.
    pub version: u64,
}

impl Document {
    pub fn new(mut work: Work, sources: Sources) -> Result<Self> {
        let import = &work.source.import;
        let mut assembly = work.project.apply(&sources, import)?;
        if let Some(spec) = work.source.cells.take() {
            let cells = assembly.sheet.cells(&spec).map_err(|error| work.source.attach_path(error))?;
            let keys: Vec<_> = cells.iter().map(|cell| assembly.frame(*cell)).collect::<Result<_>>()?;
            work.project.set_clip_frames(CELLS_CLIP, &keys, &assembly)?;
            if let Some(Timing::Period(period)) = work.source.timing {
                work.project.set_rate(CELLS_CLIP, Some(cells.len() as f64 / period.as_secs_f64()))?;
            }
            assembly = work.project.apply(&sources, import)?;
            work.source.clip = Some(CELLS_CLIP.to_owned());
            work.count_as_saved();
        }
        Ok(Self { read_by: work.project.clone(), work, sources, assembly, version: 0 })
    }

    pub fn project(&self) -> &Project {
        &self.work.project
    }

    pub fn assembly(&self) -> &Assembly {
        &self.assembly
    }

    pub fn sheet(&self) -> &LazySheet {
        &self.assembly.sheet
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// If the grid is one that was found, a cutting that states its numbers and gives the same frames.
    fn found_grid(&self) -> Option<Cutting> {
        let Some(Cutting::Detect(count)) = self.project().cutting(0) else { return None };
        let picture = self.sources.picture.as_ref().filter(|_| self.project().reads_like(&self.read_by))?;
        let found = cutting::through(&self.sources.cells(), picture.frames()[0].image.dimensions().into())?;
        let stated = Cutting::Cells(Cells { count, rows_are_clips: true, ..found });
        let cut = stated.apply(&self.work.source.import, picture.clone()).ok()?;
        (cut.rows() == self.sources.sheet.rows()).then_some(stated)
    }

    /// Takes sources that `read_by` has read.
    pub fn set_sources(&mut self, sources: Sources, read_by: &Project) -> Result<()> {
        self.assembly = self.work.project.apply(&sources, &self.work.source.import)?;
        self.sources = sources;
        self.read_by = read_by.clone();
        self.version += 1;
        Ok(())
    }

    /// Makes an edit, or changes nothing. The edits of one `gesture`, such as a drag, are undone together.
    pub fn edit(&mut self, edit: &Edit, gesture: Option<Gesture>) -> Result<()> {
        let mut project = self.work.project.clone();
        edit.apply(&mut project, self)?;
        if project.text() != self.work.project.text() {
            self.assembly = project.apply(&self.sources, &self.work.source.import)?;
            self.work.replace_project(project, edit.name(), gesture);
            self.version += 1;
        }
        Ok(())
    }

    /// Changes the work as a whole, as undoing does.
    pub fn change(&mut self, change: impl FnOnce(&mut Work) -> Result<()>) -> Result<()> {
        change(&mut self.work)?;
        self.assembly = self.work.project.apply(&self.sources, &self.work.source.import)?;
        self.version += 1;
        Ok(())
    }

    /// Takes back the last edit, if it changed the sources and they could not be read so. A project that cannot be opened
    /// is then never saved.
    pub fn retract(&mut self) -> Result<()> {
        let mut before = self.work.project.clone();
        let Some(text) = self.work.history.previous() else { return Ok(()) };
        before.set_text(text)?;
        if before.reads_like(&self.read_by) && !self.work.project.reads_like(&self.read_by) && self.work.is_unsaved() {
            self.change(Work::undo)?;
            self.work.history.forget_undone();
        }
        Ok(())
    }
}

//! What a project itself says, apart from what its sources do.

use super::Project;
use super::keys::StepKey;
use super::plan::{ClipPlan, SourcePlan};
use crate::cutting::Cutting;
use crate::geom::Color;

impl Project {
    /// What the file held when it was last read or saved. It is `None` for a new project.
    pub fn saved_text(&self) -> Option<&str> {
        self.on_disk.as_deref()
    }

    /// Whether the two have the same sources, with the same options.
    pub fn reads_like(&self, other: &Self) -> bool {
        let sources = |project: &Self| -> Vec<SourcePlan> {
            project.plan.sources.iter().map(|source| SourcePlan { line: 0, ..source.clone() }).collect()
        };
        sources(self) == sources(other)
    }

    /// How the source at this index is cut.
    pub fn cutting(&self, source: usize) -> Option<Cutting> {
        self.plan.sources.get(source)?.cutting
    }

    /// The level of the LDtk project that is the source at this index, if one is named.
    pub fn level(&self, source: usize) -> Option<&str> {
        self.plan.sources.get(source)?.level.as_deref()
    }

    /// The colour that is made transparent in the source at this index.
    pub fn color_key(&self, source: usize) -> Option<Color> {
        self.plan.sources.get(source)?.color_key
    }

    /// Whether it has an entry for this clip.
    pub fn mentions_clip(&self, name: &str) -> bool {
        self.clip(name).is_some()
    }

    /// Whether it makes this clip, and does not only change a source's.
    pub fn makes_clip(&self, name: &str) -> bool {
        self.clip(name).is_some_and(|clip| clip.frames.is_some())
    }

    /// The frames a second that it gives a clip.
    pub fn rate(&self, clip: &str) -> Option<f64> {
        self.clip(clip)?.rate
    }

    /// Whether it gives this frame of a clip a duration of its own.
    pub fn has_duration(&self, step: &StepKey) -> bool {
        self.clip(&step.clip).is_some_and(|clip| clip.durations.iter().any(|(key, _)| step.names.contains(key)))
    }

    /// The markers that [`set_markers`](Self::set_markers) would replace.
    pub fn markers(&self, step: &StepKey) -> Vec<&str> {
        let entries = self.clip(&step.clip).into_iter().flat_map(|clip| &clip.markers);
        entries.filter(|(key, _)| step.names.contains(key)).flat_map(|(_, names)| names).map(String::as_str).collect()
    }

    fn clip(&self, name: &str) -> Option<&ClipPlan> {
        self.plan.clips.iter().find(|clip| clip.name == name)
    }
}

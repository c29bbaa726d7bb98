//! Turns what is selected into edits of the document.

use std::ops::RangeInclusive;

use kineograph::Rect;
use kineograph::glam::{UVec2, Vec2};

use super::document::{ClipEdit, Edit, FrameEdit, Work, pivot_of};
use super::selection::{Reach, Tool};
use super::stage::Slot;
use super::ui::Field;
use super::{Mode, Viewer};
use crate::content::Cutting;
use crate::content::map::level_names;
use crate::text::unused_name;

/// Aligning feet decodes every frame at once, while the window waits.
const MAX_ALIGNED_BYTES: u64 = 512 << 20;

impl Viewer {
    /// Returns whether it was made. If not, the status bar says why.
    pub(super) fn edit(&mut self, edit: Edit) -> bool {
        let Some(open) = &mut self.files.open else { return false };
        let outcome = open.document.edit(&edit, self.gesture);
        self.notice = None;
        if let Err(error) = &outcome {
            self.warn(&format!("Not changed: {}", error.message()));
        }
        self.update_stage();
        outcome.is_ok()
    }

    pub(super) fn edit_clip(&mut self, edit: ClipEdit) {
        let Some(playback) = self.playback() else { return };
        let step = playback.current_step();
        let new_name = if let ClipEdit::Rename(name) = &edit { Some(name.clone()) } else { None };
        if self.edit(Edit::Clip(playback.name().to_owned(), edit))
            && let Some(name) = new_name
        {
            self.control(|playback| {
                playback.select_named(&name);
                if playback.player.is_paused() {
                    playback.go_to(step);
                }
            });
        }
    }

    pub(super) fn edit_frames(&mut self, reach: Reach, edit: FrameEdit) -> bool {
        self.edit(Edit::Frames(self.frames_within(reach), edit))
    }

    /// Undoes, redoes or reverts, and says so.
    pub(super) fn change_work(&mut self, message: &str, change: fn(&mut Work) -> kineograph::Result<()>) {
        let Some(open) = &mut self.files.open else { return };
        match open.document.change(change) {
            Ok(()) => self.tell(message),
            Err(error) => self.warn(&self.host.describe(&error)),
        }
        self.update_stage();
    }

    /// Whether the clip's frames are the sheet's, which is what a project can edit.
    pub(super) fn can_edit_frames(&self) -> bool {
        self.playback().is_some_and(|playback| playback.has_frames())
    }

    /// The selected cells of the timeline. Without a range, that is the current one.
    pub(super) fn selected_cells(&self) -> RangeInclusive<usize> {
        let Some(playback) = self.playback() else { return 0..=0 };
        let current = playback.current_step();
        let anchor = self.selection.anchor.filter(|(clip, _)| *clip == playback.clip && playback.player.is_paused());
        let anchor = anchor.map_or(current, |(_, cell)| cell.min(playback.steps.len() - 1));
        anchor.min(current)..=anchor.max(current)
    }

    /// Pauses on a cell of the timeline, and takes the selection along or ends it.
    pub(super) fn select_cell(&mut self, cell: usize, extends: bool) {
        let Some(playback) = self.playback() else { return };
        let anchor = self.selection.anchor.filter(|(clip, _)| *clip == playback.clip);
        self.selection.anchor = extends.then_some(anchor.unwrap_or((playback.clip, playback.current_step())));
        self.control(|playback| playback.go_to(cell));
    }

    /// Those cells as indices into the clip.
    pub(super) fn selected_steps(&self) -> Vec<usize> {
        self.playback().map_or(Vec::new(), |playback| {
            playback.steps[self.selected_cells()].iter().map(|step| step.index).collect()
        })
    }

    fn frames_within(&self, reach: Reach) -> Vec<usize> {
        let Some(playback) = self.playback() else { return Vec::new() };
        let frames = playback.player.clip().frames();
        match reach {
            Reach::Frame => self.selected_steps().into_iter().map(|step| frames[step]).collect(),
            Reach::Clip => frames.to_vec(),
            Reach::All => (0..playback.sheet.frames().len()).collect(),
        }
    }

    /// The cells that are picked in the picture.
    pub(super) fn picked_frames(&self) -> Vec<usize> {
        self.document().map_or(Vec::new(), |document| self.selection.cells.frames(document.sheet().rows()))
    }

    /// What a new clip would have: the picked cells, a range of the timeline, or else the whole clip.
    pub(super) fn frames_for_new_clip(&self) -> Vec<usize> {
        match self.mode {
            Mode::Cut => self.picked_frames(),
            _ if self.selected_cells().count() > 1 => self.frames_within(Reach::Frame),
            _ => self.frames_within(Reach::Clip),
        }
    }

    pub(super) fn add_clip(&mut self) {
        let Some(document) = self.document() else { return };
        let name =
            unused_name("clip", |name| document.sheet().clip(name).is_ok() || document.project().mentions_clip(name));
        let count = document.sheet().clips().count();
        if self.edit(Edit::AddClip { name: name.clone(), frames: self.frames_for_new_clip() }) {
            if self.document().is_some_and(|document| document.sheet().clips().count() <= count) {
                self.tell(
                    "The clip takes the place of the rows that its cells are in. Their other cells can still be picked",
                );
            }
            self.selection.cells.clear();
            self.control(|playback| {
                playback.select_named(&name);
                playback.player.resume();
            });
            self.panels.focus(Field::ClipName);
        }
    }

    pub(super) fn is_whole_picture(&self) -> bool {
        self.document().is_some_and(|document| document.project().cutting(0).is_none())
    }

    /// Opens another level of an LDtk project.
    pub(super) fn choose_level(&mut self, index: usize) {
        let Some(open) = &mut self.files.open else { return };
        let name = open.document.sheet().map().and_then(|map| level_names(map).into_iter().nth(index));
        if name.is_some() {
            open.document.work.source.import.level = name;
            self.stage_mut().view_mut(Slot::Main).set_zoom(None);
            self.waker.wake_by_ref();
        }
    }

    /// Changes how the picture is cut, and clears the picked cells.
    pub(super) fn cut(&mut self, cutting: Option<Cutting>) {
        self.selection.cells.clear();
        self.edit(Edit::Cut(cutting));
    }

    /// The markers that the project has put on the current frame.
    pub(super) fn own_markers(&self) -> Vec<String> {
        let names = self.document().zip(self.playback()).and_then(|(document, playback)| {
            let step = document.assembly().step(playback.name(), playback.player.index()).ok()?;
            Some(document.project().markers(&step).into_iter().map(str::to_owned).collect())
        });
        names.unwrap_or_default()
    }

    pub(super) fn add_marker(&mut self) {
        self.control(|playback| playback.player.pause());
        let mut names = self.own_markers();
        names.push(unused_name("marker", |name| names.iter().any(|known| known == name)));
        self.panels.focus(Field::Marker(names.len() - 1));
        self.edit_clip(ClipEdit::Markers { step: self.frame(), names });
    }

    /// The current frame's pivot.
    pub(super) fn pivot(&self) -> Option<Vec2> {
        let pane = self.stage().pane(Slot::Main)?;
        Some(pivot_of(pane.sheet(), pane.frame()?))
    }

    pub(super) fn move_pivot(&mut self, to: Vec2) {
        if let Some(from) = self.pivot() {
            self.edit_frames(self.selection.pivot_reach, FrameEdit::MovePivot { from, to });
        }
    }

    pub(super) fn align_feet(&mut self, reach: Reach) {
        let Some(playback) = self.playback() else { return };
        let size = |frame: usize| UVec2::from(playback.sheet.frames()[frame].image.dimensions());
        let bytes: u64 =
            self.frames_within(reach).into_iter().map(|frame| 4 * size(frame).as_u64vec2().element_product()).sum();
        if bytes > MAX_ALIGNED_BYTES {
            let limit = MAX_ALIGNED_BYTES >> 20;
            return self.warn(&format!(
                "These frames take over {limit} MiB, which is too much to align at once. Align one clip at a time."
            ));
        }
        if self.edit_frames(reach, FrameEdit::AlignFeet { sideways: self.selection.aligns_sideways }) {
            self.stage_mut().look.guides = true;
            self.tell("The pivots are now at the feet, and the frames are lined up by them");
        }
    }

    /// The current frame's hit boxes.
    pub(super) fn boxes(&self) -> &[(String, Rect)] {
        let pane = self.stage().pane(Slot::Main);
        pane.and_then(|pane| Some(&pane.sheet().frames()[pane.frame()?].rects[..])).unwrap_or_default()
    }

    /// The one that was chosen last if this frame has it, or else its first.
    pub(super) fn selected_box(&self) -> Option<(String, Rect)> {
        let boxes = self.boxes();
        boxes.iter().find(|(name, _)| Some(name) == self.selection.hit_box.as_ref()).or(boxes.first()).cloned()
    }

    pub(super) fn set_box(&mut self, name: &str, rect: Option<Rect>) {
        self.selection.hit_box = Some(name.to_owned());
        self.edit_frames(self.selection.box_reach, FrameEdit::Box { name: name.to_owned(), rect });
    }

    /// It takes the name that was last used, so that one box can be followed from frame to frame.
    pub(super) fn add_box(&mut self, rect: Rect) {
        let is_taken = |name: &str| self.boxes().iter().any(|(known, _)| known == name);
        let last = self.selection.hit_box.clone().filter(|name| !is_taken(name));
        let name = last.unwrap_or_else(|| unused_name("hit", is_taken));
        self.set_box(&name, Some(rect));
    }

    /// Adds a box in the middle of the frame, to be moved from there.
    pub(super) fn add_default_box(&mut self) {
        self.control(|playback| playback.player.pause());
        let size = self.stage().pane(Slot::Main).map_or(Vec2::ONE, |pane| pane.extent().size());
        self.selection.tool = Tool::Box;
        self.add_box(Rect::at((size / 4.0).floor(), (size / 2.0).ceil()));
    }

    /// Moves what the tool holds by whole pixels, or with `is_strong` a hit box's far corner, and anything else ten times as far.
    pub(super) fn nudge(&mut self, by: Vec2, is_strong: bool) {
        let far = if is_strong { 10.0 * by } else { by };
        self.control(|playback| playback.player.pause());
        match (self.selection.tool, self.pivot(), self.selected_box()) {
            (Tool::Pivot, Some(pivot), _) => self.move_pivot(pivot + far),
            (Tool::Probe, ..) => self.selection.probe += far,
            (Tool::Box, _, Some((name, rect))) => {
                let min = if is_strong { rect.min } else { rect.min + by };
                self.set_box(&name, Some(Rect { min, max: (rect.max + by).max(min + 1.0) }));
            }
            _ => {}
        }
    }
}

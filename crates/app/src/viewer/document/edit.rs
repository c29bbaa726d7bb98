//! Everything that an artist can change, and how each change is written into the project.

use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::formats::Cutting;
use kineograph::formats::project::{Assembly, FrameKey, Project};
use kineograph::glam::{UVec2, Vec2, vec2};
use kineograph::sheet::LazySheet;
use kineograph::{Color, Error, Export, Rect, Repeat, Result};

use super::work::borrowed;
use super::{Document, feet};

/// Frames are indices into the sheet, and steps are indices into a clip.
#[derive(Clone, Debug)]
pub enum Edit {
    Cut(Option<Cutting>),
    ColorKey(Option<Color>),
    Layers { shown: Vec<String>, hidden: Vec<String> },
    AddClip { name: String, frames: Vec<usize> },
    Clip(String, ClipEdit),
    Frames(Vec<usize>, FrameEdit),
    KeepExport { output: String, options: Box<Export> },
    DropExport(String),
}

#[derive(Clone, Debug)]
pub enum ClipEdit {
    Rename(String),
    /// Removes a clip that the project makes, or else its changes to a source's clip.
    Remove,
    Frames(Vec<usize>),
    Rate(f64),
    Direction(Direction),
    Repeat(Repeat),
    Duration {
        steps: Vec<usize>,
        duration: Option<Duration>,
    },
    Markers {
        step: usize,
        names: Vec<String>,
    },
}

#[derive(Clone, Debug)]
pub enum FrameEdit {
    /// Moves each pivot as far as this one moves, so that frames that were aligned stay so.
    MovePivot {
        from: Vec2,
        to: Vec2,
    },
    ResetPivot,
    /// Puts each pivot on the ground, and with `sideways` also between the feet.
    AlignFeet {
        sideways: bool,
    },
    Box {
        name: String,
        rect: Option<Rect>,
    },
    RenameBox {
        old: String,
        new: String,
    },
}

/// A frame with no pivot is drawn about its middle.
pub fn pivot_of(sheet: &LazySheet, frame: usize) -> Vec2 {
    let frame = &sheet.frames()[frame];
    frame.pivot.unwrap_or((UVec2::from(frame.image.dimensions()) / 2).as_vec2())
}

impl Edit {
    /// As in "Undo the grid".
    pub fn name(&self) -> &'static str {
        match self {
            Self::Cut(_) => "the grid",
            Self::ColorKey(_) => "the colour key",
            Self::Layers { .. } => "the layers",
            Self::AddClip { .. } => "adding a clip",
            Self::Clip(_, ClipEdit::Rename(_)) => "renaming a clip",
            Self::Clip(_, ClipEdit::Remove) => "removing a clip",
            Self::Clip(_, ClipEdit::Frames(_)) => "the clip's frames",
            Self::Clip(_, ClipEdit::Rate(_)) => "the rate",
            Self::Clip(_, ClipEdit::Direction(_)) => "the direction",
            Self::Clip(_, ClipEdit::Repeat(_)) => "the looping",
            Self::Clip(_, ClipEdit::Duration { .. }) => "the duration",
            Self::Clip(_, ClipEdit::Markers { .. }) => "the marker",
            Self::Frames(_, FrameEdit::MovePivot { .. } | FrameEdit::ResetPivot) => "the pivot",
            Self::Frames(_, FrameEdit::AlignFeet { .. }) => "aligning the feet",
            Self::Frames(_, FrameEdit::Box { .. } | FrameEdit::RenameBox { .. }) => "the hit box",
            Self::KeepExport { .. } | Self::DropExport(_) => "the project's exports",
        }
    }

    /// Changes `project`, which is a copy of the document's.
    pub(super) fn apply(&self, project: &mut Project, document: &Document) -> Result<()> {
        let assembly = document.assembly();
        if matches!(self, Self::AddClip { .. } | Self::Clip(..) | Self::Frames(..))
            && let Some(cutting) = document.found_grid()
        {
            // Store the grid that was found, so that a later change to the picture cannot move these frames.
            project.set_cutting(0, Some(cutting))?;
        }
        match self {
            Self::Cut(cutting) => project.set_cutting(0, *cutting),
            Self::ColorKey(color) => project.set_color_key(0, *color),
            Self::Layers { shown, hidden } => project.set_layers(0, &borrowed(shown), &borrowed(hidden)),
            Self::AddClip { name, frames } => {
                check_clip_name(name, document)?;
                project.set_clip_frames(name, &keys(assembly, frames)?, assembly)
            }
            Self::Clip(clip, edit) => edit.apply(clip, project, document),
            Self::Frames(frames, edit) => {
                // This fails for a frame that is not there, so the edit can index the sheet.
                let keys = keys(assembly, frames)?;
                let frames: Vec<(usize, FrameKey)> = frames.iter().copied().zip(keys).collect();
                project.batch(|project| edit.apply(&frames, project, document))
            }
            Self::KeepExport { output, options } => {
                if let Some(level) = &document.work.source.import.level {
                    require_level_of_exports(level, output, document)?;
                    project.set_level(0, Some(level))?;
                }
                project.set_export(output, options)
            }
            Self::DropExport(output) => project.remove_export(output),
        }
    }
}

/// A project has one level, so an export of another would change what those that are kept already write.
fn require_level_of_exports(level: &str, output: &str, document: &Document) -> Result<()> {
    let project = document.project();
    let first = || Some(&*document.sheet().map()?.levels.first()?.name);
    match project.level(0).or_else(first) {
        Some(kept) if kept != level && project.outputs().any(|other| other != output) => Err(Error::invalid(format!(
            "the exports that are kept are of the level {kept:?}, and a project has one level"
        ))),
        _ => Ok(()),
    }
}

fn keys(assembly: &Assembly, frames: &[usize]) -> Result<Vec<FrameKey>> {
    frames.iter().map(|frame| assembly.frame(*frame)).collect()
}

fn check_clip_name(name: &str, document: &Document) -> Result<()> {
    if name.trim().is_empty() {
        return Err(Error::invalid("a clip needs a name"));
    }
    if document.sheet().clip(name).is_ok() || document.project().mentions_clip(name) {
        return Err(Error::invalid(format!("there is a clip {name:?} already")));
    }
    Ok(())
}

impl ClipEdit {
    fn apply(&self, clip: &str, project: &mut Project, document: &Document) -> Result<()> {
        let assembly = document.assembly();
        match self {
            Self::Rename(new) => rename(clip, new, project, document),
            Self::Remove => project.remove_clip(clip),
            Self::Frames(frames) => project.set_clip_frames(clip, &keys(assembly, frames)?, assembly),
            Self::Rate(0.0) => Err(Error::invalid("a rate must be over 0")),
            Self::Rate(rate) => project.set_rate(clip, Some(*rate)),
            Self::Direction(direction) => project.set_direction(clip, Some(*direction)),
            Self::Repeat(repeat) => project.set_repeat(clip, Some(*repeat)),
            Self::Duration { steps, duration } => project.batch(|project| {
                steps.iter().try_for_each(|step| project.set_duration(&assembly.step(clip, *step)?, *duration))
            }),
            Self::Markers { step, names } => project.set_markers(&assembly.step(clip, *step)?, &borrowed(names)),
        }
    }
}

/// A source's own clip cannot lose its name, so the project makes a copy of it.
fn rename(old: &str, new: &str, project: &mut Project, document: &Document) -> Result<()> {
    check_clip_name(new, document)?;
    let wanted = document.sheet().clip(old)?;
    let is_own = project.makes_clip(old);
    project.rename_clip(old, new)?;
    if is_own {
        return Ok(());
    }
    project.set_clip_frames(new, &keys(document.assembly(), wanted.frames())?, document.assembly())?;
    let assembly = project.apply(document.sources(), &document.work.source.import)?;
    let copy = assembly.sheet.clip(new)?;
    project.batch(|project| {
        if copy.direction() != wanted.direction() {
            project.set_direction(new, Some(wanted.direction()))?;
        }
        if copy.repeat() != wanted.repeat() {
            project.set_repeat(new, Some(wanted.repeat()))?;
        }
        for (index, duration) in wanted.durations().iter().enumerate() {
            if copy.durations()[index] != *duration {
                project.set_duration(&assembly.step(new, index)?, Some(*duration))?;
            }
        }
        for markers in wanted.markers().chunk_by(|one, next| one.0 == next.0) {
            let missing = markers.iter().filter(|marker| !copy.markers().contains(marker));
            let names: Vec<&str> = missing.map(|(_, name)| &**name).collect();
            project.set_markers(&assembly.step(new, markers[0].0)?, &names)?;
        }
        Ok(())
    })
}

impl FrameEdit {
    fn apply(&self, frames: &[(usize, FrameKey)], project: &mut Project, document: &Document) -> Result<()> {
        let sheet = document.sheet();
        let mut distinct: Vec<usize> = frames.iter().map(|(frame, _)| *frame).collect();
        distinct.sort_unstable();
        distinct.dedup();
        // An edit of every frame is written once, and so holds for frames that are added later too.
        let all = (distinct.len() == sheet.frames().len()).then(|| document.assembly().all_frames());
        let pivots: Vec<Vec2> = match self {
            Self::MovePivot { from, to } => {
                frames.iter().map(|(frame, _)| pivot_of(sheet, *frame) - *from + *to).collect()
            }
            Self::AlignFeet { sideways } => {
                frames.iter().map(|(frame, _)| standing_pivot(sheet, *frame, *sideways)).collect::<Result<_>>()?
            }
            Self::ResetPivot => return reset_pivots(&distinct, project, document),
            Self::Box { name, rect } => return set_box(frames, all, name, *rect, project, document),
            Self::RenameBox { old, new } => return rename_box(frames, all, [old, new], project, document),
        };
        match all.filter(|_| pivots.iter().all(|pivot| *pivot == pivots[0])) {
            Some(all) => {
                project.clear_pivots()?;
                project.set_pivot(&all, Some(pivots[0]))
            }
            None => frames.iter().zip(pivots).try_for_each(|((_, key), pivot)| project.set_pivot(key, Some(pivot))),
        }
    }
}

/// An entry for all frames would still hold for these, so the pivots of the others are written out again.
fn reset_pivots(sorted: &[usize], project: &mut Project, document: &Document) -> Result<()> {
    let own_pivot = |frame: usize| {
        let of_source = document.sources().sheet.frames().get(frame).and_then(|frame| frame.pivot);
        document.sheet().frames()[frame].pivot.filter(|pivot| Some(*pivot) != of_source)
    };
    if sorted.iter().all(|frame| own_pivot(*frame).is_none()) {
        return Ok(());
    }
    project.clear_pivots()?;
    for frame in (0..document.sheet().frames().len()).filter(|frame| sorted.binary_search(frame).is_err()) {
        if let Some(pivot) = own_pivot(frame) {
            project.set_pivot(&document.assembly().frame(frame)?, Some(pivot))?;
        }
    }
    Ok(())
}

fn standing_pivot(sheet: &LazySheet, frame: usize, sideways: bool) -> Result<Vec2> {
    let old = pivot_of(sheet, frame);
    let feet = feet::find(&sheet.frames()[frame].image.decode()?).unwrap_or(old);
    Ok(if sideways { feet } else { vec2(old.x, feet.y) })
}

fn box_of(sheet: &LazySheet, frame: usize, name: &str) -> Option<Rect> {
    sheet.frames().get(frame)?.rects.iter().find(|(known, _)| known == name).map(|(_, rect)| *rect)
}

fn set_box(
    frames: &[(usize, FrameKey)],
    all: Option<FrameKey>,
    name: &str,
    rect: Option<Rect>,
    project: &mut Project,
    document: &Document,
) -> Result<()> {
    if name.trim().is_empty() {
        return Err(Error::invalid("a hit box needs a name"));
    }
    let Some(all) = all else {
        let mut changed = frames.iter().filter(|(frame, _)| box_of(document.sheet(), *frame, name) != rect);
        return changed.try_for_each(|(_, key)| project.set_box(key, name, rect));
    };
    project.clear_boxes(name)?;
    let is_in_source = frames.iter().any(|(frame, _)| box_of(&document.sources().sheet, *frame, name).is_some());
    if rect.is_some() || is_in_source { project.set_box(&all, name, rect) } else { Ok(()) }
}

fn rename_box(
    frames: &[(usize, FrameKey)],
    all: Option<FrameKey>,
    [old, new]: [&str; 2],
    project: &mut Project,
    document: &Document,
) -> Result<()> {
    let sheet = document.sheet();
    let having: Vec<_> =
        frames.iter().filter_map(|(frame, key)| Some((*frame, key, box_of(sheet, *frame, old)?))).collect();
    if new.trim().is_empty() || having.iter().any(|(frame, ..)| box_of(sheet, *frame, new).is_some()) {
        return Err(Error::invalid(format!("a hit box needs a name of its own, and {new:?} is not one")));
    }
    set_box(frames, all.clone(), old, None, project, document)?;
    let is_shared = having.len() == frames.len() && having.iter().all(|(.., rect)| *rect == having[0].2);
    match all.filter(|_| is_shared) {
        Some(all) => set_box(frames, Some(all), new, Some(having[0].2), project, document),
        None => having.into_iter().try_for_each(|(_, key, rect)| project.set_box(key, new, Some(rect))),
    }
}

//! Random edits, undos and saves, against a model that knows nothing of project files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::sheet::LazySheet;
use kineograph::{ErrorKind, Rect, Repeat};
use kineograph_demos::scenes::shared::Rng;

use super::{ClipEdit, Document, Edit, FrameEdit, Work};
use crate::content::{Cells, Cutting, Source};

const FRAMES: usize = 6;
const SIDE: u32 = 8;
const NAMES: [&str; 6] = ["run", "a b", "跳", "x.y", "\"q\"", "7"];

#[derive(Clone, Debug, PartialEq)]
struct Step {
    frame: usize,
    /// In milliseconds.
    hold: Option<u64>,
    markers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
struct ModelClip {
    steps: Vec<Step>,
    rate: Option<u64>,
    direction: Direction,
    repeat: Repeat,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Model {
    clips: BTreeMap<String, ModelClip>,
    pivots: [Option<Vec2>; FRAMES],
    boxes: [BTreeMap<String, Rect>; FRAMES],
}

/// Each frame has one pixel, and stands below it.
fn pixel_of(frame: usize) -> [u32; 2] {
    [frame as u32, 7 - frame as u32]
}

fn frame_image(frame: usize) -> RgbaImage {
    RgbaImage::from_fn(SIDE, SIDE, |x, y| [255, 0, 0, if [x, y] == pixel_of(frame) { 255 } else { 0 }].into())
}

/// The same frames as a grid, as numbered files or as a GIF, since a project names each of those differently.
fn source(kind: u64, folder: &Path) -> Source {
    let mut source = Source::default();
    match kind {
        0 => {
            let pixel = |x: u32, y: u32| frame_image((y / SIDE * 3 + x / SIDE) as usize)[(x % SIDE, y % SIDE)];
            source.paths = vec![folder.join("sheet.png")];
            source.cutting = Some(Cutting::Cells(Cells { size: [SIDE; 2].into(), ..Cells::default() }));
            RgbaImage::from_fn(3 * SIDE, 2 * SIDE, pixel).save(&source.paths[0]).unwrap();
        }
        1 => {
            frame_image(0).save(folder.join("other.png")).unwrap();
            source.paths = (0..FRAMES).map(|frame| folder.join(format!("step_{frame:02}.png"))).collect();
            for (frame, path) in source.paths.iter().enumerate() {
                frame_image(frame).save(path).unwrap();
            }
        }
        _ => {
            let sheet = kineograph::Sheet::new((0..FRAMES).map(|frame| kineograph::Frame::new("", frame_image(frame))));
            source.paths = vec![folder.join("loop.gif")];
            kineograph::Export::default().write(&sheet.unwrap(), &source.paths[0]).unwrap();
        }
    }
    source
}

fn open(source: Source) -> Document {
    let work = Work::open(source).unwrap();
    let sources = work.project.read_sources(&work.source.import).unwrap();
    Document::new(work, sources).unwrap()
}

struct Dice(Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        (self.0.range(0.0, count as f32) as usize).min(count - 1)
    }

    fn name(&mut self) -> String {
        NAMES[self.below(NAMES.len())].to_owned()
    }

    fn frames(&mut self) -> Vec<usize> {
        if self.below(3) == 0 {
            (0..FRAMES).collect()
        } else {
            (0..=self.below(5)).map(|_| self.below(FRAMES)).collect()
        }
    }

    fn point(&mut self) -> Vec2 {
        vec2(self.below(9) as f32, self.below(18) as f32 / 2.0)
    }

    fn edit(&mut self, model: &Model) -> Edit {
        let clip = model.clips.iter().nth(self.below(model.clips.len() + 1));
        let Some((name, clip)) = clip.filter(|_| self.below(3) > 0) else {
            let edit = match self.below(7) {
                0 | 1 => return Edit::AddClip { name: self.name(), frames: self.frames() },
                2 => FrameEdit::MovePivot { from: self.point(), to: self.point() },
                3 if self.below(2) == 0 => FrameEdit::ResetPivot,
                3 => FrameEdit::AlignFeet { sideways: self.below(2) == 0 },
                4 => FrameEdit::RenameBox { old: self.name(), new: self.name() },
                _ => FrameEdit::Box {
                    name: self.name(),
                    rect: (self.below(4) > 0).then(|| Rect::at(self.point(), self.point())),
                },
            };
            return Edit::Frames(self.frames(), edit);
        };
        let step = self.below(clip.steps.len());
        let edit = match self.below(9) {
            0 => ClipEdit::Rename(self.name()),
            1 => ClipEdit::Remove,
            2 => ClipEdit::Rate([5.0, 20.0, 25.0][self.below(3)]),
            3 => ClipEdit::Direction([Direction::Forward, Direction::Reverse, Direction::PingPong][self.below(3)]),
            4 => ClipEdit::Repeat([Repeat::Forever, Repeat::ONCE, Repeat::Times(3)][self.below(3)]),
            5 | 6 => {
                let duration = (self.below(4) > 0).then(|| Duration::from_millis(1 + self.below(500) as u64));
                ClipEdit::Duration { steps: vec![step, self.below(clip.steps.len())], duration }
            }
            _ => ClipEdit::Markers { step, names: (0..self.below(3)).map(|_| self.name()).collect() },
        };
        Edit::Clip(name.clone(), edit)
    }
}

impl Model {
    /// Returns whether the edit is one that can be made.
    fn apply(&mut self, edit: &Edit) -> bool {
        match edit.clone() {
            Edit::AddClip { name, .. } | Edit::Clip(_, ClipEdit::Rename(name)) if self.clips.contains_key(&name) => {
                return false;
            }
            Edit::AddClip { name, frames } => {
                let steps = frames.into_iter().map(|frame| Step { frame, hold: None, markers: Vec::new() }).collect();
                self.clips.insert(
                    name,
                    ModelClip { steps, rate: None, direction: Direction::Forward, repeat: Repeat::Forever },
                );
            }
            Edit::Clip(name, edit) => {
                let mut clip = self.clips.remove(&name).unwrap();
                let mut name = Some(name);
                match edit {
                    ClipEdit::Rename(new) => name = Some(new),
                    ClipEdit::Remove => name = None,
                    ClipEdit::Rate(rate) => clip.rate = Some(rate as u64),
                    ClipEdit::Direction(direction) => clip.direction = direction,
                    ClipEdit::Repeat(repeat) => clip.repeat = repeat,
                    ClipEdit::Duration { steps, duration } => {
                        for step in steps {
                            clip.steps[step].hold = duration.map(|duration| duration.as_millis() as u64);
                        }
                    }
                    ClipEdit::Markers { step, names } => clip.steps[step].markers = names,
                    ClipEdit::Frames(_) => unreachable!(),
                }
                self.clips.extend(name.map(|name| (name, clip)));
            }
            Edit::Frames(frames, edit) => return self.edit_frames(&frames, edit),
            _ => unreachable!(),
        }
        true
    }

    fn edit_frames(&mut self, frames: &[usize], edit: FrameEdit) -> bool {
        let before = self.clone();
        for &frame in frames {
            let pivot = before.pivots[frame].unwrap_or(Vec2::splat(4.0));
            let [x, y] = pixel_of(frame).map(|number| number as f32);
            let boxes = &mut self.boxes[frame];
            match edit.clone() {
                FrameEdit::MovePivot { from, to } => self.pivots[frame] = Some(pivot + to - from),
                FrameEdit::ResetPivot => self.pivots[frame] = None,
                FrameEdit::AlignFeet { sideways } => {
                    self.pivots[frame] = Some(vec2(if sideways { x } else { pivot.x }, y + 1.0));
                }
                FrameEdit::Box { name, rect } => {
                    boxes.remove(&name);
                    boxes.extend(rect.map(|rect| (name, rect)));
                }
                FrameEdit::RenameBox { old, new } => {
                    if before.boxes[frame].contains_key(&old) && before.boxes[frame].contains_key(&new) {
                        *self = before;
                        return false;
                    }
                    let rect = boxes.remove(&old);
                    boxes.extend(rect.map(|rect| (new, rect)));
                }
            }
        }
        true
    }

    #[track_caller]
    fn assert_is(&self, sheet: &LazySheet, story: &str) {
        for (index, frame) in sheet.frames().iter().enumerate() {
            let boxes: BTreeMap<_, _> = frame.rects.iter().cloned().collect();
            assert_eq!((frame.pivot, &boxes), (self.pivots[index], &self.boxes[index]), "frame {index}: {story}");
        }
        let own = sheet.clips().filter(|(name, _)| NAMES.contains(name)).count();
        assert_eq!((own, sheet.frames().len(), sheet.warnings()), (self.clips.len(), FRAMES, &[][..]), "{story}");
        for (name, model) in &self.clips {
            let clip = sheet.clip(name).unwrap();
            assert_eq!((clip.direction(), clip.repeat()), (model.direction, model.repeat), "{name}: {story}");
            let seen = (0..clip.frames().len()).map(|index| {
                let markers = clip.markers().iter().filter(|(at, _)| *at == index).map(|(_, name)| name.to_string());
                (clip.frames()[index], clip.durations()[index], markers.collect::<Vec<_>>())
            });
            let usual = model.rate.map_or(100, |rate| 1000 / rate);
            let wanted = model
                .steps
                .iter()
                .map(|step| (step.frame, Duration::from_millis(step.hold.unwrap_or(usual)), step.markers.clone()));
            assert_eq!(Vec::from_iter(seen), Vec::from_iter(wanted), "{name}: {story}");
        }
    }
}

#[test]
fn random_edits_undos_and_saves_agree_with_the_model() {
    for seed in 0..18 {
        let folder = tempfile::tempdir().unwrap();
        let source = source(seed % 3, folder.path());
        let bare = Source { paths: source.paths.clone(), ..Source::default() };
        let mut document = open(source);
        let mut dice = Dice(Rng::seeded(seed));
        // The model after each edit that stands or was undone, and the place in those.
        let mut models = vec![Model::default()];
        let mut place = 0;
        for turn in 0..80 {
            let mut action = String::from("undo, redo or save");
            match dice.below(10) {
                0 | 1 => {
                    document.change(Work::undo).unwrap();
                    place = usize::saturating_sub(place, 1);
                }
                2 => {
                    document.change(Work::redo).unwrap();
                    place = (place + 1).min(models.len() - 1);
                }
                3 => {
                    document.work.save(false).unwrap();
                    assert!(!document.work.is_unsaved());
                    let story = format!("seed {seed}, turn {turn}, opened again:\n{}", document.project().text());
                    models[place].assert_is(open(bare.clone()).sheet(), &story);
                    models[place].assert_is(&kineograph::open(document.project().path()).unwrap().into(), &story);
                }
                _ => {
                    let edit = dice.edit(&models[place]);
                    action = format!("{edit:?}");
                    let mut model = models[place].clone();
                    let before = document.project().text().to_owned();
                    assert_eq!(document.edit(&edit, None).is_ok(), model.apply(&edit), "seed {seed}: {action}");
                    if document.project().text() == before {
                        assert_eq!(model, models[place], "seed {seed}: {action} changed nothing in\n{before}");
                    } else {
                        models.truncate(place + 1);
                        models.push(model);
                        place += 1;
                    }
                }
            }
            models[place].assert_is(
                document.sheet(),
                &format!("seed {seed}, turn {turn}, {action}:\n{}", document.project().text()),
            );
        }
    }
}

#[test]
fn two_sources_of_one_name_get_a_project_each() {
    let folder = tempfile::tempdir().unwrap();
    let paths: [PathBuf; 2] = ["hero.png", "hero.bmp"].map(|name| folder.path().join(name));
    let opened = |path: &PathBuf| open(Source { paths: vec![path.clone()], ..Source::default() });
    for path in &paths {
        frame_image(0).save(path).unwrap();
    }
    for (mut document, name) in paths.each_ref().map(opened).into_iter().zip(NAMES) {
        document.edit(&Edit::AddClip { name: name.to_owned(), frames: vec![0] }, None).unwrap();
        document.work.save(false).unwrap();
    }
    let last_clip = |path| opened(path).sheet().clips().last().unwrap().0.to_owned();
    assert_eq!(paths.each_ref().map(last_clip), NAMES[..2]);
}

#[test]
fn a_draft_does_not_silently_replace_a_later_save() {
    let folder = tempfile::tempdir().unwrap();
    let source = source(2, folder.path());
    let add = |name: &str| {
        let mut document = open(source.clone());
        document.edit(&Edit::AddClip { name: name.to_owned(), frames: vec![0] }, None).unwrap();
        document
    };
    let crashed = add("lost");
    add("later").work.save(false).unwrap();
    let mut restored = open(source.clone()).work;
    restored.restore(crashed.project().text(), None).unwrap();
    assert_eq!(restored.save(false).unwrap_err().kind(), ErrorKind::AlreadyExists);
}

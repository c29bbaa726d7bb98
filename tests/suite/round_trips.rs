//! Generated sheets are written in each format and opened again. Every frame, clip, duration, pivot and marker comes
//! back, or a warning names it.

use std::collections::BTreeSet;
use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::formats::JsonFormat;
use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Clip, Export, Frame, Grid, Repeat, Sheet, Timing, open};

use crate::files::Tree;
use crate::support::{CLEAR, MS, Random};

const SHEETS: u64 = 300;
const CLIP_NAMES: [&str; 6] = ["run", "attack:left", "a/b", "英雄 2", "default", " \"x\""];
const DIRECTIONS: [Direction; 4] =
    [Direction::Forward, Direction::Reverse, Direction::PingPong, Direction::PingPongReverse];

fn generate(random: &mut Random) -> Sheet {
    let count = 1 + random.below(7) as usize;
    let pivots_in_four = random.pick(&[0, 0, 2, 4]);
    let has_one_series = random.below(3) == 0;
    let frame = |index: usize| {
        let stem = if has_one_series { "walk" } else { random.pick(&["walk", "idle", "jump:high", "fall"]) };
        let mut frame = Frame::new(format!("{stem}{index}.png"), picture(random, index));
        if random.below(4) < pivots_in_four {
            frame.pivot = Some(vec2(random.below(9) as f32, random.below(9) as f32) / 2.0);
        }
        frame
    };
    let mut sheet = Sheet::new(Vec::from_iter((0..count).map(frame))).unwrap();
    if random.below(2) == 0 {
        sheet.set_clip("all", clip(random, (0..count).collect())).unwrap();
    }
    for _ in 0..random.below(4) {
        let frames = (0..=random.below(4)).map(|_| random.below(count as u64) as usize).collect();
        sheet.set_clip(random.pick(&CLIP_NAMES), clip(random, frames)).unwrap();
    }
    sheet
}

/// Scattered pixels, of which there is one at least. Their red tells the frame.
fn picture(random: &mut Random, index: usize) -> RgbaImage {
    let color = |random: &mut Random| [10 + 30 * index as u8, random.below(256) as u8, 0, 255];
    let width = 1 + random.below(5) as u32;
    let height = 1 + random.below(5) as u32;
    let mut picture =
        RgbaImage::from_fn(width, height, |_, _| if random.below(2) == 0 { CLEAR } else { color(random) }.into());
    picture[(width / 2, height / 2)] = color(random).into();
    picture
}

fn clip(random: &mut Random, frames: Vec<usize>) -> Clip<usize> {
    let count = frames.len();
    let timing = match random.below(3) {
        0 => Timing::Each(MS * 100),
        1 => Timing::Rate(random.pick(&[12.0, 24.0, 25.0, 60.0])),
        _ => Timing::PerFrame((0..count).map(|_| MS * random.pick(&[20, 33, 100, 250, 1000])).collect()),
    };
    let mut clip = Clip::new(frames, timing).unwrap();
    if random.below(2) == 0 {
        clip = clip.with_direction(random.pick(&DIRECTIONS));
    }
    if random.below(2) == 0 {
        clip = clip.with_repeat(Repeat::Times(1 + random.below(3) as u32));
    }
    if random.below(3) == 0 {
        clip = clip.with_marker(random.below(count as u64) as usize, random.pick(&["step", "hit"])).unwrap();
    }
    clip
}

/// A frame's visible pixels, and its pivot, from the first of them. Neither depends on the canvas around them.
struct Drawing {
    pixels: Vec<([i32; 2], [u8; 4])>,
    pivot: Option<Vec2>,
}

fn drawing(frame: &Frame) -> Drawing {
    let visible = Vec::from_iter(frame.image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0));
    let (left, top, _) = visible[0];
    Drawing {
        pixels: visible
            .iter()
            .map(|(x, y, pixel)| ([*x as i32 - left as i32, *y as i32 - top as i32], pixel.0))
            .collect(),
        pivot: frame.pivot.map(|pivot| pivot - vec2(left as f32, top as f32)),
    }
}

/// Which of the generated frames this is.
fn identity(frame: &Frame) -> u8 {
    drawing(frame).pixels[0].1[0]
}

/// What is seen of a clip: each drawing in turn, and for how long. An endless clip is followed for many passes.
fn timeline(sheet: &Sheet, clip: &Clip<usize>) -> Vec<(u8, Duration)> {
    let count = clip.frames().len();
    let bounces = matches!(clip.direction(), Direction::PingPong | Direction::PingPongReverse) && count > 1;
    let starts_backwards = matches!(clip.direction(), Direction::Reverse | Direction::PingPongReverse);
    let passes = if let Repeat::Times(passes) = clip.repeat() { passes } else { 60 };
    let mut shown = Vec::<(u8, Duration)>::new();
    for pass in 0..passes {
        let is_backwards = starts_backwards != (bounces && pass % 2 == 1);
        // The frame at a turn is shown once.
        for step in usize::from(bounces && pass > 0)..count {
            let position = if is_backwards { count - 1 - step } else { step };
            let drawing = identity(&sheet.frames()[clip.frames()[position]]);
            match shown.last_mut() {
                Some((last, duration)) if *last == drawing => *duration += clip.durations()[position],
                _ => shown.push((drawing, clip.durations()[position])),
            }
        }
    }
    shown
}

fn markers(sheet: &Sheet, clip: &Clip<usize>) -> BTreeSet<(u8, String)> {
    clip.markers().iter().map(|(at, name)| (identity(&sheet.frames()[clip.frames()[*at]]), name.to_string())).collect()
}

struct Trip<'a> {
    source: &'a Sheet,
    opened: Sheet,
    warnings: String,
}

impl Trip<'_> {
    #[track_caller]
    fn assert_kept_or_named(&self, is_kept: bool, what: &str, words: &[&str]) {
        let is_named = words.iter().any(|word| self.warnings.contains(word));
        assert!(is_kept || is_named, "{what} is lost, and none of {words:?} is in {:?}", self.warnings);
    }

    fn check_frames(&self, wanted: &[usize]) {
        for &index in wanted {
            let before = drawing(&self.source.frames()[index]);
            let after = self.opened.frames().iter().map(drawing).find(|after| after.pixels == before.pixels);
            self.assert_kept_or_named(after.is_some(), &format!("the frame {index}"), &["too short"]);
            let Some(after) = after else { continue };
            let is_kept = before.pivot.is_none_or(|pivot| after.pivot.is_some_and(|it| it.abs_diff_eq(pivot, 1e-3)));
            self.assert_kept_or_named(is_kept, &format!("the pivot of frame {index}"), &["pivots"]);
        }
    }

    fn check_clip(&self, before: &Clip<usize>, after: &Clip<usize>) {
        let old = timeline(self.source, before);
        let new = timeline(&self.opened, after);
        let has_order = old.iter().zip(&new).all(|(old, new)| old.0 == new.0);
        self.assert_kept_or_named(has_order, "the order", &["direction", "repeat counts", "too short"]);
        let is_endless = before.repeat() == Repeat::Forever;
        let has_end = is_endless == (after.repeat() == Repeat::Forever) && (is_endless || old.len() == new.len());
        self.assert_kept_or_named(has_end, "the end", &["repeat counts", "too short"]);
        // The last drawing of an endless clip was cut off anywhere.
        let whole = old.len().min(new.len()) - usize::from(is_endless || !has_end);
        // Animations count whole milliseconds, and a drawing may last through three passes.
        let has_timing = (0..whole).all(|index| old[index].1.abs_diff(new[index].1) <= MS * 3);
        self.assert_kept_or_named(has_timing || !has_order, "the timing", &["timing", "direction", "too short"]);
        let kept = markers(&self.opened, after);
        for marker in markers(self.source, before) {
            self.assert_kept_or_named(kept.contains(&marker), "a marker", &[&format!("{:?}", marker.1)]);
        }
    }

    fn check_named_clips(&self) {
        let all = self.source.clip("all").unwrap();
        for (name, before) in self.source.clips().filter(|(name, _)| *name != "all") {
            match self.opened.clips().find(|(known, _)| *known == name) {
                Some((_, after)) => self.check_clip(before, after),
                // Only its name is gone, and the file has one of its own.
                None if *before == all && self.opened.clips().count() == 1 => {}
                None => self.assert_kept_or_named(false, &format!("the clip {name:?}"), &[&format!("{name:?}")]),
            }
        }
    }
}

/// Writes each generated sheet whole, and then each of its clips alone.
fn check_format(name: &str, json_format: JsonFormat, is_packed: bool) {
    for seed in 0..SHEETS {
        let random = &mut Random(seed);
        let source = generate(random);
        for (clip_name, clip) in source.clips() {
            println!("seed {seed}, clip {clip_name:?}");
            let mut export = Export::default();
            export.json_format = json_format;
            export.clip = clip_name.to_owned();
            if is_packed {
                export.max_size = random.pick(&[8, 4096]);
            }
            let folder = Tree::new();
            let warnings = export.write(&source, folder.path(name)).unwrap().join("\n");
            let mut opened = open(folder.path(name)).unwrap();
            assert_eq!(opened.warnings(), [""; 0]);
            if name.ends_with(".png") {
                opened = opened.cut(Grid::divide(clip.frames().len() as u32, 1)).unwrap();
            }
            let trip = Trip { source: &source, opened, warnings };
            trip.check_frames(clip.frames());
            if clip_name == "all" {
                trip.check_named_clips();
            }
            let written = trip.opened.clips().find(|(known, _)| is_packed && *known == clip_name && clip_name != "all");
            match written {
                Some((_, after)) => trip.check_clip(clip, after),
                // A lone picture is no animation.
                None if clip_name == "all" && source.frames().len() == 1 => {}
                None if !is_packed => trip.check_clip(clip, &trip.opened.clip("all").unwrap()),
                // A sheet with no other clips is one animation, whatever the format calls it.
                None if source.clips().count() == 1 && *clip != plain(clip) => {
                    trip.check_clip(clip, trip.opened.clips().last().unwrap().1);
                }
                None => trip.assert_kept_or_named(clip_name == "all", "the clip", &[&format!("{clip_name:?}")]),
            }
        }
    }
}

/// The clip of these frames that a sheet has if nobody has made it an animation.
fn plain(clip: &Clip<usize>) -> Clip<usize> {
    Clip::new(clip.frames().to_vec(), Timing::Each(MS * 100)).unwrap()
}

#[test]
fn through_a_folder_and_a_strip() {
    check_format("out/", JsonFormat::Aseprite, false);
    check_format("out.png", JsonFormat::Aseprite, false);
}

#[test]
fn through_animations() {
    for name in ["out.gif", "out.apng", "out.webp"] {
        check_format(name, JsonFormat::Aseprite, false);
    }
}

#[test]
fn through_aseprite_s_json() {
    check_format("out.json", JsonFormat::Aseprite, true);
}

#[test]
fn through_texturepacker_s_json() {
    check_format("out.json", JsonFormat::TexturePacker, true);
}

#[test]
fn through_a_libgdx_atlas() {
    check_format("out.atlas", JsonFormat::Aseprite, true);
}

#[test]
fn through_godot_s_sprite_frames() {
    check_format("out.tres", JsonFormat::Aseprite, true);
}

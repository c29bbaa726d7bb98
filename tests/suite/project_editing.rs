//! Changing and saving project files.

use std::fs;

use kineograph::anim::Direction;
use kineograph::formats::project::{Assembly, Project};
use kineograph::formats::{Cells, Cutting};
use kineograph::glam::{ivec2, uvec2, vec2};
use kineograph::{ErrorKind, Export, Import, Rect, Repeat, Sheet, open};

use crate::files::{Tree, assert_warns, milliseconds, pictures};
use crate::projects::{png, story};
use crate::support::*;

fn assemble(project: &Project) -> Assembly {
    project.assemble(&Import::default()).unwrap()
}

fn sheet_of(project: &Project) -> Sheet {
    Import::default().load(assemble(project).sheet).unwrap()
}

fn set_frames(project: &mut Project, clip: &str, frames: &[usize]) {
    let current = assemble(project);
    let keys: Vec<_> = frames.iter().map(|&frame| current.frame(frame).unwrap()).collect();
    project.set_clip_frames(clip, &keys, &current).unwrap();
}

fn cells(width: u32, margin: u32) -> Option<Cutting> {
    Some(Cutting::Cells(Cells { size: uvec2(width, 1), margin: uvec2(margin, 0), ..Cells::default() }))
}

#[test]
fn an_edit_changes_only_its_own_lines() {
    let before = "\
# The hero.
version = 1

[clips.run]   # Fast.
markers = { 2 = 'step' }
fps   = 12 # Was 10.
frames = \"1-3\"

[[source]]
path = 'a.png'
grid = '1x1'
";
    let after = before
        .replace("= 12 #", "= 7.5 #")
        .replace("{ 2 = 'step' }", "{ 2 = \"dust\" }")
        .replace("\"1-3\"\n", "\"1-3\"\nrepeat = 2\n");
    for line_end in ["\n", "\r\n"] {
        let tree = Tree::new();
        tree.write("a.png", png("RGB"));
        let path = tree.write("a.kine.toml", before.replace('\n', line_end));
        let mut project = Project::open(&path).unwrap();
        assert!(!project.is_modified());
        project.set_rate("run", Some(7.5)).unwrap();
        project.set_repeat("run", Some(Repeat::Times(2))).unwrap();
        project.set_markers(&assemble(&project).step("run", 1).unwrap(), &["dust"]).unwrap();
        assert_refused(project.set_rate("run", Some(f64::NAN)), &["`fps` must be"]);
        assert!(project.is_modified());
        project.save().unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), after.replace('\n', line_end));
    }
}

#[test]
fn a_new_project_reads_as_if_it_were_written_by_hand() {
    let tree = Tree::new();
    let mut project = Project::beside(&[tree.write("hero.png", png("RGB/W.R"))]).unwrap();
    project.set_cutting(0, cells(1, 0)).unwrap();
    set_frames(&mut project, "big hit", &[0, 1, 2, 5]);
    let current = assemble(&project);
    project.set_direction("big hit", Some(Direction::Reverse)).unwrap();
    project.set_duration(&current.step("big hit", 1).unwrap(), Some(MS * 250)).unwrap();
    project.set_pivot(&current.all_frames(), Some(vec2(0.1, 1.0))).unwrap();
    project.set_box(&current.frame(4).unwrap(), "hit", Some(Rect::new(0.0, 0.0, 1.0, 1.0))).unwrap();
    let mut export = Export::default();
    export.scale = 4.0;
    project.set_export("gone.gif", &export).unwrap();
    project.set_export("hero.gif", &export).unwrap();
    project.remove_export("gone.gif").unwrap();
    project.save().unwrap();
    let expected = r#"version = 1

[[source]]
path = "hero.png"
grid = "1x1"

[clips."big hit"]
frames = "r1c1-r1c3, r2c3"
direction = "reverse"
durations = { r1c2 = 250 }

[frames.all]
pivot = [0.1, 1]

[frames.r2c2]
boxes = { hit = [0, 0, 1, 1] }
corner = [1, 1]

[[export]]
output = "hero.gif"
scale = 4
"#;
    assert_eq!(fs::read_to_string(tree.path("hero.kine.toml")).unwrap(), expected);
}

#[test]
fn edits_stay_with_their_files_when_others_come_and_go() {
    let tree = Tree::new();
    for (name, color) in [("b", "R"), ("c, d", "G"), ("e", "B")] {
        tree.write(&format!("art/{name}.png"), png(color));
    }
    let mut project = Project::beside(&[tree.path("art")]).unwrap();
    set_frames(&mut project, "run", &[0, 1, 2]);
    let current = assemble(&project);
    project.set_markers(&current.step("run", 2).unwrap(), &["step"]).unwrap();
    project.set_markers(&current.step("all", 1).unwrap(), &["blink"]).unwrap();
    project.set_pivot(&current.frame(0).unwrap(), Some(vec2(1.0, 1.0))).unwrap();
    tree.write("art/a.png", png("W"));
    let grown = sheet_of(&project);
    assert_eq!([story(&grown, "run"), story(&grown, "all")], ["R,G,B!step", "W,R,G!blink,B"]);
    assert_eq!(grown.frames().iter().position(|frame| frame.pivot.is_some()), Some(1));

    fs::remove_file(tree.path("art/b.png")).unwrap();
    let shrunk = sheet_of(&project);
    assert_eq!((story(&shrunk, "run").as_str(), shrunk.warnings().len()), ("G,B!step", 2));
    project.set_rate("run", Some(5.0)).unwrap();
    project.save().unwrap();
    tree.write("art/b.png", png("R"));
    let restored = open(tree.path("art.kine.toml")).unwrap();
    assert_eq!((story(&restored, "run").as_str(), restored.frames()[1].pivot), ("R,G,B!step", Some(vec2(1.0, 1.0))));
}

#[test]
fn edits_stay_with_their_drawings_when_the_grid_is_nudged() {
    let tree = Tree::new();
    let mut project = Project::beside(&[tree.write("a.png", png(" R  G    / B  W    "))]).unwrap();
    project.set_cutting(0, cells(3, 0)).unwrap();
    set_frames(&mut project, "low", &[3, 4]);
    let white = assemble(&project).frame(4).unwrap();
    project.set_pivot(&white, Some(vec2(1.5, 1.0))).unwrap();

    // A row now has two cells and not three, and each drawing is a pixel further left.
    project.set_cutting(0, cells(3, 1)).unwrap();
    let nudged = sheet_of(&project);
    assert_eq!((story(&nudged, "low").as_str(), nudged.frames()[3].pivot), ("B  ,W  ", Some(vec2(0.5, 1.0))));
    project.set_box(&assemble(&project).frame(3).unwrap(), "hit", Some(Rect::new(0.0, 0.0, 1.0, 1.0))).unwrap();
    project.set_cutting(0, cells(3, 0)).unwrap();
    assert_eq!(sheet_of(&project).frames()[4].rects[0].1, Rect::new(1.0, 0.0, 1.0, 1.0));
}

#[test]
fn markers_follow_their_frames_when_a_clip_is_reordered() {
    let tree = Tree::new();
    tree.write("a.png", png("RGB"));
    let text = format!("{}[clips.x]\nframes = '1-3'\nmarkers = {{ 1 = 'a', 3 = 'c' }}\n", crate::projects::GRID);
    let mut project = Project::parse(tree.path("a.kine.toml"), &text).unwrap();
    set_frames(&mut project, "x", &[2, 1, 0]);
    assert_eq!(story(&sheet_of(&project), "x"), "B!c,G,R!a");
    set_frames(&mut project, "x", &[1, 0]);
    assert_warns(&sheet_of(&project), &["marker"]);
    set_frames(&mut project, "x", &[0, 2]);
    assert_eq!(story(&sheet_of(&project), "x"), "R!a,B!c");
}

#[test]
fn saving_never_replaces_someone_elses_work() {
    let tree = Tree::new();
    let picture = tree.write("a.png", png("R"));
    let mut first = Project::beside(&[&picture]).unwrap();
    let mut second = first.clone();
    first.save().unwrap();
    assert_eq!(second.save().unwrap_err().kind(), ErrorKind::AlreadyExists);
    let edited = format!("{}# Mine.\n", first.text());
    tree.write("a.kine.toml", &edited);
    first.set_rate("all", Some(3.0)).unwrap();
    assert_refused(first.save(), &["a.kine.toml", "changed since"]);
    assert_eq!(fs::read_to_string(first.path()).unwrap(), edited);
}

/// Each value that is set is read back, whatever came before it and however the file is written.
#[test]
fn random_edits_are_read_back_after_a_save() {
    let inline = "version = 1\nsource = [{ path = 'a.png', grid = '2x1' }, { path = 'b.png' }]\nclips = { x = { frames = '1-2' } }\n";
    let dotted = "version = 1\nclips.x.frames = '1-2'\n[source]\npath = 'a.png'\ngrid = '2x1'\n";
    for (seed, text) in [(1, inline), (2, dotted), (3, inline), (4, dotted)] {
        let tree = Tree::new();
        tree.write("a.png", png("R G B/W . R"));
        tree.write("b.png", png("WW"));
        let mut project = Project::parse(tree.path("a.kine.toml"), text).unwrap();
        let mut random = Random(seed);
        for _ in 0..60 {
            let current = assemble(&project);
            let index = random.below(4) as usize;
            let frame = current.frame(index).unwrap();
            let at = random.below(current.sheet.clip("x").unwrap().frames().len() as u64) as usize;
            let step = current.step("x", at).unwrap();
            let point = vec2(random.below(9) as f32 - 4.0, random.below(9) as f32 / 2.0);
            let frames: Vec<usize> = (0..=random.below(5)).map(|_| random.below(4) as usize).collect();
            let kind = random.below(7);
            match kind {
                0 => set_frames(&mut project, "x", &frames),
                1 => project.set_pivot(&frame, Some(point)).unwrap(),
                2 => project.set_box(&frame, "a \"box\"", Some(Rect::at(point, vec2(1.0, 2.0)))).unwrap(),
                3 => project.set_duration(&step, Some(MS * (index as u32 + 1))).unwrap(),
                4 => project.set_markers(&step, &[&point.to_string()]).unwrap(),
                5 => project.set_nudge(&frame, Some(ivec2(point.x as i32, 0))).unwrap(),
                _ => project.set_cutting(0, cells(2, random.below(2) as u32)).unwrap(),
            }
            project.save().unwrap();
            let sheet = open(project.path()).unwrap();
            let clip = sheet.clip("x").unwrap();
            let text = project.text();
            match kind {
                0 => assert_eq!(clip.frames(), frames, "{text}"),
                1 => assert_eq!(sheet.frames()[index].pivot, Some(point), "{text}"),
                2 => assert_eq!(sheet.frames()[index].rects[0].1.min, point, "{text}"),
                3 => assert_eq!(milliseconds(&sheet, "x")[at], index as u128 + 1, "{text}"),
                4 => {
                    assert!(clip.markers().iter().any(|(on, name)| *on == at && **name == point.to_string()), "{text}");
                }
                _ => assert_eq!(pictures(&sheet)[..4].concat().replace(' ', "").len(), 4, "{text}"),
            }
        }
    }
}

#[test]
fn images_are_named_by_their_folder_or_a_pattern_if_that_means_just_those() {
    let tree = Tree::new();
    let paths = ["run/1.png", "run/2.png", "mix/hit_08.png", "mix/hit_09.png", "mix/hit_10.png", "mix/b.png"]
        .map(|name| tree.write(name, png("R")));
    for (chosen, file, source) in [
        (&paths[..2], "run.kine.toml", r#""run""#),
        (&paths[2..5], "mix/hit.kine.toml", r#""hit_%02d.png""#),
        (&paths[2..4], "mix/hit_08.kine.toml", r#"["hit_08.png", "hit_09.png"]"#),
    ] {
        let mut project = Project::beside(chosen).unwrap();
        project.set_timing(0, &kineograph::Timing::Period(MS * 600)).unwrap();
        project.save().unwrap();
        assert_eq!(project.text(), format!("version = 1\n\n[[source]]\npath = {source}\nperiod = 0.6\n"));
        let clip = kineograph::open(tree.path(file)).unwrap().clip("all").unwrap();
        assert_eq!(clip.durations(), vec![MS * 600 / chosen.len() as u32; chosen.len()]);
        assert!(!Project::beside(chosen).unwrap().is_modified());
    }
}

#[test]
fn a_renamed_clip_keeps_its_place_its_comment_and_its_exports() {
    let text = |name: &str| {
        let clips = format!("# Mine.\n[clips.{name}]\nframes = '1'\n\n[clips.last]\nframes = '1'\n");
        format!("version = 1\n[[source]]\npath = 'a.png'\n\n{clips}\n[[export]]\noutput = 'a.gif'\nclip = \"{name}\"\n")
    };
    let mut project = Project::parse("a.kine.toml", &text("old")).unwrap();
    project.rename_clip("old", "new").unwrap();
    assert_eq!(project.text(), text("new"));
}

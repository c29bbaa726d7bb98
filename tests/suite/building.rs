//! The command `export` on project files, on many inputs, and while it watches.

use std::fs;
use std::process::Command;

use kineograph::{Export, open};

use crate::files::{Tree, clips, milliseconds, pictures};
use crate::program::{assert_fails, kineograph, succeed, text};
use crate::projects::{GRID, drawn, png, story};
use crate::support::*;

fn export(tree: &Tree, arguments: &str) -> Command {
    let mut command = kineograph(&format!("export {arguments}"));
    command.current_dir(tree);
    command
}

fn listing(tree: &Tree, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(tree.path(folder)).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn write_gif(tree: &Tree, name: &str, frames: &[&str]) {
    let mut sheet = sheet(frames.iter().map(|rows| drawn(rows)));
    sheet.set_timing(kineograph::Timing::Rate(20.0)).unwrap();
    Export::default().write(&sheet, tree.path(name)).unwrap();
}

const EXPORTS: &str = "
[clips.hit]
frames = '2-3'
fps = 20
[[export]]
output = '../game/a.json'
[[export]]
output = '../game/a.tres'
[[export]]
output = 'gifs/{clip}.gif'
scale = 2
";

#[test]
fn a_project_writes_all_its_exports_and_says_what_they_are() {
    let tree = Tree::new();
    tree.write("art/a.png", png("RGB"));
    tree.write("art/a.kine.toml", format!("{GRID}{EXPORTS}"));
    let said = succeed(&mut export(&tree, "art/a.kine.toml")).stdout;
    assert_eq!(listing(&tree, "game"), ["a.json", "a.png", "a.tres", "a.tres.png"]);
    for name in ["game/a.json", "game/a.tres"] {
        let sheet = open(tree.path(name)).unwrap();
        assert_eq!((story(&sheet, "hit").as_str(), milliseconds(&sheet, "hit")), ("G,B", vec![50, 50]));
    }
    assert_eq!(pictures(&open(tree.path("art/gifs/hit.gif")).unwrap()), ["GG/GG", "BB/BB"]);
    let bytes = fs::metadata(tree.path("game/a.png")).unwrap().len();
    let (width, height) = kineograph::image::image_dimensions(tree.path("game/a.png")).unwrap();
    let page = format!("a.png: {bytes} bytes, {width}x{height}, {:.0}% full", 300.0 / f64::from(width * height));
    assert!(text(&said).lines().count() == 5 && text(&said).contains(&page), "{}", text(&said));

    assert_fails(&mut export(&tree, "art/a.kine.toml"), 1, &["a.json", "--force"]);
    succeed(&mut export(&tree, "art/a.kine.toml --force"));
    assert_eq!(listing(&tree, "game"), ["a.json", "a.png", "a.tres", "a.tres.png"]);
    assert_fails(&mut export(&tree, "art/a.png"), 2, &["--output"]);
    assert_fails(&mut export(&tree, "art/a.kine.toml --scale 2"), 2, &["--output"]);
}

#[test]
fn one_export_that_fails_leaves_all_the_old_files() {
    let [tree, elsewhere] = [(); 2].map(|()| Tree::new());
    let outside = format!("output = '{}'", elsewhere.path("new/x.gif").display());
    tree.write("art/a.png", png("RGB"));
    tree.write("game/a.json", "old");
    let mut cases = vec![
        ("output = 'x.gif'\nclip = 'nope'", "no clip \"nope\""),
        ("output = 'a.png'", "it is an input"),
        ("output = 'gifs/hit.gif'", "two exports"),
        (&outside, "outside the root folder"),
    ];
    #[cfg(unix)]
    {
        fs::create_dir(tree.path("art/linked")).unwrap();
        std::os::unix::fs::symlink(&elsewhere, tree.path("art/linked/hit")).unwrap();
        cases.push(("output = 'linked/{clip}/x.gif'", "outside the root folder"));
    }
    cases.push(("output = 'x.bmp'", "must end in"));
    for (last, cause) in cases {
        tree.write("art/a.kine.toml", format!("{GRID}{EXPORTS}[[export]]\n{last}"));
        let output = export(&tree, "art/a.kine.toml --force").output().unwrap();
        assert!(output.status.code() == Some(1) && text(&output.stderr).contains(cause), "{}", text(&output.stderr));
        assert_eq!(
            (listing(&tree, "game"), fs::read(tree.path("game/a.json")).unwrap()),
            (vec!["a.json".to_owned()], b"old".into())
        );
        assert!(!tree.path("art/gifs").exists() && listing(&elsewhere, "").is_empty() && output.stdout.is_empty());
    }
}

#[test]
fn a_commit_that_fails_in_its_last_folder_restores_the_first() {
    let tree = Tree::new();
    tree.write("one/a.gif", "old");
    fs::create_dir(tree.path("two")).unwrap();
    let mut options = Export::default();
    options.replace = true;
    let mut build = kineograph::formats::Build::default();
    for name in ["one/a.gif", "two/b.gif"] {
        build.add(&options, &sheet([drawn("R")]), tree.path(name)).unwrap();
    }
    fs::create_dir(tree.path("two/b.gif")).unwrap();
    assert_refused(build.commit(), &["b.gif"]);
    assert_eq!(
        (listing(&tree, "one"), fs::read(tree.path("one/a.gif")).unwrap()),
        (vec!["a.gif".to_owned()], b"old".into())
    );
}

#[test]
fn strips_and_animations_pack_into_one_sheet_with_a_clip_for_each() {
    let tree = Tree::new();
    tree.write("walk1.png", png("RG"));
    tree.write("walk2.png", png("BW."));
    write_gif(&tree, "spin.gif", &["WW", "RR"]);
    write_gif(&tree, "hop.gif", &["G", "B"]);
    succeed(&mut export(&tree, "walk1.png walk2.png spin.gif --grid 1x1 -o a.json"));
    let sheet = open(tree.path("a.json")).unwrap();
    assert_eq!(["walk1", "walk2", "spin"].map(|clip| story(&sheet, clip)), ["R,G", "B,W,.", "WW,RR"]);
    assert_eq!(milliseconds(&sheet, "spin"), [50, 50]);

    succeed(&mut export(&tree, "spin.gif hop.gif -o b.json"));
    assert_eq!(clips(&open(tree.path("b.json")).unwrap()), "all [0, 1, 2, 3], spin [0, 1], hop [2, 3]");
    tree.write("run/1.png", png("R"));
    tree.write("run/2.png", png("G"));
    tree.write("run/Thumbs.db", "junk");
    succeed(&mut export(&tree, "run/1.png run/2.png run/Thumbs.db hop.gif -o e.json"));
    assert_eq!(clips(&open(tree.path("e.json")).unwrap()), "all [0, 1, 2, 3], hop [0, 1], run [2, 3]");
    // An atlas's own page is no further input, and uncut pictures are frames.
    succeed(&mut export(&tree, "b.json b.png -o c.json"));
    assert_eq!(open(tree.path("c.json")).unwrap().frames().len(), 4);
    succeed(&mut export(&tree, "walk1.png walk2.png -o d.json"));
    assert_eq!(clips(&open(tree.path("d.json")).unwrap()), "all [0, 1], walk [0, 1]");
}

#[test]
fn each_input_gets_its_own_output_and_a_bad_one_costs_only_itself() {
    let tree = Tree::new();
    write_gif(&tree, "a.gif", &["R", "G"]);
    tree.write("other/A.png", png("B"));
    tree.write("bad.gif", "GIF89a");
    tree.write("run/1.png", png("W"));
    let output = export(&tree, "a.gif bad.gif other/A.png run -o out/{name}.webp").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("bad.gif") && text(&output.stderr).contains("1 of the 4 inputs failed"));
    assert_eq!(listing(&tree, "out"), ["A-2.webp", "a.webp", "run.webp"]);
    assert_eq!(pictures(&open(tree.path("out/A-2.webp")).unwrap()), ["B"]);

    // One input's output must not be another input.
    tree.write("a.png", png("W"));
    let before = fs::read(tree.path("a.gif")).unwrap();
    assert_eq!(export(&tree, "a.png a.gif -o {name}.gif --force").output().unwrap().status.code(), Some(1));
    assert_eq!(fs::read(tree.path("a.gif")).unwrap(), before);
}

#[cfg(unix)]
#[test]
fn watching_survives_a_broken_source_and_replaces_only_its_own_outputs() {
    use crate::waiting::eventually;

    let tree = Tree::new();
    tree.write("a.png", "broken");
    tree.write("a.kine.toml", format!("{GRID}[[export]]\noutput = 'a.gif'"));
    let log = fs::File::create(tree.path("log")).unwrap();
    let mut child = export(&tree, "a.kine.toml --watch").stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    let says = |words: &str, times| {
        eventually(words, || (text(&tree.read("log")).matches(words).count() >= times).then_some(()));
    };
    let shows = |expected: &str| {
        eventually(expected, || open(tree.path("a.gif")).ok().filter(|gif| story(gif, "all") == expected))
    };
    says("watching", 1);
    tree.write("a.png", png("RG"));
    shows("R,G");
    tree.write("a.png", "broken again");
    says("error: a.png", 2);
    tree.write("a.png", png("BW"));
    shows("B,W");
    tree.write("theirs.gif", "theirs");
    tree.write("a.kine.toml", format!("{GRID}[[export]]\noutput = 'theirs.gif'"));
    says("theirs.gif: it exists", 1);
    tree.write("a.gif", "edited");
    tree.write("a.kine.toml", format!("{GRID}[[export]]\noutput = 'a.gif'"));
    says("a.gif: it exists", 1);
    succeed(Command::new("kill").args(["-INT", &child.id().to_string()]));
    assert!(child.wait().unwrap().success());
    assert_eq!([tree.read("a.gif"), tree.read("theirs.gif")], [b"edited", b"theirs"]);
}

#[test]
fn one_inputs_output_never_replaces_a_file_that_another_input_names() {
    let tree = Tree::new();
    tree.write("hero.atlas", "walk.png\nf\nbounds:0,0,1,1");
    tree.write("walk.png", png("R"));
    write_gif(&tree, "walk.gif", &["G", "B"]);
    let output = export(&tree, "hero.atlas walk.gif -o {name}.png --force").output().unwrap();
    assert!(text(&output.stderr).contains("walk.png: it is an input"), "{output:?}");
    assert_eq!((output.status.code(), tree.read("walk.png")), (Some(1), png("R")));
}

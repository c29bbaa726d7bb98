//! Folders that hold more than one sequence: subfolders as clips, and listing assets.

use std::fs;
use std::path::Path;

use kineograph::formats::find_assets;
use kineograph::{Export, open};
use tempfile::{TempDir, tempdir};

use crate::exporting::colors;
use crate::files::{assert_warns, clips};
use crate::support::*;

fn tree(names: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    for path in names.iter().map(|name| folder.path().join(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        solid(1, 1, RED).save_with_format(path, kineograph::image::ImageFormat::Png).unwrap();
    }
    folder
}

#[test]
fn subfolders_become_clips() {
    let names =
        ["run/10.png", "run/9.png", "hit/a.png", "left/idle1.png", "left/idle2.png", "left/go1.png", "left/go2.png"];
    let folder = tree(&[&names[..], &[".git/1.png", "__MACOSX/run/9.png"]].concat());
    fs::write(folder.path().join("readme.txt"), "hello").unwrap();
    fs::write(folder.path().join("package.json"), "{}").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("run/loop")).unwrap();
    let sheet = open(folder.path()).unwrap();
    assert_eq!(clips(&sheet), "all [0, 1, 2, 3, 4, 5, 6], hit [0], left/go [1, 2], left/idle [3, 4], run [5, 6]");
    assert_eq!((&*sheet.frames()[5].name, sheet.warnings()), ("run/9.png", &[][..]));
}

#[test]
fn a_folder_with_images_of_its_own_is_those() {
    assert_eq!(clips(&open(tree(&["1.png", "2.png", "old/1.png"]).path()).unwrap()), "all [0, 1]");
    assert_warns(&open(tree(&["preview.png", "run/1.png"]).path()).unwrap(), &["subfolders", "left out"]);
}

#[test]
fn an_animation_among_frames_or_above_them_is_named_truly() {
    let folder = tree(&["run/1.png", "run/2.png"]);
    Export::default().write(&colors(&[RED, GREEN]), folder.path().join("run.gif")).unwrap();
    assert_warns(&open(folder.path()).unwrap(), &["subfolders", "left out"]);
    fs::rename(folder.path().join("run.gif"), folder.path().join("run/run.gif")).unwrap();
    assert_warns(&open(folder.path()).unwrap(), &["run.gif", "not a still image"]);
}

#[test]
fn a_sequence_or_an_atlas_with_its_pages_is_one_asset() {
    let folder = tree(&["run1.png", "run2.png", "tree.png", "sub/0.png", "sub/1.png", "Thumbs.db"]);
    let mut export = Export::default();
    export.max_size = 1;
    for name in ["hero.json", "a1.gif", "a2.gif"] {
        export.write(&colors(&[RED, GREEN]), folder.path().join(name)).unwrap();
    }
    fs::write(folder.path().join("broken.png"), "").unwrap();
    fs::write(folder.path().join("package.json"), "{}").unwrap();
    let listed = |in_subfolders| {
        let assets = find_assets(folder.path(), in_subfolders).unwrap();
        Vec::from_iter(assets.iter().map(|asset| format!("{} {}", asset.name, asset.paths.len()))).join(", ")
    };
    assert_eq!(listed(false), "a1.gif 1, a2.gif 1, broken.png 1, hero.json 1, run 2, tree.png 1");
    assert_eq!(listed(true), listed(false) + ", sub 2");
    assert_refused(find_assets(Path::new("absent"), true), &["absent"]);
}

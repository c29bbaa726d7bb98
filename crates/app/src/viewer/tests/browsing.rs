//! Browsing a pack, and maps.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::Key;
use kineograph::glam::Vec2;
use kineograph::image::RgbaImage;
use tempfile::TempDir;

use super::support::*;
use crate::viewer::browser::Thumbnail;

/// `town.tmx`: three cells in a row, of which the middle one is empty.
pub fn map(folder: &Path) -> PathBuf {
    bare_sheet(folder);
    let text = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="32" tileheight="32">
        <tileset firstgid="1" name="a" tilewidth="32" tileheight="32" tilecount="12" columns="4">
        <image source="knight.png" width="128" height="96"/></tileset>
        <layer name="ground" width="3" height="1"><data encoding="csv">6,0,0</data></layer>
        <layer name="roof" width="3" height="1"><data encoding="csv">0,0,3</data></layer></map>"#;
    fs::write(folder.join("town.tmx"), text).unwrap();
    folder.join("town.tmx")
}

fn dot(path: PathBuf) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    RgbaImage::from_pixel(4, 4, YELLOW.into()).save(path).unwrap();
}

fn pack() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["ant.png", "wasp.png", "birds/owl.png", "birds/small/wren.png", "birds/small/tit.png"] {
        dot(folder.path().join(name));
    }
    fs::write(folder.path().join("notes.psd"), b"8BPS\0\x01").unwrap();
    folder
}

fn listed(user: &User) -> Vec<String> {
    let browser = user.viewer().browser.as_ref().unwrap();
    (0..browser.count()).map(|index| browser.shown(index).name.clone()).collect()
}

#[test]
fn the_mouse_goes_down_into_folders_and_back() {
    let folder = pack();
    let user = &mut open(folder.path());
    assert_eq!(listed(user), ["birds", "ant.png", "wasp.png", "notes.psd"]);
    user.click("notes.psd");
    user.assert_shows("Photoshop");
    user.click("Back");
    for name in ["birds", "small", "wren.png"] {
        user.click(name);
    }
    assert_eq!(user.viewer().title(), "kineograph: wren.png");
    user.click("Browse");
    user.click("Up a folder");
    assert_eq!(listed(user), ["small", "owl.png"]);
}

#[test]
fn the_keyboard_does_too_and_a_search_looks_below() {
    let folder = pack();
    let user = &mut open(folder.path());
    user.press(&[Key::ArrowRight, Key::Enter]);
    assert_eq!(listed(user), ["small", "owl.png"]);
    user.press(&[Key::Backspace, Key::W, Key::R]);
    assert_eq!(listed(user), ["birds/small/wren.png"]);
    user.press(&[Key::Enter]);
    assert_eq!(user.viewer().title(), "kineograph: wren.png");
}

#[test]
fn a_search_looks_below_folders_that_were_chosen_together() {
    let folder = pack();
    dot(folder.path().join("fish/wrasse.png"));
    let user = &mut Setup::of(&[]).start();
    user.drop_files(&[&folder.path().join("birds"), &folder.path().join("fish")]);
    user.press(&[Key::W, Key::R]);
    assert_eq!(listed(user), ["birds/small/wren.png", "fish/wrasse.png"]);
}

#[test]
fn up_goes_up_from_a_path_with_two_dots() {
    let folder = pack();
    let user = &mut open(&folder.path().join("birds/small/.."));
    user.press(&[Key::Backspace]);
    assert_eq!(listed(user), ["birds", "ant.png", "wasp.png", "notes.psd"]);
}

#[test]
fn a_tileset_above_its_map_is_not_listed_as_unsupported() {
    let folder = pack();
    let text = fs::read_to_string(map(folder.path())).unwrap();
    fs::remove_file(folder.path().join("town.tmx")).unwrap();
    fs::write(folder.path().join("birds/knights.tmx"), text.replace("knight.png", "../knight.png")).unwrap();
    let user = &mut open(folder.path());
    user.press(&[Key::K, Key::N]);
    assert_eq!(listed(user), ["birds/knights.tmx"]);
}

#[test]
fn page_down_steps_through_the_files_beside_one() {
    let folder = pack();
    let user = &mut open(&folder.path().join("ant.png"));
    let titles = [Key::PageDown, Key::PageDown, Key::PageUp].map(|key| {
        user.press(&[key]);
        user.viewer().title()
    });
    assert_eq!(titles, ["kineograph: wasp.png", "kineograph: ant.png", "kineograph: wasp.png"]);
}

#[test]
fn numbered_sheets_are_listed_and_numbered_frames_are_played() {
    let sheets = tempfile::tempdir().unwrap();
    let frames = tempfile::tempdir().unwrap();
    for number in 1..=5 {
        fs::rename(bare_sheet(sheets.path()), sheets.path().join(format!("{number}.png"))).unwrap();
        dot(frames.path().join(format!("{number}.png")));
    }
    assert_eq!(listed(&open(sheets.path())).len(), 5);
    assert_eq!(open(frames.path()).playback().steps.len(), 5);
}

#[test]
fn several_assets_that_are_dropped_together_are_listed() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.gif", "b.json"].map(|name| save(&hero(), folder.path().join(name)));
    let user = &mut Setup::of(&[]).start();
    user.drop_files(&[&paths[0], &paths[1], &paths[1].with_extension("png")]);
    assert_eq!(listed(user), ["a.gif", "b.json"]);
}

#[test]
fn only_the_thumbnails_near_the_view_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let gif = fs::read(save(&hero(), folder.path().join("0.gif"))).unwrap();
    for number in 1..400 {
        fs::write(folder.path().join(format!("{number}.gif")), &gif).unwrap();
    }
    let user = &mut open(folder.path());
    user.press(&[Key::PageDown; 16]);
    let browser = user.viewer().browser.as_ref().unwrap();
    let is_made = |index: &usize| matches!(browser.thumbnails.get(browser.shown(*index)), Some(Thumbnail::Ready(_)));
    assert!(is_made(&399) && !is_made(&0) && (0..400).filter(is_made).count() <= 160);
}

#[test]
fn a_maps_thumbnail_is_the_map_and_not_its_tiles() {
    let folder = pack();
    map(folder.path());
    let user = open(folder.path());
    let browser = user.viewer().browser.as_ref().unwrap();
    let index = listed(&user).iter().position(|name| name == "town.tmx").unwrap();
    let Some(Thumbnail::Ready(reel)) = browser.thumbnails.get(browser.shown(index)) else { panic!("no thumbnail") };
    // It reaches from the figure of the first cell to that of the third, which is two cells further on.
    let between = (feet(2) + Vec2::new(64.0, 0.0) - feet(5)).abs();
    assert_eq!(reel.cell.as_vec2(), between + Vec2::new(12.0, 18.0));
}

#[test]
fn a_layer_is_switched_off_and_that_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut open(&map(folder.path()));
    user.click("Layer roof");
    user.click("Save");
    let saved = kineograph::open(folder.path().join("town.kine.toml")).unwrap();
    assert_eq!(Vec::from_iter(saved.map().unwrap().layers.iter().map(|layer| layer.visible)), [true, false]);
}

#[test]
fn an_ldtk_project_has_a_list_of_levels() {
    let folder = tempfile::tempdir().unwrap();
    let level = |name, side| {
        format!(r#"{{"identifier": "{name}", "iid": "{name}", "pxWid": {side}, "pxHei": 16, "layerInstances": []}}"#)
    };
    let levels = [level("Cave", 32), level("Tower", 48)].join(",");
    let path = folder.path().join("world.ldtk");
    fs::write(
        &path,
        format!(r#"{{"jsonVersion": "1.5.3", "defs": {{"tilesets": [], "layers": []}}, "levels": [{levels}]}}"#),
    )
    .unwrap();
    let user = &mut open(&path);
    user.click("Level Tower");
    user.assert_shows("48×16");
    user.activate("Level Cave");
    user.assert_shows("32×16");
    user.press(&[Key::Escape, Key::ArrowDown]);
    user.assert_shows("48×16");
    assert!(!user.viewer().would_lose_work());
}

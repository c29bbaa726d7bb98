//! Exporting, with its preview.

use std::io::{Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use super::support::*;
use crate::text::file_size;
use crate::viewer::stage::Slot;

fn choose_format(user: &mut User, name: &str) {
    user.click("Format");
    user.click(name);
}

#[test]
fn the_preview_is_the_gif_that_is_written_and_the_views_settings_are_in_neither() {
    let (user, folder) = &mut play("hop");
    user.press(&[Key::B, Key::R, Key::CloseBracket, Key::Enter, Key::N, Key::E]);
    user.fill("Scale", "3");
    let preview = user.viewer().stage().pane(Slot::Preview).unwrap().sheet().clone();
    let texts = user.texts();
    user.press_with(CTRL, Key::E);

    let path = folder.path().join("hero-hop.gif");
    let written = kineograph::open(&path).unwrap();
    let clip = written.clip("all").unwrap();
    assert_eq!((clip.durations(), clip.repeat()), (hero().clip("hop").unwrap().durations(), kineograph::Repeat::ONCE));
    let first = &written.frames()[0].image;
    assert_eq!((first.dimensions(), first[(0, 35)].0, first[(47, 0)][3]), ((48, 36), YELLOW, 0));
    assert_eq!(preview.frames()[0].image.decode().unwrap(), *first);
    assert!(texts.contains(&format!("1 file, {}", file_size(path.metadata().unwrap().len()))), "{texts:?}");
}

#[test]
fn a_packed_sheet_shows_how_full_its_page_is_and_is_replaced_only_after_a_question() {
    let (user, folder) = &mut play("hop");
    user.press(&[Key::B, Key::R]);
    user.click("Export");
    choose_format(user, "Aseprite");
    user.click("Lower Padding");
    // The four frames are the same block of 4x8, which is packed once.
    user.assert_shows("4x8, 100% full");
    let path = folder.path().join("hero-export.json");
    std::fs::write(&path, "mine").unwrap();
    user.click("Export now");
    user.click("Cancel");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
    user.click("Export now");
    user.click("Replace");
    let written = kineograph::open(&path).unwrap();
    assert!(written.clips().eq(hero().clips()));
    assert_eq!(written.frames()[0].image[(15, 0)][3], 0);
}

#[test]
fn an_input_is_never_replaced() {
    let (user, folder) = &mut play("all");
    let before = std::fs::read(folder.path().join("hero.png")).unwrap();
    user.press(&[Key::E]);
    user.activate("Format");
    user.activate("PNG strip");
    user.fill("File name", "hero");
    user.press_with(CTRL, Key::E);
    user.assert_shows("is an input");
    assert_eq!(std::fs::read(folder.path().join("hero.png")).unwrap(), before);
}

#[test]
fn an_export_that_is_kept_runs_again_from_the_project() {
    let (user, folder) = &mut play("sway");
    user.click("Export");
    user.host.answer.replace(vec![folder.path().join("out")]);
    user.click("Choose the folder");
    user.click("Keep this export");
    user.click("Save");
    let text = std::fs::read_to_string(folder.path().join("hero.kine.toml")).unwrap();
    assert!(text.ends_with("[[export]]\noutput = \"out/hero-sway.gif\"\nclip = \"sway\"\n"), "{text}");
    open(&folder.path().join("hero.json")).press_with(CTRL | SHIFT, Key::E);
    assert_eq!(kineograph::open(folder.path().join("out/hero-sway.gif")).unwrap().frames().len(), 4);
}

/// Exports in a page, and opens what is in the one download.
fn downloaded(path: &Path, format: &str) -> (String, kineograph::Sheet) {
    let host = Rc::new(TestHost { is_page: true, ..TestHost::default() });
    let user = &mut Setup { host, ..Setup::of(&[path]) }.start();
    user.click("Export");
    choose_format(user, format);
    user.click("Export now");
    let [(name, bytes)] = <[_; 1]>::try_from(user.host.downloads.take()).unwrap();
    let mut files = vec![(name.clone(), bytes.clone())];
    if let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        let count = archive.len();
        let read = |index| {
            let mut file = archive.by_index(index).unwrap();
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).unwrap();
            (file.name().unwrap().to_string(), bytes)
        };
        files = (0..count).map(read).collect();
    }
    (name, kineograph::decode(&Vec::from_iter(files.iter().map(|(name, bytes)| (&**name, &**bytes)))).unwrap())
}

#[test]
fn in_a_page_several_files_are_one_zip() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("knight.kine.toml");
    bare_sheet(folder.path());
    std::fs::write(&project, "version = 1\n[[source]]\npath = 'knight.png'\ngrid = '32x32'\n").unwrap();
    for format in ["PNG frames", "libGDX"] {
        let (name, sheet) = downloaded(&project, format);
        assert_eq!((&*name, sheet.frames().len()), ("knight-export.zip", 12), "{format}");
    }
}

#[test]
fn a_map_is_drawn_on_the_windows_device() {
    let folder = tempfile::tempdir().unwrap();
    let (name, sheet) = downloaded(&super::browsing::map(folder.path()), "PNG strip");
    let picture = &sheet.frames()[0].image;
    assert_eq!((&*name, picture.dimensions()), ("town-map.png", (96, 32)));
    // The map has the knight's cells 5 and 2, with a gap between them.
    assert_eq!([16, 48, 80].map(|x| picture[(x, 20)].0), [[100, 90, 200, 255], [0; 4], [40, 90, 200, 255]]);
}

#[test]
fn replacing_writes_the_export_that_was_asked_about_and_a_space_does_not_confirm_it() {
    let (user, folder) = &mut play("hop");
    let [asked, other] = ["hero-hop.gif", "other.gif"].map(|name| folder.path().join(name));
    for path in [&asked, &other] {
        std::fs::write(path, "mine").unwrap();
    }
    user.press(&[Key::E]);
    user.click("Export now");
    user.press(&[Key::Space]);
    assert_eq!(std::fs::read(&asked).unwrap(), b"mine");
    user.click("Export now");
    user.viewer_mut().exporter.form.name = Some("other".to_owned());
    user.click("Replace");
    assert!(std::fs::read(asked).unwrap().starts_with(b"GIF"));
    assert_eq!(std::fs::read(other).unwrap(), b"mine");
}

/// An LDtk project whose levels, Cave and Tower, are empty and have these sides.
fn two_levels(folder: &Path, sides: [u32; 2]) -> std::path::PathBuf {
    let level = |(name, side)| {
        format!(
            r#"{{"identifier": "{name}", "iid": "{name}", "pxWid": {side}, "pxHei": {side}, "layerInstances": []}}"#
        )
    };
    let levels = Vec::from_iter(["Cave", "Tower"].into_iter().zip(sides).map(level)).join(",");
    let text = format!(r#"{{"jsonVersion": "1.5.3", "defs": {{"tilesets": [], "layers": []}}, "levels": [{levels}]}}"#);
    std::fs::write(folder.join("world.ldtk"), text).unwrap();
    folder.join("world.ldtk")
}

#[test]
fn the_exports_that_are_kept_stay_those_of_their_level() {
    let folder = tempfile::tempdir().unwrap();
    let path = two_levels(folder.path(), [32, 48]);
    let project = "version = 1\n[[source]]\npath = 'world.ldtk'\n[[export]]\noutput = 'cave.png'\n";
    std::fs::write(folder.path().join("world.kine.toml"), project).unwrap();
    let user = &mut open(&path);
    user.click("Level Tower");
    user.press_with(CTRL | SHIFT, Key::E);
    assert_eq!(kineograph::open(folder.path().join("cave.png")).unwrap().frames()[0].image.width(), 32);
    user.click("Export");
    user.click("Keep this export");
    user.assert_shows("of the level \"Cave\"");
    assert!(!user.viewer().would_lose_work());
}

#[test]
fn a_small_file_that_stands_for_a_huge_picture_is_previewed_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut open(&two_levels(folder.path(), [9000, 16]));
    user.click("Export");
    user.assert_shows("Preview");
    assert!(user.viewer().stage().pane(Slot::Preview).is_none() && !user.shows("--max-memory"));
}

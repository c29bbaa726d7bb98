//! Reloading what is saved.

use std::fs;

use kineograph::{Import, Watcher};
use tempfile::tempdir;

use crate::files::pictures;
use crate::support::*;
use crate::waiting::eventually;

#[track_caller]
fn await_pictures(watcher: &Watcher, wanted: &[&str]) {
    eventually("the new pictures", || watcher.poll()?.ok().filter(|sheet| pictures(sheet) == wanted));
}

#[test]
fn an_atlas_follows_its_text_and_its_picture_through_broken_saves() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("art")).unwrap();
    image(2, &[RED, GREEN]).save(path("art/page.png")).unwrap();
    fs::write(path("a.atlas"), "art/page.png\nf\nbounds:0,0,1,1").unwrap();
    let (sheet, watcher) = Watcher::open(&Import::default(), &[path("a.atlas")]).unwrap();
    assert_eq!(pictures(&sheet), ["R"]);

    fs::write(path("a.atlas"), "art/page.png\nf\nbounds:1,0,1,1").unwrap();
    await_pictures(&watcher, &["G"]);
    fs::write(path("art/page.png"), &fs::read(path("art/page.png")).unwrap()[..40]).unwrap();
    assert_refused(Err::<(), _>(eventually("the error", || watcher.poll()?.err())), &["page.png"]);
    // As an editor saves: under another name, and then over the old file.
    image(2, &[RED, BLUE]).save(path("draft.png")).unwrap();
    fs::rename(path("draft.png"), path("art/page.png")).unwrap();
    await_pictures(&watcher, &["B"]);
}

#[test]
fn a_folder_follows_new_frames_and_being_made_anew() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("frames");
    let save = |name, color| {
        fs::create_dir_all(&folder).map(|()| solid(1, 1, color).save(folder.join(name)).unwrap()).unwrap();
    };
    save("1.png", RED);
    let (_, watcher) = Watcher::open(&Import::default(), &[&folder]).unwrap();
    save("2.png", GREEN);
    await_pictures(&watcher, &["R", "G"]);
    fs::remove_dir_all(&folder).unwrap();
    eventually("the error", || watcher.poll()?.err());
    save("1.png", BLUE);
    await_pictures(&watcher, &["B"]);
    save("1.png", WHITE);
    await_pictures(&watcher, &["W"]);
}

#[test]
fn a_render_in_progress_keeps_the_frames_that_did_not_change() {
    let folder = crate::files::folder(&["1.png", "2.png"]);
    let (first, watcher) = Watcher::open_with(&Import::default(), &[&folder], Ok).unwrap();
    solid(1, 1, BLUE).save(folder.path().join("2.png")).unwrap();
    // Frames come faster than a save is waited out, and the reload must not wait for them to stop.
    let mut next = 3;
    let reloaded = eventually("a reload", || {
        solid(1, 1, GREEN).save(folder.path().join(format!("{next}.png"))).unwrap();
        next += 1;
        watcher.poll()?.ok()
    });
    let is_same = |index: usize| first.frames()[index].image == reloaded.frames()[index].image;
    assert_eq!((is_same(0), is_same(1), reloaded.frames().len() > 2), (true, false, true));
    assert_eq!(pixels(&reloaded.frames()[1].image.decode().unwrap()), [BLUE]);
}

/// Windows does not let a folder above a watched one be renamed, and macOS does not say where it went.
#[cfg(target_os = "linux")]
#[test]
fn reloading_goes_on_after_a_folder_above_is_renamed() {
    let parent = tempdir().unwrap();
    let save = |folder: &str, color| {
        let folder = parent.path().join(folder).join("art/hero");
        fs::create_dir_all(&folder).map(|()| solid(1, 1, color).save(folder.join("a.png")).unwrap()).unwrap();
    };
    save("game", RED);
    let (_, watcher) = Watcher::open(&Import::default(), &[parent.path().join("game/art/hero/a.png")]).unwrap();
    fs::rename(parent.path().join("game"), parent.path().join("moved")).unwrap();
    await_pictures(&watcher, &["R"]);
    save("moved", GREEN);
    await_pictures(&watcher, &["G"]);
    save("game", BLUE);
    await_pictures(&watcher, &["B"]);
}

#[test]
fn any_file_is_watched_through_bad_saves_and_being_deleted() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("lit.wgsl");
    assert_refused(Watcher::text(&path), &["lit.wgsl"]);
    assert_refused(Watcher::text(folder.path()), &["not an ordinary file"]);
    fs::write(&path, "first").unwrap();
    let (text, watcher) = Watcher::text(&path).unwrap();
    let (length, lengths) = Watcher::file(&path, |bytes| Ok(bytes.len())).unwrap();
    assert_eq!((text.as_str(), length), ("first", 5));

    fs::write(&path, [0xff, 0xfe]).unwrap();
    assert_refused(Err::<(), _>(eventually("the error", || watcher.poll()?.err())), &["lit.wgsl", "UTF-8"]);
    eventually("the length", || lengths.poll()?.ok().filter(|length| *length == 2));
    fs::remove_file(&path).unwrap();
    eventually("the loss", || watcher.poll()?.err().filter(|error| error.kind() == kineograph::ErrorKind::NotFound));
    fs::write(folder.path().join("draft"), "second").unwrap();
    fs::rename(folder.path().join("draft"), &path).unwrap();
    eventually("the new text", || watcher.poll()?.ok().filter(|text| text == "second"));
}

#[test]
fn a_function_is_called_when_any_of_its_files_is_saved() {
    let folder = tempdir().unwrap();
    let paths = ["body", "hat"].map(|name| folder.path().join(name));
    let files = paths.clone();
    let watcher =
        Watcher::on_save(&paths, move || Ok(fs::read_to_string(&files[0])? + &fs::read_to_string(&files[1])?));
    let watcher = watcher.unwrap();
    fs::write(&paths[0], "a").unwrap();
    eventually("the missing hat", || watcher.poll()?.err());
    fs::write(&paths[1], "b").unwrap();
    eventually("both", || watcher.poll()?.ok().filter(|text| text == "ab"));
}

#[test]
fn a_folder_of_clips_follows_a_new_subfolder_and_its_first_picture() {
    let tree = crate::files::Tree::new();
    tree.write("hero/idle/1.png", crate::projects::png("R"));
    let (_, watcher) = Watcher::open(&Import::default(), &[tree.path("hero")]).unwrap();
    fs::create_dir(tree.path("hero/jump")).unwrap();
    await_pictures(&watcher, &["R"]);
    tree.write("hero/jump/1.png", crate::projects::png("G"));
    await_pictures(&watcher, &["R", "G"]);
}

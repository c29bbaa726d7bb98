//! The grid of a folder's files.

use kineograph::Key;
use kineograph::glam::vec2;
use kineograph::image::RgbaImage;

use super::support::*;

fn pack(names: impl IntoIterator<Item = impl AsRef<str>>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        let path = folder.path().join(name.as_ref());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        RgbaImage::from_pixel(4, 4, YELLOW.into()).save(path).unwrap();
    }
    folder
}

fn title(run: &Run) -> &str {
    run.context().title.trim_start_matches("kineograph: ")
}

#[test]
fn a_folder_that_is_one_sequence_plays_whatever_is_below_it() {
    let folder = pack(["1.png", "2.png", "old/a.png"]);
    assert!(shows(&open(folder.path(), 560, 400), "frame 1 of 2"));
    let folder = pack(["preview.png", "run/1.png", "run/2.png"]);
    assert!(shows(&open(folder.path(), 640, 400), "2 assets"));
}

#[test]
fn a_pack_is_searched_opened_and_stepped_through() {
    let folder = pack(["bat.png", "cat.png", "dogs/run1.png", "dogs/run2.png"]);
    let run = &mut open(folder.path(), 640, 400);
    assert!(shows(run, "3 assets") && shows(run, "dogs"));
    eventually(run, |run| count_pixels(run, YELLOW) == 3 * 112 * 112);
    type_text(run, "AT cx\u{8}");
    assert!(shows(run, "1 asset ") && !shows(run, "bat.png"));
    after(run, &[Key::Escape], 0);
    click(run, "cat.png");
    assert_eq!(title(run), "cat.png");
    let titles = [Key::PageDown, Key::PageDown, Key::PageUp].map(|key| {
        after(run, &[key], 0);
        title(run).to_owned()
    });
    assert_eq!(titles, ["dogs", "bat.png", "dogs"]);
    click(run, "Files");
    click(run, "Each file");
    assert!(shows(run, "4 assets"));
}

#[test]
fn a_file_leads_to_its_neighbours() {
    let folder = pack(["a.png", "b.png", "c.png"]);
    let run = &mut open(&folder.path().join("b.png"), 560, 400);
    click(run, "▼");
    assert_eq!(title(run), "c.png");
    click(run, "Timing");
    set_number(run, "Frame ms", "700");
    click(run, "▲");
    assert!(!shows(run, "700"));
    click(run, "▼");
    assert!(shows(run, "700"));
}

#[test]
fn only_thumbnails_near_the_view_are_kept() {
    let folder = pack((0..2000).map(|index| format!("n{index}x{}.png", ["a", "b"][index % 2])).chain(["z.png".into()]));
    let run = &mut open(folder.path(), 640, 400);
    let kept = |run: &Run| run.scene().browser.as_ref().unwrap().thumbnails.count();
    run.input_mut().move_pointer(Some(vec2(300.0, 200.0)));
    for _ in 0..30 {
        eventually(run, |run| !shows(run, "  …"));
        run.input_mut().turn_wheel(vec2(0.0, -6.0));
        after(run, &[], 0);
    }
    assert!((100..170).contains(&kept(run)), "{}", kept(run));
    after(run, &[Key::End], 0);
    assert!(shows(run, "2001 assets") && shows(run, "z.png"));
}

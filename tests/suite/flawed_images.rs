//! Animations, Aseprite files and numbered images with one flaw, which costs only its own frame.

use std::fs;

use gif::DisposalMethod::{Keep, Previous};
use kineograph::image::ImageFormat;
use kineograph::{Import, decode, open};

use crate::animations::{apng, gif, three_webp_frames};
use crate::aseprite_file::*;
use crate::files::{assert_warns, clips, encoded, folder, pictures};
use crate::support::*;

fn three_gif_frames() -> Vec<u8> {
    gif(1, None, &[(0, &[0], 5, Keep), (0, &[1], 5, Keep), (0, &[2], 5, Keep)])
}

#[test]
fn a_file_that_is_cut_short_keeps_its_whole_frames() {
    let cel = |color| [PLAIN.named("a"), on(0, 0).row(&[color])];
    let aseprite = file([1, 1], 32, 0, &[&cel(RED), &cel(GREEN)[1..], &cel(BLUE)[1..]]);
    // Each length ends inside the last frame.
    for (whole, cut) in [(three_gif_frames(), 3), (apng(), 15), (three_webp_frames(), 3), (aseprite, 3)] {
        let all = pictures(&decode(&[("a", &whole)]).unwrap());
        let sheet = decode(&[("a", &whole[..whole.len() - cut])]).unwrap();
        assert_eq!(pictures(&sheet), all[..all.len() - 1]);
        assert_warns(&sheet, &["cut short"]);
    }
}

#[test]
fn a_gif_needs_no_trailer() {
    let whole = three_gif_frames();
    let sheet = decode(&[("a.gif", &whole[..whole.len() - 1])]).unwrap();
    assert_eq!((pictures(&sheet).concat(), sheet.warnings()), ("RGB".to_owned(), &[][..]));
}

#[test]
fn a_gif_s_disposal_4_restores_the_canvas() {
    let mut bytes = gif(2, None, &[(0, &[0, 0], 5, Keep), (0, &[1], 5, Previous), (1, &[2], 5, Keep)]);
    let flags = bytes.windows(4).position(|control| control == [0x21, 0xf9, 4, 3 << 2 | 1]).unwrap() + 3;
    bytes[flags] = 4 << 2 | 1;
    assert_eq!(pictures(&decode(&[("a.gif", &bytes)]).unwrap()), ["RR", "GR", "RB"]);
}

#[test]
fn an_index_past_the_palette_is_transparent() {
    let chunks = [palette(0, &[RED, GREEN]), PLAIN.named("a"), on(0, 0).row(&[[0], [7]])];
    assert_eq!(pictures(&decode(&[("a.ase", &file([2, 1], 8, 0, &[&chunks]))]).unwrap()), ["R "]);
}

#[test]
fn a_z_index_orders_only_siblings_in_a_group_that_is_composited_by_itself() {
    let group = Layer { kind: 1, ..PLAIN };
    let inner = Layer { level: 1, ..PLAIN };
    let shown = |flags, z_inner, z_top| {
        let chunks = [
            group.named("group"),
            inner.named("green"),
            inner.named("blue"),
            PLAIN.named("red"),
            on(1, 0).row(&[GREEN]),
            Cel { z: z_inner, ..on(2, 0) }.row(&[BLUE]),
            Cel { z: z_top, ..on(3, 0) }.row(&[RED]),
        ];
        pictures(&decode(&[("a.ase", &file([1, 1], 32, flags, &[&chunks]))]).unwrap()).concat()
    };
    assert_eq!([shown(GROUP_OPACITY, 5, 0), shown(GROUP_OPACITY, 0, -1), shown(0, 5, 0)], ["R", "B", "B"]);
}

#[test]
fn linked_layers_under_a_moving_one_are_the_same_in_every_frame() {
    // The backdrop is large enough to be composited once and kept.
    let first =
        [PLAIN.named("a"), PLAIN.named("b"), PLAIN.named("c"), on(0, 0).row(&[RED; 2000]), on(1, 1).row(&[GREEN])];
    let next = |x| [on(0, 0).link(0), on(1, x).link(0), on(2, x + 1).row(&[BLUE])];
    let sheet = decode(&[("a.ase", &file([2000, 1], 32, 0, &[&first, &next(1), &next(2), &next(2)]))]).unwrap();
    assert_eq!(Vec::from_iter(pictures(&sheet).iter().map(|row| &row[..5])), ["RGRRR", "RGBRR", "RRGBR", "RRGBR"]);
}

#[test]
fn a_corrupt_cel_costs_only_its_layer() {
    let chunks = [PLAIN.named("a"), PLAIN.named("hat"), on(0, 0).row(&[RED]), on(1, 0).raw([1, 1], &[0])];
    let sheet = decode(&[("a.ase", &file([1, 1], 32, 0, &[&chunks]))]).unwrap();
    assert_eq!(pictures(&sheet), ["R"]);
    assert_warns(&sheet, &["frame 0", "\"hat\""]);
}

#[test]
fn a_tga_with_no_alpha_bits_is_opaque_unless_it_has_alpha_after_all() {
    let shown = |alpha_bits: u8, alphas: [u8; 2]| {
        let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, 0x20 | alpha_bits];
        let bytes = [&header[..], &[0, 0, 255, alphas[0], 255, 0, 0, alphas[1]]].concat();
        Vec::from_iter(decode(&[("a.tga", &bytes)]).unwrap().frames()[0].image.pixels().map(|pixel| pixel[3]))
    };
    assert_eq!([shown(0, [0, 0]), shown(0, [0, 255]), shown(8, [0, 0])], [[255, 255], [0, 255], [0, 0]]);
}

#[test]
fn numbers_may_be_negative_or_come_first() {
    let sheet = open(folder(&["-0002.png", "-0001.png", "0000.png", "0001.png"])).unwrap();
    assert_eq!((pictures(&sheet).join(" "), sheet.warnings()), ("R RR RRR RRRR".to_owned(), &[][..]));
    let sheet = open(folder(&["1_idle.png", "1_walk.png", "2_idle.png", "2_walk.png"])).unwrap();
    assert_eq!(clips(&sheet), "all [0, 1, 2, 3], idle [0, 2], walk [1, 3]");
}

#[test]
fn folders_are_clips_unless_their_numbers_run_on() {
    let clips_of = |names: &[&str]| {
        let png = encoded(solid(1, 1, RED), ImageFormat::Png);
        clips(&decode(&Vec::from_iter(names.iter().map(|name| (*name, &*png)))).unwrap())
    };
    let expected = "all [0, 1, 2, 3], idle [0, 1], run [2, 3]";
    assert_eq!(clips_of(&["idle/0.png", "idle/1.png", "run/0.png", "run/1.png"]), expected);
    assert_eq!(clips_of(&["idle/f0.png", "idle/f1.png", "run/f0.png", "run/f1.png"]), expected);
    assert_eq!(clips_of(&["a/f0.png", "a/f1.png", "b/f2.png", "b/f3.png"]), "all [0, 1, 2, 3], f [0, 1, 2, 3]");
}

#[test]
fn a_folder_s_pictures_outlast_a_skeleton_that_is_not_supported() {
    let folder = folder(&["run0.png", "run1.png"]);
    fs::write(folder.path().join("old_skeleton.json"), r#"{"version": "2.3", "armature": [{}]}"#).unwrap();
    let sheet = open(&folder).unwrap();
    assert_eq!(pictures(&sheet), ["R", "RR"]);
    assert_warns(&sheet, &["old_skeleton.json", "2.3"]);
}

#[test]
fn a_frame_that_is_still_being_written_is_left_out_and_a_corrupt_one_is_transparent() {
    let folder = folder(&["1.png", "2.png", "3.png"]);
    let path = folder.path().join("3.png");
    let whole = fs::read(folder.path().join("3.png")).unwrap();
    for length in [0, 20, whole.len() - 20] {
        fs::write(&path, &whole[..length]).unwrap();
        let sheet = Import::default().open_lazy(&[&folder]).unwrap();
        assert!(sheet.frames().len() == 2 && sheet.warnings()[0].contains("3.png"), "{sheet:?}");
    }
    let mut corrupt = whole.clone();
    corrupt[whole.len() - 22] ^= 0xff;
    fs::write(&path, corrupt).unwrap();
    let sheet = open(&folder).unwrap();
    assert_eq!(pictures(&sheet), ["R", "RR", "   "]);
    assert_warns(&sheet, &["3.png", "transparent"]);
}

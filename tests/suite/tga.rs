//! TGA files, built here from the specification of version 2.0.

use kineograph::{Sheet, decode};

use crate::files::{assert_warns, pictures};
use crate::support::{assert_refused, pixels};

const INDEXED: u8 = 1;
const TRUE_COLOR: u8 = 2;
const GREY: u8 = 3;
const RUN_LENGTH: u8 = 8;
const TOP_FIRST: u8 = 0x20;
const RIGHT_FIRST: u8 = 0x10;

/// A file with no palette. The low four bits of `descriptor` are its number of alpha bits.
fn tga(kind: u8, [width, height]: [u8; 2], depth: u8, descriptor: u8, data: &[u8]) -> Vec<u8> {
    [&[0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, height, 0, depth, descriptor], data].concat()
}

/// One row, which shows the two entries of a palette that starts at index 5.
fn indexed(entry_depth: u8, alpha_bits: u8, palette: &[u8]) -> Vec<u8> {
    let mut file = tga(INDEXED, [2, 1], 8, alpha_bits, &[palette, &[5, 6]].concat());
    file[1] = 1;
    file[3..8].copy_from_slice(&[5, 0, 2, 0, entry_depth]);
    file
}

/// Adds an extension area, with these bytes at these offsets, and the footer.
fn extended(file: Vec<u8>, fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut area = vec![0; 495];
    area[..2].copy_from_slice(&495_u16.to_le_bytes());
    for (at, bytes) in fields {
        area[*at..][..bytes.len()].copy_from_slice(bytes);
    }
    let offset = (file.len() as u32).to_le_bytes();
    [&file, &area, &offset[..], &[0; 4], b"TRUEVISION-XFILE.\0"].concat()
}

fn with_attributes(alpha_bits: u8, attributes: u8) -> Vec<u8> {
    extended(tga(TRUE_COLOR, [1, 1], 32, alpha_bits, &[0, 0, 51, 102]), &[(494, &[attributes])])
}

fn run_length() -> Vec<u8> {
    // Three red pixels, of which the last is in the second row, and then one blue.
    tga(TRUE_COLOR | RUN_LENGTH, [2, 2], 24, TOP_FIRST, &[0x82, 0, 0, 255, 0, 255, 0, 0])
}

pub fn samples() -> Vec<Vec<u8>> {
    vec![run_length(), with_attributes(8, 4), indexed(16, 1, &[0, 0xfc, 0, 0]), tga(GREY, [1, 1], 16, 8, &[9, 99])]
}

fn read(file: &[u8]) -> Sheet {
    decode(&[("a.tga", file)]).unwrap()
}

#[track_caller]
fn assert_pixels(file: &[u8], expected: &[[u8; 4]]) {
    let sheet = read(file);
    assert_eq!((&*pixels(&sheet.frames()[0].image), sheet.warnings()), (expected, &[][..]));
}

#[test]
fn a_palette_has_alpha_whether_or_not_the_header_counts_its_bits() {
    for alpha_bits in [0, 8] {
        assert_pixels(&indexed(32, alpha_bits, &[0, 0, 255, 255, 0, 0, 0, 0]), &[[255, 0, 0, 255], [0; 4]]);
    }
    assert_pixels(&indexed(16, 1, &[0, 0xfc, 0, 0]), &[[255, 0, 0, 255], [0; 4]]);
    assert_pixels(&indexed(24, 0, &[255, 0, 0, 0, 0, 0]), &[[0, 0, 255, 255], [0, 0, 0, 255]]);
}

#[test]
fn one_bit_is_alpha_only_where_it_is_declared() {
    let green_and_blue = [0xe0, 0x83, 0x1f, 0];
    assert_pixels(&tga(TRUE_COLOR, [2, 1], 16, 1, &green_and_blue), &[[0, 255, 0, 255], [0, 0, 255, 0]]);
    assert_pixels(&tga(TRUE_COLOR, [2, 1], 16, 0, &green_and_blue), &[[0, 255, 0, 255], [0, 0, 255, 255]]);
    assert_pixels(&tga(GREY, [1, 1], 16, 8, &[9, 99]), &[[9, 9, 9, 99]]);
}

#[test]
fn the_extension_area_says_what_the_fourth_byte_is() {
    assert_pixels(&with_attributes(0, 0), &[[51, 0, 0, 255]]);
    assert_pixels(&with_attributes(8, 1), &[[51, 0, 0, 255]]);
    assert_pixels(&with_attributes(8, 2), &[[51, 0, 0, 255]]);
    assert_pixels(&with_attributes(8, 3), &[[51, 0, 0, 102]]);
    assert_pixels(&with_attributes(8, 4), &[[128, 0, 0, 102]]);
    assert_warns(&read(&with_attributes(8, 0)), &["a.tga", "the alpha is used"]);
}

#[test]
fn a_colour_table_is_applied_and_what_is_not_applied_is_named() {
    let plain = tga(TRUE_COLOR, [1, 1], 24, 0, &[10, 20, 30]);
    // Each entry is alpha, red, green and blue. This one inverts red.
    let table = Vec::from_iter((0..=255).flat_map(|value| [value, 255 - value, value, value]).flat_map(|it| [it; 2]));
    let offset = (plain.len() as u32).to_le_bytes();
    assert_pixels(&extended([plain.clone(), table].concat(), &[(482, &offset)]), &[[225, 20, 10, 255]]);
    assert_warns(&read(&extended(plain.clone(), &[(470, &[255, 0, 255, 0])])), &["key colour"]);
    assert_warns(&read(&extended(plain, &[(474, &[2, 0, 1, 0])])), &["not square"]);
}

#[test]
fn rows_and_columns_may_start_at_either_side() {
    let stored = [[0, 0, 255], [0, 255, 0], [255, 0, 0], [255; 3]].concat();
    for (origin, expected) in [(0, "BW/RG"), (TOP_FIRST, "RG/BW"), (RIGHT_FIRST, "WB/GR")] {
        assert_eq!(pictures(&read(&tga(TRUE_COLOR, [2, 2], 24, origin, &stored))), [expected]);
    }
    let two_way_interleave = 0x40;
    assert_eq!(pictures(&read(&tga(TRUE_COLOR, [1, 4], 24, TOP_FIRST | two_way_interleave, &stored))), ["R/B/G/W"]);
    assert_eq!(pictures(&read(&run_length())), ["RR/RB"]);
}

#[test]
fn an_index_outside_the_palette_is_an_error() {
    let mut file = indexed(24, 0, &[0; 6]);
    *file.last_mut().unwrap() = 7;
    assert_refused(decode(&[("a.tga", &file)]), &["a.tga", "palette"]);
}

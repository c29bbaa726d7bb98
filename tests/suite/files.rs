//! Opening numbered files.

use std::io::Cursor;
use std::path::Path;

use kineograph::image::{DynamicImage, ImageFormat, RgbaImage};
use kineograph::{Sheet, decode, open};
use tempfile::{TempDir, tempdir};

use crate::support::{RED, assert_refused, solid};

pub fn encoded(image: RgbaImage, format: ImageFormat) -> Vec<u8> {
    let image = DynamicImage::from(image);
    let mut bytes = Cursor::new(Vec::new());
    if format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image }.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A folder of pictures, each as wide as its place in the list, from 1.
pub fn folder(names: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, width) in names.iter().zip(1..) {
        let format = ImageFormat::from_path(name).unwrap_or(ImageFormat::Png);
        std::fs::write(folder.path().join(name), encoded(solid(width, 1, RED), format)).unwrap();
    }
    folder
}

fn widths(sheet: &Sheet) -> Vec<u32> {
    sheet.frames().iter().map(|frame| frame.image.width()).collect()
}

#[test]
fn a_folder_is_read_in_natural_order_whatever_the_names_and_formats() {
    let folder = folder(&["Run [a] (8).PNG", "run [a] (9).jpg", "RUN [A] (10).Bmp", "run [a] (011).JPEG", "notes.txt"]);
    std::fs::write(folder.path().join("._run [a] (8).png"), "a resource fork").unwrap();
    std::fs::create_dir(folder.path().join("old.png")).unwrap();
    let sheet = open(folder.path()).unwrap();
    assert_eq!((widths(&sheet), sheet.warnings()), (vec![1, 2, 3, 4], &[][..]));
}

#[test]
fn a_pattern_picks_its_own_files_from_any_first_number() {
    let folder = folder(&["a_098.png", "A_099.png", "a_100.png", "a_7.png", "b_099.png", "50%d.png"]);
    let opened = |pattern| widths(&open(folder.path().join(pattern)).unwrap());
    assert_eq!(opened("a_%03d.png"), [1, 2, 3]);
    assert_eq!(opened("a_%d.png"), [4, 1, 2, 3]);
    assert_eq!(opened("50%d.png"), [6]);
    assert_refused(open(folder.path().join("c_%d.png")), &["c_%d.png", "no file matches"]);
}

#[test]
fn a_gap_is_a_warning_and_every_frame_is_kept() {
    let sheet = open(folder(&["1.png", "2.png", "4.png"]).path()).unwrap();
    assert_eq!(widths(&sheet), [1, 2, 3]);
    let [warning] = sheet.warnings() else { panic!("{:?}", sheet.warnings()) };
    assert!(warning.contains("2.png") && warning.contains("4.png") && warning.contains("gap"), "{warning}");
}

#[test]
fn the_content_counts_and_not_the_extension() {
    assert_eq!(widths(&decode(&[("really.jpg", &encoded(solid(5, 1, RED), ImageFormat::Bmp))]).unwrap()), [5]);
}

#[test]
fn a_file_cut_short_anywhere_is_an_error_that_names_it() {
    let noise = RgbaImage::from_fn(24, 24, |x, y| [(x * y * 7) as u8, (x * 91) as u8, (y * 53) as u8, 255].into());
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp] {
        let whole = encoded(noise.clone(), format);
        // The last 20 bytes of a PNG are checksums and an end mark; every pixel comes before them.
        for length in (0..whole.len() - 20).step_by(7) {
            assert_refused(decode(&[("1.png", &whole), ("2.png", &whole[..length])]), &["2.png"]);
        }
    }
}

#[test]
fn what_is_missing_empty_or_no_picture_is_named() {
    let folder = folder(&[]);
    assert_refused(open(folder.path()), &[folder.path().to_str().unwrap(), "has no"]);
    assert_refused(open(folder.path().join("absent.png")), &["absent.png"]);
    assert_refused(open(Path::new("absent/%d.png")), &["absent"]);
    assert_refused(decode(&[("1.png", b"")]), &["1.png", "empty"]);
    assert_refused(decode(&[("1.png", b"plain words")]), &["1.png", "not a"]);
}

/// A BMP that claims a size, with no pixels behind it.
fn claiming(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = encoded(solid(1, 1, RED), ImageFormat::Bmp);
    bytes[18..26].copy_from_slice(&[width.to_le_bytes(), height.to_le_bytes()].concat());
    bytes
}

#[test]
fn the_limits_are_checked_on_the_headers() {
    assert_eq!(widths(&decode(&[("long.png", &encoded(solid(16_384, 1, RED), ImageFormat::Png))]).unwrap()), [16_384]);
    assert_refused(decode(&[("long.bmp", &claiming(16_385, 1))]), &["long.bmp", "16385x1", "16384"]);
    let gibibyte = claiming(16_384, 16_384);
    let files = ["1.bmp", "2.bmp", "3.bmp", "4.bmp", "5.bmp"].map(|name| (name, &*gibibyte));
    assert_refused(decode(&files), &["5.bmp", "5120 MiB", "4096 MiB"]);
}

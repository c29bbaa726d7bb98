//! Opening numbered files.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use kineograph::image::{DynamicImage, ImageFormat, RgbaImage};
use kineograph::{Color, Import, Sheet, Warning, decode, open};
use tempfile::{TempDir, tempdir};

use crate::support::*;

pub fn encoded(image: RgbaImage, format: ImageFormat) -> Vec<u8> {
    if format == ImageFormat::Tga {
        return encoded_tga(&image);
    }
    let image = DynamicImage::from(image);
    let mut bytes = Cursor::new(Vec::new());
    if format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image }.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// True colour, 32 bits a pixel, from the top-left corner.
fn encoded_tga(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    bytes.extend((image.width() as u16).to_le_bytes());
    bytes.extend((image.height() as u16).to_le_bytes());
    bytes.extend([32, 0x28]);
    bytes.extend(image.pixels().flat_map(|pixel| [pixel[2], pixel[1], pixel[0], pixel[3]]));
    bytes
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

/// A temporary folder to write files in.
pub struct Tree(TempDir);

impl Tree {
    pub fn new() -> Self {
        Self(tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// It creates the folders too, and returns the file's path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }
}

impl AsRef<Path> for Tree {
    fn as_ref(&self) -> &Path {
        self.0.path()
    }
}

/// Each frame as letters, with a slash between rows.
pub fn pictures(sheet: &Sheet) -> Vec<String> {
    sheet.frames().iter().map(|frame| letters(&frame.image).join("/")).collect()
}

pub fn clips(sheet: &Sheet) -> String {
    sheet.clips().map(|(name, clip)| format!("{name} {:?}", clip.frames())).collect::<Vec<_>>().join(", ")
}

pub fn milliseconds(sheet: &Sheet, clip: &str) -> Vec<u128> {
    sheet.clip(clip).unwrap().durations().iter().map(|duration| duration.as_millis()).collect()
}

/// Asserts just one warning, which has all these words.
#[track_caller]
pub fn assert_warns(sheet: &Sheet, words: &[&str]) {
    let is_it = matches!(sheet.warnings(), [warning] if words.iter().all(|word| warning.contains(word)));
    assert!(is_it, "{:?} is not one warning with {words:?}", sheet.warnings());
}

/// Asserts an error or a warning that has all these words.
#[track_caller]
pub fn assert_complains(outcome: kineograph::Result<Sheet>, words: &[&str]) {
    match outcome {
        Ok(sheet) => {
            let has_words = |warning: &Warning| words.iter().all(|word| warning.contains(word));
            assert!(sheet.warnings().iter().any(has_words), "none of {:?} has {words:?}", sheet.warnings());
        }
        error => assert_refused(error, words),
    }
}

/// Changes each byte in several ways. Each outcome must be a sheet, or an error that names the file.
#[track_caller]
pub fn assert_survives_damage(whole: &[u8], others: &[(&str, &[u8])]) {
    let mut import = Import::default();
    import.max_bytes = 1 << 20;
    for (at, &byte) in whole.iter().enumerate() {
        for wrong in [0, 0x7f, 0xff, b'9', b'-', byte ^ 1, byte ^ 0x10] {
            let damaged = [&whole[..at], &[wrong], &whole[at + 1..]].concat();
            if let Err(error) = import.decode(&[&[("damaged.png", &*damaged)], others].concat()) {
                assert_refused(Err::<(), _>(error), &["damaged.png"]);
            }
        }
    }
}

fn widths(sheet: &Sheet) -> Vec<u32> {
    sheet.frames().iter().map(|frame| frame.image.width()).collect()
}

#[test]
fn a_folder_is_read_in_natural_order_whatever_the_names_and_formats() {
    let folder = folder(&["Run [a] (8).PNG", "run [a] (9).jpg", "RUN [A] (10).Bmp", "run [a] (011).JPEG"]);
    std::fs::write(folder.path().join("notes.txt"), "a run").unwrap();
    std::fs::write(folder.path().join("._run [a] (8).png"), "a resource fork").unwrap();
    std::fs::create_dir(folder.path().join("old.png")).unwrap();
    let sheet = open(folder.path()).unwrap();
    assert_eq!((widths(&sheet), sheet.warnings()), (vec![1, 2, 3, 4], &[][..]));
}

#[test]
fn a_folder_holds_a_clip_for_each_series_and_strays_are_passed_over() {
    let folder =
        folder(&["f10.png", "f2.tga", "f1.webp", "idle.png", "跳 (1).png", "跳 (2).png", "f1.png~", "f2.png.bak"]);
    for stray in ["Thumbs.db", ".DS_Store", "desktop.ini", "BMX notes.txt"] {
        std::fs::write(folder.path().join(stray), "BMX bikes, and other things to draw").unwrap();
    }
    std::fs::write(folder.path().join("sheet.json"), "{}").unwrap();
    let sheet = open(folder.path()).unwrap();
    assert_eq!(
        (widths(&sheet), clips(&sheet)),
        (vec![3, 2, 1, 4, 5, 6], "all [0, 1, 2, 3, 4, 5], f [0, 1, 2], 跳 [4, 5]".into())
    );
    assert!(sheet.warnings()[0].contains("sheet.json: it is left out"), "{:?}", sheet.warnings());
}

#[test]
fn several_paths_are_sorted_and_a_colour_key_is_cleared() {
    let folder = folder(&["10.png", "9.bmp", "Thumbs.db"]);
    std::fs::write(folder.path().join("project.json"), "{}").unwrap();
    let mut import = Import::default();
    import.color_key = Some(Color::hex(0xff0000));
    let sheet =
        import.open(&["10.png", "9.bmp", "project.json", "Thumbs.db"].map(|name| folder.path().join(name))).unwrap();
    assert_eq!(pictures(&sheet), ["  ", " "]);
}

#[test]
fn a_jpeg_is_turned_as_its_exif_says() {
    let plain = encoded(RgbaImage::from_fn(16, 8, |x, _| if x < 8 { WHITE } else { BLACK }.into()), ImageFormat::Jpeg);
    // One tag, orientation 6: turn it a quarter clockwise.
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let sheet = decode(&[("a.jpg", &[&plain[..2], exif, &plain[2..]].concat())]).unwrap();
    let upright = &sheet.frames()[0].image;
    assert_eq!((upright.dimensions(), upright[(4, 2)][0] > 250, upright[(4, 13)][0] < 5), ((8, 16), true, true));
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
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP] {
        assert_eq!(pictures(&decode(&[("really.jpg", &encoded(solid(2, 1, RED), format))]).unwrap()), ["RR"]);
    }
    assert_refused(decode(&[("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\x04CgBI\x50\0\x20\x02")]), &["a.png", "Xcode"]);
    assert_refused(decode(&[("a.png", b"8BPS\0\x01")]), &["a.png", "Photoshop", "not supported"]);
}

#[test]
fn a_file_cut_short_anywhere_is_named() {
    let noise = RgbaImage::from_fn(24, 24, |x, y| [(x * y * 7) as u8, (x * 91) as u8, (y * 53) as u8, 255].into());
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP] {
        let whole = encoded(noise.clone(), format);
        // The last 20 bytes of a PNG are checksums and an end mark; every pixel comes before them.
        for length in (0..whole.len() - 20).step_by(7) {
            assert_complains(decode(&[("1.png", &whole), ("2.png", &whole[..length])]), &["2.png"]);
            assert_refused(decode(&[("2.png", &whole[..length])]), &["2.png"]);
        }
        assert_survives_damage(&encoded(image(2, &[RED, GREEN, BLUE, WHITE]), format), &[]);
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
    assert_refused(decode(&files), &["1.bmp", "5120 MiB", "4096 MiB"]);
}

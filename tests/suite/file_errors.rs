//! The kind, the remedy and the source of errors about files.

use std::error::Error as _;
use std::{fs, io};

use kineograph::error::ErrorKind::{self, *};
use kineograph::error::Remedy;
use kineograph::formats::save_png;
use kineograph::image::{ImageError, ImageFormat, RgbaImage};
use kineograph::{Error, Export, Frame, Grid, Import, Result, Sheet, Timing, decode, open};
use tempfile::tempdir;

use crate::aseprite_file::*;
use crate::atlases::{page, read};
use crate::files::encoded;
use crate::support::*;

/// The type of an error's source.
#[derive(Debug, PartialEq)]
enum Source {
    Nothing,
    System,
    Image,
    Png,
    Json,
    Xml,
}

fn source_of(error: &Error) -> Source {
    match error.source() {
        None => Source::Nothing,
        Some(source) if source.is::<io::Error>() => Source::System,
        Some(source) if source.is::<ImageError>() => Source::Image,
        Some(source) if source.is::<png::EncodingError>() => Source::Png,
        Some(source) if source.is::<serde_json_lenient::Error>() => Source::Json,
        Some(source) if source.is::<quick_xml::Error>() => Source::Xml,
        Some(source) => panic!("an unexpected source: {source:?}"),
    }
}

#[track_caller]
fn check<T>(result: Result<T>, kind: ErrorKind, remedy: Option<Remedy>, source: Source) {
    let Err(error) = &result else { panic!("no error") };
    assert!(error.path().is_some(), "{error}");
    assert_eq!((error.kind(), error.remedy(), source_of(error)), (kind, remedy, source), "{error}");
    assert!(!error.to_string().contains("--"), "the library names a flag: {error}");
}

fn import(configure: impl FnOnce(&mut Import)) -> Import {
    let mut import = Import::default();
    configure(&mut import);
    import
}

fn atlas(image: &str, duration: u64) -> String {
    let frame = format!(r#"{{"frame": {{"x": 0, "y": 0, "w": 1, "h": 1}}, "duration": {duration}}}"#);
    format!(r#"{{"frames": [{frame}], "meta": {{"image": "{image}"}}}}"#)
}

/// A name that the system refuses. Windows may report one that is too long as not found.
fn illegal_name() -> String {
    if cfg!(windows) { "a|b".to_owned() } else { "long".repeat(100) }
}

#[test]
fn finding_files() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let page = page();
    check(open(path("absent.png")), NotFound, None, Source::System);
    check(open(path("absent/%d.png")), NotFound, None, Source::System);
    check(open(path("%d.png")), NotFound, None, Source::Nothing);
    check(open(folder.path()), NotFound, None, Source::Nothing);
    check(read(atlas("gone.png", 1)), NotFound, Some(Remedy::Image), Source::Nothing);
    check(decode(&[("a_ske.json", br#"{"armature": [{}]}"#)]), NotFound, None, Source::Nothing);
    let json = atlas("page.png", 1).into_bytes();
    let files = [("a.json", &json[..]), ("Page.png", &page), ("PAGE.png", &page)];
    check(decode(&files), Ambiguous, Some(Remedy::Image), Source::Nothing);
    check(import(|it| it.image = Some("gone.png".into())).decode(&files), NotFound, None, Source::Nothing);
    let ase = file([1, 1], 32, 0, &[&[]]);
    check(decode(&[("a.ase", &ase), ("b.ase", &ase)]), Ambiguous, None, Source::Nothing);
    check(open(path(&illegal_name())), Io, None, Source::System);
}

#[test]
fn damaged_files() {
    let png = encoded(solid(9, 9, RED), ImageFormat::Png);
    let mut wrong_checksum = png.clone();
    wrong_checksum[30] ^= 1;
    check(decode(&[("a.png", b"")]), Corrupt, None, Source::Nothing);
    check(decode(&[("a.png", &png[..45])]), Corrupt, None, Source::System);
    check(decode(&[("a.png", &wrong_checksum)]), Corrupt, None, Source::Image);
    check(decode(&[("a.gif", b"GIF89a\x01\0")]), Corrupt, None, Source::System);
    check(decode(&[("a.ase", &file([1, 1], 32, 0, &[&[]])[..130])]), Corrupt, None, Source::Nothing);
    check(decode(&[("a.ase", &file([0, 1], 32, 0, &[&[]]))]), Corrupt, None, Source::Nothing);
    check(read(r#"{"frames": ["#), Corrupt, None, Source::Json);
    check(read(r#"{"frames": [{"frame": 3}]}"#), Corrupt, None, Source::Nothing);
    check(read("<TextureAtlas></Other>"), Corrupt, None, Source::Xml);
}

#[test]
fn unsupported_formats_and_features() {
    let old_skeleton = br#"{"version": "3.0", "armature": []}"#;
    let spine = br#"{"skeleton": {}, "bones": []}"#;
    for bytes in [&b"8BPS\0\x01"[..], b"plain words", b"{}", b"<map/>", old_skeleton, spine, &file([1, 1], 24, 0, &[])]
    {
        check(decode(&[("a", bytes)]), Unsupported, None, Source::Nothing);
    }
    let external_tiles = file([1, 1], 32, 0, &[&[Layer { kind: 2, ..PLAIN }.named("map")]]);
    check(decode(&[("a.ase", &external_tiles)]), Unsupported, Some(Remedy::HiddenLayers), Source::Nothing);
}

#[test]
fn limits() {
    let too_little_memory = import(|it| it.max_bytes = 1);
    for bytes in [page(), file([1, 1], 32, 0, &[&[]])] {
        check(too_little_memory.decode(&[("a", &bytes)]), LimitExceeded, Some(Remedy::MaxBytes), Source::Nothing);
    }
    // These come up through the prefixes that say which frame or armature is at fault.
    let json = atlas("page.png", 1).replace("\"w\": 1", "\"w\": 9");
    let skeleton = r#"{"textureAtlas": [], "armature": [{"animation": [{}]}]}"#;
    let enough_for_the_page =
        import(|it| it.max_bytes = decode(&[("a", &page())]).unwrap().frames()[0].image.len() as u64);
    let files = [("a.json", json.as_bytes()), ("page.png", &page())];
    check(enough_for_the_page.decode(&files), LimitExceeded, Some(Remedy::MaxBytes), Source::Nothing);
    check(
        too_little_memory.decode(&[("a", skeleton.as_bytes())]),
        LimitExceeded,
        Some(Remedy::MaxBytes),
        Source::Nothing,
    );
    check(decode(&[("a.ase", &file([16_385, 1], 32, 0, &[&[]]))]), LimitExceeded, None, Source::Nothing);
    check(read(format!("{{\"a\": {}", "[".repeat(200))), LimitExceeded, None, Source::Json);
    check(read("<a>".repeat(200)), LimitExceeded, None, Source::Nothing);
    check(read(atlas("page.png", 101 * 366 * 86_400_000)), LimitExceeded, None, Source::Nothing);
}

#[test]
fn arguments_that_do_not_fit() {
    let with_layer = import(|it| it.layers = vec!["absent".into()]);
    for bytes in [page(), file([1, 1], 32, 0, &[&[]])] {
        check(with_layer.decode(&[("a", &bytes)]), InvalidInput, None, Source::Nothing);
    }
    for grid in [Grid::new(0, 1), Grid::new(3, 3), Grid::new(1, 1).count(5)] {
        check(sheet([solid(2, 2, RED)]).cut(grid), InvalidInput, None, Source::Nothing);
    }
    check(Sheet::new([Frame::new("a", RgbaImage::new(0, 0))]), InvalidInput, None, Source::Nothing);
}

#[test]
fn writing() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mut export = Export::default();
    let mut sheet = sheet([solid(1, 1, RED)]);
    export.write(&sheet, path("x.gif")).unwrap();
    fs::create_dir(path("folder.png")).unwrap();
    check(export.write(&sheet, path("x.gif")), AlreadyExists, Some(Remedy::Replace), Source::Nothing);
    check(save_png(path("folder.png"), &solid(1, 1, RED)), AlreadyExists, None, Source::Nothing);
    check(export.write(&sheet, path("absent/x.json")), NotFound, None, Source::System);
    check(export.write(&sheet, path(&format!("{}.gif", illegal_name()))), Io, None, Source::System);
    check(export.write(&sheet, path("x.avi")), InvalidInput, None, Source::Nothing);
    check(export.write(&open(path("x.gif")).unwrap(), path("x.gif")), InvalidInput, None, Source::Nothing);
    check(save_png(path("empty.png"), &RgbaImage::new(0, 0)), InvalidInput, None, Source::Png);
    sheet.set_timing(Timing::Each(MS * 700_000)).unwrap();
    check(export.write(&sheet, path("slow.gif")), Unsupported, None, Source::Nothing);
    export.scale = 20_000.0;
    check(export.write(&sheet, path("large.gif")), LimitExceeded, None, Source::Nothing);
}

//! The libFuzzer target. `scripts/fuzz` runs it in the folder of one sample of `tests/suite/samples.rs`.

#![no_main]

#[path = "../../../tests/suite/exercise.rs"]
mod exercise;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use kineograph::{Font, Grid, Import, Result, Sheet};

/// The file name to give the input. It is empty if the input is text for `check_specs`.
static NAME: LazyLock<String> = LazyLock::new(|| fs::read_to_string("name").unwrap());
static OTHER_FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let entries = fs::read_dir("beside").unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut import = Import::default();
    // Far below the process's memory cap, so reaching that cap means an allocation that was not counted.
    import.max_bytes = 1 << 20;
    let others = OTHER_FILES.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    let files: Vec<_> = [(NAME.as_str(), input)].into_iter().chain(others).collect();
    if NAME.is_empty() {
        check_specs(&import, &String::from_utf8_lossy(input));
    } else if NAME.ends_with(".fnt") || NAME.ends_with(".ttf") {
        match Font::decode(&files) {
            Ok(font) => exercise::write(&font),
            Err(error) => assert_printable(&error.to_string()),
        }
    } else {
        check(import.decode(&files));
    }
});

/// Tries the text as a list of cells, as the names of images, and as a pattern.
fn check_specs(import: &Import, text: &str) {
    static CELLS: LazyLock<Sheet> = LazyLock::new(|| {
        let frame = kineograph::Frame::new("cells", kineograph::image::RgbaImage::new(12, 5));
        Sheet::new([frame]).unwrap().cut(Grid::new(1, 1).count(55)).unwrap()
    });
    match CELLS.cells(text) {
        Ok(cells) => assert!(cells.iter().all(|&cell| cell < 55)),
        Err(error) => assert_printable(&error.to_string()),
    }
    check(import.decode(&text.lines().take(4).map(|name| (name, OTHER_FILES[0].1.as_slice())).collect::<Vec<_>>()));
    // It must stay within the sample's folder.
    if text.contains('%') && !text.contains(['/', '\\']) {
        check(import.open(&[Path::new("beside").join(text)]));
    }
}

fn check(result: Result<Sheet>) {
    let sheet = match result {
        Ok(sheet) => sheet,
        Err(error) => return assert_printable(&error.to_string()),
    };
    for warning in sheet.warnings() {
        assert_printable(warning);
    }
    exercise::play(sheet);
}

fn assert_printable(message: &str) {
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
}

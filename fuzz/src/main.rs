//! The libFuzzer target. `scripts/fuzz` runs it in the folder of one sample of `tests/suite/samples.rs`.

#![no_main]

#[path = "../../tests/suite/exercise.rs"]
mod exercise;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use kineograph::{Grid, Import, Result, Sheet};

/// What the input is called, or nothing if it is no file.
static NAME: LazyLock<String> = LazyLock::new(|| fs::read_to_string("name").unwrap());
static BESIDE: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let entries = fs::read_dir("beside").unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut import = Import::default();
    // Far below the cap on the process, so that passing that means memory which nobody counted.
    import.max_bytes = 1 << 20;
    if NAME.is_empty() {
        specs(&import, &String::from_utf8_lossy(input));
    } else {
        let beside = BESIDE.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        check(import.decode(&[(NAME.as_str(), input)].into_iter().chain(beside).collect::<Vec<_>>()));
    }
});

/// Reads the text as cells, as the names of pictures, and as a pattern.
fn specs(import: &Import, text: &str) {
    static CELLS: LazyLock<Sheet> = LazyLock::new(|| {
        let picture = kineograph::Frame::new("cells", kineograph::image::RgbaImage::new(12, 5));
        Sheet::new([picture]).unwrap().cut(Grid::new(1, 1).count(55)).unwrap()
    });
    match CELLS.cells(text) {
        Ok(cells) => assert!(cells.iter().all(|&cell| cell < 55)),
        Err(error) => assert_plain(&error.to_string()),
    }
    check(import.decode(&text.lines().take(4).map(|name| (name, BESIDE[0].1.as_slice())).collect::<Vec<_>>()));
    // It must stay within the sample's folder.
    if text.contains('%') && !text.contains(['/', '\\']) {
        check(import.open(&[Path::new("beside").join(text)]));
    }
}

fn check(outcome: Result<Sheet>) {
    let sheet = match outcome {
        Ok(sheet) => sheet,
        Err(error) => return assert_plain(&error.to_string()),
    };
    sheet.warnings().iter().for_each(|warning| assert_plain(warning));
    exercise::play(sheet);
}

fn assert_plain(message: &str) {
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
}

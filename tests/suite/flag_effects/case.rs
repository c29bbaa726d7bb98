//! Runs one command on small files, and reads back what it showed, wrote or printed.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use kineograph::image::{self, RgbaImage};
use kineograph::{Clip, Export, Timing, open};
use serde_json::Value;
use tempfile::TempDir;

use crate::files::{milliseconds, pictures};
use crate::program::{assert_fails, capture, kineograph, succeed, text, trace};
use crate::support::{BLUE, GREEN, MS, RED, WHITE, image, sheet, solid};

/// One command under test, in a folder of its own.
pub struct Case {
    pub name: &'static str,
    folder: TempDir,
    arguments_used: RefCell<BTreeSet<String>>,
}

impl Case {
    /// Runs `check`, which must pass every one of the `flags` that it claims to cover.
    pub fn run(name: &'static str, flags: &str, check: fn(&Self)) {
        println!("checking `kineograph {name}`");
        let case = Self { name, folder: tempfile::tempdir().unwrap(), arguments_used: RefCell::default() };
        case.save("grid.png", image(3, &[RED, GREEN, BLUE, GREEN, WHITE, BLUE, WHITE, RED, GREEN]));
        case.save("22.png", solid(22, 1, RED));
        check(&case);
        for flag in flags.split(' ') {
            assert!(case.arguments_used.borrow().contains(flag), "{flag} was not used");
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn save(&self, name: &str, image: RgbaImage) {
        image.save(self.path(name)).unwrap();
    }

    pub fn load(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.arguments_used.borrow_mut().extend(arguments.split(' ').map(str::to_owned));
        let mut command = kineograph(&format!("{} {arguments}", self.name));
        command.current_dir(&self.folder);
        command
    }

    pub fn stdout(&self, arguments: &str) -> String {
        text(&succeed(&mut self.command(arguments)).stdout).to_owned()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --json"))).unwrap()
    }

    /// A small scene whose main animation has 22 frames in 2 seconds, as the showcase's does.
    pub fn scene(&self, flags: &str) -> Command {
        let source = if self.name == "play" { "22.png --grid 1x1 --period 2" } else { "" };
        self.command(&format!("{source} --software --size 16x12 {flags}"))
    }

    /// The time in milliseconds and the frame of each row of the scene's trace.
    pub fn traced(&self, flags: &str) -> Vec<(u64, u64)> {
        succeed(&mut self.scene(&format!("{flags} --force --trace trace.csv")));
        trace(&self.path("trace.csv")).iter().map(|(time, frame, _)| ((time + 500_000) / 1_000_000, *frame)).collect()
    }

    /// A capture with no overlay.
    pub fn picture(&self, arguments: &str) -> RgbaImage {
        capture(&mut self.command(&format!("{arguments} --no-overlay")))
    }

    /// Asserts what one loop of the source shows: a row of pixels, as letters, for every 100 ms. `info` shows no
    /// pixels, so for it only the timing and the frames' widths are compared.
    #[track_caller]
    pub fn assert_plays(&self, source: &str, expected: &[&str]) {
        let every_100_ms = |frames: Vec<String>, durations: Vec<u128>| -> Vec<String> {
            frames.into_iter().zip(durations).flat_map(|(frame, ms)| vec![frame; ms as usize / 100]).collect()
        };
        let written = || {
            let sheet = open(self.path("out.apng")).unwrap();
            every_100_ms(pictures(&sheet), milliseconds(&sheet, "all"))
        };
        match self.name {
            "export" => {
                self.stdout(&format!("{source} -o out.apng --force"));
                assert_eq!(written(), expected, "{source}");
            }
            "play" => {
                // Two loops, to see where the first one ends.
                let width = expected[0].len();
                let seconds = expected.len() as f32 / 5.0;
                let recording = format!("--capture out.apng --force --at 0.05 --capture-fps 10 --seconds {seconds}");
                self.stdout(&format!("{source} --software --no-overlay --zoom 1 --size {width}x1 {recording}"));
                assert_eq!(written(), expected.repeat(2), "{source}");
            }
            _ => {
                let info = self.json(source);
                let clip = info["clips"].as_array().unwrap().last().unwrap();
                let numbers = |key: &str| clip[key].as_array().unwrap().iter().map(|number| number.as_u64().unwrap());
                let widths = numbers("frames").map(|frame| info["frames"][frame as usize]["width"].to_string());
                let widths = every_100_ms(widths.collect(), numbers("durations_ms").map(u128::from).collect());
                assert_eq!(widths, Vec::from_iter(expected.iter().map(|row| row.len().to_string())), "{source}");
            }
        }
    }

    #[track_caller]
    pub fn assert_refuses(&self, source: &str, words: &[&str]) {
        let output = match self.name {
            "play" => "--software --capture refused.png",
            "export" => "-o refused.gif",
            _ => "",
        };
        assert_fails(&mut self.command(&format!("{source} {output}")), 1, words);
    }

    /// Writes `sheet.json` and `sheet.png`: red, green and blue frames, and the clip `back` of the last two.
    pub fn save_sheet(&self) {
        let mut sheet = sheet([RED, GREEN, BLUE].map(|color| solid(1, 1, color)));
        sheet.set_clip("back", Clip::new([2, 1], Timing::Each(MS * 100)).unwrap()).unwrap();
        Export::default().write(&sheet, self.path("sheet.json")).unwrap();
    }
}

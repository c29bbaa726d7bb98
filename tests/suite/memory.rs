//! Small files that stand for huge pictures are refused in one line, and never end in a failed allocation.

use kineograph::image::ImageFormat;

use crate::aseprite_file::{PLAIN, file, on};
use crate::files::{Tree, encoded};
use crate::program::{assert_fails, kineograph, limited};
use crate::support::{RED, solid};

/// A GIF of 16384x16384, whose frames each change one pixel.
fn huge_gif() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = gif::Encoder::new(&mut bytes, 16_384, 16_384, &[255, 0, 0, 0, 0, 255]).unwrap();
    for left in 0..20 {
        let frame = gif::Frame { left, width: 1, height: 1, delay: 10, buffer: vec![0].into(), ..Default::default() };
        encoder.write_frame(&frame).unwrap();
    }
    drop(encoder);
    bytes
}

fn huge_files() -> Tree {
    let folder = Tree::new();
    folder.write("a.gif", huge_gif());
    folder.write("a.ase", file([16_384; 2], 32, 0, &[&[PLAIN.named("a"), on(0, 0).row(&[RED])], &[]]));
    folder.write("dot.png", encoded(solid(1, 1, RED), ImageFormat::Png));
    let frame = r#"{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "trimmed": true,
        "spriteSourceSize": {"x": 0, "y": 0, "w": 1, "h": 1}, "sourceSize": {"w": 16384, "h": 16384}}"#;
    folder.write("atlas.json", format!(r#"{{"frames": {{"a": {frame}}}, "meta": {{"image": "dot.png"}}}}"#));
    folder
}

const JOBS: [&str; 7] = [
    "export a.gif -o out.gif",
    "export a.gif -o out/",
    "export a.ase -o out.webp",
    "export atlas.json -o out.apng",
    "export dot.png --scale 16384 -o out.png",
    "info atlas.json --grid 64x64",
    "info atlas.json --islands",
];

#[test]
fn the_system_s_limit_is_an_error() {
    let folder = huge_files();
    for job in JOBS {
        assert_fails(limited("-v 1500000", job).current_dir(&folder), 1, &["MiB", "limit"]);
    }
}

#[test]
fn max_memory_counts_the_copies_that_the_work_takes() {
    let folder = huge_files();
    for job in JOBS {
        // One frame alone is 1024 MiB.
        let mut command = kineograph(&format!("{job} --max-memory 1100"));
        assert_fails(command.current_dir(&folder), 1, &["limit of 1100 MiB", "--max-memory"]);
    }
}

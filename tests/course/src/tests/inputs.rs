//! The folders of frames that a learner brings.

use std::fs;
use std::path::Path;

use glam::UVec2;
use image::{Rgb, RgbImage, RgbaImage};

use super::Screen;
use crate::examples::{batch, flipbook, time};

type Loader = fn(&Path) -> lessons::Result<Vec<RgbaImage>>;
const LOADERS: [Loader; 3] = [flipbook::load_frames, time::load_frames, batch::load_frames];

fn save(folder: &Path, name: &str, side: u32, grey: u8) {
    RgbImage::from_pixel(side, side, Rgb([grey; 3])).save(folder.join(name)).unwrap();
}

#[test]
fn jpeg_frames_load_in_the_order_of_their_numbers_and_other_files_are_left_out() {
    let folder = tempfile::tempdir().unwrap();
    for number in 1..=22 {
        save(folder.path(), &format!("take2 frame{number}.JPG"), 8, 10 * number);
    }
    save(folder.path(), "cover.png", 3, 0);
    for name in ["._take2 frame1.JPG", "notes1.txt", "take2.gif", "Thumbs.db"] {
        fs::write(folder.path().join(name), "no image").unwrap();
    }
    for load in LOADERS {
        let numbers: Vec<u8> = load(folder.path()).unwrap().iter().map(|frame| (frame[(4, 4)][0] + 5) / 10).collect();
        assert_eq!(numbers, Vec::from_iter(1..=22));
    }
}

#[test]
fn an_error_names_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let fails_with = |path: &Path, parts: [&str; 2]| {
        for message in LOADERS.map(|load| load(path).unwrap_err().to_string()) {
            assert!(parts.iter().all(|part| message.contains(part)), "{message}");
        }
    };
    fails_with(&folder.path().join("missing"), ["missing", "os error"]);
    fails_with(folder.path(), [&folder.path().display().to_string(), "no numbered images"]);
    save(folder.path(), "1.png", 4, 0);
    save(folder.path(), "2.png", 5, 0);
    fails_with(folder.path(), ["2.png has the size (5, 5), but", "1.png has (4, 4)"]);
    fs::write(folder.path().join("2.png"), "this is no image").unwrap();
    fails_with(folder.path(), ["2.png", "PNG"]);
    save(folder.path(), "7 (1).png", 4, 0);
    fails_with(folder.path(), ["1.png and ", "7 (1).png both have the number 1"]);
}

#[test]
#[should_panic(expected = ":2:12")]
fn a_shader_error_has_its_line() {
    let gpu = Screen::new(UVec2::ONE).gpu;
    let source = wgpu::ShaderSource::Wgsl("fn one() -> f32 {\n    return unknown;\n}".into());
    gpu.explain_errors(|| {
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("typo.wgsl"), source })
    });
}

#[test]
fn one_frame_plays_and_too_many_are_refused() {
    let screen = Screen::new(UVec2::ONE);
    let white = RgbaImage::from_pixel(1, 1, [255; 4].into());
    let mut single = flipbook::Flipbook::new(&screen.gpu, std::slice::from_ref(&white)).unwrap();
    assert_eq!(screen.picture(&mut single, Default::default()), white);
    let error = flipbook::Flipbook::new(&screen.gpu, &vec![white; 257]).err().unwrap().to_string();
    assert!(error.starts_with("there are 257 frames of 1x1, and this device allows 256 of "), "{error}");
}

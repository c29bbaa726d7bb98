//! A thousand labels, and the time to open a large font.

use std::hint::black_box;

use kineograph::glam::vec2;
use kineograph::{Atlas, Batch, Camera, Font, Result, Screen, Text};

/// From Debian's `fonts-noto-cjk`. It has 19 MB.
const LARGE_FONT: &str = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc";

pub fn run() -> Result<()> {
    let shaped = Font::decode(&[("Ubuntu", epaint_default_fonts::UBUNTU_LIGHT)])?;
    let labels = |font: Font, is_changing: bool| {
        let mut atlas = Atlas::new();
        let mut batch = Batch::new();
        let mut score = 100_000;
        move || {
            score += u32::from(is_changing);
            let mut painter = batch.begin(&mut atlas, Screen::new(1280, 720), &Camera::default());
            for index in 0..1000_u16 {
                let place = vec2(f32::from(index % 20) * 60.0, f32::from(index / 20) * 14.0);
                painter.draw(Text::new(format_args!("Player {index}: {score}")).font(&font).at(place));
            }
        }
    };
    crate::compare(
        "1,000 labels",
        &mut [
            ("the built-in font", &mut labels(Font::default(), false)),
            ("a shaped font", &mut labels(shaped.clone(), false)),
            ("the same, new in every frame", &mut labels(shaped.face(0)?, true)),
        ],
    );

    Font::open(LARGE_FONT)?;
    crate::compare(
        "A font of 19 MB",
        &mut [
            ("read the file", &mut || drop(black_box(std::fs::read(LARGE_FONT)))),
            ("open it, and measure a word", &mut || {
                black_box(Font::open(LARGE_FONT).map(|font| Text::new("日本語").font(&font).measure())).ok();
            }),
        ],
    );
    Ok(())
}

//! Filling and sorting a batch, compared with a plain copy of as many bytes and the standard library's sort.

use std::hint::black_box;

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Atlas, Batch, Camera, Frame, Result, Screen, Sheet, Sort, Sprite};

const SPRITES: u32 = 200_000;

pub fn run() -> Result<()> {
    let mut state = 1_u64;
    let mut random = || {
        state = state * 16_807 % 2_147_483_647;
        state as f32 / 2_147_483_647.0
    };
    let positions: &Vec<Vec2> = &(0..SPRITES).map(|_| vec2(random() * 1280.0, random() * 720.0)).collect();
    let fill = |sort| -> Result<_> {
        let mut atlas = Atlas::new();
        let mut batch = Batch::new();
        let frame = atlas.add(Sheet::new([Frame::new("dot", RgbaImage::new(1, 1))])?)?.frames()[0];
        Ok(move || {
            let sprites = black_box(positions).iter().map(|position| Sprite::new(frame).at(*position));
            batch.begin(&mut atlas, Screen::new(1280, 720), &Camera::default()).sort(sort).extend(sprites);
            black_box(&batch);
        })
    };
    let records: Vec<[f32; 8]> = positions.iter().map(|position| [position.y; 8]).collect();
    let mut copied = records.clone();
    let mut sorted = records.clone();
    crate::compare(
        "200,000 sprites",
        &mut [
            ("copy 32 bytes each", &mut || black_box(&mut copied).copy_from_slice(&records)),
            ("fill a batch", &mut fill(Sort::None)?),
            ("fill a batch, sorted by y", &mut fill(Sort::LayerThenY)?),
            ("copy, and the standard stable sort", &mut || {
                sorted.copy_from_slice(&records);
                black_box(&mut sorted).sort_by(|left, right| left[0].total_cmp(&right[0]));
            }),
        ],
    );
    Ok(())
}

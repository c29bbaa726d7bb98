//! Using all of a sheet or a font, to see that one which opened can be used. The fuzzer shares this file.

use std::time::Duration;

use kineograph::{Atlas, Batch, Camera, Color, Font, Puppet, Screen, Sheet, Sort, Text};

pub fn write(font: &Font) {
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let text = Text::new("ab ba?世\nzc\u{301} אa").font(font).size(12.0).wrap(20.0).outline(1.0, Color::BLACK);
    if let Ok(last) = font.face(font.face_names().len().saturating_sub(1) as u32) {
        assert!(text.font(&last).measure().is_finite());
    }
    assert!(text.measure().is_finite());
    batch.begin(&mut atlas, Screen::new(64, 64), &Camera::default()).draw(text);
}

pub fn play(sheet: Sheet) {
    for (_, clip) in sheet.clips() {
        for time in [Duration::ZERO, clip.length() / 2, Duration::MAX] {
            assert!(clip.frame_at(time) < sheet.frames().len());
        }
    }
    let names: Vec<String> = sheet.skeletons().map(|(name, _)| name.to_owned()).collect();
    if names.is_empty() && sheet.map().is_none() {
        return;
    }
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let sheet = atlas.add(sheet).unwrap();
    if let Ok(map) = sheet.map() {
        let camera = Camera::default().looking_at(map.bounds().center());
        for (zoom, sort) in [(8.0, Sort::None), (8.0, Sort::LayerThenY), (0.1, Sort::None)] {
            batch
                .begin(&mut atlas, Screen::new(64, 64), &camera.with_zoom(zoom))
                .sort(sort)
                .draw(map.at_time(Duration::MAX));
        }
    }
    for skeleton in names.iter().map(|name| sheet.skeleton(name).unwrap()) {
        let mut puppet = Puppet::new(skeleton.clone());
        for (motion, clip) in skeleton.motions() {
            puppet.play(motion, clip.length() / 2).unwrap();
            for elapsed in [clip.length() / 3, clip.length() / 3, Duration::MAX] {
                puppet.advance(elapsed);
                batch.begin(&mut atlas, Screen::new(64, 64), &Camera::default()).draw(&puppet);
                assert!(puppet.bounds().is_none_or(|bounds| bounds.min.is_finite() && bounds.max.is_finite()));
            }
        }
    }
}

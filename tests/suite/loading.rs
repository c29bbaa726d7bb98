//! Loading sheets while frames are drawn.

use std::sync::mpsc::channel;

use kineograph::glam::{Vec2, uvec2};
use kineograph::image::imageops::crop_imm;
use kineograph::{Atlas, Camera, Grid, Import, Load, Loader, PassFormat, Sheet, Sprite};

use crate::embedding::Host;
use crate::fast_paths::assert_alike;
use crate::large_frames::noise;
use crate::layers::frame;
use crate::support::*;
use crate::waiting::eventually;

/// 45 MB of frames: one that is larger than any step, some of middling size, and many tiny ones.
fn level() -> Sheet {
    let sizes = [uvec2(2000, 2000); 1].into_iter().chain([uvec2(1024, 1024); 6]).chain([uvec2(16, 16); 3000]);
    let mut level = sheet(sizes.zip(0..).map(|(size, seed)| noise(size, seed)));
    level.set_pivot(1..2, Vec2::splat(500.0)).unwrap();
    level
}

#[test]
fn no_frame_uploads_much_and_the_sheet_ends_up_whole() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let spinner = Sprite::new(add(&mut host.atlas, solid(4, 4, RED)));
    let mut loader = Loader::start([Load::with(|| Ok(level())), Load::open("../../assets/fox")]).unwrap();
    let mut progress = vec![0.0];
    let mut uploads = Vec::new();
    let sheets = eventually("the sheets", || {
        let sheets = loader.update(&mut host.atlas).unwrap();
        let (image, stats) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(spinner));
        assert_eq!(image[(2, 2)].0, RED);
        progress.push(loader.progress());
        uploads.push(stats.uploaded_bytes);
        sheets
    });
    assert!(progress.is_sorted() && progress.last() == Some(&1.0), "{progress:?}");
    assert!(uploads.iter().all(|&bytes| bytes < 10 << 20) && uploads.iter().sum::<u64>() > 44_000_000, "{uploads:?}");
    assert_eq!((sheets[0].frames().len(), sheets[1].clip("all").unwrap().frames().len()), (3007, 22));

    let level = level();
    for (index, corner) in [(0, uvec2(1800, 1850)), (1, uvec2(500, 500)), (6, uvec2(0, 0)), (3006, uvec2(0, 0))] {
        let sprite = Sprite::new(sheets[0].frames()[index]).at(if index == 1 { Vec2::ZERO } else { -corner.as_vec2() });
        let (seen, stats) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(sprite));
        let expected = crop_imm(&level.frames()[index].image, corner.x, corner.y, 16, 16).to_image();
        assert_alike(&crop_imm(&seen, 0, 0, 16, 16).to_image(), &expected, index);
        assert_eq!(stats.uploaded_bytes, 16);
    }
}

#[test]
fn an_update_does_not_wait_for_the_reading() {
    let mut atlas = Atlas::new();
    let (allow, allowed) = channel::<()>();
    let read = move || {
        allowed.recv().unwrap();
        kineograph::open("../../assets/critters/bird.png")?.cut(Grid::new(64, 64))
    };
    let mut loader = Loader::start([Load::with(read)]).unwrap();
    assert!(loader.update(&mut atlas).unwrap().is_none() && loader.progress() == 0.0);
    allow.send(()).unwrap();
    assert_eq!(loader.wait(&mut atlas).unwrap()[0].frames()[0].size(), Vec2::splat(64.0));
    assert_eq!(loader.update(&mut atlas).unwrap().unwrap().len(), 1);
    assert!(Loader::start([]).unwrap().wait(&mut atlas).unwrap().is_empty());
}

#[test]
fn a_failure_or_a_cancelled_load_leaves_the_atlas_as_it_was() {
    let mut atlas = Atlas::new();
    let empty = format!("{atlas:?}");
    let mut loader = Loader::start([Load::open("../../assets/fox"), Load::open("no such level.png")]).unwrap();
    assert_refused(loader.wait(&mut atlas), &["no such level.png"]);
    assert_refused(loader.update(&mut atlas), &["failed"]);
    assert_eq!(format!("{atlas:?}"), empty);

    // The last steps only give the frames their ids.
    for stop_at in [0.7, 0.9999] {
        let mut loader = Loader::start([Load::with(|| Ok(level()))]).unwrap();
        eventually("some progress", || {
            assert!(loader.update(&mut atlas).unwrap().is_none());
            (loader.progress() >= stop_at).then_some(())
        });
        assert_ne!(format!("{atlas:?}"), empty);
        loader.cancel(&mut atlas);
        assert_eq!(format!("{atlas:?}"), empty);
    }
}

#[test]
fn a_load_is_decoded_within_its_own_imports_memory() {
    let load = |max_bytes| {
        let load = Load::with(|| Ok(level())).with_import(Import::default().with_max_bytes(max_bytes));
        Loader::start([load]).unwrap().wait(&mut Atlas::new())
    };
    assert_refused(load(1 << 20), &["`Import::max_bytes` raises it"]);
    assert_eq!(load(1 << 30).unwrap()[0].frames().len(), 3007);
}

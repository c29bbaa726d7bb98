//! Grids, named clips, pivots and hit boxes.

use std::f32::consts::FRAC_PI_2;

use kineograph::glam::vec2;
use kineograph::image::RgbaImage;
use kineograph::{Atlas, Clip, Frame, Grid, Rect, Sheet, Sprite, Timing};

use crate::support::{MS, RED, assert_refused, sheet, solid};

/// A picture whose every pixel holds its own coordinates.
fn ruled(width: u32, height: u32) -> Sheet {
    sheet([RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 0, 255].into())])
}

fn corners(sheet: &Sheet) -> Vec<[u8; 2]> {
    sheet.frames().iter().map(|frame| [frame.image[(0, 0)][0], frame.image[(0, 0)][1]]).collect()
}

#[test]
fn a_grid_is_cut_row_by_row() {
    let grid = Grid::new(4, 3).margin(1).spacing(2, 2);
    assert_eq!(corners(&ruled(18, 10).cut(grid).unwrap()), [[1, 1], [7, 1], [13, 1], [1, 6], [7, 6], [13, 6]]);
    assert_eq!(corners(&ruled(18, 10).cut(grid.offset(3, 0).count(3)).unwrap()), [[4, 1], [10, 1], [4, 6]]);
}

#[test]
fn anim8s_grids_can_be_expressed() {
    let left = 3;
    let top = 20;
    let border = 1;
    let cut = ruled(40, 40).cut(Grid::new(8, 6).offset(left + border, top + border).spacing(border, border)).unwrap();
    let column = 3;
    let row = 2;
    let index = cut.cells("3,2").unwrap()[0];
    assert_eq!(
        corners(&cut)[index].map(u32::from),
        [left + (column - 1) * 8 + column * border, top + (row - 1) * 6 + row * border]
    );
}

#[test]
fn ranges_of_cells_go_up_or_down() {
    let cut = ruled(8, 3).cut(Grid::new(1, 1).count(22)).unwrap();
    assert_eq!(cut.cells("1-8,1").unwrap(), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(cut.cells("2,3-1").unwrap(), [17, 9, 1]);
    assert_eq!(cut.cells(" 2-1 , 1-2, 8,1").unwrap(), [1, 0, 9, 8, 7]);
    for (spec, cause) in [
        ("9,1", "1 to 8"),
        ("0,1", "1 to 8"),
        ("1,4", "1 to 3"),
        ("7,3", "22 cells"),
        ("1-8", "rows"),
        ("", "rows"),
        ("a,1", "\"a\""),
    ] {
        assert_refused(cut.cells(spec), &[spec, cause]);
    }
}

#[test]
fn a_grid_that_does_not_fit_is_refused() {
    let picture = ruled(8, 8);
    assert_refused(picture.cut(Grid::new(0, 4)), &["test", "0x4"]);
    assert_refused(picture.cut(Grid::new(9, 4)), &["9x4", "8x8"]);
    assert_refused(picture.cut(Grid::new(4, 4).count(5)), &["count is 5", "1 to 4"]);
    assert_refused(picture.cut(Grid::new(4, 4).margin(u32::MAX).spacing(u32::MAX, u32::MAX).offset(9, 9)), &["8x8"]);
    assert_refused(picture.cut(Grid::new(4, 4)).unwrap().cut(Grid::new(2, 2)), &["4 frames"]);
}

#[test]
fn a_sheet_is_checked_when_it_is_made() {
    assert_refused(Sheet::new([]), &["at least one frame"]);
    assert_refused(Sheet::new([Frame::new("flat", RgbaImage::new(3, 0))]), &["flat", "3x0"]);
    let mut single = ruled(1, 1);
    assert_refused(single.set_clip("run", Clip::new([0, 1], Timing::Each(MS)).unwrap()), &["run", "frame 1"]);
    assert_refused(single.set_pivot(0..2, vec2(0.0, 0.0)), &["0 to 0"]);
}

#[test]
fn an_unknown_clip_lists_those_that_exist() {
    let mut sheet = ruled(1, 1);
    sheet.set_clip("run", Clip::new([0], Timing::Each(MS)).unwrap()).unwrap();
    assert_refused(Atlas::new().add(sheet).unwrap().clip("rnu"), &["\"rnu\"", "all, run"]);
}

#[test]
fn hit_boxes_follow_the_pivot_flips_and_transforms() {
    let mut sheet = sheet([solid(20, 10, RED), solid(20, 10, RED)]);
    sheet.set_pivot(.., vec2(5.0, 10.0)).unwrap();
    sheet.set_rect(1.., "fist", Rect::new(15.0, 2.0, 4.0, 2.0)).unwrap();
    let sheet = Atlas::new().add(sheet).unwrap();
    let [calm, punching] = sheet.frames().try_into().unwrap();
    assert_eq!((sheet.rect(calm, "fist"), sheet.rect(punching, "foot")), (None, None));

    let sprite = Sprite::new(punching).at(vec2(100.0, 50.0));
    let fist = |sprite: Sprite| {
        let Rect { min, max } = sprite.world_rect(sheet.rect(punching, "fist").unwrap());
        [min.x, min.y, max.x, max.y].map(f32::round)
    };
    assert_eq!(fist(sprite), [110.0, 42.0, 114.0, 44.0]);
    assert_eq!(fist(sprite.flip_x(true)), [86.0, 42.0, 90.0, 44.0]);
    assert_eq!(fist(sprite.flip_y(true).scale(2.0)), [120.0, 62.0, 128.0, 66.0]);
    assert_eq!(fist(sprite.angle(FRAC_PI_2)), [106.0, 60.0, 108.0, 64.0]);
}

#[test]
fn a_frame_is_found_by_its_name() {
    let frames = ["door", "key", "door"].map(|name| kineograph::Frame::new(name, solid(1, 1, RED)));
    let sheet = kineograph::Atlas::new().add(kineograph::Sheet::new(frames).unwrap()).unwrap();
    assert_eq!(["door", "key"].map(|name| sheet.frame(name).unwrap()), sheet.frames()[..2]);
    assert_refused(sheet.frame("lock"), &["no frame \"lock\"", "\"door\""]);
}

//! Finding the grid of a sheet, and the other ways to cut one.

use kineograph::image::{RgbaImage, imageops};
use kineograph::{Grid, Sheet, open};

use crate::files::{assert_warns, clips, pictures};
use crate::support::*;

const MAGENTA: Pixel = [255, 0, 255, 255];

/// The fox's frames, shrunk to this size.
fn foxes(width: u32, height: u32) -> Vec<RgbaImage> {
    let fox = open("../../assets/fox").unwrap();
    fox.frames().iter().map(|frame| imageops::thumbnail(&frame.image, width, height)).collect()
}

/// A sheet with this many cells in each row. `border` is the margin, the spacing, and spare pixels at the far edges.
fn compose(cells: &[RgbaImage], rows: &[u32], [margin, spacing, spare]: [u32; 3], background: Pixel) -> RgbaImage {
    let width = cells[0].width() + spacing;
    let height = cells[0].height() + spacing;
    let extra = 2 * margin + spare;
    let mut image = solid(
        rows.iter().max().unwrap() * width + extra - spacing,
        rows.len() as u32 * height + extra - spacing,
        background,
    );
    let places = (0..).zip(rows).flat_map(|(row, &count)| (0..count).map(move |column| (column, row)));
    for ((column, row), cell) in places.zip(cells) {
        imageops::overlay(&mut image, cell, (margin + column * width).into(), (margin + row * height).into());
    }
    image
}

fn detected(image: RgbaImage, name: &str) -> Option<Sheet> {
    Grid::detect(&image, name).map(|grid| sheet([image]).cut(grid).unwrap())
}

#[test]
fn the_cell_size_is_found_on_any_background() {
    for (size, rows, spare, background) in [
        ((64, 64), &[6][..], 0, CLEAR),
        ((37, 45), &[5, 5, 5], 0, CLEAR),
        ((48, 40), &[4, 4, 4], 1, CLEAR),
        ((50, 50), &[7, 7], 0, MAGENTA),
        ((40, 40), &[1, 1, 1, 1, 1], 0, CLEAR),
    ] {
        let sheet = detected(compose(&foxes(size.0, size.1), rows, [0, 0, spare], background), "a.png").unwrap();
        assert_eq!((sheet.frames()[0].image.dimensions(), sheet.frames().len() as u32), (size, rows.iter().sum()));
    }
}

#[test]
fn a_margin_and_spacing_are_found_around_cells_that_are_full() {
    let mut cells = foxes(32, 32);
    for cell in &mut cells {
        *cell = compose(std::slice::from_ref(cell), &[1], [0; 3], BLUE);
    }
    let sheet = detected(compose(&cells, &[5, 5, 5], [3, 2, 0], CLEAR), "a.png").unwrap();
    assert!(sheet.frames().iter().map(|frame| &frame.image).eq(&cells[..15]));
}

#[test]
fn rows_become_clips_without_the_empty_cells_at_their_ends() {
    let sheet = detected(compose(&foxes(48, 48), &[5, 2, 4], [0; 3], CLEAR), "a.png").unwrap();
    assert_eq!(clips(&sheet).split_once("], ").unwrap().1, "row 1 [0, 1, 2, 3, 4], row 2 [5, 6], row 3 [7, 8, 9, 10]");
    assert_eq!(sheet.cells("2,1-3").unwrap(), [1, 6, 8]);
    assert_refused(sheet.cells("3,2"), &["column 3 of row 2"]);
}

#[test]
fn a_picture_of_one_thing_stays_whole() {
    for image in open("../../assets/fox")
        .unwrap()
        .frames()
        .iter()
        .map(|frame| frame.image.clone())
        .chain([solid(64, 64, RED), solid(1, 1, CLEAR)])
    {
        assert_eq!(Grid::detect(&image, "1.png"), None);
    }
}

#[test]
fn a_name_may_give_the_size_or_the_count() {
    let strip = compose(&foxes(32, 32), &[8], [0; 3], CLEAR);
    let width = |name| detected(strip.clone(), name).unwrap().frames()[0].image.width();
    assert_eq!(["a.png", "a (64x32).png", "a_strip4.png"].map(width), [32, 64, 64]);
}

#[test]
fn columns_and_rows_divide_the_picture() {
    let picture = sheet([image(5, &[[CLEAR; 5], [CLEAR, RED, CLEAR, BLUE, CLEAR], [CLEAR; 5]].concat())]);
    assert_eq!(pictures(&picture.cut(Grid::divide(2, 1).margin(1).spacing(1, 1)).unwrap()), ["R", "B"]);
    assert_refused(picture.cut(Grid::divide(6, 1)), &["6 columns", "5x3"]);
    assert_refused(picture.cut(Grid::divide(0, 1)), &["0 columns"]);
}

#[test]
fn visible_pixels_that_are_left_over_get_a_warning() {
    let cut = |last, grid| sheet([image(3, &[RED, GREEN, last])]).cut(grid).unwrap();
    assert_warns(&cut(BLUE, Grid::new(2, 1)), &["left over", "1 at the right"]);
    assert_eq!(
        [cut(CLEAR, Grid::new(2, 1)), cut(BLUE, Grid::new(2, 1).count(1))].map(|it| it.warnings().len()),
        [0, 0]
    );
}

#[test]
fn islands_are_cut_in_reading_order() {
    let mut picture = solid(100, 70, CLEAR);
    for (x, y, side, color) in [(50, 3, 20, GREEN), (4, 6, 16, RED), (10, 44, 18, BLUE), (70, 42, 22, WHITE)] {
        imageops::replace(&mut picture, &solid(side, side, color), x, y);
    }
    let cut = sheet([picture]).cut_islands().unwrap();
    let found = Vec::from_iter(cut.frames().iter().map(|frame| (frame.image.width(), frame.image[(0, 0)].0)));
    assert_eq!(found, [(16, RED), (20, GREEN), (18, BLUE), (22, WHITE)]);
    assert_eq!(clips(&cut), "all [0, 1, 2, 3], row 1 [0, 1], row 2 [2, 3]");
    assert_refused(sheet([solid(4, 4, CLEAR)]).cut_islands(), &["no islands"]);
}

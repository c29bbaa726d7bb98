//! Composes labelled sheets and single pictures.

use glam::UVec2;
use image::{Rgba, RgbaImage, imageops};
use kineograph_core::sheet::grid_fitting::Layout;

use crate::art::Art;
use crate::cells;
use crate::label::{Label, Picture};
use crate::random::Random;

const CLEAR: Rgba<u8> = Rgba([0; 4]);

/// One kind of picture.
pub struct Kind {
    pub name: &'static str,
    /// The percentage of a set that is of this kind.
    pub percent: u32,
    pub generate: fn(&mut Random, &Art) -> Picture,
}

pub const KINDS: [Kind; 4] = [
    Kind { name: "Sprite sheets", percent: 35, generate: plain_sheet },
    Kind { name: "Sprite sheets with gutters", percent: 15, generate: sheet_with_gutters },
    Kind { name: "Tile sets", percent: 15, generate: tile_set },
    Kind { name: "Single pictures", percent: 35, generate: single_picture },
];

/// How cells are put on a sheet.
#[derive(Default)]
struct Style {
    margin: u32,
    spacing: u32,
    /// `None` is clear.
    background: Option<Rgba<u8>>,
    /// The colour of grid lines that fill the gutters.
    rules: Option<Rgba<u8>>,
    /// Whether each cell's outermost pixels are copied into the gutter.
    is_extruded: bool,
    /// Whether rows may end early.
    is_ragged: bool,
}

fn plain_sheet(random: &mut Random, art: &Art) -> Picture {
    sprite_sheet(random, art, Style::default())
}

fn sheet_with_gutters(random: &mut Random, art: &Art) -> Picture {
    let style = gutters(random);
    sprite_sheet(random, art, style)
}

fn sprite_sheet(random: &mut Random, art: &Art, mut style: Style) -> Picture {
    let count = match random.integer(0..=19) {
        0 => UVec2::new(1, random.integer(2..=8)),
        1..=8 => UVec2::new(random.integer(2..=12), 1),
        _ => UVec2::new(random.integer(2..=8), random.integer(2..=6)),
    };
    let size = cell_size(random);
    let cells = cells::sprites(random, art, size, count.element_product());
    style.background = random.chance(0.2).then(|| random.color());
    style.is_ragged = count.min_element() > 1 && random.chance(0.4);
    let layout = layout(&cells, count, &style);
    let image = draw(random, &cells, layout, &style);
    let has_hidden_gutters = style.spacing + style.margin > 0 && style.rules.is_none();
    Picture { image, label: if has_hidden_gutters { Label::Loose(layout) } else { Label::Exact(layout) } }
}

fn tile_set(random: &mut Random, _: &Art) -> Picture {
    let size = UVec2::splat(*random.pick(&[12, 16, 16, 16, 20, 24, 32, 32, 48]));
    let count = UVec2::new(random.integer(3..=10), random.integer(2..=8));
    let cells = cells::tiles(random, size, count.element_product());
    let border = random.integer(1..=2);
    let mut style = match random.integer(0..=3) {
        0 => gutters(random),
        1 => Style { margin: border, spacing: 2 * border, is_extruded: true, ..Style::default() },
        _ => Style::default(),
    };
    style.is_ragged = random.chance(0.2);
    let layout = layout(&cells, count, &style);
    Picture { image: draw(random, &cells, layout, &style), label: Label::Exact(layout) }
}

fn single_picture(random: &mut Random, art: &Art) -> Picture {
    let size = cell_size(random) * random.integer(1..=3);
    let subject = match random.integer(0..=9) {
        0 => cells::tiles(random, size, 1).remove(0),
        1..=4 => {
            let picture = random.pick(&art.pictures);
            let height = (size.x * picture.height() / picture.width()).max(8);
            cells::resized(picture, size.with_y(height), random.chance(0.5))
        }
        _ => cells::sprites(random, art, size, 1).remove(0),
    };
    let background = if random.chance(0.15) { random.color() } else { CLEAR };
    let mut image = RgbaImage::from_pixel(subject.width(), subject.height(), background);
    imageops::overlay(&mut image, &subject, 0, 0);
    Picture { image, label: Label::Whole }
}

fn cell_size(random: &mut Random) -> UVec2 {
    let width = if random.chance(0.5) { *random.pick(&[16, 24, 32, 32, 48, 64]) } else { random.integer(14..=90) };
    let aspect = if random.chance(0.5) { 1.0 } else { random.between(0.6, 1.6) };
    UVec2::new(width, (width as f32 * aspect) as u32)
}

fn gutters(random: &mut Random) -> Style {
    let spacing = *random.pick(&[1, 1, 1, 2, 2, 3, 4, 8]);
    let any_margin = random.integer(0..=6);
    let margin = *random.pick(&[0, 0, spacing, spacing, any_margin]);
    let rules = random.chance(0.3).then(|| random.color());
    Style { margin, spacing, rules, ..Style::default() }
}

fn layout(cells: &[RgbaImage], count: UVec2, style: &Style) -> Layout {
    let cell = UVec2::from(cells[0].dimensions());
    Layout { cell, offset: UVec2::splat(style.margin), spacing: UVec2::splat(style.spacing), count }
}

fn draw(random: &mut Random, cells: &[RgbaImage], layout: Layout, style: &Style) -> RgbaImage {
    let pitch = layout.cell + layout.spacing;
    let mut size = 2 * layout.offset + layout.count * pitch - layout.spacing;
    let is_plain = style.margin + style.spacing == 0;
    if is_plain && random.chance(0.05) {
        size += 1;
    } else if is_plain && layout.count.min_element() > 1 && random.chance(0.1) {
        size = size.map(u32::next_power_of_two);
    }
    let background = style.background.unwrap_or(CLEAR);
    let mut image = RgbaImage::from_pixel(size.x, size.y, style.rules.unwrap_or(background));
    let blank = RgbaImage::from_pixel(layout.cell.x, layout.cell.y, background);
    for (row, cells) in (0..).zip(cells.chunks(layout.count.x as usize)) {
        // The first row is full, so that every column is used.
        let length = if style.is_ragged && row > 0 { random.integer(1..=layout.count.x) } else { layout.count.x };
        for (column, cell) in (0..).zip(cells) {
            let corner = layout.offset + UVec2::new(column, row) * pitch;
            imageops::replace(&mut image, &blank, corner.x.into(), corner.y.into());
            if column < length {
                let border = if style.is_extruded { style.margin } else { 0 };
                let corner = corner - border;
                imageops::overlay(&mut image, &extruded(cell, border), corner.x.into(), corner.y.into());
            }
        }
    }
    image
}

fn extruded(cell: &RgbaImage, border: u32) -> RgbaImage {
    RgbaImage::from_fn(cell.width() + 2 * border, cell.height() + 2 * border, |x, y| {
        let x = x.saturating_sub(border).min(cell.width() - 1);
        let y = y.saturating_sub(border).min(cell.height() - 1);
        cell[(x, y)]
    })
}

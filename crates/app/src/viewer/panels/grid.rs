//! Cutting a picture into frames: the controls, and the grid drawn over the picture.

use kineograph::glam::UVec2;
use kineograph::{Color, Rect, Shape, Sprite};

use crate::viewer::content::{Cells, Cutting, cutting};
use crate::viewer::stage::{Pane, Picture, Workspace};
use crate::viewer::ui::style::{ACCENT, DIM_TEXT, GAP, PANEL};
use crate::viewer::ui::{Item, Ui};

const GRID_LINES: Color = Color::hex(0x5cd6ff).with_alpha(0.7);
/// Cells smaller than this on screen get no outline, since the outlines would hide the picture.
const MIN_OUTLINED_SIDE: f32 = 3.0;

pub fn controls(ui: &mut Ui, workspace: &mut Workspace) {
    let source = workspace.main.source();
    let document = &workspace.main.document;
    let size = document.picture_size();
    let found = document.picture.as_ref().and_then(|picture| cutting::through(&picture.cells, size));
    let mut cells = match source.cutting {
        Some(Cutting::Cells(cells)) => cells,
        _ => found.unwrap_or(Cells { size, margin: UVec2::ZERO, spacing: UVec2::ZERO, count: None }),
    };
    let flags = match (source.cutting, &source.cells) {
        (None, _) => String::new(),
        (Some(Cutting::Islands), _) => "--islands".to_owned(),
        (Some(Cutting::Detect(None)), None) => "--grid auto".to_owned(),
        (_, None) => cutting::flags(cells),
        (_, Some(spec)) => format!("{} --cells {spec}", cutting::flags(cells)),
    };
    let mut row = source.cells.as_ref().and_then(|spec| spec.rsplit(',').next()?.parse().ok()).unwrap_or(0);
    let ways = [
        ("Whole", None, source.cutting.is_none()),
        ("Auto", Some(Cutting::Detect(None)), matches!(source.cutting, Some(Cutting::Detect(_)))),
        ("Islands", Some(Cutting::Islands), matches!(source.cutting, Some(Cutting::Islands))),
    ];
    let has_failed = ways[1].2 && found.is_none() && workspace.main.opening.is_none();
    for (name, cutting, is_on) in ways {
        if ui.toggle(name, is_on) {
            workspace.edit(|source| source.cut(cutting, None));
        }
    }
    let before = (cells, row);
    adjust(ui, &mut cells, size);
    let fitting = cutting::fitting(cells, size);
    let total = cutting::fitting(cells, size).element_product();
    let mut count = cells.count.map_or(total, |count| count as u32).min(total);
    ui.integer("Frames", &mut count, 1..=total);
    cells.count = (count < total).then_some(count as usize);
    let rows = count.div_ceil(fitting.x.max(1));
    ui.integer("Only row", &mut row, 0..=rows);
    ui.paragraph("Row 0 plays all the rows.", DIM_TEXT);
    // This comes last, so that the controls do not move as its length changes.
    ui.paragraph(if has_failed { "No grid was found. Set the columns and the rows." } else { &flags }, ACCENT);
    if (cells, row) != before && total > 0 {
        let last_column = |row: u32| fitting.x.min(count - (row - 1) * fitting.x);
        let spec = (1..=rows).contains(&row).then(|| format!("1-{},{row}", last_column(row)));
        workspace.edit(|source| source.cut(Some(Cutting::Cells(cells)), spec));
    }
}

fn adjust(ui: &mut Ui, cells: &mut Cells, picture: UVec2) {
    for (axis, label) in ["Columns", "Rows"].into_iter().enumerate() {
        let mut count = cutting::fitting(*cells, picture)[axis];
        let spacing = cells.spacing[axis];
        let old = count;
        let room = picture[axis].saturating_sub(cells.margin[axis]) + spacing;
        if ui.integer(label, &mut count, 1..=room / (1 + spacing)) {
            // Cell sizes are whole pixels, so not every count is possible. A step down must not round back up.
            let is_stuck = count < old && room / (room / count) >= old;
            cells.size[axis] = (room / count + u32::from(is_stuck)).saturating_sub(spacing).max(1);
        }
    }
    for (axis, label) in ["Width", "Height"].into_iter().enumerate() {
        ui.integer(label, &mut cells.size[axis], 1..=picture[axis].saturating_sub(cells.margin[axis]));
    }
    for (axis, label) in ["Left margin", "Top margin"].into_iter().enumerate() {
        if ui.integer(label, &mut cells.margin[axis], 0..=picture[axis] - 1) {
            cells.size[axis] = cells.size[axis].min(picture[axis] - cells.margin[axis]);
        }
    }
    for (axis, label) in ["Column gap", "Row gap"].into_iter().enumerate() {
        ui.integer(label, &mut cells.spacing[axis], 0..=picture[axis]);
    }
}

/// The whole picture with its cells outlined, and the current cell highlighted.
pub fn draw_picture(ui: &mut Ui, area: Rect, picture: &Picture, pane: &Pane) {
    ui.overlay(area);
    ui.fill(area, PANEL.with_alpha(0.6));
    let placed = area.grown(-2.0 * GAP).fit(picture.frame().size());
    let zoom = placed.size().x / picture.frame().size().x;
    ui.add(Item::Sprite(Sprite::new(picture.frame()).at(placed.min).scale(zoom)));
    let on_screen =
        |cell: &Rect| Rect { min: (placed.min + cell.min * zoom).round(), max: (placed.min + cell.max * zoom).round() };
    for cell in picture.cells.iter().filter(|cell| cell.size().min_element() * zoom >= MIN_OUTLINED_SIDE) {
        ui.add(Item::Shape(Shape::rect(on_screen(cell)).stroke(1.0).color(GRID_LINES)));
    }
    if let Some(cell) = picture.cells.get(pane.playback.player.frame()) {
        ui.add(Item::Shape(Shape::rect(on_screen(cell)).stroke(2.0).color(ACCENT)));
    }
}

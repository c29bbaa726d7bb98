//! What is drawn over the stage: hit boxes and the pivot, a map's objects, and the picture's cells.

use eframe::egui::{self, Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, StrokeKind, vec2};
use kineograph::Rect;
use kineograph::glam::Vec2;
use kineograph::map::{Map, ObjectShape};

use super::legible::legible;
use super::stage::Placement;
use super::theme::{ACCENT, BAR, BOXES, GRID, SELECTED};
use super::tools::Drag;
use crate::viewer::selection::Tool;
use crate::viewer::stage::{Pane, Slot};
use crate::viewer::{Mode, Viewer};

/// Cells smaller than this on screen get no outline, since the outlines would hide the picture.
const MIN_OUTLINED_SIDE: f32 = 4.0;

impl Viewer {
    /// `corner` is that of the stage in the window.
    pub(super) fn draw_guides(&self, painter: &Painter, slot: Slot, corner: Pos2) {
        let Some((pane, placement)) = self.stage().pane(slot).zip(self.placement(slot, corner)) else { return };
        match slot {
            Slot::Picture => self.draw_cells(painter, placement),
            Slot::Preview => outline(painter, placement, pane.extent()),
            Slot::Main | Slot::Reference if self.shows_guides() => match (&pane.map, pane.frame()) {
                (Some(shown), _) => draw_objects(painter, placement, &shown.map),
                (None, Some(frame)) => self.draw_frame_guides(painter, placement, pane, frame, slot == Slot::Main),
                (None, None) => draw_cross(painter, placement.to_window(Vec2::ZERO), ACCENT),
            },
            _ => {}
        }
        if slot == Slot::Main && self.mode == Mode::Animate && self.selection.tool == Tool::Probe {
            let pixel = placement.rect(Rect::at(self.selection.probe, Vec2::ONE)).expand(1.0);
            painter.rect_stroke(pixel, 0.0, (3.0, Color32::BLACK), StrokeKind::Outside);
            painter.rect_stroke(pixel.expand(1.0), 0.0, (1.0, Color32::WHITE), StrokeKind::Outside);
        }
    }

    fn draw_frame_guides(&self, painter: &Painter, placement: Placement, pane: &Pane, frame: usize, is_main: bool) {
        let frame = &pane.sheet().frames()[frame];
        let drag = self.panels.drag.as_ref().filter(|_| is_main);
        let selected =
            self.selected_box().filter(|_| is_main && self.selection.tool == Tool::Box).map(|(name, _)| name);
        outline(painter, placement, pane.extent());
        for ((name, rect), color) in frame.rects.iter().zip(BOXES.into_iter().cycle()) {
            let rect = match drag {
                Some(Drag::Box { name: Some(dragged), now, .. }) if dragged == name => *now,
                _ => *rect,
            };
            draw_box(painter, placement.rect(rect), name, color, selected.as_ref() == Some(name));
        }
        if let Some(Drag::Box { name: None, now, .. }) = drag {
            let size = format!("{}×{}", now.size().x, now.size().y);
            draw_box(painter, placement.rect(*now), &size, BOXES[frame.rects.len() % BOXES.len()], false);
        }
        let is_tool = is_main && self.selection.tool == Tool::Pivot;
        let pivot = if let Some(Drag::Pivot(pivot)) = drag {
            Some(*pivot)
        } else {
            frame.pivot.or(self.pivot().filter(|_| is_tool))
        };
        if let Some(pivot) = pivot.map(|pivot| placement.to_window(pivot)) {
            if is_tool {
                let stroke = Stroke::new(1.0, ACCENT.gamma_multiply(0.45));
                painter.hline(painter.clip_rect().x_range(), pivot.y, stroke);
                painter.vline(pivot.x, painter.clip_rect().y_range(), stroke);
            }
            draw_cross(painter, pivot, ACCENT);
        }
    }

    /// Outlines every cell, marks those of the selected clip, and numbers those that are picked.
    fn draw_cells(&self, painter: &Painter, placement: Placement) {
        let Some((document, playback)) = self.document().zip(self.playback()) else { return };
        let cells = document.sources().cells();
        let area = |frame: usize| {
            cells.get(frame).map(|cell| placement.rect(*cell)).filter(|area| painter.clip_rect().intersects(*area))
        };
        for area in (0..cells.len()).filter_map(area).filter(|area| area.size().min_elem() >= MIN_OUTLINED_SIDE) {
            painter.rect_stroke(area, 0.0, (1.0, GRID.gamma_multiply(0.55)), StrokeKind::Middle);
        }
        let of_clip = playback.player.clip().frames().iter().filter(|_| playback.name() != "all");
        for area in of_clip.filter_map(|frame| area(*frame)) {
            painter.rect(area, 0.0, ACCENT.gamma_multiply(0.1), (1.0, ACCENT), StrokeKind::Inside);
        }
        if let Some(area) = area(playback.player.frame()) {
            painter.rect_stroke(area, 0.0, (2.0, ACCENT), StrokeKind::Inside);
        }
        for (place, frame) in self.picked_frames().into_iter().enumerate() {
            let Some(area) = area(frame) else { continue };
            let width = if self.selection.cells.cursor() == Some(frame) { 2.5 } else { 1.0 };
            painter.rect(area, 0.0, SELECTED.gamma_multiply(0.28), (width, Color32::WHITE), StrokeKind::Inside);
            if area.size().min_elem() >= 18.0 {
                tag(painter, area.min + vec2(2.0, 2.0), Align2::LEFT_TOP, &(place + 1).to_string(), Color32::WHITE);
            }
        }
    }
}

fn outline(painter: &Painter, placement: Placement, extent: Rect) {
    painter.rect_stroke(placement.rect(extent), 0.0, (1.0, Color32::from_white_alpha(128)), StrokeKind::Outside);
}

/// Text on a dark plate, so that it can be read on any picture.
fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, color: Color32) {
    if text.is_empty() {
        return;
    }
    let galley = painter.layout_no_wrap(legible(text), FontId::proportional(12.0), color);
    let plate = anchor.anchor_size(at, galley.size() + vec2(6.0, 1.0));
    painter.rect_filled(plate, 2.0, BAR.gamma_multiply(0.8));
    painter.galley(plate.min + vec2(3.0, 0.0), galley, color);
}

fn draw_box(painter: &Painter, area: egui::Rect, name: &str, color: Color32, is_selected: bool) {
    painter.rect(
        area,
        0.0,
        color.gamma_multiply(0.15),
        (if is_selected { 2.0 } else { 1.0 }, color),
        StrokeKind::Inside,
    );
    tag(painter, area.min - vec2(0.0, 2.0), Align2::LEFT_BOTTOM, name, color);
    if is_selected {
        for corner in [area.left_top(), area.right_top(), area.left_bottom(), area.right_bottom()] {
            painter.rect(
                egui::Rect::from_center_size(corner, vec2(7.0, 7.0)),
                1.0,
                Color32::WHITE,
                (1.0, BAR),
                StrokeKind::Outside,
            );
        }
    }
}

/// The outline and the name of each object of the visible layers.
fn draw_objects(painter: &Painter, placement: Placement, map: &Map) {
    let layers = map.layers.iter().filter(|layer| !layer.objects().is_empty()).zip(BOXES.into_iter().cycle());
    for (layer, color) in layers.filter(|(layer, _)| layer.visible) {
        for object in layer.objects() {
            let points: Vec<Pos2> = object.outline().into_iter().map(|point| placement.to_window(point)).collect();
            let is_in_view = painter.clip_rect().intersects(egui::Rect::from_points(&points));
            let Some(&first) = points.first().filter(|_| is_in_view) else { continue };
            if points.iter().all(|point| *point == first) {
                draw_cross(painter, first, color);
            } else if matches!(object.shape, ObjectShape::Polyline(_)) {
                painter.add(Shape::line(points, (2.0, color)));
            } else {
                painter.add(Shape::closed_line(points, (2.0, color)));
            }
            tag(painter, first + vec2(2.0, 2.0), Align2::LEFT_TOP, &object.name, color);
        }
    }
}

fn draw_cross(painter: &Painter, at: Pos2, color: Color32) {
    for stroke in [Stroke::new(4.0, Color32::BLACK), Stroke::new(2.0, color)] {
        for arm in [vec2(9.0, 0.0), vec2(0.0, 9.0)] {
            painter.line_segment([at - arm, at + arm], stroke);
        }
    }
}

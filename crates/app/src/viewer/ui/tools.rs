//! What the pointer does on the stage: panning, zooming, picking cells, and dragging pivots and hit boxes.

use eframe::egui::{self, CursorIcon, MouseWheelUnit, PointerButton, Pos2, Response, Ui};
use kineograph::Rect;
use kineograph::glam::{BVec2, Vec2};

use super::stage::Placement;
use super::widgets::from_egui;
use crate::viewer::selection::Tool;
use crate::viewer::stage::Slot;
use crate::viewer::{Mode, Viewer};

/// How near the pointer must be to a box's edge to take hold of it, in logical pixels.
const GRIP: f32 = 6.0;
/// A touchpad scrolls this many logical pixels for one notch of a wheel.
const NOTCH: f32 = 60.0;

/// What is being dragged. It becomes an edit when it is let go, since an edit can move the frame under the pointer.
#[derive(Clone)]
pub enum Drag {
    Cells,
    Pivot(Vec2),
    /// A new box has no name. `moves` says which sides follow the pointer: the left and the top, then the others.
    Box {
        name: Option<String>,
        was: Rect,
        from: Vec2,
        moves: [BVec2; 2],
        now: Rect,
    },
}

impl Viewer {
    /// `corner` is that of the stage in the window.
    pub(super) fn use_pointer(&mut self, ui: &Ui, slot: Slot, corner: Pos2, response: &Response) {
        let tool = match (self.mode, slot) {
            (Mode::Animate, Slot::Main) if self.can_edit_frames() || self.selection.tool == Tool::Probe => {
                self.selection.tool
            }
            _ => Tool::Pan,
        };
        let picks_cells =
            slot == Slot::Picture && self.document().is_some_and(|document| document.sheet().frames().len() > 1);
        let has_tool = tool != Tool::Pan || picks_cells;
        if self.move_view(ui, slot, response, has_tool) || !has_tool {
            return;
        }
        let Some(placement) = self.placement(slot, corner) else { return };
        if let Some(pointer) = response.hover_pos().filter(|_| tool != Tool::Pan) {
            let moves = self.box_under(pointer, placement).filter(|_| tool == Tool::Box).map(|(.., moves)| moves);
            ui.ctx().set_cursor_icon(moves.map_or(CursorIcon::Crosshair, cursor));
        }
        let (origin, is_pressed, modifiers) =
            ui.input(|input| (input.pointer.press_origin(), input.pointer.primary_pressed(), input.modifiers));
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let point = placement.to_content(pointer);
        if is_pressed {
            let origin = origin.unwrap_or(pointer);
            self.panels.drag = match tool {
                Tool::Pivot => Some(Drag::Pivot(point.round())),
                Tool::Box => Some(self.begin_box(origin, placement)),
                Tool::Probe => None,
                Tool::Pan => Some(self.begin_cells(placement.to_content(origin), modifiers)),
            };
            if !picks_cells {
                self.control(|playback| playback.player.pause());
            }
        }
        if tool == Tool::Probe {
            self.selection.probe = point.floor();
        }
        self.follow_pointer(point);
        if !response.is_pointer_button_down_on() {
            self.end_drag();
        }
    }

    /// Pans and zooms. Returns whether two fingers are doing so.
    fn move_view(&mut self, ui: &Ui, slot: Slot, response: &Response, has_tool: bool) -> bool {
        let from_center = |point: Pos2| from_egui(point - response.rect.center());
        let view = self.stage.scene_mut().view_mut(slot);
        if let Some(touch) = ui.ctx().multi_touch() {
            if response.rect.contains(touch.start_pos) {
                view.pan(from_egui(touch.translation_delta));
                view.scale_by(touch.zoom_delta, from_center(touch.center_pos));
            }
            self.panels.drag = None;
            return true;
        }
        if response.dragged() && !(has_tool && response.dragged_by(PointerButton::Primary)) {
            view.pan(from_egui(response.drag_delta()));
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        if let Some(pointer) = response.hover_pos() {
            for event in ui.input(|input| input.events.clone()) {
                match event {
                    egui::Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                        view.zoom_by((delta.y / NOTCH).clamp(-1.0, 1.0), from_center(pointer));
                    }
                    egui::Event::MouseWheel { delta, .. } => view.zoom_by(delta.y, from_center(pointer)),
                    egui::Event::Zoom(factor) => view.scale_by(factor, from_center(pointer)),
                    _ => {}
                }
            }
        }
        false
    }

    /// The cell of the picture that is under a point, or else the nearest.
    fn cell_at(&self, point: Vec2) -> Option<usize> {
        let distance = |cell: &Rect| (point.clamp(cell.min, cell.max).distance(point), cell.size().element_product());
        let cells = self.document()?.sources().cells();
        (0..cells.len()).min_by(|&one, &other| {
            distance(&cells[one]).partial_cmp(&distance(&cells[other])).unwrap_or(std::cmp::Ordering::Equal)
        })
    }

    fn begin_cells(&mut self, point: Vec2, modifiers: egui::Modifiers) -> Drag {
        if let Some((cell, open)) = self.cell_at(point).zip(self.files.open.as_ref())
            && !modifiers.shift
        {
            self.selection.cells.begin(cell, modifiers.command, open.document.sheet().rows());
        }
        Drag::Cells
    }

    /// A box by whose edge the pointer is, or else the selected one if it is inside that, and the sides that it would move.
    fn box_under(&self, pointer: Pos2, placement: Placement) -> Option<(String, Rect, [BVec2; 2])> {
        let point = placement.to_content(pointer);
        let grip = GRIP / placement.zoom;
        let selected = self.selected_box();
        let by_edge = selected.iter().chain(self.boxes()).find_map(|(name, rect)| {
            let is_near = |edge: Vec2| (point - edge).abs().cmple(Vec2::splat(grip));
            let far = is_near(rect.max);
            let moves = [is_near(rect.min) & !far, far];
            (rect.grown(grip).contains(point) && (moves[0] | moves[1]).any()).then(|| (name.clone(), *rect, moves))
        });
        by_edge.or(selected.filter(|(_, rect)| rect.contains(point)).map(|(name, rect)| (name, rect, [BVec2::TRUE; 2])))
    }

    fn begin_box(&mut self, pointer: Pos2, placement: Placement) -> Drag {
        let from = placement.to_content(pointer);
        match self.box_under(pointer, placement) {
            Some((name, was, moves)) => {
                self.selection.hit_box = Some(name.clone());
                Drag::Box { name: Some(name), was, from, moves, now: was }
            }
            None => {
                let was = Rect::at(from.round(), Vec2::ZERO);
                Drag::Box { name: None, was, from: was.min, moves: [BVec2::FALSE, BVec2::TRUE], now: was }
            }
        }
    }

    fn follow_pointer(&mut self, point: Vec2) {
        let cell = matches!(self.panels.drag, Some(Drag::Cells)).then(|| self.cell_at(point)).flatten();
        if let Some((cell, open)) = cell.zip(self.files.open.as_ref()) {
            self.selection.cells.extend(cell, open.document.sheet().rows());
        }
        match &mut self.panels.drag {
            Some(Drag::Pivot(pivot)) => *pivot = point.round(),
            Some(Drag::Box { was, from, moves, now, .. }) => {
                let by = (point - *from).round();
                let one = was.min + Vec2::select(moves[0], by, Vec2::ZERO);
                let other = was.max + Vec2::select(moves[1], by, Vec2::ZERO);
                *now = Rect { min: one.min(other), max: one.max(other) };
            }
            _ => {}
        }
    }

    fn end_drag(&mut self) {
        match self.panels.drag.take() {
            Some(Drag::Pivot(pivot)) => self.move_pivot(pivot),
            Some(Drag::Box { name: Some(name), was, now, .. }) if now != was && !now.is_empty() => {
                self.set_box(&name, Some(now));
            }
            Some(Drag::Box { name: None, now, .. }) if !now.is_empty() => self.add_box(now),
            // A click selects the box that it is in.
            Some(Drag::Box { name: None, from, .. }) => {
                let inside = self.boxes().iter().find(|(_, rect)| rect.contains(from)).map(|(name, _)| name.clone());
                self.selection.hit_box = inside.or(self.selection.hit_box.take());
            }
            _ => {}
        }
        self.waker.wake_by_ref();
    }
}

fn cursor([near, far]: [BVec2; 2]) -> CursorIcon {
    match <[bool; 2]>::from(near | far) {
        _ if near.all() && far.all() => CursorIcon::Move,
        [true, false] => CursorIcon::ResizeHorizontal,
        [false, true] => CursorIcon::ResizeVertical,
        _ if near.x == near.y => CursorIcon::ResizeNwSe,
        _ => CursorIcon::ResizeNeSw,
    }
}

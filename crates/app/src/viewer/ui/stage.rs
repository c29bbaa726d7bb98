//! Shares the middle of the window among the stage's panes, and has our renderer draw them.

use std::time::Duration;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Color32, Pos2, Rect, Sense, Ui, WidgetInfo, pos2, vec2};
use kineograph::glam::{UVec2, Vec2};
use kineograph::{Result, Screen};

use super::legible::legible;
use super::theme::{BAR, ERROR, LINE};
use super::widgets::{from_egui, to_egui};
use crate::viewer::stage::Slot;
use crate::viewer::{Mode, Viewer};

/// The room around a frame that fits its pane.
const MARGIN: f32 = 14.0;
/// The share of the stage that the picture has while it is being cut. The clip plays in the rest.
const PICTURE_SHARE: f32 = 0.72;

/// Converts between the window and what a pane shows.
#[derive(Clone, Copy)]
pub struct Placement {
    /// Where the origin of the frame, the map or the skeleton is in the window.
    origin: Pos2,
    pub zoom: f32,
}

impl Placement {
    pub fn to_window(self, point: Vec2) -> Pos2 {
        self.origin + to_egui(point * self.zoom)
    }

    pub fn rect(self, rect: kineograph::Rect) -> Rect {
        Rect::from_min_max(self.to_window(rect.min), self.to_window(rect.max))
    }

    pub fn to_content(self, point: Pos2) -> Vec2 {
        from_egui(point - self.origin) / self.zoom
    }
}

impl Viewer {
    pub(super) fn stage_panel(&mut self, ui: &mut Ui) {
        let scale = ui.pixels_per_point();
        let whole = ui.available_rect_before_wrap().intersect(ui.ctx().content_rect()).round_to_pixels(scale);
        let shows_difference = self.mode == Mode::Animate && self.is_comparing() && self.comparison.shows_difference;
        let difference = shows_difference.then(|| self.update_difference());
        let areas = self.share(whole, shows_difference);
        let within = |area: Rect| kineograph::Rect::at(from_egui(area.min - whole.min), from_egui(area.size()));
        let margin = if self.panels.are_shown { MARGIN } else { 0.0 };
        let stage = self.stage_mut();
        stage.margin = margin;
        stage.arrange(&areas.iter().map(|(slot, area)| (*slot, within(*area))).collect::<Vec<_>>());

        let mut responses = Vec::new();
        for &(slot, area) in &areas {
            let response = ui.interact(area, egui::Id::unique(slot), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, format!("{slot:?} pane")));
            self.use_pointer(ui, slot, whole.min, &response);
            responses.push(response);
        }
        self.fault = self
            .draw_stage(ui, whole)
            .err()
            .map(|error| self.current_source().map_or(error.duplicate(), |source| source.attach_path(error)));
        if let Some(fault) = &self.fault {
            ui.painter().rect_filled(whole, 0.0, BAR);
            ui.put(
                whole.shrink(MARGIN),
                egui::Label::new(egui::RichText::new(legible(&self.host.describe(fault))).color(ERROR)),
            );
            return;
        }
        for &(slot, area) in &areas {
            let painter = ui.painter_at(area);
            self.draw_guides(&painter, slot, whole.min);
            if self.panels.are_shown && (areas.len() > 1 || slot == Slot::Preview) {
                painter.rect_stroke(area, 0.0, (1.0, LINE), egui::StrokeKind::Middle);
                caption(ui, area, &self.caption(slot, difference.as_deref()));
            }
        }
        self.read_pixel(ui, whole.min, areas.iter().map(|(slot, _)| *slot).zip(&responses));
        // Only the first error is shown, or a film whose folder has gone would print a line for each frame.
        if let Some(damage) = self.stage_mut().damage.take()
            && let Some(open) = self.files.open.as_mut().filter(|open| open.error.is_none())
        {
            open.error = Some(open.describe(&damage, &*self.host));
            self.waker.wake_by_ref();
        }
    }

    fn share(&self, whole: Rect, shows_difference: bool) -> Vec<(Slot, Rect)> {
        let has = |slot| self.stage().pane(slot).is_some();
        let slots = match self.mode {
            Mode::Cut if self.document().is_some_and(|document| document.sheet().frames().len() > 1) => {
                let picture = self.stage().pane(Slot::Picture).map_or(Vec2::ONE, |pane| pane.size());
                let is_wide = picture.x / picture.y > whole.aspect_ratio();
                let (picture, clip) = if is_wide {
                    whole.split_top_bottom_at_fraction(PICTURE_SHARE)
                } else {
                    whole.split_left_right_at_fraction(PICTURE_SHARE)
                };
                return vec![(Slot::Picture, picture), (Slot::Main, clip)];
            }
            Mode::Animate if shows_difference => vec![Slot::Reference, Slot::Main, Slot::Difference],
            Mode::Animate if has(Slot::Reference) => vec![Slot::Reference, Slot::Main],
            _ => vec![self.front_slot()],
        };
        let count = slots.len() as f32;
        let is_stacked = self.panels.are_shown && whole.height() > 1.2 * whole.width();
        let step = if is_stacked { vec2(0.0, whole.height() / count) } else { vec2(whole.width() / count, 0.0) };
        let size = whole.size() - step * (count - 1.0);
        slots
            .into_iter()
            .enumerate()
            .map(|(index, slot)| (slot, Rect::from_min_size(whole.min + step * index as f32, size)))
            .collect()
    }

    fn caption(&self, slot: Slot, difference: Option<&str>) -> String {
        let name = self.document().map(|document| document.work.source.name()).unwrap_or_default();
        match slot {
            Slot::Reference => self.comparison.name.clone(),
            Slot::Main if self.mode == Mode::Cut => self.playback().map_or("", |playback| playback.name()).to_owned(),
            Slot::Main | Slot::Picture => name,
            Slot::Difference => difference.unwrap_or_default().to_owned(),
            Slot::Preview => self.exporter.caption(),
        }
    }

    fn draw_stage(&mut self, ui: &Ui, area: Rect) -> Result<()> {
        let scale = ui.pixels_per_point();
        let pixels = from_egui(area.size() * scale).round().max(Vec2::ONE).as_uvec2();
        let Some(graphics) = &mut self.graphics else { return Ok(()) };
        let pixels = pixels.min(UVec2::splat(graphics.device.limits().max_texture_dimension_2d));
        self.stage.resize(Screen::new(pixels.x, pixels.y).with_scale_factor(scale));
        let zoom = |viewer: &crate::viewer::stage::Stage| Slot::ALL.map(|slot| viewer.view(slot).zoom());
        let before = zoom(self.stage.scene());
        self.stage.advance(Duration::ZERO)?;
        if zoom(self.stage.scene()) != before {
            // The tool bar has shown the old one.
            ui.ctx().request_repaint();
        }
        let (texture, id) = graphics.stage_texture(pixels);
        self.stage.draw_to(&graphics.device, &graphics.queue, &texture)?;
        let mut mesh = egui::Mesh::with_texture(id);
        mesh.add_rect_with_uv(area, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        ui.painter().add(mesh);
        Ok(())
    }

    /// `corner` is that of the stage in the window.
    pub(in crate::viewer) fn placement(&self, slot: Slot, corner: Pos2) -> Option<Placement> {
        let pane = self.stage().pane(slot)?;
        let view = self.stage().view(slot);
        Some(Placement {
            origin: corner + to_egui(pane.corner(view) - pane.extent().min * view.zoom()),
            zoom: view.zoom(),
        })
    }
}

fn caption(ui: &mut Ui, area: Rect, text: &str) {
    let mut corner = ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(6.0)));
    let plate =
        egui::Frame::new().fill(BAR.gamma_multiply(0.85)).corner_radius(4).inner_margin(egui::Margin::symmetric(6, 2));
    plate.show(&mut corner, |ui| ui.add(egui::Label::new(egui::RichText::new(legible(text)).size(12.5)).truncate()));
}

//! Reads the position and the colour of the pixel under the pointer, or under the pixel tool.

use std::collections::HashMap;

use eframe::egui::{self, Color32, Pos2, Response, RichText, Ui, vec2};
use kineograph::glam::Vec2;

use super::theme::DIM_TEXT;
use crate::viewer::job::{Job, Latest};
use crate::viewer::selection::Tool;
use crate::viewer::stage::Slot;
use crate::viewer::stills::{self, Still, StillKey};
use crate::viewer::{Mode, Viewer};

#[derive(Default)]
pub struct PixelReader {
    stills: HashMap<Slot, Latest<StillKey, Still>>,
    reading: Option<Reading>,
}

#[derive(Clone, PartialEq)]
struct Reading {
    position: Vec2,
    color: Option<[u8; 4]>,
    /// In the version that is being compared with.
    old_color: Option<[u8; 4]>,
}

impl Viewer {
    /// `corner` is that of the stage in the window.
    pub(super) fn read_pixel<'a>(
        &mut self,
        ui: &Ui,
        corner: Pos2,
        mut panes: impl Iterator<Item = (Slot, &'a Response)>,
    ) {
        let hovered = panes.find_map(|(slot, response)| Some((slot, response.hover_pos()? - response.rect.min)));
        let has_probe = self.mode == Mode::Animate && self.selection.tool == Tool::Probe;
        let pane_corner = |slot: Slot| Some(corner + super::widgets::to_egui(self.stage().pane(slot)?.area?.min));
        let probed = || {
            Some(self.placement(Slot::Main, corner)?.to_window(self.selection.probe + 0.5) - pane_corner(Slot::Main)?)
        };
        // Panes that are compared show the same place at the same offset.
        let target = match hovered {
            _ if has_probe => probed().map(|offset| (Slot::Main, offset)),
            Some((Slot::Reference | Slot::Difference, offset)) => Some((Slot::Main, offset)),
            other => other,
        };
        let position =
            |slot: Slot| Some(self.placement(slot, corner)?.to_content(pane_corner(slot)? + target?.1).floor());
        let old_position = position(Slot::Reference);
        let found = target.and_then(|(slot, _)| Some((slot, position(slot)?))).filter(|_| self.panels.are_shown);
        let reading = found.map(|(slot, position)| Reading {
            position,
            color: self.color_at(slot, position),
            old_color: old_position.and_then(|position| self.color_at(Slot::Reference, position)),
        });
        if std::mem::replace(&mut self.panels.pixel.reading, reading.clone()) != reading {
            ui.ctx().request_repaint();
        }
    }

    fn color_at(&mut self, slot: Slot, position: Vec2) -> Option<[u8; 4]> {
        let studio = self.studio();
        let pane = self.stage.scene().pane(slot).filter(|pane| !pane.is_long || pane.playback.is_idle())?;
        let extent = Some(pane.extent()).filter(|extent| extent.contains(position))?;
        let key = stills::key(pane)?;
        let still = self.panels.pixel.stills.entry(slot).or_default();
        still.update(&key, self.waits, || Job::new(self.waker.clone(), stills::take(pane, &studio)));
        let at = (position - extent.min).as_uvec2();
        Some(still.get(&key)?.as_ref().ok()?.image.get_pixel_checked(at.x, at.y)?.0)
    }

    /// It is laid out from the right.
    pub(super) fn pixel_readout(&mut self, ui: &mut Ui) {
        let has_stage = self.has_stage();
        let Some(Reading { position, color, old_color }) = self.panels.pixel.reading.as_ref().filter(|_| has_stage)
        else {
            return;
        };
        let small = |text: String| RichText::new(text).size(12.5);
        let show = |ui: &mut Ui, word: &str, [red, green, blue, alpha]: [u8; 4]| {
            let alpha_text = if alpha == 255 { String::new() } else { format!(", alpha {alpha}") };
            let text = if alpha == 0 {
                "transparent".to_owned()
            } else {
                format!("#{red:02x}{green:02x}{blue:02x}{alpha_text}")
            };
            ui.label(small(format!("{word}{text}")));
            egui::color_picker::show_color(
                ui,
                Color32::from_rgba_unmultiplied(red, green, blue, alpha),
                vec2(14.0, 14.0),
            );
        };
        if let Some(old) = old_color.filter(|old| Some(*old) != *color) {
            show(ui, "was ", old);
        }
        if let Some(color) = color {
            show(ui, "", *color);
        }
        ui.label(small(format!("x {}, y {}", position.x as i32, position.y as i32)).color(DIM_TEXT));
    }
}

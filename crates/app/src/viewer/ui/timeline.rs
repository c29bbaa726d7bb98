//! The transport, a bar for scrubbing the whole clip, and a cell for each frame.

use std::time::Duration;

use eframe::egui::{self, Align2, Color32, FontId, Rect, RichText, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::legible::legible;
use super::theme::{self, ACCENT, BAR, CACHED, CONTROL, DIM_TEXT, HOVERED, SELECTED, TEXT};
use super::widgets::{self, glyph};
use crate::text::rounded_ms;
use crate::viewer::stage::{Pane, SPEEDS, Slot};
use crate::viewer::{Command, Viewer};

/// A clip of up to this many frames has all its images made, so that they are there when it turns a page.
const MAX_PREPARED: usize = 64;
const NUMBER_HEIGHT: f32 = 16.0;
const MARKER_HEIGHT: f32 = 16.0;
/// A cell's width shows its duration, within these multiples of a usual cell's.
const WIDTHS: [f32; 2] = [0.6, 4.0];
const GAP: f32 = 2.0;

impl Viewer {
    /// `room` is the height that it shares with the stage, which comes first.
    pub(super) fn timeline(&mut self, ui: &mut Ui, room: f32) {
        let rows = room / ui.spacing().interact_size.y;
        self.transport(ui);
        if rows >= 8.0 {
            self.scrub_bar(ui);
        }
        if self.playback().is_some_and(|playback| playback.sheet.map().is_none()) && rows >= 11.0 && room >= 340.0 {
            let side = if room >= 580.0 && !super::is_narrow(ui) { 60.0 } else { 40.0 };
            let scroll = widgets::scroll_area(ui, [true, false]).id_salt("timeline").auto_shrink([false, true]);
            ui.style_mut().always_scroll_the_only_direction = true;
            scroll.show(ui, |ui| self.cells(ui, side));
        }
    }

    fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if ui.available_width() > 560.0 {
                self.tool_buttons(
                    ui,
                    &[
                        Command::FirstFrame,
                        Command::PreviousFrame,
                        Command::Play,
                        Command::NextFrame,
                        Command::LastFrame,
                    ],
                );
                ui.separator();
                self.tool_buttons(ui, &[Command::Reverse, Command::Loop]);
            } else {
                self.tool_buttons(ui, &[Command::PreviousFrame, Command::Play, Command::NextFrame, Command::Loop]);
            }
            let Some(playback) = self.playback() else { return };
            let speed = playback.player.speed();
            let count = playback.player.clip().frames().len();
            let mut facts = vec![format!("{} / {count}", playback.player.index() + 1)];
            if !playback.is_single_image() {
                facts.push(format!("{} fps", playback.rate()));
                facts.push(format!("{:.2} s", playback.cycle().as_secs_f64()));
            }
            let text = RichText::new(format!("{}×", speed.abs())).color(if speed.abs() == 1.0 { TEXT } else { ACCENT });
            let menu =
                egui::menu::MenuButton::from_button(egui::Button::new(text).frame_when_inactive(false)).ui(ui, |ui| {
                    for choice in SPEEDS {
                        if ui.selectable_label(choice == speed.abs(), format!("{choice}×")).clicked() {
                            self.control(|playback| playback.player.set_speed(choice.copysign(speed)));
                            ui.close();
                        }
                    }
                });
            menu.0.accessible_name("Preview speed").on_hover_text("Preview speed  ([ and ])");
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(facts.join("  ·  ")).color(DIM_TEXT)).truncate());
            });
        });
    }

    /// The whole cycle at a glance. Of a long sequence, it shows what is decoded.
    fn scrub_bar(&mut self, ui: &mut Ui) {
        let height = if theme::is_touch(ui.ctx()) { 24.0 } else { 12.0 };
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Slider, true, "Time"));
        if let Some(pointer) = response.interact_pointer_pos() {
            let fraction = ((pointer.x - area.left()) / area.width().max(1.0)).clamp(0.0, 1.0);
            self.selection.anchor = None;
            self.control(|playback| playback.scrub(fraction.into()));
        }
        let Some(Pane { playback, stream, is_long, .. }) = self.stage().pane(Slot::Main) else { return };
        let x = |time: Duration| area.left() + area.width() * time.div_duration_f32(playback.cycle());
        let painter = ui.painter();
        let track = Rect::from_center_size(area.center(), vec2(area.width(), 6.0));
        painter.rect_filled(track, 3.0, BAR);
        let clip = playback.player.clip();
        let mut cached = egui::Mesh::default();
        // One step stands for all that share its pixel.
        let stride = playback.steps.len().div_ceil(area.width().max(1.0) as usize);
        for steps in
            playback.steps.chunks(stride).filter(|steps| *is_long && stream.is_cached(clip.frames()[steps[0].index]))
        {
            let span = x(steps[0].time.start)..=x(steps[steps.len() - 1].time.end);
            cached.add_colored_rect(Rect::from_x_y_ranges(span, track.shrink(1.0).y_range()), CACHED);
        }
        painter.add(cached);
        if !is_long {
            painter.rect_filled(track.with_max_x(x(playback.time())), 3.0, SELECTED);
        }
        for step in playback
            .steps
            .iter()
            .filter(|step| clip.markers().binary_search_by_key(&step.index, |(at, _)| *at).is_ok())
            .take(500)
        {
            painter.vline(x(step.time.start), track.expand(2.0).y_range(), (2.0, ACCENT));
        }
        painter.circle_filled(
            pos2(
                x(playback.time()).clamp(area.left() + 5.0, (area.right() - 5.0).max(area.left() + 5.0)),
                area.center().y,
            ),
            5.0,
            TEXT,
        );
    }

    fn cells(&mut self, ui: &mut Ui, side: f32) {
        let Some(playback) = self.playback() else { return };
        let usual = side + 8.0;
        let rate = playback.rate() as f32;
        let mut edges = vec![0.0];
        for step in &playback.steps {
            let share = ((step.time.end - step.time.start).as_secs_f32() * rate).clamp(WIDTHS[0], WIDTHS[1]);
            edges.push(edges[edges.len() - 1] + (usual * share).round() + GAP);
        }
        let height = MARKER_HEIGHT + side + NUMBER_HEIGHT + 6.0;
        // A finger scrolls the cells, and a mouse selects them.
        let sense = if theme::is_touch(ui.ctx()) { Sense::CLICK } else { Sense::CLICK | Sense::DRAG };
        let (whole, response) = ui.allocate_exact_size(vec2(edges[edges.len() - 1], height + 4.0), sense);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::ListBox, true, "Timeline"));
        let count = edges.len() - 1;
        let cell_at = |x: f32| edges[1..].partition_point(|edge| whole.left() + edge <= x).min(count - 1);
        let area = |cell: usize| {
            Rect::from_x_y_ranges(
                whole.left() + edges[cell]..=whole.left() + edges[cell + 1] - GAP,
                whole.top() + MARKER_HEIGHT..=whole.top() + height,
            )
        };
        if let Some(pointer) = response.interact_pointer_pos() {
            let (is_press, is_shifted) = ui.input(|input| (input.pointer.any_pressed(), input.modifiers.shift));
            if response.clicked() || (is_press && sense.senses_drag()) {
                self.select_cell(cell_at(pointer.x), is_shifted);
            } else if response.dragged() {
                self.select_cell(cell_at(pointer.x), true);
            }
        }
        let visible = cell_at(ui.clip_rect().left())..=cell_at(ui.clip_rect().right());
        let selected = self.selected_cells();
        let studio = self.studio();
        let Some(pane) = self.stage.scene().pane(Slot::Main) else { return };
        let playback = &pane.playback;
        let current = playback.current_step();
        if self.panels.revealed_cell.replace((playback.clip, current)) != Some((playback.clip, current)) {
            // While it plays it turns a page at a time, which is easier on the eye.
            let is_in_view = ui.clip_rect().x_range().contains(area(current).left())
                && ui.clip_rect().x_range().contains(area(current).right());
            if !is_in_view {
                ui.scroll_to_rect(area(current), (!playback.player.is_paused()).then_some(egui::Align::Min));
            }
        }
        let wanted =
            if playback.steps.len() <= MAX_PREPARED { &playback.steps[..] } else { &playback.steps[visible.clone()] };
        let steps: Vec<usize> = wanted.iter().map(|step| step.index).collect();
        let images = &mut self.panels.cell_images;
        images.update(pane, &steps, self.waits, &studio, &self.waker, ui.ctx());
        let clip = playback.player.clip();
        // All have one scale, so that a figure keeps its size. The odd wide frame is cropped, and does not shrink the rest.
        let mut sizes: Vec<_> = steps.iter().filter_map(|index| Some(images.get(pane, *index)?.size)).collect();
        sizes.sort_by(|one, other| one.x.total_cmp(&other.x));
        let width = sizes.get(sizes.len() / 2).map_or(1.0, |size| size.x);
        let usual = vec2(width, sizes.iter().map(|size| size.y).fold(1.0, f32::max));
        let narrowest = visible.clone().map(|cell| area(cell).width()).fold(f32::INFINITY, f32::min);
        for cell in visible {
            let index = playback.steps[cell].index;
            let area = area(cell);
            let is_hovered = response.hover_pos().is_some_and(|pointer| area.contains(pointer));
            let fill = if selected.contains(&cell) {
                SELECTED
            } else if is_hovered {
                HOVERED
            } else {
                CONTROL
            };
            let painter = ui.painter();
            painter.rect_filled(area, 4.0, fill);
            let room = area.with_min_y(area.top() + NUMBER_HEIGHT).shrink(3.0);
            if let Some(image) = images.get(pane, index) {
                let size = image.size * (vec2(narrowest - 6.0, room.height()) / usual).min_elem();
                let uv = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                painter.with_clip_rect(room).image(
                    image.texture.id(),
                    Rect::from_center_size(room.center(), size),
                    uv,
                    Color32::WHITE,
                );
            }
            let font = FontId::proportional(11.5);
            painter.text(area.left_top() + vec2(4.0, 2.0), Align2::LEFT_TOP, index + 1, font.clone(), TEXT);
            let duration = clip.durations()[index];
            if (duration.as_secs_f32() * rate - 1.0).abs() > 0.01 && area.width() >= 60.0 {
                painter.text(
                    area.right_top() + vec2(-4.0, 2.0),
                    Align2::RIGHT_TOP,
                    format!("{:.0} ms", rounded_ms(duration)),
                    font.clone(),
                    ACCENT,
                );
            }
            if cell == current {
                painter.rect_stroke(area, 4.0, (1.5, Color32::WHITE), StrokeKind::Inside);
            }
            let names: Vec<&str> =
                clip.markers().iter().filter(|(at, _)| *at == index).map(|(_, name)| &**name).collect();
            if !names.is_empty() {
                let has_marker = |cell: &usize| clip.markers().iter().any(|(at, _)| *at == playback.steps[*cell].index);
                let end = (cell + 1..count)
                    .take(4)
                    .find(has_marker)
                    .map_or(f32::INFINITY, |next| whole.left() + edges[next] - GAP);
                let text = format!("{} {}", glyph(Icon::Flag), legible(&names.join(", ")));
                painter.with_clip_rect(Rect::everything_left_of(end)).text(
                    pos2(area.left(), whole.top()),
                    Align2::LEFT_TOP,
                    text,
                    font,
                    ACCENT,
                );
            }
        }
    }
}

//! The few controls that the panels are made of, each put together from egui's.

use std::ops::RangeInclusive;

use eframe::egui::scroll_area::{DragScroll, ScrollSource};
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Align, Button, DragValue, Label, Layout, Response, RichText, Sense, TextEdit, Ui, vec2};
use kineograph::glam::Vec2;
use lucide_icons::Icon;

use super::legible::legible;
use super::theme::{DIM_TEXT, LINE};
use crate::text::printable;
use crate::viewer::{Command, Viewer};

const LABEL_WIDTH: f32 = 74.0;
const NUMBER_WIDTH: f32 = 50.0;

pub fn glyph(icon: Icon) -> String {
    char::from(icon).to_string()
}

pub fn to_egui(point: Vec2) -> egui::Vec2 {
    vec2(point.x, point.y)
}

pub fn from_egui(point: egui::Vec2) -> Vec2 {
    Vec2::new(point.x, point.y)
}

/// A button with only an icon. Its name is its tooltip.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.add(bare(ui, icon)).accessible_name(name).on_hover_text(name)
}

fn bare(ui: &Ui, icon: Icon) -> Button<'static> {
    let icon = RichText::new(glyph(icon)).size(15.0);
    Button::new(icon).frame_when_inactive(false).min_size(ui.spacing().interact_size)
}

pub fn labelled_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.add(Button::new((glyph(icon), name))).accessible_name(name)
}

pub fn heading(ui: &mut Ui, text: &str) {
    let is_first = ui.cursor().top() <= ui.max_rect().top() + 1.0;
    if !is_first {
        ui.add_space(4.0);
        ui.painter().hline(ui.max_rect().x_range().expand(8.0), ui.cursor().top(), (1.0, LINE));
        ui.add_space(7.0);
    }
    ui.add(Label::new(RichText::new(legible(text)).color(egui::Color32::WHITE).size(14.5)).truncate());
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(legible(text)).color(DIM_TEXT).size(12.5)).wrap());
}

/// A line of a panel, with its name on the left.
pub fn row<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(Label::new(RichText::new(name).color(DIM_TEXT)).truncate());
        });
        controls(ui)
    });
    line.inner
}

/// Buttons of which one is chosen. It returns another that has been clicked.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, what: &str, current: T, options: &[(T, &str)]) -> Option<T> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &(value, name) in options {
            let button = Button::new(name).selected(value == current);
            if ui.add(button).accessible_name(format!("{what}: {name}")).clicked() && value != current {
                clicked = Some(value);
            }
        }
    });
    clicked
}

/// The same in a menu.
pub fn drop_down<T: Copy + PartialEq>(ui: &mut Ui, what: &str, current: T, options: &[(T, &str)]) -> Option<T> {
    let shown = options.iter().find(|(value, _)| *value == current).map_or("", |(_, name)| name);
    let mut clicked = None;
    let menu = egui::ComboBox::from_id_salt(what).selected_text(shown).width(ui.available_width().min(170.0));
    let menu = menu.show_ui(ui, |ui| {
        for &(value, name) in options {
            if ui.selectable_label(value == current, name).clicked() {
                clicked = Some(value);
                ui.close();
            }
        }
    });
    let button = menu.response.accessible_name(what);
    // The menu had the focus, and is gone.
    if clicked.is_some() && !ui.input(|input| input.pointer.any_released()) {
        button.request_focus();
    }
    clicked.filter(|value| *value != current)
}

/// A number that can be typed, dragged, or stepped by its two buttons.
pub struct Number<'a> {
    name: &'a str,
    value: f64,
    range: RangeInclusive<f64>,
    step: f64,
    decimals: usize,
    unit: &'a str,
    is_live: bool,
    takes_focus: bool,
}

impl<'a> Number<'a> {
    pub fn new(name: &'a str, value: impl Into<f64>, range: RangeInclusive<f64>) -> Self {
        Self { name, value: value.into(), range, step: 1.0, decimals: 0, unit: "", is_live: false, takes_focus: false }
    }

    pub fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    pub fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    /// Each digit counts as it is typed, so that it cannot land on whatever is selected next.
    pub fn live(self) -> Self {
        Self { is_live: true, ..self }
    }

    pub fn takes_focus(self, takes_focus: bool) -> Self {
        Self { takes_focus, ..self }
    }

    /// Returns a new value.
    pub fn show(self, ui: &mut Ui) -> Option<f64> {
        let rounded = |value: f64| egui::emath::round_to_decimals(value, self.decimals);
        let old = rounded(self.value);
        let mut value = old;
        ui.push_id(self.name, |ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 3.0;
            let size = ui.spacing().interact_size;
            // The arrow keys do the same, so Tab passes these by.
            let stepper = |ui: &mut Ui, icon, word: &str| {
                let button =
                    Button::new(RichText::new(glyph(icon)).size(11.0)).sense(Sense::CLICK).frame_when_inactive(false);
                ui.add(button.min_size(vec2(size.x - 6.0, size.y)))
                    .accessible_name(format!("{word} {}", self.name))
                    .clicked()
            };
            let is_lowered = stepper(ui, Icon::Minus, "Lower");
            if self.takes_focus {
                let id = ui.next_auto_id();
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            let width = if self.unit.is_empty() { NUMBER_WIDTH } else { NUMBER_WIDTH + 24.0 };
            let decimals = self.decimals;
            let field = DragValue::new(&mut value)
                .range(self.range.clone())
                .clamp_existing_to_range(false)
                .speed(self.step)
                .max_decimals(decimals)
                .custom_formatter(move |value, _| egui::emath::round_to_decimals(value, decimals).to_string())
                .suffix(self.unit)
                .min_size(vec2(width, size.y))
                .update_while_editing(self.is_live);
            ui.add(field).accessible_name(self.name);
            let is_raised = stepper(ui, Icon::Plus, "Raise");
            value += self.step * (f64::from(is_raised) - f64::from(is_lowered));
        });
        (rounded(value) != old && value.is_finite())
            .then(|| rounded(value).clamp(*self.range.start(), *self.range.end()))
    }

    pub fn whole(self, ui: &mut Ui) -> Option<u32> {
        self.show(ui).map(|value| value as u32)
    }
}

/// A name, which counts once its field is left. `usual` are offered in a menu, for those with no keyboard at hand.
pub struct Name<'a> {
    pub label: &'a str,
    pub current: &'a str,
    pub usual: &'a [&'a str],
    pub takes_focus: bool,
    /// The room to leave on its right, in buttons.
    pub buttons_after: f32,
}

impl Name<'_> {
    pub fn show(self, ui: &mut Ui) -> Option<String> {
        let id = ui.make_persistent_id((self.label, self.current));
        let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| printable(self.current));
        if self.takes_focus {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let button = ui.spacing().interact_size.x + 5.0 + ui.spacing().item_spacing.x;
        let width = ui.available_width() - button * (1.0 + self.buttons_after);
        let field = ui.add(text_field(ui, &mut text, width).id(id)).accessible_name(self.label);
        let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
        let mut chosen = (field.lost_focus() && !is_cancelled).then(|| text.trim().to_owned());
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
        }
        let menu = egui::menu::MenuButton::from_button(bare(ui, Icon::ChevronDown).sense(Sense::CLICK)).ui(ui, |ui| {
            for name in self.usual {
                if ui.button(*name).clicked() {
                    chosen = Some((*name).to_owned());
                }
            }
        });
        menu.0.accessible_name(format!("{}: usual names", self.label)).on_hover_text("Usual names");
        chosen.filter(|name| *name != printable(self.current))
    }
}

pub fn text_field<'a>(ui: &Ui, text: &'a mut String, width: f32) -> TextEdit<'a> {
    let size = vec2(width.max(40.0), ui.spacing().interact_size.y);
    TextEdit::singleline(text).desired_width(size.x - 8.0).min_size(size).align(egui::Align2::LEFT_CENTER)
}

/// By itself egui lets a finger scroll only once it has seen one, so the first swipe would do nothing.
pub fn scroll_area(ui: &Ui, axes: [bool; 2]) -> egui::ScrollArea {
    let drag = if super::theme::is_touch(ui.ctx()) { DragScroll::Always } else { DragScroll::OnTouch };
    egui::ScrollArea::new(axes).scroll_source(ScrollSource { drag, ..Default::default() })
}

/// A list or a form that scrolls, and follows the keyboard's focus.
pub fn scrolling(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    scroll_area(ui, [false, true]).id_salt(name).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        contents(ui);
        let focused = ui.memory(|memory| memory.focused());
        let state = (focused, ui.clip_rect().height() as u32);
        let key = ui.make_persistent_id("focus");
        // A phone's keyboard changes the height, and would cover the field.
        let is_new = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(key), state)) != state;
        let field = focused.filter(|_| is_new).and_then(|id| ui.ctx().read_response(id));
        if let Some(field) =
            field.filter(|field| field.layer_id == ui.layer_id() && ui.min_rect().intersects(field.rect))
        {
            ui.scroll_to_rect(field.rect.expand(8.0), None);
        }
    });
}

impl Viewer {
    /// Its name and its first key, as a tooltip says them.
    fn hint(&self, ui: &Ui, command: Command) -> String {
        let look = command.look();
        let key = look.keys.first().map(|key| format!("  ({})", ui.ctx().format_shortcut(key)));
        format!("{}{}", self.command_name(command), key.unwrap_or_default())
    }

    pub(super) fn command_name(&self, command: Command) -> String {
        let history = self.document().map(|document| &document.work.history);
        let is_own_clip = self
            .document()
            .zip(self.playback())
            .is_some_and(|(document, playback)| document.project().makes_clip(playback.name()));
        let object = match command {
            Command::Undo => history.and_then(|history| history.next_undo()),
            Command::Redo => history.and_then(|history| history.next_redo()),
            Command::Pin if self.is_comparing() => return "Stop comparing".to_owned(),
            Command::RemoveClip if !is_own_clip => return "Reset the clip".to_owned(),
            _ => None,
        };
        [command.look().name].into_iter().chain(object).collect::<Vec<_>>().join(" ")
    }

    /// Adds a button that runs a command.
    pub(super) fn add_command(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) -> Response {
        let hint = self.hint(ui, command);
        let button = if self.is_on(command) { button.selected(true).frame_when_inactive(true) } else { button };
        let response = ui.add_enabled(self.can(command), button).accessible_name(command.look().name);
        if response.clicked() {
            self.commands.push(command);
        }
        response.on_hover_text(&hint).on_disabled_hover_text(hint)
    }

    pub(super) fn tool_buttons(&mut self, ui: &mut Ui, commands: &[Command]) {
        for &command in commands {
            let player = self.stage().pane(self.played_slot()).map(|pane| &pane.playback.player);
            let is_playing = player.is_some_and(|player| !player.is_paused() && !player.is_finished());
            let icon = if command == Command::Play && is_playing { Icon::Pause } else { command.look().icon };
            self.add_command(ui, command, bare(ui, icon));
        }
    }

    /// A button with the command's icon and these words.
    pub(super) fn command_button(&mut self, ui: &mut Ui, command: Command, text: &str) -> Response {
        self.add_command(ui, command, Button::new((glyph(command.look().icon), text)))
    }
}

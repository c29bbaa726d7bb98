//! The menu bar, the tool bar over the stage, and the status bar.

use eframe::egui::menu::MenuButton;
use eframe::egui::{self, Align, Button, Label, Layout, RichText, Ui};
use lucide_icons::Icon;

use super::legible::legible;
use super::theme::{ACCENT, DIM_TEXT, TEXT};
use super::widgets::{self, glyph};
use super::{NARROW, is_narrow};
use crate::text::count_of;
use crate::viewer::command_list::MENUS;
use crate::viewer::selection::Tool;
use crate::viewer::stage::{BACKGROUNDS, Slot};
use crate::viewer::{Command, Mode, Viewer};

const MODES: [Mode; 4] = [Mode::Browse, Mode::Cut, Mode::Animate, Mode::Export];

impl Viewer {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        let width = ui.available_width();
        egui::MenuBar::new().style(egui::style::StyleModifier::default()).ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let mut menus = Vec::new();
            if is_narrow(ui) {
                let button = Button::new(RichText::new(glyph(Icon::Menu)).size(16.0)).frame_when_inactive(false);
                let (response, _) = MenuButton::from_button(button.min_size(ui.spacing().interact_size)).ui(ui, |ui| {
                    self.menu_contents(ui, &MENUS.map(|(name, groups)| (Some(name), groups)));
                });
                menus.push(response.accessible_name("Menu"));
            } else {
                for (name, groups) in MENUS {
                    let button = MenuButton::from_button(Button::new(name).frame_when_inactive(false));
                    let (response, _) = button.ui(ui, |ui| self.menu_contents(ui, &[(None, groups)]));
                    menus.push(response);
                }
                // The modes are centred in the window.
                let menus_width = width - ui.available_size_before_wrap().x - 2.0;
                ui.add_space(((width - 380.0) / 2.0 - menus_width).max(8.0));
            }
            if let Some(first) = menus.first().filter(|_| std::mem::take(&mut self.panels.wants_menu)) {
                first.request_focus();
            }
            for command in MODES.map(Command::Show) {
                let look = command.look();
                let has_room = width >= NARROW + 60.0 || (self.is_on(command) && width >= 340.0);
                let button =
                    if has_room { Button::new((glyph(look.icon), look.name)) } else { Button::new(glyph(look.icon)) };
                self.add_command(ui, command, button.frame_when_inactive(false).min_size(ui.spacing().interact_size));
            }
            let buttons = 3.0 * (ui.spacing().interact_size.x.max(29.0) + 2.0);
            ui.add_space((ui.available_width() - buttons).max(0.0));
            self.tool_buttons(ui, &[Command::Undo, Command::Redo, Command::Save]);
        });
    }

    /// On a phone all the menus are in one, each under its name.
    fn menu_contents(&mut self, ui: &mut Ui, menus: &[(Option<&str>, &[&[Command]])]) {
        let height = ui.ctx().content_rect().height() - 70.0;
        ui.set_min_width(260.0);
        widgets::scroll_area(ui, [false, true]).max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().button_padding.x = 6.0;
            for (title, groups) in menus {
                if let Some(title) = title {
                    ui.add_space(6.0);
                    ui.label(RichText::new(*title).color(ACCENT));
                }
                for (index, group) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    for &command in *group {
                        self.menu_item(ui, command);
                    }
                    if group.contains(&Command::Open) && !self.files.recent.is_empty() {
                        ui.menu_button((glyph(Icon::Clock), "Open recent"), |ui| self.recent_list(ui))
                            .response
                            .accessible_name("Open recent");
                    }
                }
            }
        });
    }

    fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        if !self.offers(command) {
            return;
        }
        let look = command.look();
        let is_phone = is_narrow(ui) && super::theme::is_touch(ui.ctx());
        let key = look.keys.first().filter(|_| !is_phone).map(|key| ui.ctx().format_shortcut(key)).unwrap_or_default();
        let button = Button::new((glyph(look.icon), self.command_name(command)))
            .shortcut_text(key)
            .selected(self.is_on(command));
        let item = ui.add_enabled(self.can(command), button).accessible_name(format!("Menu: {}", look.name));
        if item.gained_focus() {
            item.scroll_to_me(None);
        }
        if item.clicked() {
            self.commands.push(command);
            ui.close();
        }
    }

    pub(super) fn tool_bar(&mut self, ui: &mut Ui) {
        let width = ui.available_width();
        let bar = widgets::scroll_area(ui, [true, false])
            .id_salt("tools")
            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
        bar.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let has_tools = self.mode == Mode::Animate;
                // A wheel or two fingers zoom too, so those buttons are the first to go.
                let is_cramped = has_tools && width < 14.0 * ui.spacing().interact_size.x.max(31.0) + 20.0;
                let tools = [Tool::Pan, Tool::Pivot, Tool::Box, Tool::Probe].map(Command::Use);
                let groups =
                    [&tools[..], &[Command::OnionSkins, Command::Guides], &[Command::Pin, Command::Difference]];
                for group in groups.into_iter().filter(|_| has_tools) {
                    self.tool_buttons(ui, group);
                    if !is_cramped {
                        ui.separator();
                    }
                }
                if self.mode == Mode::Export {
                    self.tool_buttons(ui, &[Command::PreviousFrame, Command::Play, Command::NextFrame]);
                    ui.separator();
                }
                if !is_cramped {
                    self.tool_buttons(ui, &[Command::ZoomOut]);
                    let zoom = format!("{:.0}%", self.stage().view(self.front_slot()).zoom() * 100.0);
                    let size = egui::vec2(52.0, ui.spacing().interact_size.y);
                    self.add_command(
                        ui,
                        Command::ActualSize,
                        Button::new(zoom).frame_when_inactive(false).min_size(size),
                    );
                    self.tool_buttons(ui, &[Command::ZoomIn]);
                }
                self.tool_buttons(ui, &[Command::Fit]);
                self.background_menu(ui);
            });
        });
    }

    fn background_menu(&mut self, ui: &mut Ui) {
        let button = Button::new(RichText::new(glyph(Icon::PaintBucket)).size(15.0)).frame_when_inactive(false);
        let config = egui::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let menu = MenuButton::from_button(button.min_size(ui.spacing().interact_size)).config(config);
        let background = &mut self.stage.scene_mut().look.background;
        let (response, _) = menu.ui(ui, |ui| {
            for (name, color) in BACKGROUNDS {
                ui.selectable_value(background, color, name);
            }
            let own = background.unwrap_or(kineograph::Color::hex(0x808080));
            if let Some(color) = super::properties::color_field(ui, "Background colour", own) {
                *background = Some(color);
            }
        });
        response.accessible_name("Background").on_hover_text("Background  (B)");
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.pixel_readout(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let (text, color) = match (&self.notice, &self.files.opening) {
                        (_, Some(opening)) if opening.failure.is_none() => {
                            (format!("Opening {}…", opening.source.name()), TEXT)
                        }
                        (Some((notice, is_warning)), _) => (notice.clone(), if *is_warning { ACCENT } else { TEXT }),
                        _ => (self.summary(), DIM_TEXT),
                    };
                    ui.add(Label::new(RichText::new(legible(&text)).color(color).size(12.5)).truncate());
                });
            });
        });
    }

    /// What the window has to say, as one line for a screen reader.
    pub fn status(&self) -> String {
        let failure = self.files.opening.as_ref().and_then(|opening| opening.failure.as_ref()).map(|(_, words)| words);
        failure.or(self.notice.as_ref().map(|(notice, _)| notice)).cloned().unwrap_or_else(|| self.summary())
    }

    fn summary(&self) -> String {
        if self.has_failed() {
            return String::new();
        }
        if let Some(browser) = self.browser.as_ref().filter(|_| self.mode == Mode::Browse) {
            let selected = browser.selected.map(|index| format!("  ·  {}", browser.shown(index).name));
            return count_of(browser.count(), "item") + &selected.unwrap_or_default();
        }
        let Some((document, pane)) = self.document().zip(self.stage().pane(Slot::Main)) else { return String::new() };
        let size = pane.extent().size();
        let mut parts = vec![document.work.source.name(), format!("{}×{}", size.x, size.y)];
        parts.extend(pane.frame().map(|_| count_of(document.sheet().frames().len(), "frame")));
        parts.extend(document.work.is_unsaved().then(|| "not saved".to_owned()));
        parts.join("  ·  ")
    }
}

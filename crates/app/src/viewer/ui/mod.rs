//! The interface: where the panels go in a wide window, a small one and on a phone.

mod banners;
mod browser;
mod cell_images;
mod diagnostics;
mod dialogs;
mod guides;
mod help;
mod input;
mod legible;
mod lists;
mod menu;
mod pixel;
mod properties;
mod stage;
pub mod theme;
mod timeline;
mod tools;
mod welcome;
mod widgets;

use eframe::egui::{self, CentralPanel, Panel, Ui, ViewportCommand};

use self::cell_images::CellImages;
use self::pixel::PixelReader;
use self::tools::Drag;
use super::{Mode, Viewer};

/// From this width on, the clips have a column of their own.
const WIDE: f32 = 1000.0;
/// Below this width, the clips and the properties share a drawer under the timeline.
const NARROW: f32 = 640.0;
const PROPERTIES_WIDTH: f32 = 290.0;

/// A field that a command can put the keyboard in.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    ClipName,
    Rate,
    Duration,
    Marker(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Drawer {
    Clips,
    Properties,
}

/// What only the interface has to remember.
#[derive(Default)]
pub struct Panels {
    pub are_shown: bool,
    pub shows_help: bool,
    pub shows_diagnostics: bool,
    drawer: Option<Drawer>,
    focus: Option<Field>,
    wants_menu: bool,
    /// egui drops the focus on Esc before we see that key.
    had_focus: bool,
    clip_search: String,
    /// The clip and the level that the lists last scrolled to, and the cell that the timeline did.
    revealed_clip: Option<usize>,
    revealed_level: Option<usize>,
    revealed_cell: Option<(usize, usize)>,
    cell_images: CellImages,
    pixel: PixelReader,
    drag: Option<Drag>,
    /// The picture whose offer of a grid has been declined.
    declined_hint: Option<std::path::PathBuf>,
    title: String,
}

impl Panels {
    pub fn new(are_shown: bool) -> Self {
        Self { are_shown, ..Self::default() }
    }

    pub fn focus(&mut self, field: Field) {
        self.focus = Some(field);
        self.show_properties(true);
    }

    pub fn show_properties(&mut self, is_needed: bool) {
        self.drawer = is_needed.then_some(Drawer::Properties);
        self.are_shown |= is_needed;
    }

    fn takes_focus(&mut self, field: Field) -> bool {
        self.focus.take_if(|wanted| *wanted == field).is_some()
    }

    pub fn release_device(&mut self) {
        self.cell_images = CellImages::default();
        self.pixel = PixelReader::default();
        self.title.clear();
    }
}

fn is_narrow(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < NARROW
}

impl Viewer {
    /// Whether there is more to see than the stage.
    pub fn has_panels(&self) -> bool {
        self.panels.are_shown || !self.has_stage()
    }

    fn has_stage(&self) -> bool {
        self.files.open.is_some() && self.mode != Mode::Browse && !self.has_failed()
    }

    pub(super) fn has_failed(&self) -> bool {
        self.files.opening.as_ref().is_some_and(|opening| opening.failure.is_some())
    }

    pub(super) fn lay_out(&mut self, ui: &mut Ui) {
        theme::adapt(ui);
        let has_failed = self.has_failed();
        let has_stage = self.has_stage();
        if self.has_panels() {
            Panel::top("menu").frame(theme::bar()).show(ui, |ui| self.menu_bar(ui));
            Panel::bottom("status").frame(theme::bar()).show(ui, |ui| self.status_bar(ui));
            // Where there are side panels, a banner goes between them, so that it does not push them about.
            let is_narrow = is_narrow(ui);
            if is_narrow {
                self.banners(ui, has_stage);
            }
            if has_stage {
                self.editing_panels(ui);
            }
            if !is_narrow {
                self.banners(ui, has_stage);
            }
        }
        self.run_commands(ui.ctx());
        self.update_preview(self.patience());
        if has_stage {
            CentralPanel::no_frame().show(ui, |ui| self.stage_panel(ui));
        } else {
            self.stage_mut().arrange(&[]);
            CentralPanel::no_frame().show(ui, |ui| match self.mode {
                _ if has_failed => self.failure_page(ui),
                Mode::Browse => self.browser_page(ui),
                _ => self.welcome_page(ui),
            });
        }
        self.dialogs(ui.ctx());
    }

    /// The properties come first, so that a field has taken what was typed before a click selects something else.
    fn editing_panels(&mut self, ui: &mut Ui) {
        let size = ui.available_size();
        let properties = Panel::right("properties").frame(theme::panel()).resizable(false);
        let width = PROPERTIES_WIDTH + 4.0 * (ui.spacing().interact_size.x - 24.0);
        if is_narrow(ui) {
            self.drawer(ui);
        } else if size.x >= WIDE {
            properties.exact_size(width).show(ui, |ui| self.properties(ui));
            let clips = Panel::left("clips").frame(theme::panel()).default_size(200.0).size_range(140.0..=400.0);
            clips.show(ui, |ui| self.lists(ui));
        } else {
            properties.frame(egui::Frame::new()).exact_size(width).show(ui, |ui| {
                let below = Panel::bottom("properties below")
                    .frame(theme::panel())
                    .exact_size(size.y - self.lists_height(ui).min(size.y * 0.36));
                below.show(ui, |ui| self.properties(ui));
                CentralPanel::no_frame().frame(theme::panel()).show(ui, |ui| self.lists(ui));
            });
        }
        let is_still_map =
            self.playback().is_some_and(|playback| playback.sheet.map().is_some() && playback.is_single_image());
        let room = ui.available_height();
        if self.mode != Mode::Export && !is_still_map && room >= 200.0 {
            Panel::bottom("timeline").frame(theme::panel()).show(ui, |ui| self.timeline(ui, room));
        }
        if ui.available_height() > 120.0 {
            Panel::top("tools")
                .frame(theme::panel().inner_margin(egui::Margin::symmetric(6, 3)))
                .show(ui, |ui| self.tool_bar(ui));
        }
    }

    fn drawer(&mut self, ui: &mut Ui) {
        let height = ui.available_height() * 0.42;
        if let Some(drawer) = self.panels.drawer {
            Panel::bottom("drawer").frame(theme::panel()).exact_size(height).show(ui, |ui| match drawer {
                Drawer::Clips => self.lists(ui),
                Drawer::Properties => self.properties(ui),
            });
        }
        Panel::bottom("drawer tabs").frame(theme::bar()).show(ui, |ui| {
            ui.columns(2, |columns| {
                for (ui, (drawer, name)) in
                    columns.iter_mut().zip([(Drawer::Clips, "Clips"), (Drawer::Properties, "Properties")])
                {
                    let is_open = self.panels.drawer == Some(drawer);
                    let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
                    if ui.add_sized(size, egui::Button::new(name).selected(is_open)).clicked() {
                        self.panels.drawer = (!is_open).then_some(drawer);
                    }
                }
            });
        });
    }

    pub(super) fn end_frame(&mut self, interface: &egui::Context) {
        self.panels.had_focus = interface.memory(|memory| memory.focused().is_some()) || interface.any_popup_open();
        if !self.is_dragging {
            self.store_drafts();
        }
        let title = self.title();
        if title != self.panels.title {
            interface.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.panels.title = title;
        }
        if self.has_quit {
            self.close(interface);
        }
    }
}

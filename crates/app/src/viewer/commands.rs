//! What each command does, and when it can.

use eframe::egui::{self, ViewportCommand};
use kineograph::glam::Vec2;

use super::command_list::Command;
use super::document::{ClipEdit, Work};
use super::exporting::Order;
use super::host::Choice;
use super::selection::Tool;
use super::stage::{Playback, Slot};
use super::ui::Field;
use super::{Mode, Viewer};

impl Viewer {
    /// Whether it exists here at all. A page is closed as any page is.
    pub(super) fn offers(&self, command: Command) -> bool {
        !(self.host.is_page() && matches!(command, Command::Quit | Command::Close | Command::Reload))
    }

    pub(super) fn can(&self, command: Command) -> bool {
        use Command::*;
        let work = self.document().map(|document| &document.work);
        let is_shown = work.is_some() && self.mode != Mode::Browse;
        let can_edit = is_shown && self.can_edit_frames();
        let clip = self.playback().map_or("", Playback::name);
        match command {
            _ if !self.offers(command) => false,
            Open | OpenFolder | Quit | FullScreen | Help | Diagnostics => true,
            Reload => self.current_source().is_some() || self.browser.is_some(),
            Show(Mode::Browse) => self.current_source().is_some() || self.browser.is_some(),
            PreviousFile | NextFile => self.current_source().is_some() && self.mode != Mode::Browse,
            Show(Mode::Cut) => self.document().is_some_and(|document| document.sources().picture.is_some()),
            Show(_) | Save | Close => work.is_some(),
            Revert => is_shown && work.is_some_and(Work::is_unsaved),
            Undo => is_shown && work.is_some_and(|work| work.history.next_undo().is_some()),
            Redo => is_shown && work.is_some_and(|work| work.history.next_redo().is_some()),
            Export => is_shown && self.exporter.running.is_none(),
            ExportKept => self.can(Export) && work.is_some_and(|work| work.project.outputs().next().is_some()),
            AddClip => can_edit && (self.mode != Mode::Cut || self.selection.cells.cursor().is_some()),
            RenameClip => can_edit && clip != "all",
            RemoveClip => can_edit && work.is_some_and(|work| work.project.mentions_clip(clip)),
            RemoveBox => can_edit && self.shows_guides() && !self.boxes().is_empty(),
            EditRate | EditDuration | AddMarker | AddBox | AlignFeet(_) | Use(Tool::Pivot | Tool::Box) => can_edit,
            Difference => is_shown && self.is_comparing(),
            _ => is_shown,
        }
    }

    pub(super) fn is_on(&self, command: Command) -> bool {
        let look = &self.stage().look;
        match command {
            Command::Show(mode) => self.mode == mode && self.can(command),
            Command::Use(tool) => self.selection.tool == tool,
            Command::OnionSkins => look.onion_skins,
            Command::Guides => look.guides,
            Command::Pin => self.is_comparing(),
            Command::Difference => self.comparison.shows_difference,
            Command::Reverse => self.playback().is_some_and(|playback| playback.player.speed() < 0.0),
            Command::Loop => self.playback().is_some_and(|playback| playback.looping),
            _ => false,
        }
    }

    pub(super) fn shows_guides(&self) -> bool {
        self.stage().look.guides || matches!(self.selection.tool, Tool::Pivot | Tool::Box)
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        if mode == Mode::Browse
            && let Some(browser) = self.browser_mut()
        {
            // Files may have been saved since they were last in view.
            browser.refresh();
            browser.thumbnails = Default::default();
        }
        self.files.opening.take_if(|opening| opening.failure.is_some());
        self.mode = mode;
        self.panels.show_properties(mode != Mode::Animate);
    }

    pub(super) fn run_commands(&mut self, interface: &egui::Context) {
        for command in std::mem::take(&mut self.commands) {
            if self.can(command) {
                self.run(command, interface);
            }
            interface.request_repaint();
        }
    }

    fn run(&mut self, command: Command, interface: &egui::Context) {
        use Command::*;
        if matches!(
            command,
            EditDuration | AddMarker | AddBox | AlignFeet(_) | Use(_) | Pin | CompareWithFile | Difference
        ) || (self.mode == Mode::Export && matches!(command, AddClip | RenameClip | EditRate))
        {
            self.mode = Mode::Animate;
        }
        let history = self.document().map(|document| &document.work.history);
        match command {
            Open => self.choose(Choice::Files),
            OpenFolder => self.choose(Choice::Folder),
            PreviousFile => self.step_file(-1),
            NextFile => self.step_file(1),
            Reload if self.mode == Mode::Browse => self.set_mode(Mode::Browse),
            Reload => self.files.retry(),
            Save => self.save(false),
            Revert => self.change_work("Went back to what is saved", Work::revert),
            Export if self.mode == Mode::Export => self.start_export(Order::Form),
            Export => self.set_mode(Mode::Export),
            ExportKept => self.start_export(Order::Kept),
            Close => self.close_file(),
            Quit => self.quit(),
            Undo => self.change_work(
                &format!("Undid {}", history.and_then(|it| it.next_undo()).unwrap_or_default()),
                Work::undo,
            ),
            Redo => self.change_work(
                &format!("Redid {}", history.and_then(|it| it.next_redo()).unwrap_or_default()),
                Work::redo,
            ),
            AddClip => self.add_clip(),
            RenameClip => self.panels.focus(Field::ClipName),
            RemoveClip => self.edit_clip(ClipEdit::Remove),
            EditRate => self.panels.focus(Field::Rate),
            EditDuration => self.panels.focus(Field::Duration),
            AddMarker => self.add_marker(),
            AddBox => self.add_default_box(),
            RemoveBox => {
                if let Some((name, _)) = self.selected_box() {
                    self.set_box(&name, None);
                }
            }
            AlignFeet(reach) => self.align_feet(reach),
            Use(tool) => self.use_tool(tool),
            Show(mode) => self.set_mode(mode),
            Pin => self.toggle_reference(),
            CompareWithFile => self.choose(Choice::Reference),
            Difference => self.comparison.shows_difference ^= true,
            Panels => self.panels.are_shown ^= true,
            FullScreen => {
                let is_full = interface.input(|input| input.viewport().fullscreen.unwrap_or(false));
                interface.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
                self.host.toggle_full_screen();
            }
            Help => self.panels.shows_help ^= true,
            Diagnostics => self.panels.shows_diagnostics ^= true,
            ZoomIn | ZoomOut | Fit | ActualSize | Background | Filter | OnionSkins | Guides => {
                self.change_view(command);
            }
            Play | PreviousFrame | NextFrame | FirstFrame | LastFrame | Slower | Faster | Reverse | Loop
            | PreviousClip | NextClip => self.change_playback(command),
        }
    }

    fn step_file(&mut self, distance: isize) {
        if let Some(browser) = self.browser_mut() {
            browser.step(distance);
        }
    }

    fn close_file(&mut self) {
        // What is in view is then the file that could not be opened.
        if self.files.opening.take_if(|opening| opening.failure.is_some()).is_some() {
            return;
        }
        if let Some(work) = self.document().map(|document| &document.work).filter(|work| work.is_unsaved()) {
            self.tell(&format!("Your edits to {} are kept, and come back when you open it", work.source.name()));
        }
        self.files.close();
        self.mode = if self.browser.is_some() { Mode::Browse } else { Mode::Animate };
    }

    fn use_tool(&mut self, tool: Tool) {
        self.selection.tool = tool;
        if tool != Tool::Pan {
            self.control(|playback| playback.player.pause());
        }
        if let Some(pane) = self.stage().pane(Slot::Main).filter(|_| tool == Tool::Probe) {
            self.selection.probe = pane.extent().center().floor();
        }
    }

    /// The pane that the zoom keys act on.
    pub(super) fn front_slot(&self) -> Slot {
        match self.mode {
            Mode::Cut => Slot::Picture,
            Mode::Export if self.stage().pane(Slot::Preview).is_some() => Slot::Preview,
            _ => Slot::Main,
        }
    }

    /// The pane that the playback keys act on.
    pub(super) fn played_slot(&self) -> Slot {
        if self.front_slot() == Slot::Preview { Slot::Preview } else { Slot::Main }
    }

    fn change_view(&mut self, command: Command) {
        let slot = self.front_slot();
        let stage = self.stage.scene_mut();
        match command {
            Command::ZoomIn => stage.view_mut(slot).zoom_by(1.0, Vec2::ZERO),
            Command::ZoomOut => stage.view_mut(slot).zoom_by(-1.0, Vec2::ZERO),
            Command::Fit => stage.view_mut(slot).set_zoom(None),
            Command::ActualSize => stage.view_mut(slot).set_zoom(Some(1.0)),
            Command::Background => stage.look.next_background(),
            Command::OnionSkins => stage.look.onion_skins ^= true,
            Command::Guides => stage.look.guides ^= true,
            _ => {
                stage.look.filter = stage.look.filter.next();
                let message = format!("Texture filter: {}", stage.look.filter.name());
                self.tell(&message);
            }
        }
    }

    fn change_playback(&mut self, command: Command) {
        self.selection.anchor = None;
        let is_about_clips = matches!(command, Command::PreviousClip | Command::NextClip);
        let map = self.document().and_then(|document| document.sheet().map()).filter(|_| is_about_clips);
        if let Some(level) = map.and_then(|map| map.levels.iter().position(|level| level.is_current)) {
            return self.choose_level(level.saturating_add_signed(if command == Command::NextClip { 1 } else { -1 }));
        }
        let slot = if is_about_clips { Slot::Main } else { self.played_slot() };
        self.stage_mut().control(slot, |playback| match command {
            Command::PreviousFrame => playback.step(-1),
            Command::NextFrame => playback.step(1),
            Command::FirstFrame => playback.scrub(0.0),
            Command::LastFrame => playback.scrub(1.0),
            Command::Slower => playback.change_speed(false),
            Command::Faster => playback.change_speed(true),
            Command::Reverse => playback.reverse(),
            Command::Loop => playback.toggle_loop(),
            Command::PreviousClip => playback.select_neighbour(-1),
            Command::NextClip => playback.select_neighbour(1),
            _ => playback.toggle_pause(),
        });
    }
}

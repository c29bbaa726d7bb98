//! The lists of clips, of an LDtk project's levels, and of layers.

use eframe::egui::{self, Button, RichText, Ui, vec2};
use kineograph::sheet::SourceLayer;
use lucide_icons::Icon;

use super::legible::legible;
use super::theme::DIM_TEXT;
use super::widgets::{self, glyph, heading, note};
use crate::text::{matches_search, printable};
use crate::viewer::document::Edit;
use crate::viewer::{Command, Viewer};

/// A shorter list needs no search.
const MIN_CLIPS_TO_SEARCH: usize = 12;

fn list_row<'a>(ui: &Ui, atoms: impl egui::IntoAtoms<'a>, is_selected: bool) -> Button<'a> {
    Button::selectable(is_selected, atoms).truncate().min_size(vec2(ui.available_width(), ui.spacing().interact_size.y))
}

/// Adds rows of one height, and lays out only those that are in view. `reveal` scrolls to one.
fn long_list(ui: &mut Ui, count: usize, reveal: Option<usize>, mut add_row: impl FnMut(&mut Ui, usize)) {
    let pitch = ui.spacing().interact_size.y + 1.0;
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), pitch * count as f32));
    let area = |index: usize| {
        egui::Rect::from_min_size(whole.min + vec2(0.0, pitch * index as f32), vec2(whole.width(), pitch - 1.0))
    };
    if let Some(index) = reveal {
        ui.scroll_to_rect(area(index), None);
    }
    // One more on each side, so that Tab can reach it.
    let first = ((ui.clip_rect().top() - whole.top()) / pitch - 1.0) as usize;
    let end = ((ui.clip_rect().bottom() - whole.top()) / pitch + 2.0) as usize;
    let list = ui.next_auto_id();
    for index in first..end.min(count) {
        add_row(&mut ui.new_child(egui::UiBuilder::new().scope_id(list.with(index)).max_rect(area(index))), index);
    }
}

impl Viewer {
    /// The height that would show them all.
    pub(super) fn lists_height(&self, ui: &Ui) -> f32 {
        let Some(playback) = self.playback() else { return 0.0 };
        let levels = playback.sheet.map().map_or(0, |map| map.levels.len());
        let layers = playback.sheet.layers().len();
        let rows = playback.clips.len().max(2) + levels + layers + 2 * usize::from(layers > 0);
        (rows + 2) as f32 * (ui.spacing().interact_size.y + 1.0)
    }

    pub(super) fn lists(&mut self, ui: &mut Ui) {
        widgets::scrolling(ui, "lists", |ui| {
            let map = self.playback().and_then(|playback| playback.sheet.map());
            match map.map(|map| map.levels.is_empty()) {
                None => self.clip_list(ui),
                Some(true) => {}
                // The layers would be lost below the levels, so they are among the properties.
                Some(false) => return self.level_list(ui),
            }
            self.layer_list(ui);
        });
    }

    fn clip_list(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Clips").color(egui::Color32::WHITE).size(14.5));
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_space((ui.available_width() - 2.0 * (ui.spacing().interact_size.x.max(29.0) + 2.0)).max(0.0));
            self.tool_buttons(ui, &[Command::AddClip, Command::RemoveClip]);
        });
        let Some(playback) = self.stage.scene().pane(crate::viewer::stage::Slot::Main).map(|pane| &pane.playback)
        else {
            return;
        };
        let search = &mut self.panels.clip_search;
        if playback.clips.len() < MIN_CLIPS_TO_SEARCH {
            search.clear();
        } else {
            ui.add(widgets::text_field(ui, search, ui.available_width()).hint_text("Search"))
                .accessible_name("Search the clips");
        }
        let listed: Vec<usize> =
            (0..playback.clips.len()).filter(|&clip| matches_search(&playback.clips[clip].name, search)).collect();
        if listed.is_empty() {
            note(ui, "No clip has that in its name.");
        }
        let has_moved = self.panels.revealed_clip.replace(playback.clip) != Some(playback.clip);
        let reveal = listed.binary_search(&playback.clip).ok().filter(|_| has_moved);
        let mut clicked = None;
        long_list(ui, listed.len(), reveal, |ui, index| {
            let animation = &playback.clips[listed[index]];
            let name = printable(&animation.name);
            let count = RichText::new(animation.clip.frames().len().to_string()).color(DIM_TEXT).size(12.5);
            let row = list_row(ui, legible(&name), listed[index] == playback.clip).right_text(count);
            let row = ui.add(row).accessible_name(format!("Clip {name}"));
            if row.clicked() {
                clicked = Some(listed[index]);
            }
            if name.chars().count() > 16 {
                row.on_hover_text(legible(&name));
            }
        });
        if let Some(clip) = clicked {
            self.control(|playback| playback.select(clip));
        }
    }

    fn level_list(&mut self, ui: &mut Ui) {
        let map = self.document().and_then(|document| document.sheet().map());
        let Some(map) = map.filter(|map| !map.levels.is_empty()) else { return };
        heading(ui, "Levels");
        let names = crate::content::map::level_names(map);
        let current = map.levels.iter().position(|level| level.is_current);
        let has_moved = std::mem::replace(&mut self.panels.revealed_level, current) != current;
        let mut clicked = None;
        long_list(ui, names.len(), current.filter(|_| has_moved), |ui, index| {
            let row = list_row(ui, legible(&names[index]), Some(index) == current).right_text("");
            if ui.add(row).accessible_name(format!("Level {}", printable(&names[index]))).clicked() {
                clicked = Some(index);
            }
        });
        if let Some(index) = clicked {
            self.choose_level(index);
        }
    }

    /// The top layer comes first, as in the editor. Toggling a group toggles every layer in it.
    pub(super) fn layer_list(&mut self, ui: &mut Ui) {
        let Some(open) = self.files.open.as_ref().filter(|open| !open.document.sheet().layers().is_empty()) else {
            return;
        };
        heading(ui, "Layers");
        let tree = LayerTree(open.document.sheet().layers());
        let rows = tree.rows();
        let mut edit = None;
        long_list(ui, rows.len(), None, |ui, index| {
            let LayerRow { layer, depth, name } = rows[index];
            let is_on = tree.leaves(layer).any(|leaf| tree.0[leaf].is_shown);
            let color = if is_on { super::theme::TEXT } else { DIM_TEXT };
            let icon =
                RichText::new("    ".repeat(depth) + &glyph(if is_on { Icon::Eye } else { Icon::EyeOff })).color(color);
            let row = list_row(ui, (icon, RichText::new(legible(name)).color(color)), false).right_text("");
            // Until the last change has been read, the list does not say what is shown.
            if ui.add(row).accessible_name(format!("Layer {}", printable(name))).clicked() && !open.is_busy() {
                edit = Some(tree.showing(layer, !is_on));
            }
        });
        if let Some(edit) = edit {
            self.edit(edit);
        }
    }
}

/// A file has each group before its layers, and the bottom layer first.
struct LayerTree<'a>(&'a [SourceLayer]);

#[derive(Clone, Copy)]
struct LayerRow<'a> {
    layer: usize,
    depth: usize,
    name: &'a str,
}

impl<'a> LayerTree<'a> {
    fn is_within(&self, inner: usize, group: usize) -> bool {
        self.0
            .get(inner)
            .and_then(|inner| inner.name.strip_prefix(&self.0[group].name))
            .is_some_and(|rest| rest.starts_with('/'))
    }

    fn is_leaf(&self, layer: usize) -> bool {
        !self.is_within(layer + 1, layer)
    }

    fn leaves(&self, layer: usize) -> impl Iterator<Item = usize> {
        (layer..)
            .take_while(move |&inner| inner == layer || self.is_within(inner, layer))
            .filter(|&inner| self.is_leaf(inner))
    }

    fn rows(&self) -> Vec<LayerRow<'a>> {
        let mut rows = Vec::new();
        let mut groups: Vec<usize> = Vec::new();
        for (layer, entry) in self.0.iter().enumerate() {
            groups.retain(|&group| self.is_within(layer, group));
            let name = &entry.name[groups.last().map_or(0, |&group| self.0[group].name.len() + 1)..];
            let row = LayerRow { layer, depth: groups.len(), name };
            groups.push(layer);
            rows.push((groups.iter().map(|group| self.0.len() - group).collect::<Vec<_>>(), row));
        }
        rows.sort_by(|one, other| one.0.cmp(&other.0));
        rows.into_iter().map(|(_, row)| row).collect()
    }

    fn showing(&self, layer: usize, is_shown: bool) -> Edit {
        let changed: Vec<usize> = self.leaves(layer).collect();
        let will_show = |leaf: &usize| if changed.contains(leaf) { is_shown } else { self.0[*leaf].is_shown };
        let (shown, hidden): (Vec<usize>, Vec<usize>) =
            (0..self.0.len()).filter(|&leaf| self.is_leaf(leaf)).partition(will_show);
        let paths = |leaves: Vec<usize>| leaves.into_iter().map(|leaf| format!("/{}", self.0[leaf].name)).collect();
        // No `shown` layers means the file's visible ones, so to show none, all are listed as hidden.
        let hidden = if shown.is_empty() { hidden } else { Vec::new() };
        Edit::Layers { shown: paths(shown), hidden: paths(hidden) }
    }
}

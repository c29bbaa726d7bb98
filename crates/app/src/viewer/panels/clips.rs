//! The lists of clips and of layers.

use kineograph::glam::vec2;
use kineograph::{Color, Rect};

use crate::viewer::stage::Workspace;
use crate::viewer::text::matches_search;
use crate::viewer::ui::style::{DIM_TEXT, PANEL, ROW_HEIGHT};
use crate::viewer::ui::{Edge, Ui};

/// A shorter list needs no search.
const MIN_CLIPS_TO_SEARCH: usize = 8;

#[derive(Default)]
pub struct ClipList {
    search: String,
    /// The clip that the list last scrolled to.
    revealed: usize,
}

impl ClipList {
    pub fn lay_out(&mut self, ui: &mut Ui, mut area: Rect, workspace: &mut Workspace) {
        let clips = &workspace.main.document.clips;
        let selected = workspace.main.playback.clip;
        if clips.len() < MIN_CLIPS_TO_SEARCH {
            self.search.clear();
        } else {
            ui.bar("clip search", Edge::Top, &mut area, 0.5, |ui| {
                ui.field("Search the clips", &mut self.search, ui.width());
            });
        }
        let listed: Vec<usize> =
            (0..clips.len()).filter(|&clip| matches_search(&clips[clip].name, &self.search)).collect();
        let has_moved = std::mem::replace(&mut self.revealed, selected) != selected;
        let mut clicked = None;
        ui.panel("clips", area, |ui| {
            if listed.is_empty() {
                ui.paragraph("No clip has that in its name.", DIM_TEXT);
            }
            let reveal = listed.binary_search(&selected).ok().filter(|_| has_moved);
            for (position, mut row) in ui.cells(listed.len(), vec2(ui.width(), ROW_HEIGHT), reveal) {
                let clip = listed[position];
                if ui.choice(row, clip == selected, PANEL) && clicked.is_none() {
                    clicked = Some(clip);
                }
                let count = clips[clip].clip.frames().len().to_string();
                ui.text_in(Edge::Right.cut(&mut row, Ui::width_of(&count)), &count, DIM_TEXT);
                ui.text_in(row, &clips[clip].name, Color::WHITE);
            }
        });
        if let Some(clip) = clicked {
            workspace.control(|playback, document| playback.select(document, clip));
        }
    }
}

/// The top layer comes first, as in the editor. Toggling a group toggles every layer in it.
pub fn layers(ui: &mut Ui, workspace: &mut Workspace) {
    let sheet = &workspace.main.document.sheet;
    let paths: Vec<String> = sheet.layers().iter().map(|layer| layer.name.clone()).collect();
    let mut are_on: Vec<bool> = sheet.layers().iter().map(|layer| layer.is_shown).collect();
    let is_within =
        |inner: usize, group: usize| paths[inner].strip_prefix(&paths[group]).is_some_and(|rest| rest.starts_with('/'));
    let end_of = |group: usize| (group + 1..paths.len()).find(|&inner| !is_within(inner, group)).unwrap_or(paths.len());
    let is_leaf = |layer: &usize| end_of(*layer) == layer + 1;
    // The file has each group before its layers, and the bottom layer first.
    let mut rows = Vec::<(Vec<usize>, &str)>::new();
    let mut groups = Vec::new();
    for (layer, path) in paths.iter().enumerate() {
        groups.retain(|&group| is_within(layer, group));
        let name = &path[groups.last().map_or(0, |&group| paths[group].len() + 1)..];
        groups.push(layer);
        rows.push((groups.iter().map(|group| paths.len() - group).collect(), name));
    }
    let mut order: Vec<usize> = (0..paths.len()).collect();
    order.sort_by_key(|&layer| &rows[layer].0);
    for (position, row) in ui.cells(order.len(), vec2(ui.width(), ROW_HEIGHT), None) {
        let layer = order[position];
        let (nesting, name) = &rows[order[position]];
        let leaves: Vec<usize> = (layer..end_of(layer)).filter(is_leaf).collect();
        let is_on = leaves.iter().any(|&leaf| are_on[leaf]);
        if ui.choice(row, false, PANEL) {
            for &leaf in &leaves {
                are_on[leaf] = !is_on;
            }
            let rooted = |wanted: bool| {
                let leaves = (0..paths.len()).filter(is_leaf).filter(|&leaf| are_on[leaf] == wanted);
                leaves.map(|leaf| format!("/{}", paths[leaf])).collect::<Vec<_>>()
            };
            // An empty `layers` means the file's visible layers, so to show none, list them all as hidden.
            let shown = rooted(true);
            let hidden = rooted(false);
            let hidden = if shown.is_empty() { hidden } else { Vec::new() };
            workspace.edit(|source| {
                source.import.layers = shown;
                source.import.hidden_layers = hidden;
            });
        }
        let indent = "  ".repeat(nesting.len() - 1);
        let mark = if is_on { '■' } else { '□' };
        ui.text_in(row, &format!("{indent}{mark} {name}"), if is_on { Color::WHITE } else { DIM_TEXT });
    }
}

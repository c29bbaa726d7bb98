//! The bars above and below the stage.

use kineograph::glam::{UVec2, Vec2};
use kineograph::{Color, Context, Key, Rect};

use super::timeline;
use crate::viewer::content::Cutting;
use crate::viewer::stage::{Pane, Workspace};
use crate::viewer::text::{frame_rate, play_mode, rounded_ms};
use crate::viewer::ui::style::{ACCENT, DIM_TEXT, ERROR_TEXT, GAP, PANEL, ROW_HEIGHT};
use crate::viewer::ui::{Edge, Ui};

pub fn file_buttons(ui: &mut Ui) {
    ui.key("Files", Key::Tab, false);
    ui.key("▲", Key::PageUp, false);
    ui.key("▼", Key::PageDown, false);
}

pub fn title(ui: &mut Ui, workspace: &Workspace, cx: &Context) {
    let name = workspace.main.document.source.name();
    let rate = frame_rate(cx.status()).to_string();
    let has_room = ui.room() > Ui::width_of(&name) + Ui::width_of(&rate);
    ui.label(&format!(" {name}"), if has_room { Ui::width_of(&rate) } else { 0.0 }, Color::WHITE);
    if has_room {
        ui.label(&rate, 0.0, DIM_TEXT);
    }
}

pub fn transport(ui: &mut Ui, workspace: &mut Workspace) {
    let Pane { playback, document, skeleton, map, .. } = &workspace.main;
    let player = &playback.player;
    let clip = playback.player.clip();
    ui.key("◀", Key::Left, false);
    ui.key(if player.is_paused() || player.is_finished() { "Play " } else { "Pause" }, Key::Space, false);
    ui.key("▶", Key::Right, false);
    let (size, name) = match (skeleton, map) {
        (None, None) => {
            let frame = &document.sheet.frames()[player.frame()];
            (frame.image.dimensions().into(), &*frame.name)
        }
        _ => (workspace.main.size().as_uvec2(), ""),
    };
    let UVec2 { x, y } = size;
    let count = clip.frames().len().to_string();
    let status = if playback.is_single_image() {
        format!(" a still image  {x}x{y}  {name}")
    } else {
        let time = playback.time().as_secs_f64();
        let cycle = playback.cycle().as_secs_f64();
        let number = player.index() + 1;
        let digits = count.len();
        let length = rounded_ms(clip.durations()[player.index()]);
        let speed = if player.speed() == 1.0 { String::new() } else { format!(" at {}x", player.speed()) };
        let mode = format!("{}: {}{speed}", playback.name, play_mode(clip));
        format!(" frame {number:digits$} of {count}  {time:.2}/{cycle:.2} s  {mode}  {x}x{y}  {length} ms  {name}")
    };
    ui.label(&status, 0.0, Color::WHITE);
    if let Some(fraction) = timeline::timeline(ui, &workspace.main) {
        workspace.control(|playback, _| playback.scrub(fraction));
    }
}

pub fn error(ui: &mut Ui, workspace: &Workspace) {
    let kept = if workspace.has_opened { "Showing the last good picture. " } else { "" };
    if let Some(error) = &workspace.error {
        ui.paragraph(&format!("{kept}{error}"), ERROR_TEXT);
    }
}

/// Returns whether the user accepted the suggested grid.
pub fn notices(ui: &mut Ui, workspace: &mut Workspace) -> bool {
    let Pane { document, opening, .. } = &workspace.main;
    if let Some(opening) = opening.as_ref().filter(|opening| !opening.is_edit) {
        ui.paragraph(&format!("Opening {}", opening.source.name()), ACCENT);
        return false;
    }
    error(ui, workspace);
    for warning in &document.warnings {
        ui.paragraph(warning, ACCENT);
    }
    let Some(hint) = &document.grid_hint else { return false };
    let is_accepted = ui.button("Cut it into frames");
    ui.label(&format!(" {hint}"), 0.0, ACCENT);
    if is_accepted {
        workspace.edit(|source| source.cutting = Some(Cutting::Detect(None)));
    }
    is_accepted
}

pub fn pane_labels(ui: &mut Ui, workspace: &Workspace) {
    let Some(reference) = &workspace.reference else { return };
    for (pane, role) in [(reference, "pinned"), (&workspace.main, "open")] {
        let index = pane.playback.player.index() + 1;
        let count = pane.playback.player.clip().frames().len();
        let text = format!("{role} {index}/{count}  {}  {}", pane.playback.name, pane.document.source.name());
        let size = Vec2::new(Ui::width_of(&text).min(pane.area.size().x - 2.0 * GAP), ROW_HEIGHT);
        ui.fill(Rect::at(pane.area.min + GAP, size), PANEL.with_alpha(0.8));
        ui.text_in(Rect::at(pane.area.min + GAP, size), &text, Color::WHITE);
    }
    ui.fill(Edge::Right.cut(&mut { reference.area }, 2.0), PANEL);
}

//! The question before quitting, when that would lose work.

use std::path::Path;

use kineograph::{Key, Rect};

use super::ui::style::ACCENT;
use super::ui::{Edge, Ui};

/// The keys that answer the question. Clicking a button taps its key.
pub const STAY: Key = Key::Escape;
pub const QUIT: Key = Key::Q;

/// Takes a bar off the top of `area`. `writing` is an export that is under way, and `unsaved` names edited files.
pub fn ask(ui: &mut Ui, area: &mut Rect, writing: Option<&Path>, unsaved: &[String]) {
    let mut sentences = Vec::new();
    if let Some(path) = writing {
        let name = path.file_name().unwrap_or_default().display();
        sentences.push(format!("Waiting for {name} to be written."));
    }
    if !unsaved.is_empty() {
        sentences.push(format!("Quitting loses your edits to {}, unless you export them.", unsaved.join(", ")));
    }
    ui.bar("quitting", Edge::Top, area, 0.5, |ui| {
        ui.key("Stay (Esc)", STAY, false);
        ui.key("Quit anyway (Q)", QUIT, false);
        ui.paragraph(&sentences.join(" "), ACCENT);
    });
}

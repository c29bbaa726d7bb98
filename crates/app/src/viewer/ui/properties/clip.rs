//! The selected clip: its name, its rate and how it plays.

use eframe::egui::Ui;
use kineograph::Repeat;
use kineograph::anim::Direction;

use crate::text::{count_of, play_mode};
use crate::viewer::Viewer;
use crate::viewer::document::ClipEdit;
use crate::viewer::ui::Field;
use crate::viewer::ui::widgets::{Name, Number, choice, drop_down, heading, note, row};

const USUAL_NAMES: [&str; 10] = ["idle", "walk", "run", "jump", "fall", "attack", "hurt", "die", "climb", "cast"];
const DIRECTIONS: [(Direction, &str); 4] = [
    (Direction::Forward, "Forward"),
    (Direction::Reverse, "Reverse"),
    (Direction::PingPong, "Ping-pong"),
    (Direction::PingPongReverse, "Ping-pong, reversed"),
];

impl Viewer {
    pub(super) fn clip_section(&mut self, ui: &mut Ui) {
        let Some((document, playback)) = self.document().zip(self.playback()) else { return };
        let name = playback.name().to_owned();
        let clip = playback.animation().clip.clone();
        let rate = document.project().rate(&name).unwrap_or_else(|| playback.rate());
        if let Some(map) = playback.sheet.map() {
            heading(ui, "Map");
            note(
                ui,
                &format!(
                    "{}, with {} to draw from.",
                    count_of(map.layers.len(), "layer"),
                    count_of(map.tiles().len(), "tile")
                ),
            );
            return note(ui, "Its layers can be switched on and off, and Guides shows its objects.");
        }
        if !playback.has_frames() {
            heading(ui, &name);
            note(ui, &format!("{} at {rate} fps, {}.", count_of(clip.frames().len(), "frame"), play_mode(&clip)));
            return note(
                ui,
                "A skeleton's motion is edited where it was made. Export draws it into frames, which can be edited here.",
            );
        }
        heading(ui, "Clip");
        let mut edits = Vec::new();
        let takes_focus = self.panels.takes_focus(Field::ClipName);
        row(ui, "Name", |ui| {
            let field =
                Name { label: "Clip name", current: &name, usual: &USUAL_NAMES, takes_focus, buttons_after: 0.0 };
            edits.extend(ui.add_enabled_ui(name != "all", |ui| field.show(ui)).inner.map(ClipEdit::Rename));
        });
        let takes_focus = self.panels.takes_focus(Field::Rate);
        row(ui, "Rate", |ui| {
            let field =
                Number::new("Rate", rate, 0.0..=1000.0).decimals(2).unit(" fps").live().takes_focus(takes_focus);
            edits.extend(field.show(ui).map(ClipEdit::Rate));
        });
        row(ui, "Plays", |ui| {
            let times = if let Repeat::Times(times) = clip.repeat() { times } else { 0 };
            let chosen = choice(ui, "Plays", times.min(2), &[(0, "Loop"), (1, "Once"), (2, "Times")]);
            edits.extend(
                chosen.map(|times| ClipEdit::Repeat(if times == 0 { Repeat::Forever } else { Repeat::Times(times) })),
            );
        });
        if let Repeat::Times(times @ 2..) = clip.repeat() {
            let times = row(ui, "Times", |ui| Number::new("Times", times, 2.0..=65_535.0).whole(ui));
            edits.extend(times.map(|times| ClipEdit::Repeat(Repeat::Times(times))));
        }
        edits.extend(
            row(ui, "Direction", |ui| drop_down(ui, "Direction", clip.direction(), &DIRECTIONS))
                .map(ClipEdit::Direction),
        );
        for edit in edits {
            self.edit_clip(edit);
        }
    }
}

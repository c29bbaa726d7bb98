//! The panels of timing, of the view, and of help.

use std::time::Duration;

use kineograph::{Color, Context, Key, Timing};

use crate::viewer::stage::{BACKGROUNDS, Workspace};
use crate::viewer::text::pacing;
use crate::viewer::ui::Ui;
use crate::viewer::ui::style::{ACCENT, DIM_TEXT};

const DURATION: &str = "Frame ms";
const KEYS: &[(&str, &str)] = &[
    ("Space", "pause or play"),
    ("Left, Right", "step a frame"),
    ("Home, End", "the first and the last frame"),
    ("[, ]", "slower, faster"),
    ("R, Enter", "reverse, loop"),
    ("Up, Down", "choose a clip"),
    ("Page Up, Page Down", "the previous and the next file"),
    #[cfg(not(target_arch = "wasm32"))]
    ("Tab", "all the files of the folder"),
    ("-, +, the wheel", "zoom; 0 fits, 1 is true size"),
    ("A drag", "pan, or scrub on the timeline"),
    ("B, F", "background, filter"),
    ("N, P", "onion skins, guides"),
    ("S", "pin a version to compare with"),
    ("G, T, E, H", "grid, timing, export, help"),
    ("V, C, L, K", "vsync, cap, more and less lag"),
    ("O", "hide the panels"),
    if cfg!(target_arch = "wasm32") { ("F11", "full screen") } else { ("F11, Esc", "full screen, quit") },
    ("Drop a file or a folder", "open it"),
    #[cfg(not(target_arch = "wasm32"))]
    ("Save a file", "see it reload"),
];

pub fn timing(ui: &mut Ui, workspace: &mut Workspace) {
    let playback = &workspace.main.playback;
    let source = workspace.main.source();
    let player = &playback.player;
    let clip = playback.player.clip();
    ui.key("Slower", Key::BracketLeft, false);
    ui.key("Faster", Key::BracketRight, false);
    ui.label(&format!(" {}x", player.speed().abs()), 0.0, Color::WHITE);
    ui.key("Reverse", Key::R, player.speed() < 0.0);
    ui.key("Loop", Key::Enter, playback.looping);

    let frame = player.frame();
    let count = clip.frames().len();
    let is_retimed = source.timing.is_some() || !source.durations.is_empty();
    let rate = ui.number(
        "All, in fps",
        count as f64 / clip.durations().iter().sum::<Duration>().as_secs_f64(),
        1.0,
        0.01..=1000.0,
    );
    let mut milliseconds = None;
    // A motion's frames are not the sheet's.
    if playback.motion.is_none() && workspace.main.map.is_none() {
        let duration = source.durations.get(&frame).unwrap_or(&clip.durations()[player.index()]);
        milliseconds = ui.number(DURATION, duration.as_nanos() as f64 / 1e6, 10.0, 1.0..=600_000.0);
        let number = player.index() + 1;
        ui.paragraph(&format!("That is frame {number} of {count}. Click another on the timeline."), DIM_TEXT);
    }
    let is_playing = !player.is_paused();
    if is_playing && (milliseconds.is_some() || ui.has_focus(DURATION)) {
        workspace.control(|playback, _| playback.player.pause());
    }
    if let Some(milliseconds) = milliseconds {
        workspace.edit(|source| {
            source.durations.insert(frame, Duration::from_nanos((milliseconds * 1e6).round() as u64));
        });
    }
    if is_retimed {
        ui.paragraph("The file is not changed. An export keeps this timing.", DIM_TEXT);
    }
    if rate.is_some() || (is_retimed && ui.button("Reset timing")) {
        workspace.edit(|source| {
            source.timing = rate.map(Timing::Rate);
            source.durations.clear();
        });
    }
}

pub fn view(ui: &mut Ui, workspace: &mut Workspace, cx: &Context) {
    let viewport = &mut workspace.viewport;
    for (text, key) in [("-", Key::Minus), ("+", Key::Equal), ("Fit", Key::Digit0), ("1:1", Key::Digit1)] {
        ui.key(text, key, false);
    }
    ui.label(&format!(" {:.0}%", viewport.zoom() * 100.0), 0.0, Color::WHITE);
    ui.key(&format!("Filter: {:?}", viewport.filter()), Key::F, false);
    ui.end_row();
    ui.key("Onion skins", Key::N, viewport.onion_skins);
    ui.key("Guides", Key::P, viewport.guides);
    ui.paragraph("Background", DIM_TEXT);
    for (name, color) in BACKGROUNDS {
        if ui.toggle(name, viewport.background == color) {
            viewport.background = color;
        }
    }
    if ui.field("RRGGBB", &mut viewport.typed_background, Ui::width_of("#RRGGBB")) {
        let digits = Some(viewport.typed_background.trim_start_matches('#')).filter(|digits| digits.len() == 6);
        let typed = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        viewport.background = typed.map(Color::hex).or(viewport.background);
    }
    ui.paragraph("Pin this version, and then open, change or save another to play it alongside.", DIM_TEXT);
    ui.key("Pin to compare", Key::S, workspace.reference.is_some());
    ui.paragraph(&pacing(cx.status()).to_string(), DIM_TEXT);
    ui.key("Vsync", Key::V, cx.pacing.vsync);
    ui.key("Cap", Key::C, cx.pacing.fps_cap > 0.0);
    ui.key("More lag", Key::L, false);
    ui.key("Less lag", Key::K, false);
    ui.key("Full screen", Key::F11, cx.fullscreen);
}

pub fn help(ui: &mut Ui, cx: &Context) {
    for (keys, meaning) in KEYS {
        ui.end_row();
        ui.label(keys, ui.width() - Ui::width_of(keys), ACCENT);
        if Ui::width_of(meaning) > ui.room() {
            ui.paragraph(&format!("  {meaning}"), Color::WHITE);
        } else {
            ui.label(meaning, 0.0, Color::WHITE);
        }
    }
    ui.paragraph(&cx.status().adapter, DIM_TEXT);
}

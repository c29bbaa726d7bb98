//! Exports what is on screen. It never replaces a file without asking.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::error::Remedy;
use kineograph::formats::JsonFormat;
use kineograph::{Color, Context, Error, Export};

use crate::viewer::content::{ExportJob, Source};
use crate::viewer::host::Host;
use crate::viewer::stage::{Pane, Workspace};
use crate::viewer::ui::Ui;
use crate::viewer::ui::style::{ACCENT, DIM_TEXT, ERROR_TEXT};
use kineograph_demos::task::Task;

const IS_PAGE: bool = cfg!(target_arch = "wasm32");

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Animation,
    Video,
    /// A folder of numbered images.
    Frames,
    Strip,
    Packed,
}

impl Family {
    /// Animations and videos get the preview's background, speed and looping. The other families are game assets.
    fn is_for_watching(self) -> bool {
        matches!(self, Self::Animation | Self::Video)
    }

    fn is_offered(self) -> bool {
        !(IS_PAGE && matches!(self, Self::Video | Self::Frames))
    }
}

/// Each format's button, and the ending of its files.
const FORMATS: [(&str, &str, Family); 11] = [
    ("GIF", ".gif", Family::Animation),
    ("WebP", ".webp", Family::Animation),
    ("APNG", ".apng", Family::Animation),
    ("MP4", ".mp4", Family::Video),
    ("WebM", ".webm", Family::Video),
    ("PNGs", "/", Family::Frames),
    ("PNG strip", ".png", Family::Strip),
    ("Aseprite", ".json", Family::Packed),
    ("TexturePacker", ".json", Family::Packed),
    ("libGDX", ".atlas", Family::Packed),
    ("Godot", ".tres", Family::Packed),
];

#[derive(Default)]
enum State {
    #[default]
    Ready,
    Writing(PathBuf, Task<Vec<String>>),
    /// Asking whether to replace this file.
    Asking(PathBuf),
    Written(PathBuf, Vec<String>),
    Failed(String),
}

#[derive(Default)]
pub struct ExportPanel {
    format: usize,
    options: Export,
    is_one_clip: bool,
    /// The files and the clip that the name and the range were set for.
    subject: (Vec<PathBuf>, String, usize),
    name: String,
    /// The first and the last frame, from 1.
    range: [u32; 2],
    /// The source of the last export, if that left out no frame and no clip.
    whole_source: Option<Source>,
    state: State,
}

impl ExportPanel {
    /// Takes the result of an export that has finished. It waits up to `patience` for one.
    pub fn poll(&mut self, patience: Duration, workspace: &mut Workspace) {
        let State::Writing(path, task) = &self.state else { return };
        self.state = match task.outcome(patience) {
            None => return,
            Some(Ok(warnings)) => {
                if let Some(source) = &self.whole_source {
                    workspace.visits.mark_saved(source);
                }
                State::Written(path.clone(), warnings)
            }
            Some(Err(error)) if error.remedy() == Some(Remedy::Replace) => {
                State::Asking(error.path().unwrap_or(path).to_owned())
            }
            Some(Err(error)) => State::Failed((workspace.host.error)(&error)),
        };
    }

    pub fn controls(&mut self, ui: &mut Ui, workspace: &Workspace, cx: &Context) {
        let Pane { document, playback, .. } = &workspace.main;
        let count = playback.player.clip().frames().len();
        let subject = (document.source.paths.clone(), playback.name.clone(), count);
        if self.subject != subject && !matches!(self.state, State::Writing(..)) {
            self.name = default_name(&workspace.main);
            self.range = [1, count as u32];
            self.state = State::Ready;
            self.subject = subject;
        }
        if let State::Asking(path) = &self.state {
            let name = path.strip_prefix(folder(&workspace.main)).unwrap_or(path).display();
            let is_several =
                self.options.each_clip || matches!(FORMATS[self.format], (_, "/", _) | (.., Family::Packed));
            let others = if is_several { ", and any other file that this export writes" } else { "" };
            ui.paragraph(&format!("{name} exists. Replace it{others}?"), ACCENT);
            if ui.button("Cancel") {
                self.state = State::Ready;
            }
            if ui.button("Replace") {
                self.start(true, workspace, cx);
            }
            return;
        }
        for (index, (name, _, family)) in FORMATS.iter().enumerate() {
            if family.is_offered() && ui.toggle(name, index == self.format) {
                self.format = index;
            }
        }
        let ending = FORMATS[self.format].1;
        ui.field("Name", &mut self.name, ui.width() - Ui::width_of(".atlas"));
        ui.label(ending, 0.0, DIM_TEXT);
        let is_saving = ui.button(if IS_PAGE { "Download" } else { "Save" }) || ui.was_entered("Name");
        self.format_options(ui, count as u32, playback.motion.is_some(), document.clips.len() > 1);
        // This comes after the options, since the click may also have ended the typing of a number.
        if is_saving && !matches!(self.state, State::Writing(..)) {
            self.start(false, workspace, cx);
        }
        let contents = if FORMATS[self.format].2.is_for_watching() {
            "It has the layers, the timing, the speed and any plain background that are on screen."
        } else {
            "It has the layers and the timing, but not the preview's speed, looping or background."
        };
        ui.paragraph(contents, DIM_TEXT);
        if !IS_PAGE {
            ui.paragraph(&format!("It goes in {}", folder(&workspace.main).display()), DIM_TEXT);
        }
    }

    /// How the last export went.
    pub fn outcome(&self, ui: &mut Ui, workspace: &Workspace) {
        let shortened = |text: &str| text.replace(&*folder(&workspace.main).join("").to_string_lossy(), "");
        match &self.state {
            State::Writing(..) => ui.paragraph("Writing…", ACCENT),
            State::Written(path, warnings) => {
                ui.paragraph(&format!("Wrote {}", path.display()), Color::WHITE);
                for warning in warnings {
                    ui.paragraph(&shortened(warning), ACCENT);
                }
            }
            State::Failed(error) => ui.paragraph(&shortened(error), ERROR_TEXT),
            State::Ready | State::Asking(_) => {}
        }
    }

    /// The file that is being written.
    pub fn writing(&self) -> Option<&Path> {
        match &self.state {
            State::Writing(path, _) => Some(path),
            _ => None,
        }
    }

    /// Whether the last export ended with nothing to tell the user.
    pub fn went_well(&self) -> bool {
        matches!(&self.state, State::Written(_, warnings) if warnings.is_empty())
    }

    /// Stops waiting for an export, and returns the error that says so.
    pub fn abandon(&mut self) -> Option<Error> {
        let error = Error::file(self.writing()?, "the viewer was closed before this export had finished");
        self.state = State::Ready;
        Some(error)
    }

    /// Waits for an export when the run ends without the quit prompt, and reports a failure to the host.
    pub fn finish(&self, host: Host) {
        if let State::Writing(_, task) = &self.state
            && let Some(Err(error)) = task.outcome(Duration::MAX)
        {
            (host.error)(&error);
        }
    }

    pub fn is_asking(&self) -> bool {
        matches!(self.state, State::Asking(_))
    }

    pub fn cancel(&mut self) {
        if self.is_asking() {
            self.state = State::Ready;
        }
    }

    fn format_options(&mut self, ui: &mut Ui, count: u32, is_motion: bool, has_clips: bool) {
        let (name, _, family) = FORMATS[self.format];
        let options = &mut self.options;
        let scale = options.scale;
        if let Some(new) = ui.number("Scale", scale, if scale > 1.0 { 1.0 } else { 0.25 }, 0.01..=64.0) {
            // The step above 1 is to 2.
            options.scale = if scale == 1.0 && new == 1.25 { 2.0 } else { new };
        }
        options.each_clip &= has_clips && family != Family::Packed;
        if (family != Family::Packed || self.is_one_clip || is_motion) && !options.each_clip {
            let [first, last] = &mut self.range;
            ui.integer("From frame", first, 1..=*last);
            ui.integer("To frame", last, *first..=count);
        }
        if family == Family::Strip {
            let mut columns = options.columns.unwrap_or(self.range[1] + 1 - self.range[0]);
            if ui.integer("Columns", &mut columns, 1..=count) {
                options.columns = Some(columns);
            }
        }
        if matches!(family, Family::Strip | Family::Packed) {
            let mut padding = options.padding.unwrap_or((family == Family::Packed).into());
            if ui.integer("Padding", &mut padding, 0..=256) {
                options.padding = Some(padding);
            }
            ui.integer("Extrusion", &mut options.extrude, 0..=256);
        }
        if family == Family::Packed {
            let side = f64::from(options.max_size);
            options.max_size = ui.number("Page size", side, 1024.0, 1.0..=16_384.0).unwrap_or(side) as u32;
        }
        ui.checkbox("Crop", &mut options.crop);
        if has_clips && family != Family::Packed {
            ui.checkbox("Each clip", &mut options.each_clip);
        }
        if name == "GIF" {
            ui.checkbox("Dither", &mut options.dither);
        } else if family == Family::Packed && !is_motion {
            ui.checkbox("This clip only", &mut self.is_one_clip);
        }
    }

    fn start(&mut self, replace: bool, workspace: &Workspace, cx: &Context) {
        let pane @ Pane { document, playback, .. } = &workspace.main;
        let options = &self.options;
        let (format, ending, family) = FORMATS[self.format];
        let mut export = Export::default();
        export.scale = options.scale;
        export.crop = options.crop;
        export.replace = replace;
        export.dither = options.dither && format == "GIF";
        let is_for_watching = family.is_for_watching();
        export.background = workspace.viewport.background.filter(|color| is_for_watching && color.a > 0);
        export.protect = workspace.panes().flat_map(|pane| pane.document.sheet.files()).cloned().collect();
        export.json_format = if format == "TexturePacker" { JsonFormat::TexturePacker } else { JsonFormat::Aseprite };
        match family {
            Family::Strip => {
                export.columns = options.columns;
                export.padding = options.padding;
                export.extrude = options.extrude;
            }
            Family::Packed => {
                export.max_size = options.max_size;
                export.padding = options.padding;
                export.extrude = options.extrude;
            }
            Family::Animation | Family::Video | Family::Frames => {}
        }
        export.each_clip = options.each_clip;
        export.max_bytes = document.source.import.max_bytes;
        if (family != Family::Packed || self.is_one_clip || playback.motion.is_some()) && !export.each_clip {
            let [first, last] = self.range.map(|number| number as usize);
            export.frames = Some(first - 1..last).filter(|range| range.len() < self.subject.2);
            export.clip.clone_from(&playback.name);
        }
        let name = match self.name.trim() {
            "" => default_name(pane),
            typed => typed.to_owned(),
        };
        let clip = if export.each_clip && !name.contains("{clip}") { "-{clip}" } else { "" };
        let name = format!("{}{clip}{ending}", name.strip_suffix(ending).unwrap_or(&name));
        let wanted = document.clips.iter().enumerate().filter(|(index, _)| export.each_clip || *index == playback.clip);
        let motions = wanted.map(|(_, clip)| clip).filter(|clip| clip.motion.is_some()).cloned().collect();
        let path = if IS_PAGE { name.into() } else { folder(pane).join(name) };
        let is_whole =
            export.frames.is_none() && (export.each_clip || export.clip == "all" || document.clips.len() == 1);
        self.whole_source = is_whole.then(|| document.source.clone());
        let job = ExportJob {
            sheet: document.sheet.clone(),
            motions,
            export,
            path: path.clone(),
            time: playback.player.time(),
            speed: if is_for_watching { playback.player.speed() } else { 1.0 },
            looping: is_for_watching && playback.looping,
            warnings: Vec::new(),
        };
        let export = workspace.host.export;
        self.state = State::Writing(path, Task::start(cx.waker(), move || export(job)));
    }
}

fn folder(pane: &Pane) -> PathBuf {
    let first = pane.document.source.path();
    std::path::absolute(first).unwrap_or_else(|_| first.to_owned()).parent().unwrap_or(Path::new("")).to_owned()
}

/// An output name that differs from the source's. Clip names come from files, so special characters become `_`.
fn default_name(Pane { document, playback, .. }: &Pane) -> String {
    let stem = document.source.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let clip = if playback.name == "all" { "export" } else { &playback.name };
    let safe = |character: char| if character.is_alphanumeric() || character == '-' { character } else { '_' };
    let plain = |text: &str| text.chars().take(48).map(safe).collect::<String>();
    format!("{}-{}", plain(&stem), plain(clip))
}

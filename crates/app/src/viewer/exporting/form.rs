//! What the export panel asks for. The stage's speed, direction, looping and background have no part in it.

use std::path::{Component, Path, PathBuf};

use kineograph::Export;
use kineograph::formats::{JsonFormat, name_of};

use crate::viewer::absolute;
use crate::viewer::document::Document;
use crate::viewer::stage::Playback;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Animation,
    Video,
    /// A folder of numbered images.
    Frames,
    Strip,
    Packed,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    pub name: &'static str,
    pub ending: &'static str,
    pub family: Family,
    json: JsonFormat,
}

const fn format(name: &'static str, ending: &'static str, family: Family) -> Format {
    Format { name, ending, family, json: JsonFormat::Aseprite }
}

pub const FORMATS: [Format; 11] = [
    format("GIF", ".gif", Family::Animation),
    format("WebP", ".webp", Family::Animation),
    format("APNG", ".apng", Family::Animation),
    format("MP4", ".mp4", Family::Video),
    format("WebM", ".webm", Family::Video),
    format("PNG frames", "/", Family::Frames),
    format("PNG strip", ".png", Family::Strip),
    format("Aseprite", ".json", Family::Packed),
    Format { json: JsonFormat::TexturePacker, ..format("TexturePacker", ".json", Family::Packed) },
    format("libGDX", ".atlas", Family::Packed),
    format("Godot", ".tres", Family::Packed),
];

pub struct Form {
    pub format: Format,
    /// Those that the format has no use for are kept, but not used.
    pub options: Export,
    /// Whether a packed sheet has only the selected clip.
    pub is_one_clip: bool,
    /// Whether any other format is written once for each clip.
    pub is_each_clip: bool,
    /// By default it comes from the names of the file and the clip.
    pub name: Option<String>,
    /// By default it is the project's.
    pub folder: Option<PathBuf>,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            format: FORMATS[0],
            options: Export::default(),
            is_one_clip: false,
            is_each_clip: false,
            name: None,
            folder: None,
        }
    }
}

impl Form {
    pub fn is_gif(&self) -> bool {
        self.format.ending == ".gif"
    }

    pub fn has_all_clips(&self, playback: &Playback) -> bool {
        let has_clips = playback.clips.len() > 1;
        if self.format.family == Family::Packed { !self.is_one_clip } else { self.is_each_clip && has_clips }
    }

    pub fn name(&self, document: &Document, playback: &Playback) -> String {
        let safe = |character: char| if character.is_alphanumeric() || character == '-' { character } else { '_' };
        let plain = |text: &str| text.chars().take(48).map(safe).collect::<String>();
        let clip = match self.has_all_clips(playback) {
            true if self.format.family != Family::Packed => "{clip}".to_owned(),
            false if playback.name() != "all" => plain(playback.name()),
            _ => "export".to_owned(),
        };
        self.name.clone().unwrap_or_else(|| format!("{}-{clip}", plain(&name_of(document.project().path()))))
    }

    pub fn folder(&self, document: &Document) -> PathBuf {
        self.folder.as_deref().map_or_else(|| project_folder(document), absolute)
    }

    /// The options, and the name of the output within the folder.
    pub fn request(&self, document: &Document, playback: &Playback) -> (Export, String) {
        let Format { ending, family, json, .. } = self.format;
        let options = &self.options;
        let mut export = Export::default();
        export.json_format = json;
        export.scale = options.scale;
        export.crop = options.crop;
        export.background = options.background.filter(|_| matches!(family, Family::Animation | Family::Video));
        if self.is_gif() {
            export.dither = options.dither;
            export.max_file_size = options.max_file_size;
        }
        if matches!(family, Family::Strip | Family::Packed) {
            export.padding = options.padding;
            export.extrude = options.extrude;
            export.bleed = options.bleed;
        }
        if family == Family::Strip {
            export.columns = options.columns;
        }
        if family == Family::Packed {
            export.max_size = options.max_size;
            export.power_of_two = options.power_of_two;
            export.trim_threshold = options.trim_threshold;
        }
        if self.has_all_clips(playback) {
            export.each_clip = family != Family::Packed;
        } else {
            let count = playback.player.clip().frames().len();
            let frames = options.frames.clone().map(|range| range.start.min(count - 1)..range.end.min(count));
            export.frames = frames.filter(|range| range.len() < count);
            playback.name().clone_into(&mut export.clip);
        }
        let name = self.name(document, playback);
        let name = name.trim();
        let clip = if export.each_clip && !name.contains("{clip}") { "-{clip}" } else { "" };
        let name = format!("{}{clip}{ending}", name.strip_suffix(ending).unwrap_or(name));
        (export, name)
    }

    /// The output as a project file names it, starting at that file.
    pub fn output(&self, name: &str, document: &Document) -> String {
        let from = project_folder(document);
        let to = self.folder(document);
        let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
        let up = from.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
        let folder: PathBuf = up.chain(to.components().skip(shared)).collect();
        folder.join(name).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The form of an export that a project keeps.
    pub fn of_kept(options: &Export, output: &str, document: &Document) -> Self {
        let fits =
            |format: &&Format| output.to_lowercase().ends_with(format.ending) && format.json == options.json_format;
        let folder_format = FORMATS.iter().find(|format| format.family == Family::Frames);
        let format = *FORMATS.iter().find(fits).or(folder_format).unwrap_or(&FORMATS[0]);
        // The name takes in the folders, since those may have `{clip}` in them too.
        let name = output.get(..output.len().saturating_sub(format.ending.len())).filter(|_| fits(&&format));
        Self {
            format,
            options: options.clone(),
            is_one_clip: options.clip != "all",
            is_each_clip: options.each_clip,
            name: Some(name.unwrap_or(output).to_owned()),
            folder: Some(project_folder(document)),
        }
    }
}

fn project_folder(document: &Document) -> PathBuf {
    absolute(document.project().path()).parent().unwrap_or(Path::new("")).to_owned()
}

//! Chooses the writer for a path, and the clips to give it.

use std::path::{Path, PathBuf};

use super::animation::{self, Container};
use super::frames::{Frames, Layout};
use super::options::{Export, JsonFormat};
use super::output::{Encoded, Output};
use super::{images, packed};
use crate::error::{Cause, Error, Result};
use crate::formats::damage::DamageLog;
use crate::formats::names::SafeNames;
use crate::formats::warnings::{self, Warnings};
use crate::sheet::{FrameImage, LazySheet, MAX_SIDE, Sheet};

const PLACEHOLDER: &str = "{clip}";

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Folder,
    Grid,
    Animation(Container),
    Packed(packed::Format),
}

impl Export {
    /// Writes the sheet in the format that the path's extension names. Returns warnings, such as about what the
    /// format could not hold.
    ///
    /// | Path ends in | Writes |
    /// |---|---|
    /// | `/`, or no extension | The clip's frames in their listed order, as `0000.png`, `0001.png` and so on |
    /// | `.png` | Those frames in equal cells of one image |
    /// | `.gif`, `.apng`, `.webp` | The clip as it plays, with its frames' pivots on one point, or else centred |
    /// | `.mp4`, `.webm` | The same as a video, through the `ffmpeg` that is on the `PATH` |
    /// | `.json`, `.atlas`, `.tres` | A packed sheet for Aseprite's or TexturePacker's readers, for libGDX, or for Godot 4, with its pages beside it |
    ///
    /// The output appears whole or not at all, and two exports to one place never mix. In a folder, the only other
    /// files that are removed are surplus frames that an earlier export wrote.
    ///
    /// # Errors
    /// If the extension or the clip is unknown, an image would be too large, a file is in the way, or writing fails.
    /// The old files are then in place; if even restoring them fails, the message says where they are.
    pub fn write(&self, sheet: &Sheet, path: impl AsRef<Path>) -> Result<Vec<String>> {
        Ok(self.write_to(Output::on_disk(self, &sheet.files), sheet, path.as_ref())?.warnings)
    }

    /// Like [`write`](Self::write), for a lazy sheet. Only a few frames are in memory at a time, so it can be of any
    /// length. A corrupt frame is written transparent, with a warning.
    ///
    /// # Errors
    /// As for `write`, or if a frame's file cannot be read.
    pub fn write_lazy(&self, sheet: &LazySheet, path: impl AsRef<Path>) -> Result<Vec<String>> {
        Ok(self.write_to(Output::on_disk(self, &sheet.files), sheet, path.as_ref())?.warnings)
    }

    /// Like [`write_lazy`](Self::write_lazy), but it returns the files and writes nothing, so it works in a browser.
    ///
    /// ```
    /// let fox = kineograph::Import::default().open_lazy(&["assets/fox/1.png"])?;
    /// let encoded = kineograph::Export::default().encode(&fox, "fox.atlas")?;
    /// assert!(encoded.files.iter().map(|(name, _)| name).eq(["fox.atlas", "fox.png"]));
    /// # Ok::<(), kineograph::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `write_lazy`, or for a video.
    #[doc(alias = "to_bytes", alias = "download")]
    pub fn encode(&self, sheet: &LazySheet, name: &str) -> Result<Encoded> {
        self.write_to(Output::in_memory(), sheet, Path::new(name))
    }

    fn write_to<I: FrameImage>(&self, mut output: Output, sheet: &Sheet<I>, path: &Path) -> Result<Encoded> {
        self.check()?;
        // The format comes from the path as it was given, so no clip's name can change it.
        let format = self.format(path)?;
        let (damage, mut notes) = (DamageLog::default(), Warnings::default());
        self.unused_options(format).into_iter().for_each(|warning| notes.add(path, warning));
        if !self.each_clip && path.to_string_lossy().contains(PLACEHOLDER) {
            notes.add(path, "{clip} is replaced only when each clip is written");
        }
        for (clip, path) in self.targets(sheet, path)? {
            let count = sheet.clip(clip)?.frames().len();
            if self
                .frames
                .as_ref()
                .is_some_and(|range| range.start < count && (count + 1..usize::MAX).contains(&range.end))
            {
                notes.add(&path, format!("the range goes past the last frame of the clip, which is number {count}"));
            }
            let layout = match format {
                Format::Folder => Layout::OwnSizes,
                Format::Grid | Format::Animation(_) => Layout::OneCanvas,
                Format::Packed(_) => Layout::Atlas,
            };
            let frames = Frames::select(self, sheet, clip, layout, &path, &damage)?;
            let warnings = match format {
                Format::Folder => images::write_folder(&frames, &mut output),
                Format::Grid => images::write_grid(&frames, &mut output),
                Format::Animation(container) => animation::write(&frames, container, &mut output),
                Format::Packed(format) => packed::write(&frames, format, &mut output),
            };
            warnings?.into_iter().for_each(|warning| notes.add(&path, warning));
        }
        let warnings = [damage.finish()?, notes.take()].concat();
        if self.strict {
            warnings::refuse(path, &warnings)?;
        }
        output.commit(path, warnings)
    }

    fn format(&self, path: &Path) -> Result<Format> {
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let Some(extension) = path.extension().filter(|_| !is_folder) else { return Ok(Format::Folder) };
        Ok(match (&*extension.to_ascii_lowercase().to_string_lossy(), self.json_format) {
            ("png", _) => Format::Grid,
            ("gif", _) => Format::Animation(Container::Gif),
            ("apng", _) => Format::Animation(Container::Apng),
            ("webp", _) => Format::Animation(Container::WebP),
            ("mp4", _) => Format::Animation(Container::Mp4),
            ("webm", _) => Format::Animation(Container::WebM),
            ("json", JsonFormat::Aseprite) => Format::Packed(packed::Format::Aseprite),
            ("json", JsonFormat::TexturePacker) => Format::Packed(packed::Format::TexturePacker),
            ("atlas", _) => Format::Packed(packed::Format::LibGdx),
            ("tres", _) => Format::Packed(packed::Format::Godot),
            _ => {
                let endings = ".png, .gif, .apng, .webp, .mp4, .webm, .json, .atlas or .tres, or in / for a folder";
                return Err(Error::in_file(path, Cause::invalid_input(format!("the name must end in {endings}"))));
            }
        })
    }

    /// Each clip to write, with its path.
    fn targets<'a, I>(&'a self, sheet: &'a Sheet<I>, path: &Path) -> Result<Vec<(&'a str, PathBuf)>> {
        if !self.each_clip {
            return Ok(vec![(&self.clip, path.to_owned())]);
        }
        let refuse = |message| Error::in_file(path, Cause::invalid_input(message));
        let template = path.to_str().filter(|path| path.contains(PLACEHOLDER));
        let template = template.ok_or_else(|| refuse("to write each clip, the name must have {clip} in it"))?;
        let mut names = SafeNames::default();
        let clips = sheet.clips().map(|(name, _)| name).filter(|name| *name != "all");
        let targets =
            Vec::from_iter(clips.map(|name| (name, template.replace(PLACEHOLDER, &names.claim(name)).into())));
        if targets.is_empty() { Err(refuse("there are no clips to write, apart from \"all\"")) } else { Ok(targets) }
    }

    fn unused_options(&self, format: Format) -> Option<String> {
        let is_packed = matches!(format, Format::Packed(_));
        let is_sheet = is_packed || format == Format::Grid;
        let options = [
            ("dithering", self.dither && format != Format::Animation(Container::Gif)),
            ("columns", self.columns.is_some() && format != Format::Grid),
            ("padding", self.padding.is_some() && !is_sheet),
            ("extrusion", self.extrude > 0 && !is_sheet),
            ("the size of a page", self.max_size != MAX_SIDE && !is_sheet),
            (
                "the kind of JSON",
                self.json_format != JsonFormat::Aseprite && format != Format::Packed(packed::Format::TexturePacker),
            ),
        ];
        let unused = Vec::from_iter(options.into_iter().filter(|(_, is_unused)| *is_unused).map(|(name, _)| name));
        (!unused.is_empty()).then(|| format!("this format has no use for these options: {}", unused.join(", ")))
    }
}

//! Chooses the writer for a path, and the clips to give it.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::animation::{self, Container};
use super::build::Build;
use super::frames::{Frames, Layout, Unclaimed};
use super::options::{Export, JsonFormat};
use super::output::{Encoded, Output};
use super::transaction::{Rules, parent_of};
use super::{images, losses, packed};
use crate::anim::Clip;
use crate::damage::DamageLog;
use crate::error::{Cause, Error, Result, Warning};
use crate::names::SafeNames;
use crate::sheet::{FrameImage, MAX_SIDE, Sheet};
use crate::warnings::{self, Warnings};

const PLACEHOLDER: &str = "{clip}";

type NamedClip = (String, Clip<usize>);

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
    /// The sheet may be a [`LazySheet`](crate::sheet::LazySheet). Only a few of its frames are in memory at a time, so
    /// it can be of any length. A corrupt frame is written transparent, with a warning.
    ///
    /// The output appears whole or not at all, and two exports to one place never mix. The only other files that
    /// are removed are surplus frames and pages that an earlier export wrote.
    ///
    /// # Errors
    /// If the extension or the clip is unknown, an image would be too large, a file is in the way, or writing fails.
    /// The old files are then in place; if even restoring them fails, the message says where they are.
    pub fn write<I: FrameImage>(&self, sheet: &Sheet<I>, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        let mut build = Build::default();
        build.add(self, sheet, path)?;
        Ok(build.commit()?.warnings)
    }

    /// Like [`write`](Self::write), but it returns the files and writes nothing, so it works in a browser.
    ///
    /// ```
    /// # use kineograph_formats as kineograph;
    /// # std::env::set_current_dir("../..").unwrap();
    /// let fox = kineograph::Import::default().open_lazy(&["assets/fox/1.png"])?;
    /// let encoded = kineograph::Export::default().encode(&fox, "fox.atlas")?;
    /// assert!(encoded.files.iter().map(|(name, _)| name).eq(["fox.atlas", "fox.png"]));
    /// # Ok::<(), kineograph_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `write`, or for a video.
    #[doc(alias = "to_bytes", alias = "download")]
    pub fn encode<I: FrameImage>(&self, sheet: &Sheet<I>, name: &str) -> Result<Encoded> {
        let mut output = Output::in_memory();
        let warnings = self.write_to(&mut output, sheet, Path::new(name))?;
        output.commit(Path::new(name), warnings)
    }

    pub(super) fn output(&self, inputs: &[PathBuf], path: &Path, own: HashSet<PathBuf>) -> Result<Output> {
        let folder = if self.format(path)? == Format::Folder { path } else { parent_of(path) };
        let is_fixed =
            |part: &Component<'_>| !self.each_clip || !part.as_os_str().to_string_lossy().contains(PLACEHOLDER);
        let base: PathBuf = folder.components().take_while(is_fixed).collect();
        let base = if base.as_os_str().is_empty() { Path::new(".") } else { &base };
        let mut rules = Rules::new(self.replace, [inputs, &self.protect].concat());
        rules.own = own;
        rules.root.clone_from(&self.root);
        let mut output = Output::on_disk(base, rules);
        output.creates_folders = self.each_clip || self.create_folders;
        Ok(output)
    }

    pub(super) fn write_to<I: FrameImage>(
        &self,
        output: &mut Output,
        sheet: &Sheet<I>,
        path: &Path,
    ) -> Result<Vec<Warning>> {
        self.check()?;
        // The format comes from the path as it was given, so no clip's name can change it.
        let format = self.format(path)?;
        if self.max_file_size.is_some() && format != Format::Animation(Container::Gif) {
            return Err(Error::in_file(path, Cause::invalid_input("only a GIF can be made to fit a number of bytes")));
        }
        let damage = DamageLog::default();
        let mut notes = Warnings::default();
        if let Some(warning) = self.unused_options(format) {
            notes.add(path, warning);
        }
        if !self.each_clip && path.to_string_lossy().contains(PLACEHOLDER) {
            notes.add(path, "{clip} is replaced only when each clip is written");
        }
        if let Some(warning) = losses::of_structure(sheet, matches!(format, Format::Packed(_))) {
            notes.add(path, warning);
        }
        for ((name, clip), path) in &self.targets(sheet, path, &mut notes)? {
            let count = clip.frames().len();
            if let Some(range) = &self.frames
                && range.start < count
                && (count + 1..usize::MAX).contains(&range.end)
            {
                notes.add(path, format!("the range goes past the last frame of the clip, which is number {count}"));
            }
            let layout = match format {
                Format::Folder => Layout::OwnSizes,
                Format::Grid | Format::Animation(_) => Layout::OneCanvas,
                Format::Packed(_) => Layout::Atlas,
            };
            let frames = Frames::select(self, sheet, name, clip, layout, path, &damage)?;
            let warnings = match format {
                Format::Folder => images::write_folder(&frames, output),
                Format::Grid => images::write_grid(&frames, output),
                Format::Animation(container) => animation::write(&frames, container, output),
                Format::Packed(format) => packed::write(&frames, format, output),
            };
            for warning in warnings? {
                notes.add(path, warning);
            }
        }
        let warnings = [damage.finish()?, notes.take()].concat();
        if self.strict {
            warnings::refuse(path, &warnings)?;
        }
        Ok(warnings)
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

    /// Each clip to write, with its name and its path.
    fn targets<I>(&self, sheet: &Sheet<I>, path: &Path, notes: &mut Warnings) -> Result<Vec<(NamedClip, PathBuf)>> {
        if !self.each_clip {
            return Ok(vec![((self.clip.clone(), sheet.clip(&self.clip)?), path.to_owned())]);
        }
        let refuse = |message| Error::in_file(path, Cause::invalid_input(message));
        let template = path.to_str().filter(|path| path.contains(PLACEHOLDER));
        let template = template.ok_or_else(|| refuse("to write each clip, the name must have {clip} in it"))?;
        let named = sheet.clips().filter(|(name, _)| *name != "all");
        let mut clips: Vec<_> = named.map(|(name, clip)| (name.to_owned(), clip.clone())).collect();
        let Unclaimed { singles, rest } = Unclaimed::find(&sheet.frames[..sheet.own_count()], sheet.clips())?;
        clips.extend(singles);
        if clips.is_empty() {
            return Err(refuse("there are no clips to write, apart from \"all\""));
        }
        for &frame in rest.iter().flat_map(Clip::frames) {
            notes.add(path, format!("the frame {:?} is in no clip, so it is not written", sheet.frames[frame].name));
        }
        let mut names = SafeNames::default();
        let with_path = |clip: NamedClip| {
            let path = template.replace(PLACEHOLDER, &names.claim(&clip.0));
            (clip, path.into())
        };
        Ok(clips.into_iter().map(with_path).collect())
    }

    fn unused_options(&self, format: Format) -> Option<String> {
        let is_packed = matches!(format, Format::Packed(_));
        let is_sheet = is_packed || format == Format::Grid;
        let options = [
            ("dithering", self.dither && format != Format::Animation(Container::Gif)),
            ("columns", self.columns.is_some() && format != Format::Grid),
            ("padding", self.padding.is_some() && !is_sheet),
            ("powers of two", self.power_of_two && !is_packed),
            ("a trim threshold", self.trim_threshold > 0 && !is_packed && !self.crop),
            ("bleeding", self.bleed == Some(true) && !is_sheet),
            ("extrusion", self.extrude > 0 && !is_sheet),
            ("the size of a page", self.max_size != MAX_SIDE && !is_sheet),
            (
                "the kind of JSON",
                self.json_format != JsonFormat::Aseprite && format != Format::Packed(packed::Format::TexturePacker),
            ),
        ];
        let unused: Vec<_> = options.into_iter().filter(|(_, is_unused)| *is_unused).map(|(name, _)| name).collect();
        (!unused.is_empty()).then(|| format!("this format has no use for these options: {}", unused.join(", ")))
    }
}

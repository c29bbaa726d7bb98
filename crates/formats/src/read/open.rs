//! The entry points, which hand each file to the reader for its format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::detect::select::{self, Choice};
use super::detect::sniff::Kind;
use super::job::Job;
use super::options::Import;
use super::{images, readers};
use crate::error::{Cause, Error, ErrorKind, Result, require};
use crate::files::{self, InputFile, Store};
use crate::fs;
use crate::geom::Color;
use crate::names::{IMAGE_EXTENSIONS, has_extension};
use crate::sheet::{Format, LazySheet, Sheet};

/// Reads an image, an animation, an atlas or a skeleton into a sheet, using every core. [`Import`] has options.
///
/// `path` is one of these, recognised by its content:
///
/// | Input | Feature |
/// |---|---|
/// | A PNG image | None |
/// | A JPEG, BMP, TGA or WebP image | `images` |
/// | A folder of images, or a pattern such as `run_%03d.png`, in natural order: 2 comes before 10 | As for the images |
/// | A folder that has its images in subfolders, each of which becomes a clip | As for the images |
/// | A GIF, APNG or animated WebP | `images` |
/// | An Aseprite file | `aseprite` |
/// | An atlas, with its images beside it: Aseprite or TexturePacker JSON, a libGDX or Spine `.atlas`, Starling or Sparrow XML, or a Cocos2d XML `.plist` | `atlases` |
/// | Godot's `SpriteFrames` or `AnimationPlayer` in a `.tres` or a `.tscn`, Unity's `.meta` or `.anim`, or a Cocos2d binary `.plist` | `engines` |
/// | A DragonBones skeleton, `x_ske.json`, with `x_tex.json` and its image beside it | `dragonbones` |
/// | A Tiled map or an LDtk project; see [`map`](kineograph_core::map) | `maps` |
/// | A project file, `x.kine.toml`, with its sources | `project` |
/// | A TIFF or EXR image, or a video | `tiff`, `exr`, `video` |
///
/// A file may refer only to files within its [root folder](Import::roots). In a browser, paths refer to the files that
/// were preloaded with `Options::preload`.
///
/// A bad entry or frame does not affect the others. Such faults, and other problems that do not stop a file from
/// opening, are in the sheet's [`warnings`](Sheet::warnings).
///
/// # Errors
/// If a file cannot be read or has nothing usable, a side is over 16,384 pixels, there are over 1,048,576
/// frames, or they take over 4 GiB once decoded, or 1 GiB in a browser. The message names the file, and says how
/// much the whole would need; [`Import::open_lazy`] opens a sheet of any length.
#[doc(alias = "load")]
pub fn open(path: impl AsRef<Path>) -> Result<Sheet> {
    Import::default().open(&[path])
}

/// Like [`open`], for files that are in memory, each with its name. Pass either images, or one file of another kind
/// along with the files that it refers to. Nothing is read from disk.
///
/// ```
/// # use kineograph_formats as kineograph;
/// # std::env::set_current_dir("../..").unwrap();
/// let bytes = std::fs::read("assets/critters/bee.png")?;
/// let bee = kineograph::decode(&[("bee.png", &bytes)])?;
/// assert_eq!(bee.frames()[0].image.dimensions(), (384, 64));
/// # Ok::<(), kineograph_core::Error>(())
/// ```
///
/// # Errors
/// As for [`open`].
#[doc(alias = "load_from_memory", alias = "from_bytes")]
pub fn decode(files: &[(&str, &[u8])]) -> Result<Sheet> {
    Import::default().decode(files)
}

/// Like [`decode`], for a map, which comes first, and the files that it refers to. It leaves the readers of other
/// formats out of your program, which makes a web page's download smaller.
///
/// # Errors
/// As for [`open`], or if the first file is not a map.
#[cfg(feature = "maps")]
pub fn decode_map(files: &[(&str, &[u8])]) -> Result<Sheet> {
    require!(!files.is_empty(), "there are no files to read");
    let import = Import::default();
    let files = in_memory(files);
    let job = &mut Job::new(&import, Store::Memory(files.as_slice().into()));
    if !super::detect::maps::is_map(&files[0].name(), &files[0].head(files::HEAD_BYTES)?) {
        return Err(files[0].error(Cause::unsupported("it is not a map, and the map must be the first file")));
    }
    let mut sheet = super::maps::read(job, &files[0])?;
    sheet.source.warnings = job.warnings.take();
    import.load(sheet)
}

fn in_memory(files: &[(&str, &[u8])]) -> Vec<InputFile> {
    files.iter().map(|(name, bytes)| InputFile::in_memory(name, bytes)).collect()
}

impl Import {
    /// Like [`open`](crate::open), but for any number of paths, such as those that a shell expands `*.png` to.
    ///
    /// # Errors
    /// As for `open`, or if an option does not fit the files.
    pub fn open(&self, paths: &[impl AsRef<Path>]) -> Result<Sheet> {
        self.load(self.open_lazy(paths)?)
    }

    /// Like [`open`](Self::open), but it reads only sizes, names and timing, so it is quick and the sheet can be of
    /// any length. Each frame is decoded when it is needed, which is also when corrupt pixels are found.
    ///
    /// ```
    /// # use kineograph_formats as kineograph;
    /// # std::env::set_current_dir("../..").unwrap();
    /// let fox = kineograph::Import::default().open_lazy(&["assets/fox"])?;
    /// let last = &fox.frames()[21].image;
    /// assert_eq!(last.decode()?.dimensions(), last.dimensions());
    /// # Ok::<(), kineograph_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `open`, except that the total size of the frames has no limit.
    #[doc(alias = "stream", alias = "probe")]
    pub fn open_lazy(&self, paths: &[impl AsRef<Path>]) -> Result<LazySheet> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        open_paths(&mut Job::new(self, Store::Disk), &paths)
    }

    /// Like [`decode`](crate::decode).
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn decode(&self, files: &[(&str, &[u8])]) -> Result<Sheet> {
        let files = in_memory(files);
        self.load(read(&mut Job::new(self, Store::Memory(files.as_slice().into())), files, false)?)
    }
}

pub(crate) fn open_paths(job: &mut Job, paths: &[PathBuf]) -> Result<LazySheet> {
    if let Some(root) = job.import.roots.iter().find(|root| !fs::is_folder(root)) {
        return Err(Error::in_file(
            root,
            Cause::not_found("it was given as a root folder, but there is no such folder"),
        ));
    }
    job.locator.consulted.extend_from_slice(paths);
    let folder = if let [path] = paths { Some(path).filter(|path| fs::is_folder(path)) } else { None };
    let mut sheet = match (read_paths(job, paths), folder) {
        (Err(error), Some(folder)) if is_nothing_to_open(&error, folder) => {
            let images = files::within_root(folder, images_below(folder)?, &job.import.roots, &mut job.warnings)?;
            let images: Vec<_> = images.into_iter().map(InputFile::on_disk).collect();
            job.root = Some(folder.clone());
            // An empty subfolder becomes a clip when its first image is saved, so a watcher has to know of it.
            let entries = fs::list(folder).unwrap_or_default().into_iter().map(|name| folder.join(name));
            job.locator.consulted.extend(entries.filter(|path| fs::list(path).is_ok_and(|names| names.is_empty())));
            if images.is_empty() {
                return Err(error);
            }
            read(job, images, true)?
        }
        (Ok(mut sheet), Some(folder))
            if sheet.source.format != Format::Frames && has_unread_images_below(job, folder) =>
        {
            job.warnings
                .add(folder, "only a file of its own is read, and its subfolders are left out; name them to open them");
            sheet.source.warnings.extend(job.warnings.take());
            job.import.check_strict(&sheet)?;
            sheet
        }
        (sheet, _) => sheet?,
    };
    sheet.source.files = job.files_read();
    Ok(sheet)
}

fn read_paths(job: &mut Job, paths: &[PathBuf]) -> Result<LazySheet> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(files::list(path, &job.import.roots, &mut job.warnings)?.into_iter().map(InputFile::on_disk));
    }
    read(job, files, paths.iter().any(|path| fs::is_folder(path)))
}

/// Whether the error is that a folder has no images, or only files of no use.
fn is_nothing_to_open(error: &Error, folder: &Path) -> bool {
    let is_about_folder = error.path() == Some(folder);
    error.kind() == ErrorKind::Unsupported || (error.kind() == ErrorKind::NotFound && is_about_folder)
}

fn has_unread_images_below(job: &Job, folder: &Path) -> bool {
    let read: HashSet<&PathBuf> = job.locator.consulted.iter().collect();
    images_below(folder).is_ok_and(|images| images.iter().any(|image| !read.contains(image)))
}

fn images_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted =
        |path: &PathBuf| path.parent() != Some(folder) && has_extension(&path.to_string_lossy(), &IMAGE_EXTENSIONS);
    Ok(files::walk(folder, true)?.into_iter().filter(is_wanted).collect())
}

pub(crate) fn read(job: &mut Job, files: Vec<InputFile>, in_folder: bool) -> Result<LazySheet> {
    require!(!files.is_empty(), "there are no files to read");
    let mut sheet = match select::choose(job, files, in_folder)? {
        Choice::Images(images) => {
            check_options(&job.import, &images[0], Kind::Still)?;
            images::read_sequence(job, &images)?
        }
        Choice::One { file, kind, others, stills } => match read_one(job, &file, kind) {
            Err(error) if error.kind() == ErrorKind::Unsupported && !stills.is_empty() => {
                job.warnings.lose(error, "the images beside it are read");
                job.locator.consulted.extend(stills.iter().map(|still| still.path.clone()));
                images::read_sequence(job, &stills)?
            }
            Err(error) => return Err(error),
            Ok(sheet) => {
                select::warn_of_unused(job, &file, &others);
                sheet
            }
        },
    };
    if let Some(Color { r, g, b, .. }) = job.import.color_key {
        for frame in &mut sheet.frames {
            frame.image.color_key = Some([r, g, b]);
        }
    }
    sheet.source.warnings.extend(job.warnings.take());
    job.import.check_strict(&sheet)?;
    Ok(sheet)
}

fn read_one(job: &mut Job, file: &InputFile, kind: Kind) -> Result<LazySheet> {
    check_options(&job.import, file, kind)?;
    readers::read(job, file, kind)
}

fn check_options(import: &Import, file: &InputFile, kind: Kind) -> Result<()> {
    // Its sources are checked in their turn.
    if kind == Kind::Project {
        return Ok(());
    }
    let chooses_layers = !(import.layers.is_empty() && import.hidden_layers.is_empty());
    let message = if chooses_layers && !matches!(kind, Kind::Aseprite | Kind::Map) {
        "layers were chosen, but only an .aseprite file or a map has layers"
    } else if import.parts && kind != Kind::Aseprite {
        "parts were asked for, but only an .aseprite file has them; `Sheet::add_part` joins separate sheets"
    } else if kind != Kind::Map && import.level.is_some() {
        "a level was chosen, but only an LDtk project has levels"
    } else if !matches!(kind, Kind::Atlas | Kind::Skeleton) && import.image.is_some() {
        "an atlas's image was given, but this is not an atlas"
    } else {
        return Ok(());
    };
    Err(file.error(Cause::invalid_input(message)))
}

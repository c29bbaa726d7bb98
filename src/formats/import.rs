//! The options of reading, and the choice of a reader.

use std::path::{Path, PathBuf};

use super::file::File;
use super::job::Job;
use super::listing::{self, Choice};
use super::locate::Store;
use super::sniff::Kind;
use super::{Progress, animation, aseprite, dragonbones, packed, sequence};
use crate::error::{Error, Result, one_line, require};
use crate::geom::Color;
use crate::sheet::{MAX_BYTES, Sheet};

/// How to read files, where [`open`](crate::open) and [`decode`](crate::decode) will not do.
///
/// ```
/// let mut import = kineograph::Import::default();
/// import.color_key = Some(kineograph::Color::hex(0xff00ff));
/// let sheet = import.open(&["assets/fox/1.png", "assets/fox/2.png"])?;
/// assert_eq!(sheet.frames().len(), 2);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The layers or groups of an Aseprite file to show, by name or as `group/name`, even if they
    /// are hidden. If there are none, those that are visible in the file are shown.
    pub layers: Vec<String>,
    /// The layers or groups of an Aseprite file to leave out.
    pub hidden_layers: Vec<String>,
    /// Pixels of this colour become transparent. Its alpha is ignored.
    pub color_key: Option<Color>,
    /// The picture of an atlas of one page, in place of the one that the atlas names.
    pub image: Option<PathBuf>,
    /// The most bytes that the decoded pictures may take; 4 GiB by default.
    pub max_bytes: u64,
    /// Hears of each frame that is decoded.
    pub progress: Progress,
}

impl Default for Import {
    fn default() -> Self {
        Self {
            layers: Vec::new(),
            hidden_layers: Vec::new(),
            color_key: None,
            image: None,
            max_bytes: MAX_BYTES,
            progress: Progress::default(),
        }
    }
}

impl Import {
    /// Like [`open`](crate::open), and for any number of paths, as a shell's `*.png` gives them.
    ///
    /// # Errors
    /// As for `open`, or if an option does not fit the files.
    pub fn open(&self, paths: &[impl AsRef<Path>]) -> Result<Sheet> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        open(&mut Job::new(self, Store::Disk), &paths)
    }

    /// Like [`decode`](crate::decode).
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn decode(&self, files: &[(&str, &[u8])]) -> Result<Sheet> {
        let named = files.iter().map(|(name, bytes)| File::in_memory(name, bytes));
        read(&mut Job::new(self, Store::Memory(files)), named.collect(), false)
    }
}

pub(super) fn open(job: &mut Job<'_>, paths: &[PathBuf]) -> Result<Sheet> {
    job.consulted.extend_from_slice(paths);
    let mut files = Vec::new();
    for path in paths {
        files.extend(listing::list(path)?.into_iter().map(File::on_disk));
    }
    let in_folder = paths.iter().any(|path| path.is_dir());
    let mut sheet = read(job, files, in_folder)?;
    let mut seen = std::collections::HashSet::new();
    sheet.files = job.consulted.iter().filter(|path| seen.insert(*path) && path.exists()).cloned().collect();
    Ok(sheet)
}

fn read<'a>(job: &mut Job<'a>, files: Vec<File<'a>>, in_folder: bool) -> Result<Sheet> {
    require!(!files.is_empty(), "there are no files to read");
    let mut sheet = match listing::choose(job, files, in_folder)? {
        Choice::Pictures(pictures) => {
            check_options(job.import, &pictures[0], Kind::Still)?;
            sequence::read(job, &pictures)?
        }
        Choice::One { file, kind, others } => {
            check_options(job.import, &file, kind)?;
            let sheet = match kind {
                Kind::Animation(format) => animation::read(job, &file, format)?,
                Kind::Aseprite => aseprite::read(job, &file)?,
                Kind::Skeleton => dragonbones::read(job, &file)?,
                _ => packed::read(job, &file)?,
            };
            listing::mention_unused(job, &file, &others);
            sheet
        }
    };
    if let Some(Color { r, g, b, .. }) = job.import.color_key {
        let pixels = sheet.frames.iter_mut().flat_map(|frame| frame.image.pixels_mut());
        pixels.filter(|pixel| pixel.0[..3] == [r, g, b]).for_each(|pixel| pixel.0 = [0; 4]);
    }
    sheet.warnings = job.warnings.iter().map(one_line).collect();
    Ok(sheet)
}

fn check_options(import: &Import, file: &File<'_>, kind: Kind) -> Result<()> {
    let complaint = if kind != Kind::Aseprite && !(import.layers.is_empty() && import.hidden_layers.is_empty()) {
        "layers were chosen, but only an .aseprite file has layers"
    } else if !matches!(kind, Kind::Atlas | Kind::Skeleton) && import.image.is_some() {
        "an atlas's picture was given, but this is no atlas"
    } else {
        return Ok(());
    };
    Err(Error::file(&file.path, complaint))
}

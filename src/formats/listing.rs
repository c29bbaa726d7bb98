//! Which files a path stands for, and which of several files are meant.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::file::{File, explain};
use super::job::Job;
use super::names::{Pattern, sort_naturally};
use super::parallel::on_all_cores;
use super::sniff::{self, Kind, PICTURE_EXTENSIONS, has_extension};
use super::still::FORMATS;
use super::{Progress, animation, packed};
use crate::error::{Error, Result};

/// The file itself, the files in a folder, or the files that match a pattern; at least one.
pub(super) fn list(path: &Path) -> Result<Vec<PathBuf>> {
    let (files, if_none) = match pattern(path) {
        Some(pattern) => {
            let folder = path.parent().unwrap_or(Path::new(""));
            (entries(folder, |name| pattern.matches(name))?, "no file matches this pattern".to_owned())
        }
        None if path.is_dir() => (entries(path, |name| !is_stray(name))?, no_pictures()),
        None => return Ok(vec![path.to_owned()]),
    };
    if files.is_empty() {
        return Err(Error::file(path, if_none));
    }
    Ok(files)
}

/// The pattern that a path is, unless a file has that very name.
pub(super) fn pattern(path: &Path) -> Option<Pattern> {
    Pattern::parse(&path.file_name()?.to_string_lossy()).filter(|_| !path.exists())
}

fn no_pictures() -> String {
    format!("the folder has no {FORMATS} files")
}

/// What systems and editors leave about: `._1.png`, `Thumbs.db`, `1.png~`, `1.png.bak`.
pub(super) fn is_stray(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || has_extension(name, &["bak", "tmp", "old", "orig", "part", "swp", "meta", "import"])
        || ["thumbs.db", "desktop.ini", "folder.jpg"].iter().any(|stray| name.eq_ignore_ascii_case(stray))
}

fn entries(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let readable = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let unreadable = |cause| Error::file(readable, explain(&cause));
    let mut files = Vec::new();
    for entry in readable.read_dir().map_err(unreadable)? {
        let name = entry.map_err(unreadable)?.file_name();
        let path = folder.join(&name);
        if wanted(&name.to_string_lossy()) && !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}

pub(super) enum Choice<'a> {
    /// A frame each, in order; at least one.
    Pictures(Vec<File<'a>>),
    /// A file that is a whole sheet. It may refer to the others.
    One { file: File<'a>, kind: Kind, others: Vec<File<'a>> },
}

/// A skeleton is always meant. Among other files that were named, an atlas is. In a folder the still
/// pictures are, unless it has none, or just an atlas and its pages.
pub(super) fn choose<'a>(job: &mut Job<'a>, mut files: Vec<File<'a>>, in_folder: bool) -> Result<Choice<'a>> {
    let first = files[0].clone();
    let alone = files.len() == 1 && !in_folder;
    files.retain(|file| alone || !is_stray(&file.name()));
    // By the whole path, so that the files of two folders are not shuffled together.
    sort_naturally(&mut files, |file| file.path.to_string_lossy().into_owned());
    let kinds = on_all_cores(&files, &Progress::default(), |file| {
        // A picture that cannot be read would be a missing frame; any other such file is no loss.
        let needed = alone || has_extension(&file.name(), &PICTURE_EXTENSIONS);
        match sniff::kind(file) {
            Ok(Kind::Unknown) if needed => Err(file.error(sniff::complaint(file))),
            Err(_) if !needed && (in_folder || file.reader().is_ok()) => Ok(Kind::Unknown),
            other => other,
        }
    })?;
    let known = files.into_iter().zip(kinds).filter(|(_, kind)| *kind != Kind::Unknown);
    let (stills, mut wholes): (Vec<_>, Vec<_>) = known.partition(|(_, kind)| *kind == Kind::Still);
    // A shell's `*` may bring any JSON or XML along with the frames.
    let is_sure = |file: &File<'_>| file.start(sniff::START).is_ok_and(|start| packed::has_keywords(&start));
    let atlases = || wholes.iter().enumerate().filter(|(_, (_, kind))| *kind == Kind::Atlas);
    let atlas = atlases().find(|(_, (file, _))| is_sure(file)).or(atlases().find(|_| stills.len() < 2));
    let atlas = atlas.map(|(index, _)| index);
    let skeleton = wholes.iter().position(|(_, kind)| *kind == Kind::Skeleton);
    let chosen = match (stills.as_slice(), wholes.as_slice()) {
        ([], []) if in_folder => return Err(Error::file(first.path.parent().unwrap_or(&first.path), no_pictures())),
        ([], []) => return Err(first.error(sniff::complaint(&first))),
        _ if skeleton.is_some() => skeleton,
        _ if atlas.is_some() && !in_folder => atlas,
        ([_], [(file, Kind::Atlas)]) if is_sure(file) => atlas,
        ([_, _, ..], _) if atlas.is_some_and(|at| are_its_pages(job, &wholes[at].0, &stills)) => atlas,
        ([], [_]) => Some(0),
        ([], [(one, _), (other, _), ..]) => {
            return Err(one.error(format!("this and {} are each a whole animation; name just one", other.name())));
        }
        // A lone GIF has its delay and its repeat count, even with one frame.
        ([(file, _)], []) if sniff::picture(file)? == Some(image::ImageFormat::Gif) => {
            wholes.push((file.clone(), Kind::Animation(animation::Format::Gif)));
            Some(0)
        }
        _ => None,
    };
    let Some(index) = chosen else {
        for (file, _) in &wholes {
            job.warn(file, "it is left out, since it is no still picture; name it alone to open it");
        }
        job.consulted.extend(stills.iter().map(|(file, _)| file.path.clone()));
        return Ok(Choice::Pictures(stills.into_iter().map(|(file, _)| file).collect()));
    };
    let (file, kind) = wholes.remove(index);
    job.consulted.push(file.path.clone());
    let others = wholes.into_iter().chain(stills).map(|(file, _)| file).filter(|other| other.path != file.path);
    let others: Vec<File<'a>> = others.collect();
    // From here on it holds only what is used.
    let unused: HashSet<&PathBuf> = others.iter().map(|other| &other.path).collect();
    job.consulted.retain(|path| !unused.contains(path));
    Ok(Choice::One { file, kind, others })
}

fn are_its_pages<'a>(job: &Job<'a>, atlas: &File<'a>, stills: &[(File<'a>, Kind)]) -> bool {
    // A job of its own, so that nothing is warned of twice.
    let pages = packed::pictures(&mut Job::new(job.import, job.store), atlas);
    pages.is_ok_and(|pages| stills.iter().all(|(still, _)| pages.contains(&still.path)))
}

/// Warns of files that were given along with `main`, and that it made no use of.
pub(super) fn mention_unused(job: &mut Job<'_>, main: &File<'_>, others: &[File<'_>]) {
    let mut used: HashSet<_> = job.consulted.iter().filter_map(|path| Some(path.file_name()?.to_owned())).collect();
    for other in others {
        if used.insert(other.path.file_name().unwrap_or_default().to_owned()) {
            job.warn(other, format!("it is left out, since {} does not refer to it", main.name()));
            job.consulted.push(other.path.clone());
        }
    }
}

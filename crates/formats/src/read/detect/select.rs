//! Decides which of several files to read.
//!
//! Opening a folder reads its still images. An animation or an atlas among them is left out with a warning, unless it
//! is alone there or the images are all its pages. If that file is of an unsupported version, the images are read.
//! Among several paths an atlas wins, so `hero.*` opens `hero.json`.

use std::collections::HashSet;
use std::path::PathBuf;

use super::atlases::{is_clearly_atlas, is_godot, slices_its_image};
use super::sniff::{self, Kind};
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::files::{HEAD_BYTES, InputFile, is_junk, no_images};
use crate::names::{IMAGE_EXTENSIONS, has_extension, sort_naturally};
use crate::parallel::parallel_map;
use crate::progress::Progress;
use crate::read::images;
use crate::read::job::Job;

pub enum Choice {
    /// One or more still images, in order. Each is a frame.
    Images(Vec<InputFile>),
    /// A file that describes a whole sheet. It may refer to the other files. `stills` are the images of its folder,
    /// which are read instead if it turns out to be unsupported.
    One { file: InputFile, kind: Kind, others: Vec<InputFile>, stills: Vec<InputFile> },
}

/// A project file that the user named is chosen first, and then a skeleton. Among files that the user named, a map comes next, and then an atlas. In a folder
/// the still images are chosen, unless there are none or they are all pages of one atlas.
pub fn choose(job: &mut Job, mut files: Vec<InputFile>, in_folder: bool) -> Result<Choice> {
    let first = files[0].clone();
    let alone = files.len() == 1 && !in_folder;
    let may_have_meta = in_folder || files.iter().any(|file| has_extension(&file.name(), &["meta"]));
    files.retain(|file| alone || !is_junk(&file.name()));
    // Sort by the whole path, so that the files of two folders are not interleaved.
    sort_naturally(&mut files, |file| file.path.to_string_lossy().into_owned());
    let kinds = parallel_map(&files, &Progress::default(), |file| {
        Ok(if job.known_stills.contains_key(&file.path) { Ok(Kind::Still) } else { kind(file, alone, in_folder) })
    })?;
    let mut known = Vec::new();
    for (file, kind) in files.into_iter().zip(kinds) {
        let kind = if alone { Some(kind?) } else { job.forgive(kind)? };
        known.extend(kind.filter(|kind| *kind != Kind::Unknown).map(|kind| (file, kind)));
    }
    if known.is_empty()
        && let Some(error) = job.warnings.first_loss()
    {
        return Err(error);
    }
    let (stills, mut sheets): (Vec<_>, Vec<_>) = known.into_iter().partition(|(_, kind)| *kind == Kind::Still);
    // Unity puts a `.meta` beside every file, so one counts only if it slices the only image.
    if may_have_meta
        && sheets.is_empty()
        && let [(image, _)] = &stills[..]
        && let Some(meta) = job.locator.beside(image, &format!("{}.meta", image.name()))?.filter(slices_its_image)
    {
        return Ok(Choice::One { file: meta, kind: Kind::Atlas, others: Vec::new(), stills: Vec::new() });
    }
    // A shell's `*` may match unrelated JSON or XML along with the frames.
    let atlases = || sheets.iter().enumerate().filter(|(_, (_, kind))| *kind == Kind::Atlas);
    let atlas = atlases().find(|(_, (file, _))| is_clearly_atlas(file)).or(atlases().find(|_| stills.len() < 2));
    let atlas = atlas.map(|(index, _)| index);
    let skeleton = sheets.iter().position(|(_, kind)| *kind == Kind::Skeleton);
    let project = sheets.iter().position(|(_, kind)| *kind == Kind::Project);
    let map = sheets.iter().position(|(_, kind)| *kind == Kind::Map);
    let chosen = match (stills.as_slice(), sheets.as_slice()) {
        ([], []) if in_folder => return Err(Error::in_file(first.path.parent().unwrap_or(&first.path), no_images())),
        ([], []) => return Err(first.error(sniff::unsupported(&first))),
        _ if project.is_some() => project,
        _ if skeleton.is_some() => skeleton,
        _ if map.is_some() && !in_folder => map,
        _ if atlas.is_some() && !in_folder => atlas,
        ([_], [(file, Kind::Atlas)]) if is_clearly_atlas(file) => atlas,
        ([_, _, ..], _) if atlas.is_some_and(|at| are_pages_of(job, &sheets[at].0, &stills)) => atlas,
        ([], [_]) => Some(0),
        ([], [(one, _), (other, _), ..]) => {
            let message = format!("this and {} are each a whole animation; name just one", other.name());
            return Err(one.error(Cause::new(ErrorKind::Ambiguous, message)));
        }
        // A single GIF has a delay and a repeat count, even if it has one frame.
        ([(file, _)], []) if images::detect_format(file)? == Some(image::ImageFormat::Gif) => {
            sheets.push((file.clone(), Kind::Animation(images::AnimationFormat::Gif)));
            Some(0)
        }
        _ => None,
    };
    let Some(index) = chosen else {
        for (file, kind) in &sheets {
            match sniff::foreign(file).filter(|_| *kind == Kind::Atlas) {
                Some(cause) => job.warnings.lose(file.error(cause), "it is left out"),
                None => job.warn(file, "it is left out, since it is not a still image; name it alone to open it"),
            }
        }
        job.locator.consulted.extend(stills.iter().map(|(file, _)| file.path.clone()));
        return Ok(Choice::Images(stills.into_iter().map(|(file, _)| file).collect()));
    };
    let (file, kind) = sheets.remove(index);
    job.locator.consulted.push(file.path.clone());
    let fallback = stills.iter().filter(|_| in_folder).map(|(file, _)| file.clone()).collect();
    let others = sheets.into_iter().chain(stills).map(|(file, _)| file).filter(|other| other.path != file.path);
    let others: Vec<InputFile> = others.collect();
    // From here on, `consulted` lists only files that are used.
    let unused: HashSet<&PathBuf> = others.iter().map(|other| &other.path).collect();
    job.locator.consulted.retain(|path| !unused.contains(path));
    Ok(Choice::One { file, kind, others, stills: fallback })
}

/// An image that cannot be read is a missing frame, so it is an error. Other unreadable files are ignored.
fn kind(file: &InputFile, alone: bool, in_folder: bool) -> Result<Kind> {
    let needed = alone || has_extension(&file.name(), &IMAGE_EXTENSIONS);
    let is_unrelated_scene = || file.head(HEAD_BYTES).is_ok_and(|head| is_godot(&head)) && !is_clearly_atlas(file);
    match sniff::kind(file) {
        Ok(Kind::Unknown) if needed => Err(file.error(sniff::unsupported(file))),
        // Such a project may have this very folder as its source.
        Ok(Kind::Project) if in_folder => Ok(Kind::Unknown),
        Ok(Kind::Atlas) if !alone && is_unrelated_scene() => Ok(Kind::Unknown),
        Err(_) if !needed && (in_folder || file.reader().is_ok()) => Ok(Kind::Unknown),
        other => other,
    }
}

#[cfg(feature = "atlases")]
fn are_pages_of(job: &Job, atlas: &InputFile, stills: &[(InputFile, Kind)]) -> bool {
    // Use a separate job, so that no warning is given twice.
    let pages = crate::read::atlas::page_paths(&mut Job::new(&job.import, job.locator.store.clone()), atlas);
    pages.is_ok_and(|pages| stills.iter().all(|(still, _)| pages.contains(&still.path)))
}

/// Without the atlas reader the pages are unknown, so the atlas is chosen, and its error names the feature.
#[cfg(not(feature = "atlases"))]
fn are_pages_of(_: &Job, atlas: &InputFile, _: &[(InputFile, Kind)]) -> bool {
    is_clearly_atlas(atlas)
}

/// Warns of files that were given along with `main` but that it does not refer to.
pub fn warn_of_unused(job: &mut Job, main: &InputFile, others: &[InputFile]) {
    let mut used: HashSet<_> =
        job.locator.consulted.iter().filter_map(|path| Some(path.file_name()?.to_owned())).collect();
    for other in others {
        if used.insert(other.path.file_name().unwrap_or_default().to_owned()) {
            job.warn(other, format!("it is left out, since {} does not refer to it", main.name()));
            job.locator.consulted.push(other.path.clone());
        }
    }
}

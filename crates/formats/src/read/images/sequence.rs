//! Reads an image sequence: one file for each frame.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::still;
use crate::error::Result;
use crate::files::{InputFile, relative_name};
use crate::names::split_extension;
use crate::parallel::parallel_map;
use crate::progress::Progress;
use crate::read::builder::SheetBuilder;
use crate::read::builder::series::{self, Series};
use crate::read::job::{Job, KnownStill};
use crate::sheet::{Format, FrameImage, FrameSource, LazyFrame, LazyImage, LazySheet, Overhead, Trimmed};

struct StillSource {
    file: InputFile,
    header: still::Header,
}

impl FrameSource for StillSource {
    fn decode(&self, _: usize) -> Result<Trimmed<'_>> {
        still::read_of_size(&self.file, self.header.size).map(Trimmed::whole)
    }

    fn overhead(&self) -> Overhead {
        Overhead { cache: 0, each_thread: self.header.working_bytes }
    }

    fn path(&self) -> &Path {
        &self.file.path
    }
}

pub fn read(job: &mut Job, files: &[InputFile]) -> Result<LazySheet> {
    let turn = Mutex::new(());
    let probed = parallel_map(files, &Progress::default(), |file| {
        Ok(match job.known_stills.get(&file.path) {
            Some(known) => Ok(known.clone()),
            None => probe(job, file, &turn),
        })
    })?;
    let mut stills = Vec::new();
    for (file, still) in files.iter().zip(probed) {
        let Some(still) = job.forgive(still)? else { continue };
        job.reserve_frames(1, still.image.size()).map_err(|cause| file.error(cause))?;
        job.check_decoding(still.image.size(), still.image.overhead()).map_err(|cause| file.error(cause))?;
        stills.push((file, still));
    }
    // Each caveat is reported only for its first file, since the images of a sequence usually come from one program.
    let mut caveats = HashSet::new();
    for (file, still) in &stills {
        if let Some(caveat) = still.caveat.filter(|caveat| caveats.insert(*caveat)) {
            job.warn(file, caveat);
        }
    }
    job.known_stills = stills.iter().map(|(file, still)| (file.path.clone(), still.clone())).collect();

    let (kept, images): (Vec<&InputFile>, Vec<KnownStill>) = stills.into_iter().unzip();
    let name =
        |file: &InputFile| job.root.as_ref().map_or_else(|| file.name().into(), |root| relative_name(root, &file.path));
    let frames = kept.iter().zip(images).map(|(file, still)| LazyFrame::of(name(file), still.image));
    let mut builder =
        SheetBuilder::new(if files.len() == 1 { Format::Still } else { Format::Frames }, frames.collect());
    let all_series = series_by_folder(&kept);
    for [(_, before), (_, after)] in all_series.iter().flat_map(Series::gaps) {
        job.warn(kept[before], format!("there is a gap in the numbering between this and {:?}", kept[after].name()));
    }
    match &job.root {
        Some(root) => builder.lists = clips_of_subfolders(root, &kept),
        None => builder.add_series(all_series),
    }
    builder.finish(job, &files[0])
}

fn probe(job: &Job, file: &InputFile, turn: &Mutex<()>) -> Result<KnownStill> {
    let header = still::read_header(file)?;
    let image = LazyImage::new(header.size, Arc::new(StillSource { file: file.clone(), header }), 0);
    // A file that a renderer is still writing has a good header, and only decoding it can tell for sure. Such files
    // are decoded one at a time, to stay within the memory limit.
    if !still::has_end_marker(file)? {
        let _turn = turn.lock();
        if job.check_decoding(header.size, image.overhead()).is_ok() {
            still::read(file)?;
        }
    }
    Ok(KnownStill { image, caveat: header.caveat })
}

/// A clip for each folder, or one for each series in a folder that has several.
fn clips_of_subfolders(root: &Path, files: &[&InputFile]) -> Vec<(String, Vec<usize>)> {
    let mut folders = BTreeMap::<&Path, Vec<(usize, Cow<'_, str>)>>::new();
    for (index, file) in files.iter().enumerate() {
        folders.entry(file.path.parent().unwrap_or(root)).or_default().push((index, file.name()));
    }
    let mut clips = Vec::new();
    for (folder, files) in folders {
        let mut found = series::find(files.iter().map(|(index, name)| (*index, &**name)));
        found.retain(|series| series.is_clip && series.members.len() > 1);
        if found.len() < 2 {
            clips.push((relative_name(root, folder), files.iter().map(|(index, _)| *index).collect::<Vec<_>>()));
            continue;
        }
        for Series { name, members, .. } in found {
            clips
                .push((relative_name(root, &folder.join(name)), members.into_iter().map(|(_, index)| index).collect()));
        }
    }
    clips.sort_by_cached_key(|(_, frames)| frames[0]);
    clips
}

/// Files in different folders are different series. A series whose name is empty or not unique is named after its
/// folder.
fn series_by_folder(files: &[&InputFile]) -> Vec<Series> {
    let named: Vec<_> =
        files.iter().enumerate().map(|(index, file)| (index, file.path.parent(), file.name())).collect();
    let folders: Vec<_> = named.chunk_by(|one, other| one.1 == other.1).collect();
    let found = folders.iter().map(|files| series::find(files.iter().map(|(index, _, name)| (*index, &**name))));
    let mut found: Vec<Vec<Series>> = found.collect();
    let all: Vec<&Series> = found.iter().flatten().collect();
    // A long render may be split over folders, and then its numbers run on.
    let runs_on = all.array_windows().all(|[one, next]| one.is_continued_by(next));
    if folders.len() == 1 || (all.len() > 1 && runs_on) {
        return series::find(named.iter().map(|(index, _, name)| (*index, &**name)));
    }
    let mut uses = HashMap::<String, usize>::new();
    for series in &all {
        *uses.entry(series.name.clone()).or_default() += 1;
    }
    for (files, in_folder) in folders.iter().zip(&mut found) {
        let folder = files[0].1.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let is_alone = in_folder.len() == 1;
        for series in in_folder.iter_mut().filter(|_| !folder.is_empty()) {
            if series.name.is_empty() || uses[&series.name] > 1 {
                let prefix =
                    if is_alone || series.name.is_empty() { String::new() } else { format!("/{}", series.name) };
                series.name = format!("{}{prefix}", split_extension(&folder).0);
            }
        }
    }
    found.into_iter().flatten().collect()
}

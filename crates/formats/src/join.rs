//! Makes one sheet of several.

use std::collections::HashSet;
use std::path::Path;

use crate::anim::{Clip, Timing};
use crate::error::{Result, require};
use crate::names::{UniqueNames, is_project, split_extension};
use crate::sheet::{LazyImage, LazySheet};

/// The frames of all these sheets, in order. Each becomes a clip of its name, and its own clips are named as in
/// `hero/run`. A single sheet is returned as it is.
///
/// # Errors
/// If there is none, or they have too many frames in all, or one of several has a skeleton, a map or parts.
#[doc(alias = "merge", alias = "combine")]
pub fn join(mut sheets: Vec<(String, LazySheet)>) -> Result<LazySheet> {
    if sheets.len() == 1 {
        return Ok(sheets.remove(0).1);
    }
    let has_normals = sheets.iter().any(|(_, sheet)| !sheet.extras.normals.is_empty());
    let mut frames = Vec::new();
    let mut frame_names = HashSet::new();
    for (name, sheet) in &sheets {
        let is_plain = sheet.map().is_none() && sheet.skeletons().next().is_none() && sheet.parts().next().is_none();
        require!(is_plain, "{name:?} has a skeleton, a map or parts, so it cannot be joined with other sheets");
        let clashes = sheet.frames.iter().any(|frame| frame_names.contains(&frame.name));
        for mut frame in sheet.frames.iter().cloned() {
            if clashes {
                frame.name = format!("{name}/{}", frame.name);
            }
            frame_names.insert(frame.name.clone());
            frames.push(frame);
        }
    }
    let mut joined = LazySheet::of(frames)?;
    joined.source.has_canvases = sheets.iter().all(|(_, sheet)| sheet.source.has_canvases);
    let mut markers = Vec::new();
    let mut durations = joined.clip("all")?.durations().to_vec();
    let mut names = UniqueNames::default();
    names.claim("all");
    let mut first = 0;
    for (name, sheet) in sheets {
        let name = names.claim(&name);
        let all = sheet.clip("all")?;
        for (frame, duration) in all.frames().iter().zip(all.durations()) {
            durations[first + frame] = *duration;
        }
        markers.extend(all.markers().iter().map(|(index, name)| (first + all.frames()[*index], name.clone())));
        joined.clips.0.push((name.clone(), all.map(|frame| first + frame)));
        // A series that is the whole sheet would only repeat that clip.
        let is_repeat = |own: &str, clip: &Clip<usize>| own == "all" || (own == name && *clip == all);
        for (own, clip) in sheet.clips().filter(|(own, clip)| !is_repeat(own, clip)) {
            joined.clips.0.push((names.claim(&format!("{name}/{own}")), clip.map(|frame| first + frame)));
        }
        for (index, frame) in sheet.frames.iter().enumerate() {
            joined.source.corners.push(sheet.source.corners.get(index).copied().flatten());
            if has_normals {
                let flat = || LazyImage::blank(frame.size(), Path::new("a missing normal map"));
                joined.extras.normals.push(sheet.extras.normals.get(index).cloned().unwrap_or_else(flat));
            }
        }
        first += sheet.frames.len();
        joined.source.files.extend(sheet.source.files);
        joined.source.warnings.extend(sheet.source.warnings);
    }
    let markers = markers.iter().map(|(frame, name)| (*frame, &**name));
    joined.set_clip("all", Clip::new(0..first, Timing::PerFrame(durations))?.with_markers(markers)?)?;
    Ok(joined)
}

/// The name of what is at a path: `hero` for `hero.png`, `hero/`, `hero_%03d.png` or `hero.kine.toml`.
#[doc(hidden)]
pub fn name_of(path: &Path) -> String {
    let own =
        path.file_name().map(ToOwned::to_owned).or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned()));
    let name = own.unwrap_or_default().to_string_lossy().into_owned();
    let stem = match Path::new(&name).file_stem().and_then(|stem| stem.to_str()) {
        _ if crate::fs::is_folder(path) => &name,
        Some(stem) if is_project(&name) => split_extension(stem).0,
        stem => stem.unwrap_or_default(),
    };
    let is_pattern = !crate::fs::exists(path);
    let stem = match stem.split_once('%') {
        Some((before, _)) if is_pattern => before.trim_end_matches([' ', '_', '-', '.']),
        _ => stem,
    };
    if stem.trim_matches('.').is_empty() { "frames".to_owned() } else { stem.to_owned() }
}

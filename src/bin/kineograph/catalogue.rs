//! All that a sheet can play, by the names that the command line uses.

use kineograph::{Clip, Error, Result, Sheet};

/// A clip of the sheet's frames, or a motion of one of its skeletons.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    /// For a motion, its frames are their own numbers.
    pub clip: Clip<usize>,
    pub motion: Option<MotionName>,
}

#[derive(Clone, PartialEq)]
pub struct MotionName {
    pub skeleton: String,
    pub motion: String,
}

/// Motions, as `skeleton/motion`, and then clips. The first is what plays unless another is asked for.
pub fn entries(sheet: &Sheet) -> Vec<Entry> {
    let motions = sheet.skeletons().flat_map(|(skeleton, motions)| {
        motions.motions().map(move |(motion, clip)| Entry {
            name: format!("{skeleton}/{motion}"),
            clip: clip.clone(),
            motion: Some(MotionName { skeleton: skeleton.to_owned(), motion: motion.to_owned() }),
        })
    });
    let clips = sheet.clips().map(|(name, clip)| Entry { name: name.to_owned(), clip: clip.clone(), motion: None });
    motions.chain(clips).collect()
}

/// The entry of that name, or else the first motion that has it without its skeleton's.
pub fn find(sheet: &Sheet, name: Option<&str>) -> Result<Entry> {
    let mut entries = entries(sheet);
    let Some(name) = name else { return Ok(entries.swap_remove(0)) };
    let is_motion = |entry: &Entry| entry.motion.as_ref().is_some_and(|known| known.motion == name);
    match entries.iter().position(|entry| entry.name == name).or_else(|| entries.iter().position(is_motion)) {
        Some(index) => Ok(entries.swap_remove(index)),
        None => {
            let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
            Err(Error::Invalid(format!("there is no clip {name:?}; the sheet has: {}", names.join(", "))))
        }
    }
}

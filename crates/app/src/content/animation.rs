//! Everything that a sheet can play, under the names that the user sees.

use std::time::Duration;

use kineograph::sheet::LazySheet;
use kineograph::{Clip, Error, Result};

use super::map::Cycle;

/// A clip of the sheet's frames, or a motion of one of its skeletons.
#[derive(Clone)]
pub struct Animation {
    pub name: String,
    /// For a motion, this holds only the timing: its frames are 0, 1, 2 and so on.
    pub clip: Clip<usize>,
    pub motion: Option<MotionName>,
}

#[derive(Clone, PartialEq)]
pub struct MotionName {
    pub skeleton: String,
    pub motion: String,
}

/// The motions, named `skeleton/motion`, and then the clips. The first is the default. A map has only its own cycle.
pub fn list(sheet: &LazySheet) -> Vec<Animation> {
    if let Some(map) = sheet.map() {
        let clip = Cycle::new(map, Duration::ZERO, Duration::MAX).clip();
        return vec![Animation { name: "map".to_owned(), clip, motion: None }];
    }
    let motions = sheet.skeletons().flat_map(|(skeleton, motions)| {
        motions.motions().map(move |(motion, clip)| Animation {
            name: format!("{skeleton}/{motion}"),
            clip: clip.clone(),
            motion: Some(MotionName { skeleton: skeleton.to_owned(), motion: motion.to_owned() }),
        })
    });
    let clips = sheet.clips().map(|(name, clip)| Animation { name: name.to_owned(), clip: clip.clone(), motion: None });
    motions.chain(clips).collect()
}

/// Finds an animation by its full name, or else by its name without a prefix such as `skeleton/` or `layer/`.
pub fn find(sheet: &LazySheet, name: Option<&str>) -> Result<Animation> {
    let mut animations = list(sheet);
    let Some(name) = name else { return Ok(animations.swap_remove(0)) };
    let has_short_name = |animation: &Animation| match &animation.motion {
        Some(known) => known.motion == name,
        None => animation.name.rsplit_once('/').is_some_and(|(_, short)| short == name),
    };
    let exact = animations.iter().position(|animation| animation.name == name);
    match exact.or_else(|| animations.iter().position(has_short_name)) {
        Some(index) => Ok(animations.swap_remove(index)),
        None => {
            let names: Vec<&str> = animations.iter().map(|animation| animation.name.as_str()).collect();
            Err(Error::invalid(format!("there is no clip {name:?}; the sheet has: {}", names.join(", "))))
        }
    }
}

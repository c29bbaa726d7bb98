//! An export, as the command line or the viewer asks for it.

use std::path::PathBuf;
use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::sheet::LazySheet;
use kineograph::{Export, Repeat, Result};

use super::animation::{Animation, with_durations};

pub struct ExportJob {
    pub sheet: LazySheet,
    /// A skeleton's motions to write in place of the sheet's clips. They have to be drawn first.
    pub motions: Vec<Animation>,
    pub export: Export,
    pub path: PathBuf,
    /// For a map, the animation time to start from.
    pub time: Duration,
    /// What was left out when a map was drawn.
    #[cfg_attr(target_arch = "wasm32", allow(dead_code))]
    pub warnings: Vec<String>,
    /// The playback speed to build into the clips, which is negative to reverse them.
    pub speed: f64,
    /// Whether clips that would end are to loop.
    pub looping: bool,
}

impl ExportJob {
    /// Applies `speed` and `looping` to the sheet's clips.
    pub fn apply_playback(&mut self) -> Result<()> {
        let speed = if self.speed == 0.0 { 1.0 } else { self.speed };
        if speed == 1.0 && !self.looping {
            return Ok(());
        }
        let clips: Vec<_> = self.sheet.clips().map(|(name, clip)| (name.to_owned(), clip.clone())).collect();
        for (name, clip) in clips {
            let direction = match clip.direction() {
                Direction::Forward if speed < 0.0 => Direction::Reverse,
                Direction::Reverse if speed < 0.0 => Direction::Forward,
                unchanged => unchanged,
            };
            let repeat = if self.looping { Repeat::Forever } else { clip.repeat() };
            let clip = with_durations(&clip, |_, duration| duration.div_f64(speed.abs()))?;
            self.sheet.set_clip(&name, clip.with_direction(direction).with_repeat(repeat))?;
        }
        Ok(())
    }
}

/// Whether an output is a packed sheet, which can hold several clips and their pivots.
#[cfg(not(target_arch = "wasm32"))]
pub fn is_packed(path: &std::path::Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["json", "atlas", "tres"].iter().any(|packed| extension.eq_ignore_ascii_case(packed))
}

//! An export, as the command line or the viewer asks for it. A skeleton or a map has to be drawn into frames first.

pub mod map;
mod memory;
pub mod skeleton;
mod studio;

use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::sheet::LazySheet;
use kineograph::{Export, Result};

pub use self::studio::{Studio, pause};
use crate::content::{Animation, animation};

#[derive(Clone)]
pub struct ExportJob {
    pub sheet: LazySheet,
    /// A skeleton's motions to write in place of the sheet's clips.
    pub motions: Vec<Animation>,
    pub export: Export,
    pub path: PathBuf,
    /// For a map, the animation time to start from.
    pub time: Duration,
    /// What was left out when a map was drawn.
    pub warnings: Vec<String>,
}

impl ExportJob {
    /// Unless a `clip` is chosen, an output that holds several gets all of a skeleton's motions.
    pub fn new(sheet: LazySheet, mut export: Export, clip: Option<&str>, path: PathBuf) -> Result<Self> {
        let selected = animation::find(&sheet, clip)?;
        export.clip.clone_from(&selected.name);
        let takes_all = export.each_clip || (is_packed(&path) && clip.is_none() && export.frames.is_none());
        let mut motions = if takes_all { animation::list(&sheet) } else { vec![selected] };
        motions.retain(|animation| animation.motion.is_some());
        Ok(Self { sheet, motions, export, path, time: Duration::ZERO, warnings: Vec::new() })
    }

    /// Whether its frames have to be drawn first.
    pub fn is_drawn(&self) -> bool {
        self.sheet.map().is_some() || !self.motions.is_empty()
    }

    /// Replaces the motions or the map, if there are any, by a sheet of their frames.
    pub async fn drawn(mut self, studio: &Studio) -> Result<Self> {
        let baked = match self.sheet.map() {
            Some(map) => {
                let is_still = self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
                if is_still {
                    self.export.frames = None;
                }
                let baked = map::bake(&self, map, is_still, studio).await?;
                self.warnings = baked.warnings;
                baked.sheet
            }
            None if self.motions.is_empty() => return Ok(self),
            None => skeleton::bake(&self, studio).await?,
        };
        self.export.scale = 1.0;
        self.export.clip = "all".to_owned();
        self.export.protect.extend_from_slice(self.sheet.files());
        self.sheet = baked.into();
        self.motions = Vec::new();
        Ok(self)
    }
}

/// Whether an output is a packed sheet, which can hold several clips and their pivots.
pub fn is_packed(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["json", "atlas", "tres"].iter().any(|packed| extension.eq_ignore_ascii_case(packed))
}

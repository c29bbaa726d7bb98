//! Loads sheets while the game runs, with progress to show.

mod job;
#[cfg(target_arch = "wasm32")]
mod page;
mod reading;
#[cfg(not(target_arch = "wasm32"))]
mod thread;

use std::time::Duration;

use web_time::Instant;

pub use self::job::Load;
#[cfg(target_arch = "wasm32")]
use self::page::Reader;
#[cfg(not(target_arch = "wasm32"))]
use self::thread::Reader;
use crate::atlas::{Arrival, Atlas, SheetHandle};
use crate::error::{Error, Result};

/// A fixed timestep can update several times in a frame. Updates that are closer together than this count as one.
const MIN_INTERVAL: Duration = Duration::from_millis(4);
/// The share of the progress that reading and decoding stand for. The rest is uploading.
const READING_SHARE: f32 = 0.6;

/// Loads sheets without stopping the game.
///
/// Another thread decodes and trims them. Then each update adds about 4 MB to the atlas, which is all that the frame
/// has to upload. A page has no thread for it, so there each update decodes for about 4 ms, and at least one image.
/// A sheet's warnings are [logged](crate::error).
///
/// ```
/// use kineograph::{Atlas, Grid, Load, Loader};
///
/// let mut atlas = Atlas::new();
/// let mut loader = Loader::start([
///     Load::open("assets/fox"),
///     Load::with(|| kineograph::open("assets/critters/bird.png")?.cut(Grid::new(64, 64))),
/// ])?;
/// // A scene calls `update` once in each of its own, and draws `loader.progress()`.
/// let sheets = loop {
///     if let Some(sheets) = loader.update(&mut atlas)? {
///         break sheets;
///     }
/// };
/// assert_eq!(sheets[0].frames().len(), 22);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[doc(alias = "AssetServer", alias = "async", alias = "background")]
#[must_use]
pub struct Loader {
    stage: Stage,
    last_update: Option<Instant>,
}

enum Stage {
    Reading(Box<Reader>),
    Arriving(Arrival),
    Done(Vec<SheetHandle>),
    Failed,
}

impl Loader {
    /// Starts to read the sheets, in order.
    ///
    /// # Errors
    /// If no thread can be started.
    pub fn start(loads: impl IntoIterator<Item = Load>) -> Result<Self> {
        let reader = Reader::start(loads.into_iter().collect())?;
        Ok(Self { stage: Stage::Reading(Box::new(reader)), last_update: None })
    }

    /// Does a frame's share of the work. Call it in each update, always with the same atlas. Once all the sheets can be
    /// drawn, it returns their handles, in the order of their [`Load`]s.
    ///
    /// # Errors
    /// If a sheet cannot be read. None of the sheets is then in the atlas.
    pub fn update(&mut self, atlas: &mut Atlas) -> Result<Option<Vec<SheetHandle>>> {
        if self.last_update.is_none_or(|time| time.elapsed() >= MIN_INTERVAL) {
            self.step(atlas, Reader::poll)?;
            self.last_update = Some(Instant::now());
        }
        match &self.stage {
            Stage::Done(sheets) => Ok(Some(sheets.clone())),
            Stage::Failed => Err(already_failed()),
            _ => Ok(None),
        }
    }

    /// Finishes the work now. Use it in captures and tests, whose pictures must not depend on the machine's speed.
    ///
    /// # Errors
    /// As for [`update`](Self::update), or in a page if a file has not been fetched yet.
    pub fn wait(&mut self, atlas: &mut Atlas) -> Result<Vec<SheetHandle>> {
        loop {
            self.step(atlas, |reader| reader.wait().map(Some))?;
            if let Stage::Done(sheets) = &self.stage {
                return Ok(sheets.clone());
            }
        }
    }

    fn step(&mut self, atlas: &mut Atlas, read: impl Fn(&mut Reader) -> Result<Option<Arrival>>) -> Result<()> {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Failed) {
            Stage::Reading(mut reader) => read(&mut reader)?.map_or(Stage::Reading(reader), Stage::Arriving),
            Stage::Arriving(mut arrival) => match arrival.step(atlas) {
                Ok(sheets) => sheets.map_or(Stage::Arriving(arrival), Stage::Done),
                Err(error) => {
                    arrival.cancel(atlas);
                    return Err(error);
                }
            },
            done @ Stage::Done(_) => done,
            Stage::Failed => return Err(already_failed()),
        };
        Ok(())
    }

    /// How much is done, from 0 to 1. It never falls while all goes well.
    pub fn progress(&self) -> f32 {
        match &self.stage {
            Stage::Reading(reader) => reader.progress() * READING_SHARE,
            Stage::Arriving(arrival) => READING_SHARE + arrival.progress() * (1.0 - READING_SHARE),
            Stage::Done(_) => 1.0,
            Stage::Failed => 0.0,
        }
    }

    /// Stops, and removes what it has added to the atlas so far. Merely dropping it leaves that there. Once it has
    /// returned the sheets, this does nothing.
    pub fn cancel(self, atlas: &mut Atlas) {
        if let Stage::Arriving(arrival) = self.stage {
            arrival.cancel(atlas);
        }
    }
}

fn already_failed() -> Error {
    Error::invalid("the loader has failed already, and an earlier call returned the error")
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Loader({:.0}%)", self.progress() * 100.0)
    }
}

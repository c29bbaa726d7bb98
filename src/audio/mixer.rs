//! Mixing into memory, with no device.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackHandle;
use kira::{AudioManager, AudioManagerSettings};

use super::clock::{Clock, OFFLINE_RATE};

/// The clock advances after each chunk of this many samples. It is kira's own chunk size.
const CHUNK: usize = 128;

/// Produces the output of an [`Audio::offline`](crate::Audio::offline). Time passes only as samples are mixed.
pub struct Mixer {
    renderer: Renderer,
    mixed: Arc<AtomicU64>,
}

impl std::fmt::Debug for Mixer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Mixer").field("mixed", &self.mixed).finish_non_exhaustive()
    }
}

impl Mixer {
    /// Fills `samples` with the next output, as left and right values from -1 to 1. Music is decoded on another
    /// thread; if it is mixed faster than it is decoded, the gap is filled with silence.
    pub fn mix(&mut self, samples: &mut [[f32; 2]]) {
        self.renderer.on_start_processing();
        for chunk in samples.chunks_mut(CHUNK) {
            self.renderer.process(chunk.as_flattened_mut(), 2);
            self.mixed.fetch_add(chunk.len() as u64, Ordering::Relaxed);
        }
    }
}

/// A kira backend that plays nothing. It only keeps the renderer, for [`new_manager`] to take.
pub(super) struct ManualBackend(Option<Renderer>);

impl Backend for ManualBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), OFFLINE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// A manager to add sounds to, and the renderer that mixes them, which the caller must run.
pub(super) fn new_manager() -> (AudioManager<ManualBackend>, Renderer) {
    let Ok(mut manager) = AudioManager::<ManualBackend>::new(AudioManagerSettings::default());
    let renderer = manager.backend_mut().0.take().expect("a manager starts its backend");
    (manager, renderer)
}

/// The side of the offline mixer that sounds are added to.
pub(super) struct Offline(AudioManager<ManualBackend>);

impl Offline {
    pub fn new() -> (Self, Clock, Mixer) {
        let (manager, renderer) = new_manager();
        let mixed = Arc::default();
        (Self(manager), Clock::Samples(Arc::clone(&mixed)), Mixer { renderer, mixed })
    }

    pub fn track(&mut self) -> &mut MainTrackHandle {
        self.0.main_track()
    }
}

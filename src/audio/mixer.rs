//! Mixing with no device.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackHandle;
use kira::{AudioManager, AudioManagerSettings};

const RATE: u32 = 48_000;

/// The samples of an [`Audio::offline`](crate::Audio::offline). Its time passes only as they are taken.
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
    /// Fills `samples` with what comes next, left and right, from -1 to 1. Music is decoded on another
    /// thread, and waits in silence if it is taken faster than that.
    pub fn mix(&mut self, samples: &mut [[f32; 2]]) {
        self.renderer.on_start_processing();
        self.renderer.process(samples.as_flattened_mut(), 2);
        self.mixed.fetch_add(samples.len() as u64, Ordering::Relaxed);
    }
}

/// A back end that only hands its renderer over.
struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub(super) struct Offline {
    manager: AudioManager<Handover>,
    mixed: Arc<AtomicU64>,
}

impl Offline {
    pub fn new() -> (Self, Mixer) {
        let Ok(mut manager) = AudioManager::<Handover>::new(AudioManagerSettings::default());
        let renderer = manager.backend_mut().0.take().expect("a manager starts its back end");
        let mixed = Arc::default();
        (Self { manager, mixed: Arc::clone(&mixed) }, Mixer { renderer, mixed })
    }

    pub fn track(&mut self) -> (&mut MainTrackHandle, Duration) {
        (self.manager.main_track(), Duration::from_secs(self.mixed.load(Ordering::Relaxed)) / RATE)
    }
}

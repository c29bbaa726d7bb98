//! The output to a device that may be missing, or be unplugged and plugged in again.
//!
//! The mix outlives any one device. While there is no device, mixing goes on in real time and its samples are
//! discarded, so sounds end when they should and voices keep working. kira's own backend cannot do this: it never opens
//! a device again once an attempt has failed.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use kira::AudioManager;
use kira::backend::Renderer;
use kira::track::MainTrackHandle;

use super::mixer::{ManualBackend, new_manager};
use crate::error::notice;

const RETRY_INTERVAL: Duration = Duration::from_millis(500);
pub(super) const DISCARD_INTERVAL: Duration = Duration::from_millis(20);

/// The mix, shared between the device's callbacks and the threads that stand in for the device and reopen it.
pub(super) struct Mix {
    renderer: Mutex<Renderer>,
    is_open: AtomicBool,
    /// Separate from `is_open`, because a stream can fail before the call that opens it has returned.
    has_failed: AtomicBool,
}

impl Mix {
    /// Fills `out` with the next interleaved samples. It never blocks.
    pub fn fill(&self, out: &mut [f32], channels: u16, sample_rate: u32) {
        let Ok(mut renderer) = self.renderer.try_lock() else { return out.fill(0.0) };
        renderer.on_change_sample_rate(sample_rate);
        renderer.on_start_processing();
        renderer.process(out, channels);
    }

    /// Marks the device's stream as one that must be opened again.
    pub fn mark_failed(&self) {
        self.has_failed.store(true, SeqCst);
    }

    fn is_connected(&self) -> bool {
        self.is_open.load(SeqCst) && !self.has_failed.load(SeqCst)
    }

    /// Advances by `elapsed`, up to a second, unless a device is taking the samples.
    pub fn discard_if_disconnected(&self, elapsed: Duration) {
        if !self.is_connected() {
            // Nobody hears these, so one sample a millisecond is enough.
            self.fill(&mut [0.0; 1000][..elapsed.as_millis().min(1000) as usize], 1, 1000);
        }
    }
}

/// Keeps a stream of type `S` open on the device.
pub(super) struct Connection<S> {
    mix: Arc<Mix>,
    pub stream: Option<S>,
    has_reported: bool,
}

impl<S> Connection<S> {
    pub fn new(mix: Arc<Mix>) -> Self {
        Self { mix, stream: None, has_reported: false }
    }

    /// Calls `open` unless the stream is working. Returns the reason for the first failure only.
    pub fn maintain(&mut self, open: impl FnOnce(&Arc<Mix>) -> Result<S, String>) -> Option<String> {
        if self.mix.is_connected() {
            return None;
        }
        self.mix.is_open.store(false, SeqCst);
        // The old stream is closed first, as it may hold the device exclusively, or report more errors.
        self.stream = None;
        self.mix.has_failed.store(false, SeqCst);
        match open(&self.mix) {
            Ok(stream) => {
                self.stream = Some(stream);
                self.mix.is_open.store(true, SeqCst);
                None
            }
            Err(_) if self.has_reported => None,
            Err(reason) => {
                self.has_reported = true;
                Some(reason)
            }
        }
    }
}

/// The side of the output that sounds are added to. Its threads end, and close the device, soon after it is dropped.
pub(super) struct Device {
    manager: AudioManager<ManualBackend>,
    alive: Arc<()>,
    /// The event listeners and the timer that a web page uses in place of threads.
    #[cfg(target_arch = "wasm32")]
    pub tasks: Option<([gloo_events::EventListener; 4], gloo_timers::callback::Interval)>,
}

impl Device {
    /// A device with no stream and no threads.
    pub fn new() -> (Self, Arc<Mix>) {
        let (manager, renderer) = new_manager();
        let mix = Mix { renderer: Mutex::new(renderer), is_open: false.into(), has_failed: false.into() };
        let device = Self {
            manager,
            alive: Arc::default(),
            #[cfg(target_arch = "wasm32")]
            tasks: None,
        };
        (device, Arc::new(mix))
    }

    /// Opens a stream with `open`, and again whenever there is no working one.
    pub fn start<S: Send + 'static>(open: fn(&Arc<Mix>, Attempt) -> Result<S, String>) -> Self {
        let (device, mix) = Self::new();
        let mut connection = Connection::new(Arc::clone(&mix));
        let mut maintain = move |attempt| {
            if let Some(reason) = connection.maintain(|mix| open(mix, attempt)) {
                notice(format_args!("there is no sound: {reason}"));
            }
        };
        // The caller waits for the first attempt, so that the first sound is heard from its start.
        maintain(Attempt::First);
        // These are two threads because an attempt to open a device can block for seconds.
        device.repeat(RETRY_INTERVAL, move |_| maintain(Attempt::Retry));
        device.repeat(DISCARD_INTERVAL, move |elapsed| mix.discard_if_disconnected(elapsed));
        device
    }

    /// Calls `task` on a new thread after every `interval`, with the time since its last call.
    fn repeat(&self, interval: Duration, mut task: impl FnMut(Duration) + Send + 'static) {
        let alive = Arc::downgrade(&self.alive);
        thread::spawn(move || {
            let mut last = Instant::now();
            loop {
                thread::sleep(interval);
                if alive.strong_count() == 0 {
                    break;
                }
                let previous = last;
                last = Instant::now();
                task(previous.elapsed());
            }
        });
    }

    pub fn track(&mut self) -> &mut MainTrackHandle {
        self.manager.main_track()
    }
}

/// The first attempt to open a device is made on the caller's thread, and retries on a thread of their own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attempt {
    First,
    Retry,
}

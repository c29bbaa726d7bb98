//! Reads a loader's sheets on a thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::JoinHandle;

use super::Load;
use super::reading::Reading;
use crate::atlas::Arrival;
use crate::error::{Error, Result};

pub(super) struct Reader {
    /// `None` once it has been joined.
    thread: Option<JoinHandle<Result<Option<Arrival>>>>,
    /// The bits of an `f32`. The thread stops when this is dropped.
    progress: Arc<AtomicU32>,
}

impl Reader {
    pub fn start(loads: Vec<Load>) -> Result<Self> {
        let progress = Arc::new(AtomicU32::new(0));
        let report = Arc::downgrade(&progress);
        let mut reading = Reading::new(loads);
        let read = move || loop {
            if let Some(arrival) = reading.step()? {
                return Ok(Some(arrival));
            }
            let Some(progress) = report.upgrade() else { return Ok(None) };
            progress.store(reading.progress().to_bits(), Ordering::Relaxed);
        };
        let thread = std::thread::Builder::new().name("kineograph loader".to_owned()).spawn(read)?;
        Ok(Self { thread: Some(thread), progress })
    }

    pub fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Ordering::Relaxed))
    }

    /// The result, if it is ready.
    pub fn poll(&mut self) -> Result<Option<Arrival>> {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) { self.wait().map(Some) } else { Ok(None) }
    }

    /// Blocks until the thread ends, and resumes any panic from a `Load`'s function.
    pub fn wait(&mut self) -> Result<Arrival> {
        let outcome = self.thread.take().map_or(Ok(Ok(None)), JoinHandle::join);
        let arrival = outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        arrival.ok_or_else(|| Error::invalid("the loader's thread has ended"))
    }
}

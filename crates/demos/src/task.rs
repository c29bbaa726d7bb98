//! Work that is done on another thread, so that the window stays responsive.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::task::Waker;
use std::time::Duration;

use kineograph::error::ErrorKind;
use kineograph::{Error, Result};

/// Most files open within this time, so the first frame can show the file instead of a loading message.
pub const BRIEFLY: Duration = Duration::from_millis(250);

pub struct Task<T>(Receiver<Result<T>>);

impl<T: Send + 'static> Task<T> {
    /// Wakes `waker` when the work is done. A browser has no threads, so there the work runs before this returns.
    pub fn start(waker: Waker, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let run = move || {
            // Sending fails if the task was dropped, and then nobody is waiting.
            if sender.send(work()).is_ok() {
                waker.wake_by_ref();
            }
        };
        if cfg!(target_arch = "wasm32") {
            run();
        } else {
            std::thread::spawn(run);
        }
        Self(receiver)
    }

    /// The outcome, if it comes within `patience`.
    pub fn outcome(&self, patience: Duration) -> Option<Result<T>> {
        // A timeout needs a clock, which the standard library lacks in a browser.
        match self.0.try_recv().or_else(|_| self.0.recv_timeout(patience)) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(Error::new(ErrorKind::Other, "the thread that reads files failed")))
            }
        }
    }
}

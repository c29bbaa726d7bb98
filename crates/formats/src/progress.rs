//! Progress reports and cancellation.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};

type Listener = dyn Fn(usize, usize) -> ControlFlow<()> + Send + Sync;

/// A callback that receives the progress of long work, and can cancel it. The default does nothing.
#[derive(Clone, Default)]
#[doc(alias = "cancel", alias = "ProgressCallback")]
pub struct Progress(Option<Arc<Listener>>);

impl Progress {
    /// Calls `listener` with the number of finished steps and the total, from any thread. Work that has several
    /// stages counts each from the start. If the listener returns `Break`, the work fails with
    /// [`ErrorKind::Interrupted`] and leaves no file behind.
    pub fn new(listener: impl Fn(usize, usize) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    /// Reports the progress of your own work to the listener.
    ///
    /// # Errors
    /// [`ErrorKind::Interrupted`], if the listener asks for the work to stop.
    pub fn report(&self, done: usize, total: usize) -> Result<()> {
        match &self.0 {
            Some(listener) if listener(done, total).is_break() => {
                Err(Error::new(ErrorKind::Interrupted, "interrupted"))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Progress").finish_non_exhaustive()
    }
}

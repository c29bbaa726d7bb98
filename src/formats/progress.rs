//! Word of how far long work has come.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, Result};

type Listener = dyn Fn(usize, usize) -> ControlFlow<()> + Send + Sync;

/// Listens to long work, and may stop it. The default does neither.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Listener>>);

impl Progress {
    /// Calls `listener` with the steps that are done and their total, from any thread. Work in several
    /// stages counts each from the start. On a break, it fails with [`Error::Interrupted`] and leaves
    /// no file behind.
    pub fn new(listener: impl Fn(usize, usize) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    /// Tells the listener how far work of your own has come.
    ///
    /// # Errors
    /// [`Error::Interrupted`], if the listener asks for the work to stop.
    pub fn report(&self, done: usize, total: usize) -> Result<()> {
        match &self.0 {
            Some(listener) if listener(done, total).is_break() => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Progress").finish_non_exhaustive()
    }
}

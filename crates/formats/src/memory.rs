//! Checks that work fits in memory before it starts, since a failed allocation aborts the process.

use super::parallel::threads_for;
use crate::error::{Cause, Remedy};
use crate::sheet::{UNCOUNTED_BYTES, check_available};

/// The memory that some work needs, in bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Need {
    /// The size of the result.
    pub kept: u64,
    /// Memory that the threads share, such as a cache.
    pub shared: u64,
    pub each_thread: u64,
}

impl Need {
    pub fn kept(bytes: u64) -> Self {
        Self { kept: bytes, ..Self::default() }
    }

    fn working(self, threads: usize) -> u64 {
        self.shared.saturating_add(self.each_thread.saturating_mul(threads as u64))
    }

    /// Refuses work that takes more than `limit`, or more than the system gives, even on one thread.
    pub fn check(self, limit: u64, remedy: Remedy) -> Result<(), Cause> {
        self.check_on(1, limit, remedy)
    }

    /// Like [`check`](Self::check), and returns how many threads there is memory for.
    pub fn threads(self, limit: u64, remedy: Remedy) -> Result<usize, Cause> {
        self.check(limit, remedy)?;
        let mut choices = (2..=threads_for(self.each_thread)).rev();
        Ok(choices.find(|&threads| self.check_on(threads, limit, remedy).is_ok()).unwrap_or(1))
    }

    fn check_on(self, threads: usize, limit: u64, remedy: Remedy) -> Result<(), Cause> {
        let working = self.working(threads);
        check_limit(self.kept.saturating_add(working.saturating_sub(UNCOUNTED_BYTES)), limit, remedy)?;
        check_available(self.kept.saturating_add(working))
    }
}

pub(crate) fn check_limit(bytes: u64, limit: u64, remedy: Remedy) -> Result<(), Cause> {
    if bytes > limit {
        let needed = bytes.div_ceil(1 << 20);
        let message = format!("it would take {needed} MiB, over the limit of {} MiB", limit >> 20);
        return Err(Cause::past_limit(message).with_remedy(remedy));
    }
    Ok(())
}

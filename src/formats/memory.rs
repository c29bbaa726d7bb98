//! Checks that work fits in memory before it starts, since a failed allocation aborts the process.

use std::hint::black_box;

use super::parallel::threads_for;
use crate::error::{Cause, Remedy};

/// Working memory up to this is not counted, as the program's own is not. It lets a small limit be met by small files.
const UNCOUNTED_BYTES: u64 = 16 << 20;
/// What must stay free for the small allocations that nobody counts.
pub(super) const SPARE_BYTES: u64 = 32 << 20;

/// What some work takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Need {
    /// Its result.
    pub kept: u64,
    /// What its threads share, such as a cache.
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

pub(super) fn check_limit(bytes: u64, limit: u64, remedy: Remedy) -> Result<(), Cause> {
    if bytes > limit {
        let needed = bytes.div_ceil(1 << 20);
        let message = format!("it would take {needed} MiB, over the limit of {} MiB", limit >> 20);
        return Err(Cause::past_limit(message).with_remedy(remedy));
    }
    Ok(())
}

/// Asks the system for this much more memory, and gives it back untouched. That finds the limit of a `ulimit`, of
/// Windows' page file or of a browser.
pub(super) fn check_available(bytes: u64) -> Result<(), Cause> {
    if bytes < UNCOUNTED_BYTES {
        return Ok(());
    }
    let mut probe = Vec::<u8>::new();
    let length = usize::try_from(bytes.saturating_add(SPARE_BYTES)).unwrap_or(usize::MAX);
    let outcome = probe.try_reserve_exact(length);
    // The compiler may otherwise remove an allocation that is never used.
    black_box(&probe);
    outcome.map_err(|error| {
        let needed = bytes.div_ceil(1 << 20);
        let message = format!("it would take {needed} MiB more, over the system's limit for this process");
        Cause::past_limit(message).with_source(error)
    })
}

//! A parallel map on scoped threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::progress::Progress;
use crate::error::Result;

/// The most memory that all threads may use together, however many cores there are.
const MAX_WORKING_BYTES: u64 = 512 << 20;

/// How many threads to use for work that takes this much memory on each.
pub(crate) fn threads_for(bytes: u64) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min((MAX_WORKING_BYTES / bytes.max(1)).max(1) as usize)
}

/// Maps `items` on all cores, keeping their order. If several fail, the error is that of the earliest item.
pub(crate) fn parallel_map<T: Sync, R: Send>(
    items: &[T],
    progress: &Progress,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    parallel_map_on(threads_for(0), items, progress, work)
}

/// Like [`parallel_map`], on at most this many threads.
pub(crate) fn parallel_map_on<T: Sync, R: Send>(
    threads: usize,
    items: &[T],
    progress: &Progress,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let done = AtomicUsize::new(0);
    let work = |item| {
        let result = work(item)?;
        progress.report(done.fetch_add(1, Ordering::Relaxed) + 1, items.len())?;
        Ok(result)
    };
    let worker = || {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return results };
            let result: Result<R> = work(item);
            // No item starts after a failure. Every earlier item has been claimed already, so it still finishes.
            if result.is_err() {
                next.fetch_max(items.len(), Ordering::Relaxed);
            }
            results.push((index, result));
        }
    };
    let threads = threads.min(items.len());
    let mut results = std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, worker).ok()).collect();
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_cached_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

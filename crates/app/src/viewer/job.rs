//! Work that takes several frames, and needs the window's device for some of it.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use kineograph::Result;
use kineograph_demos::task::Task;
use web_time::Instant;

/// How much of a frame one job may take.
const BUDGET: Duration = Duration::from_millis(4);
/// How long to wait for the device before asking again.
const NAP: Duration = Duration::from_micros(200);

/// A future that the window's thread polls in each frame.
pub struct Job<T> {
    future: Pin<Box<dyn Future<Output = Result<T>>>>,
    signal: Arc<Signal>,
}

struct Signal {
    is_woken: AtomicBool,
    window: Waker,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, Ordering::Relaxed);
        self.window.wake_by_ref();
    }
}

impl<T> Job<T> {
    pub fn new(window: Waker, future: impl Future<Output = Result<T>> + 'static) -> Self {
        window.wake_by_ref();
        Self { future: Box::pin(future), signal: Arc::new(Signal { is_woken: AtomicBool::new(false), window }) }
    }

    /// Does a frame's share of the work or, if it `waits`, all of it. Drop the job once it has given its outcome.
    pub fn poll(&mut self, waits: bool) -> Option<Result<T>> {
        let waker = Waker::from(Arc::clone(&self.signal));
        let began = Instant::now();
        loop {
            if let Poll::Ready(outcome) = self.future.as_mut().poll(&mut Context::from_waker(&waker)) {
                // What comes of it may need another frame.
                self.signal.window.wake_by_ref();
                return Some(outcome);
            }
            let can_go_on = self.signal.is_woken.swap(false, Ordering::Relaxed) && began.elapsed() < BUDGET;
            // A page's device answers only between frames.
            if cfg!(target_arch = "wasm32") || !(waits || can_go_on) {
                return None;
            }
            std::thread::sleep(NAP);
        }
    }

    /// Polls the job in a slot, and empties the slot when it ends.
    pub fn finish(slot: &mut Option<Self>, waits: bool) -> Option<Result<T>> {
        let outcome = slot.as_mut()?.poll(waits)?;
        *slot = None;
        Some(outcome)
    }
}

/// Does the work on another thread, except in a page.
pub async fn in_background<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let waker = std::future::poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
    let task = Task::start(waker, work);
    std::future::poll_fn(|_| task.outcome(Duration::ZERO).map_or(Poll::Pending, Poll::Ready)).await
}

/// The result of a job for the latest of some changing input. While one runs, later inputs wait, and only the last counts.
pub struct Latest<K, T> {
    running: Option<(K, Job<T>)>,
    pub done: Option<(K, Result<T>)>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { running: None, done: None }
    }
}

impl<K: PartialEq + Clone, T> Latest<K, T> {
    /// Works towards the result for `key`. Returns whether [`done`](Self::done) has changed.
    pub fn update(&mut self, key: &K, waits: bool, start: impl FnOnce() -> Job<T>) -> bool {
        if self.running.is_none() && self.get(key).is_none() {
            self.running = Some((key.clone(), start()));
        }
        let Some(outcome) = self.running.as_mut().and_then(|(_, job)| job.poll(waits)) else { return false };
        self.done = self.running.take().map(|(key, _)| (key, outcome));
        true
    }

    pub fn get(&self, key: &K) -> Option<&Result<T>> {
        self.done.as_ref().filter(|(known, _)| known == key).map(|(_, outcome)| outcome)
    }

    /// Drops a job for any other key, where waiting for it would take long.
    pub fn abandon_all_but(&mut self, key: &K) {
        self.running.take_if(|(running, _)| running != key);
    }
}

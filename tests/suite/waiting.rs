//! Waiting for another thread or process, without asserting any speed.

use std::time::{Duration, Instant};

use crate::support::MS;

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        std::thread::sleep(MS * 30);
    }
}

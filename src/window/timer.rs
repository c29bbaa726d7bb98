//! A timer that works while the event loop's own does not.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use web_time::Instant;

/// Calls a function on a thread of its own. The thread ends when this is dropped.
pub(super) struct Timer(Sender<Instant>);

impl Timer {
    pub fn new(on_time: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        let (sender, deadlines) = mpsc::channel::<Instant>();
        std::thread::Builder::new().name("kineograph timer".to_owned()).spawn(move || {
            let mut deadline: Option<Instant> = None;
            loop {
                let wait =
                    deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
                deadline = match deadlines.recv_timeout(wait) {
                    Ok(next) => Some(next),
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        on_time();
                        None
                    }
                };
            }
        })?;
        Ok(Self(sender))
    }

    /// Has the function called once at `deadline`, in place of any call that is still to come.
    pub fn set(&self, deadline: Instant) {
        // This fails only if the function has panicked.
        let _ = self.0.send(deadline);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_fires_once_for_the_latest_deadline_and_not_before() {
        let (sender, fired) = mpsc::channel();
        let timer = Timer::new(move || sender.send(Instant::now()).unwrap()).unwrap();
        let deadline = Instant::now() + Duration::from_millis(30);
        timer.set(deadline + Duration::from_secs(3600));
        timer.set(deadline);
        assert!(fired.recv_timeout(Duration::from_secs(60)).unwrap() >= deadline);
        drop(timer);
        assert!(fired.recv().is_err());
    }
}

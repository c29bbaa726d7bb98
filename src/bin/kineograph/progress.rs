//! A progress bar for long work, and stopping that work cleanly.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use kineograph::Progress;

/// Work that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs `work` with a bar on standard error, if that is a terminal.
pub fn with_bar<T>(verb: &'static str, work: impl FnOnce(Progress) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos}/{len}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::hidden().with_style(style).with_message(verb);
    let (shared, shown) = (bar.clone(), AtomicBool::new(false));
    let outcome = work(Progress::new(move |done, total| {
        if shared.elapsed() > PATIENCE && !shown.swap(true, Ordering::Relaxed) {
            shared.set_draw_target(ProgressDrawTarget::stderr());
        }
        shared.set_length(total as u64);
        shared.set_position(done as u64);
        if INTERRUPTED.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }));
    bar.finish_and_clear();
    outcome
}

/// The same, and a signal to end stops the work so that its drafts are removed. A second one ends at once.
pub fn while_writing<T>(verb: &'static str, work: impl FnOnce(Progress) -> T) -> T {
    // Without the handler a signal may leave a hidden draft, but still no partial output.
    let _ = ctrlc::try_set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    with_bar(verb, work)
}

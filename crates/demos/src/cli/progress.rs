//! A progress bar for long work, and stopping that work cleanly.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use kineograph::Result;
use kineograph::formats::{Destination, Progress};
use kineograph::image::RgbaImage;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Work that finishes sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether a signal has asked [`interruptible`] work to stop.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

fn flow() -> ControlFlow<()> {
    if is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// For work that has no bar of its own, but stops at a signal.
pub fn unseen() -> Progress {
    Progress::new(|_, _| flow())
}

/// Runs `work` with a bar on standard error, if that is a terminal.
pub fn with_bar<T>(verb: &'static str, work: impl FnOnce(Progress) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos}/{len}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::hidden().with_style(style).with_message(verb);
    let shared = bar.clone();
    let shown = AtomicBool::new(false);
    let outcome = work(Progress::new(move |done, total| {
        if shared.elapsed() > BAR_DELAY && !shown.swap(true, Ordering::Relaxed) {
            shared.set_draw_target(ProgressDrawTarget::stderr());
        }
        shared.set_length(total as u64);
        shared.set_position(done as u64);
        flow()
    }));
    bar.finish_and_clear();
    outcome
}

/// Like [`with_bar`], but SIGINT or SIGTERM stops the work cleanly, so that its temporary files are removed.
/// A second signal exits at once.
pub fn interruptible<T>(verb: &'static str, work: impl FnOnce(Progress) -> T) -> T {
    // A second pair of handlers would take the first signal for the second.
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(|| {
        for signal in [SIGINT, SIGTERM] {
            // Without the handlers a signal may leave a hidden temporary file, but still no partial output.
            let _ = flag::register_conditional_shutdown(signal, 130, Arc::clone(&INTERRUPTED))
                .and_then(|_| flag::register(signal, Arc::clone(&INTERRUPTED)));
        }
    });
    with_bar(verb, work)
}

/// Saves an image. A first SIGINT or SIGTERM does not stop it, since it takes only a moment.
pub fn save_png(destination: Destination, image: &RgbaImage) -> Result<()> {
    interruptible("writing", |_| kineograph::formats::save_png(destination, image))
}

//! Notices: messages about something that is not a failure.

use std::fmt::Display;

use super::text::one_line;

/// Logs a warning, or prints it on standard error or in the browser's console if logging is off.
pub(crate) fn notice(message: impl Display) {
    if log::max_level() == log::LevelFilter::Off {
        print_line(&format!("note: {}", one_line(message)));
    } else {
        log::warn!(target: "kineograph", "{}", one_line(message));
    }
}

/// Gives a [`notice`] only the first time that this place is reached, for what could happen in every frame.
macro_rules! notice_once {
    ($($message:tt)+) => {{
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| $crate::error::notice(format_args!($($message)+)));
    }};
}
pub(crate) use notice_once;

#[cfg(not(target_arch = "wasm32"))]
fn print_line(line: &str) {
    use std::io::Write;
    // With standard error closed there is nobody to tell.
    let _ = writeln!(std::io::stderr(), "{line}");
}

#[cfg(target_arch = "wasm32")]
fn print_line(line: &str) {
    web_sys::console::warn_1(&line.into());
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    struct Collector(Mutex<Vec<(log::Level, String)>>);

    impl log::Log for Collector {
        fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
            metadata.target() == "kineograph"
        }

        fn log(&self, record: &log::Record<'_>) {
            if self.enabled(record.metadata()) {
                self.0.lock().unwrap().push((record.level(), record.args().to_string()));
            }
        }

        fn flush(&self) {}
    }

    /// The window tests see the notices of a program that has no logger.
    #[test]
    fn a_notice_reaches_the_logger() {
        static COLLECTOR: Collector = Collector(Mutex::new(Vec::new()));
        log::set_logger(&COLLECTOR).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
        super::notice("two\nlines");
        assert!(COLLECTOR.0.lock().unwrap().contains(&(log::Level::Warn, "two lines".to_owned())));
    }
}

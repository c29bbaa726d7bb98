//! Notices: messages about something that is not a failure.

use std::fmt::Display;

use super::text::one_line;

/// Logs a warning.
pub fn notice(message: impl Display) {
    log::warn!(target: "kineograph", "{}", one_line(message));
}

/// Logs a [`notice`] only the first time that this call site is reached. Use it for what could happen in every frame.
#[doc(hidden)]
#[macro_export]
macro_rules! notice_once {
    ($($message:tt)+) => {{
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| $crate::error::notice(format_args!($($message)+)));
    }};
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

    #[test]
    fn a_notice_reaches_the_logger() {
        static COLLECTOR: Collector = Collector(Mutex::new(Vec::new()));
        log::set_logger(&COLLECTOR).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
        super::notice("two\nlines");
        assert!(COLLECTOR.0.lock().unwrap().contains(&(log::Level::Warn, "two lines".to_owned())));
    }
}

//! Collects what the library logs.

use std::sync::Mutex;

pub struct Notices(Mutex<Vec<String>>);

/// Starts collecting, unless another test has. All tests share the list.
pub fn collect() -> &'static Notices {
    static NOTICES: Notices = Notices(Mutex::new(Vec::new()));
    if log::set_logger(&NOTICES).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    &NOTICES
}

impl Notices {
    pub fn count(&self, text: &str) -> usize {
        self.0.lock().unwrap().iter().filter(|notice| notice.contains(text)).count()
    }
}

impl log::Log for Notices {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target() == "kineograph"
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

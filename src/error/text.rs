//! Making messages safe to print, since names come from files and end up on terminals.

use std::fmt::Display;

/// Whether this is a control code, or a mark that breaks lines or changes the direction of text.
pub(crate) fn is_terminal_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Joins lines and escapes control codes.
pub(crate) fn one_line(text: impl Display) -> String {
    let mut line = String::new();
    for part in text.to_string().lines() {
        if !line.is_empty() && !part.trim().is_empty() {
            line.push(' ');
        }
        for character in part.trim().chars() {
            if is_terminal_control(character) {
                line.extend(character.escape_default());
            } else {
                line.push(character);
            }
        }
    }
    line
}

/// Tells the user of something that is no failure: through `log`, or on standard error if logging is off.
pub(crate) fn notice(message: impl Display) {
    use std::io::Write;
    if log::max_level() == log::LevelFilter::Off {
        // With standard error closed there is nobody to tell.
        let _ = writeln!(std::io::stderr(), "note: {}", one_line(message));
    } else {
        log::warn!(target: "kineograph", "{}", one_line(message));
    }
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

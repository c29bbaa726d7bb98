//! JSON for a terminal.

use kineograph::Result;
use kineograph::error::is_terminal_control;
use kineograph_demos::cli::console;

/// Prints JSON with every control code escaped. JSON itself escapes only the first 32, but terminals obey others too.
pub fn print(value: &serde_json::Value) -> Result<()> {
    let mut text = String::new();
    for character in value.to_string().chars() {
        if is_terminal_control(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    console::result(text)
}

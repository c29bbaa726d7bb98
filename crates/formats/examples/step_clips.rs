//! Reads an Aseprite file and steps through each of its clips, as another engine would. It uses no renderer.
//!
//! ```sh
//! cargo run --package kineograph-formats --example step_clips -- hero.aseprite
//! ```

use std::time::Duration;

use kineograph_core::{Error, Player, Result};

/// One update of a game that runs at 20 frames a second.
const STEP: Duration = Duration::from_millis(50);

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).ok_or_else(|| Error::invalid("name an Aseprite file"))?;
    let sheet = kineograph_formats::open(path)?;
    for warning in sheet.warnings() {
        eprintln!("warning: {warning}");
    }
    for (name, clip) in sheet.clips() {
        println!("{name:?}");
        let mut player = Player::new(clip.clone());
        let mut time = Duration::ZERO;
        while time < clip.length() {
            // An engine uploads each `frame.image` once, and then draws the one that the player picks.
            let index = player.frame();
            let (width, height) = sheet.frames()[index].image.dimensions();
            println!("  {:>5} ms  frame {index}, {width}x{height}", time.as_millis());
            for event in player.advance(STEP) {
                println!("            {event:?}");
            }
            time += STEP;
        }
    }
    Ok(())
}

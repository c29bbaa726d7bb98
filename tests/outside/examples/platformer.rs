//! Arrows or the left stick run, Space or South jumps, and E or West talks.

use kineograph_outside::platformer::{Platformer, options};

fn main() -> kineograph::Result<()> {
    kineograph::window::run(options(), Platformer::new)
}

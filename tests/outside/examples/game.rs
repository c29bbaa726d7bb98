//! Opens the game in a window.

use kineograph::{Result, window};
use kineograph_outside::game::Game;

fn main() -> Result<()> {
    window::run(Game::options(), Game::new)
}

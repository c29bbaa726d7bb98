//! Six effects, each a scene in a file of its own: `cargo run --example effects -- bloom`.

mod bloom;
mod dissolve;
mod lights;
mod low_res;
mod outline;
mod shadows;

use kineograph::window::run;
use kineograph::{Error, Options, Result};

fn main() -> Result<()> {
    let options = Options::default().with_size(480, 240);
    match std::env::args().nth(1).as_deref() {
        Some("lights") | None => run(options, lights::Lights::new),
        Some("shadows") => run(options, shadows::Shadows::new),
        Some("outline") => run(options, outline::Outlines::new),
        Some("dissolve") => run(options, dissolve::Dissolve::new),
        Some("bloom") => run(options, bloom::Bloom::new),
        Some("low-res") => run(options, low_res::LowRes::new),
        Some(_) => Err(Error::invalid("the effects are lights, shadows, outline, dissolve, bloom and low-res")),
    }
}

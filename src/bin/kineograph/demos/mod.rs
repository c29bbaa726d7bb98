//! The demo scenes.

mod arcade;
mod args;
pub mod art;
mod batch;
mod crowd;
mod lag;
mod puppet;
mod rainbow;
mod selector;
mod sequence;
mod shooter;
mod showcase;
mod walker;

use kineograph::{Color, Context, Result, Scene};
pub use showcase::Showcase;

pub use self::args::DemoArgs;
use self::args::SceneName;

const BACKDROP: Color = Color::hex(0x1f2733);
const DIM_TEXT: Color = Color::hex(0x93a1b5);
const ACCENT: Color = Color::hex(0xffc857);

/// A scene, with what the overlay and the trace ask of it.
pub trait Demo: Scene {
    /// The index of the frame that its main animation shows.
    fn frame(&self) -> usize;

    /// How many frames of that animation were never shown, if it counts them.
    fn skipped(&self) -> Option<u64> {
        None
    }

    /// Its own keys, set apart by two spaces.
    fn keys(&self) -> &'static str {
        ""
    }
}

pub fn build(args: &DemoArgs, cx: &mut Context) -> Result<Box<dyn Demo>> {
    let seed = args.flags.seed;
    Ok(match args.scene {
        SceneName::Showcase => Box::new(Showcase::new(cx, seed)?),
        SceneName::Sequence => {
            Box::new(sequence::Sequence::new(args.frames.as_deref(), args.period.unwrap_or(art::STRIDE), &args.flags)?)
        }
        SceneName::Batch => Box::new(batch::BatchDemo::new(cx, args.sprites.unwrap_or(200), seed)?),
        SceneName::Lag => Box::new(lag::Lag::new()?),
        SceneName::Shooter => Box::new(shooter::Shooter::new(cx, seed)?),
        SceneName::Rainbow => Box::new(rainbow::Rainbow::new(cx, seed)?),
        SceneName::Puppet => Box::new(puppet::Theatre::new(cx)?),
        SceneName::Walker => Box::new(walker::Walker::new(cx, seed)?),
    })
}

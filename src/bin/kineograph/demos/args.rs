//! The arguments of `demo`.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;

use crate::flags::Flags;
use crate::values;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum SceneName {
    /// The flipbook and the sprite batch together
    Showcase,
    /// The flipbook alone, with its own frames or yours
    Sequence,
    /// All that a sprite can do, and a crowd
    Batch,
    /// Three ways to pick the frame, under lag
    Lag,
    /// A character to walk about, from one sprite sheet
    Walker,
    /// A game: steer a plane with the pointer, and shoot
    Shooter,
    /// A game: fly through the night, trailing a rainbow
    Rainbow,
    /// A skeleton that walks, waves and reaches, beside two meshes
    Puppet,
}

impl SceneName {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug, clap::Args)]
pub struct DemoArgs {
    /// The scene
    #[arg(default_value = "showcase", ignore_case = true)]
    pub scene: SceneName,
    #[command(flatten)]
    pub flags: Flags,
    /// sequence: a folder, or a pattern such as run_%03d.png, in place of the built-in frames
    #[arg(long, value_name = "PATH", help_heading = "Scenes")]
    pub frames: Option<PathBuf>,
    /// sequence: the time that all the frames take [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = values::positive_seconds, help_heading = "Scenes")]
    pub period: Option<Duration>,
    /// batch: the size of the crowd [default: 200]
    #[arg(long, value_name = "N", value_parser = values::sprites, help_heading = "Scenes")]
    pub sprites: Option<usize>,
}

impl DemoArgs {
    /// A complaint, if a flag is for another scene.
    pub fn misplaced_flag(&self) -> Option<String> {
        let flags = [
            ("--frames", self.frames.is_some(), SceneName::Sequence),
            ("--period", self.period.is_some(), SceneName::Sequence),
            ("--sprites", self.sprites.is_some(), SceneName::Batch),
        ];
        let (flag, _, scene) = flags.into_iter().find(|(_, given, scene)| *given && *scene != self.scene)?;
        Some(format!("error: {flag} is for `demo {}`, not `demo {}`", scene.name(), self.scene.name()))
    }
}

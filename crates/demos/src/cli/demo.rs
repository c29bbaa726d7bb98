//! The command `demo`, and the showcase that runs when there is no command.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use kineograph::error::ErrorKind;
use kineograph::{Context, Error, Import, Result};

use super::own_sequence::OwnSequence;
use super::tour::Tour;
use crate::cli::console;
use crate::cli::flags::{SceneFlags, values};
use crate::cli::runner::{self, Built};
use crate::scenes;
use crate::scenes::batch::BatchDemo;
use crate::scenes::sequence::Sequence;
use crate::scenes::shared::{Demo, assets};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum SceneName {
    /// The flipbook and the sprite batch together
    Showcase,
    /// The flipbook alone, with its own frames or yours
    Sequence,
    /// Every sprite feature, and a crowd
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
    /// Two Tiled maps in torchlight, with a sign to read
    Dungeon,
}

impl SceneName {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug, clap::Args)]
pub struct DemoArgs {
    /// The scene
    #[arg(default_value = "showcase", ignore_case = true)]
    scene: SceneName,
    #[command(flatten)]
    flags: SceneFlags,
    /// sequence: a folder, or a pattern such as run_%03d.png, instead of the built-in frames
    #[arg(long, value_name = "PATH", help_heading = "Scenes")]
    frames: Option<PathBuf>,
    /// sequence: the frames may also be links into this folder; may be repeated
    #[arg(long, value_name = "DIR", requires = "frames", help_heading = "Scenes")]
    root: Vec<PathBuf>,
    /// sequence: the length of one loop [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = values::positive_seconds, help_heading = "Scenes")]
    period: Option<Duration>,
    /// batch: the size of the crowd [default: 200]
    #[arg(long, value_name = "N", value_parser = values::sprites, help_heading = "Scenes")]
    sprites: Option<usize>,
}

impl DemoArgs {
    /// An error message, if a flag belongs to another scene.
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

pub fn run(args: &DemoArgs) -> Result<()> {
    runner::run(&args.flags, &args.scene.name(), |cx| build(args, cx))
}

/// Shows the showcase or, if there is no display, records it: a first run should show something.
pub fn run_default(flags: &SceneFlags) -> Result<()> {
    let build = |cx: &mut Context| scenes::create(&SceneName::Showcase.name(), cx, flags.seed).map(Built::from);
    let build_tour = |cx: &mut Context| {
        let names = SceneName::value_variants().iter().map(|scene| scene.name()).collect();
        let tour: Box<dyn Demo> = Box::new(Tour::new(cx, names, flags.seed, flags.mute)?);
        Ok(tour.into())
    };
    // A capture takes no key presses, so it needs no tour.
    let first: &dyn Fn(&mut Context) -> Result<_> = if flags.capture.is_some() { &build } else { &build_tour };
    let no_display = match runner::run(flags, &SceneName::Showcase.name(), first) {
        Err(error) if error.kind() == ErrorKind::NoDisplay => error,
        outcome => return outcome,
    };
    console::message(format_args!("note: {no_display}"));
    console::message("note: recording the showcase instead; a web browser plays it");
    // Use a new folder: anyone could have put a link at a predictable name in the shared temporary folder.
    let folder = tempfile::Builder::new().prefix("kineograph-").tempdir();
    let mut folder = folder.map_err(|cause| Error::file(std::env::temp_dir(), format!("cannot write: {cause}")))?;
    let path = folder.path().join("showcase.apng");
    runner::record_with_defaults(flags, &path, build)?;
    folder.disable_cleanup(true);
    console::result(path.display())
}

fn build(args: &DemoArgs, cx: &mut Context) -> Result<Built> {
    let seed = args.flags.seed;
    let period = args.period.unwrap_or(assets::FOX_PERIOD);
    let demo: Box<dyn Demo> = match (args.scene, &args.frames, args.sprites) {
        (SceneName::Sequence, Some(path), _) => {
            let mut import = Import::default();
            import.roots.clone_from(&args.root);
            return OwnSequence::build(path, import, period, &args.flags, cx);
        }
        (SceneName::Sequence, None, _) => Box::new(Sequence::new(assets::fox()?, period)?),
        (SceneName::Batch, _, Some(sprites)) => Box::new(BatchDemo::new(cx, sprites, seed)?),
        (scene, ..) => scenes::create(&scene.name(), cx, seed)?,
    };
    Ok(demo.into())
}

//! `demo sequence --frames`, which opens the user's frames in the background.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::glam::UVec2;
use kineograph::sheet::LazySheet;
use kineograph::{Canvas, Context, Import, Result, Scene, Stepping, Warning};

use crate::cli::flags::SceneFlags;
use crate::cli::runner::Built;
use crate::cli::{console, outputs};
use crate::scenes::film::Film;
use crate::scenes::sequence::Sequence;
use crate::scenes::shared::Demo;
use crate::scenes::shared::palette::BACKGROUND;
use crate::task::{BRIEFLY, Task};

/// Frames up to this size go into the flipbook, which takes about half a second. Longer sequences are streamed.
const MAX_FLIPBOOK_BYTES: u64 = 128 << 20;

pub enum OwnSequence {
    Opening(Task<Opened>),
    Whole(Sequence),
    Streamed(Box<Film>),
}

pub struct Opened {
    scene: OwnSequence,
    warnings: Vec<Warning>,
    files: Vec<PathBuf>,
}

impl OwnSequence {
    pub fn build(path: &Path, import: Import, period: Duration, flags: &SceneFlags, cx: &Context) -> Result<Built> {
        let path = path.to_owned();
        let is_capture = flags.capture.is_some();
        let task = Task::start(cx.waker(), move || open(&path, &import, period, is_capture));
        let patience = if is_capture || outputs::may_replace(flags) { Duration::MAX } else { BRIEFLY };
        let (scene, inputs) = match task.outcome(patience).transpose()? {
            Some(opened) => {
                console::warnings(&opened.warnings);
                (opened.scene, opened.files)
            }
            None => (Self::Opening(task), Vec::new()),
        };
        Ok(Built { demo: Box::new(scene), inputs })
    }

    fn demo(&self) -> Option<&dyn Demo> {
        match self {
            Self::Opening(_) => None,
            Self::Whole(sequence) => Some(sequence),
            Self::Streamed(film) => Some(&**film),
        }
    }

    fn demo_mut(&mut self) -> Option<&mut dyn Demo> {
        match self {
            Self::Opening(_) => None,
            Self::Whole(sequence) => Some(sequence),
            Self::Streamed(film) => Some(&mut **film),
        }
    }
}

fn open(path: &Path, import: &Import, period: Duration, is_capture: bool) -> Result<Opened> {
    let sheet = import.open_lazy(&[path])?;
    let files = sheet.files().to_vec();
    if flipbook_bytes(&sheet) > MAX_FLIPBOOK_BYTES {
        let warnings = sheet.warnings().to_vec();
        return Ok(Opened {
            scene: OwnSequence::Streamed(Box::new(Film::new(sheet, period, is_capture)?)),
            warnings,
            files,
        });
    }
    let sheet = import.load(sheet)?;
    Ok(Opened { warnings: sheet.warnings().to_vec(), scene: OwnSequence::Whole(Sequence::new(sheet, period)?), files })
}

/// Every page of a flipbook is as wide as its widest frame, and as high as its highest.
fn flipbook_bytes(sheet: &LazySheet) -> u64 {
    let mut page = UVec2::ZERO;
    for frame in sheet.frames() {
        page = page.max(frame.image.dimensions().into());
    }
    4 * u64::from(page.x) * u64::from(page.y) * sheet.frames().len() as u64
}

impl Scene for OwnSequence {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        if let Self::Opening(task) = self
            && let Some(opened) = task.outcome(Duration::ZERO).transpose()?
        {
            console::warnings(&opened.warnings);
            *self = opened.scene;
        }
        if let Some(demo) = self.demo_mut() {
            demo.update(cx)?;
        }
        if let Self::Streamed(film) = self
            && let Some(error) = film.take_error()
        {
            console::message(format_args!("warning: {error}; the frame is skipped"));
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        match self.demo() {
            Some(demo) => demo.draw(canvas),
            None => canvas.background(BACKGROUND),
        }
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        match self.demo_mut() {
            Some(demo) => demo.shown(cx),
            None => Ok(()),
        }
    }
}

impl Demo for OwnSequence {
    fn frame(&self) -> usize {
        self.demo().map_or(0, Demo::frame)
    }

    fn skipped(&self) -> Option<u64> {
        self.demo()?.skipped()
    }

    fn caption(&self) -> &str {
        if self.demo().is_none() { "Opening the frames" } else { "" }
    }
}

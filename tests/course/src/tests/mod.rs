mod inputs;
mod pages;
mod pictures;
mod timing;

use std::sync::OnceLock;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;
use kineograph::gpu::AdapterChoice;
use kineograph::{Gpu, Offscreen};
use lessons::{Lesson, Target};

use crate::examples::flipbook;
use crate::{lesson_gpu, lessons_folder};

const SIZE: UVec2 = UVec2::new(800, 600);

fn fox() -> &'static [RgbaImage] {
    static FRAMES: OnceLock<Vec<RgbaImage>> = OnceLock::new();
    FRAMES.get_or_init(|| flipbook::load_frames(&lessons_folder().join("assets/fox")).unwrap())
}

/// What stands in for the window: an image on the software adapter.
struct Screen {
    gpu: lessons::Gpu,
    image: Offscreen,
    target: Target,
}

impl Screen {
    fn new(size: UVec2) -> Self {
        let gpu = Gpu::new(AdapterChoice::Software).unwrap();
        let image = Offscreen::new(&gpu, size.x, size.y).unwrap();
        Self { gpu: lesson_gpu(&gpu), target: Target { view: image.view().clone(), size: size.as_vec2() }, image }
    }

    fn draw(&self, lesson: &mut dyn Lesson, time: Duration) {
        lesson.draw(&self.gpu, &self.target, time);
    }

    fn picture(&self, lesson: &mut dyn Lesson, time: Duration) -> RgbaImage {
        self.draw(lesson, time);
        self.image.read().unwrap()
    }
}

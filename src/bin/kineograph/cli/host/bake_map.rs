//! Rendering a map to frames, so that it can be exported like any clip.

use std::time::Duration;

use kineograph::glam::{UVec2, Vec2, uvec2};
use kineograph::image::{RgbaImage, imageops};
use kineograph::{
    Canvas, Color, Context, Error, Filter, Frame, Headless, Import, Options, Progress, Result, Scene, Sheet,
};

use crate::viewer::content::ExportJob;
use crate::viewer::content::map::{self, BoundedMap};

/// A large map is drawn in pieces of this side, which every device allows.
const PIECE: u32 = 2048;
const MAX_SIDE: u32 = 16_384;

struct Piece {
    map: BoundedMap,
    scale: f32,
    corner: UVec2,
    time: Duration,
}

impl Scene for Piece {
    fn update(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::TRANSPARENT);
        let filter = if self.scale.fract() == 0.0 { Filter::Nearest } else { Filter::Linear };
        let camera = self.map.camera(-self.corner.as_vec2(), self.scale);
        canvas.view(&camera).filter(filter).draw(self.map.map.at_time(self.time).without_parallax());
    }
}

/// The job's map, magnified by `scale`: its picture at the job's time, or else one cycle from then on.
pub fn bake(
    job: &ExportJob,
    map: &kineograph::map::Map,
    scale: f32,
    is_still: bool,
    progress: &Progress,
) -> Result<Sheet> {
    let (clip, size @ UVec2 { x, y }) =
        (map::cycle(map), (map::bounds(map).size() * scale).ceil().max(Vec2::ONE).as_uvec2());
    let count = if is_still { 1 } else { clip.frames().len() };
    if size.max_element() > MAX_SIDE {
        return Err(Error::Invalid(format!(
            "its picture would be {x}x{y}, but a side may be {MAX_SIDE} at most; use a smaller --scale"
        )));
    }
    job.check_memory(4 * size.as_u64vec2().element_product() * count as u64)?;
    let mut import = Import::default();
    import.max_bytes = job.max_bytes;
    let mut run = Headless::new(Options::default().with_size(x.min(PIECE), y.min(PIECE)), |cx| {
        let map = BoundedMap::new(&cx.atlas.add(import.load(job.sheet.clone())?)?)?;
        Ok(Piece { map, scale, corner: UVec2::ZERO, time: job.time })
    })?;
    let mut frames = Vec::new();
    for (index, duration) in clip.durations()[..count].iter().enumerate() {
        let mut picture = RgbaImage::new(x, y);
        for corner in
            (0..y.div_ceil(PIECE)).flat_map(|row| (0..x.div_ceil(PIECE)).map(move |column| uvec2(column, row) * PIECE))
        {
            run.scene_mut().corner = corner;
            imageops::replace(&mut picture, &run.render()?, corner.x.into(), corner.y.into());
        }
        frames.push(Frame::new(format!("map {index}"), picture));
        run.scene_mut().time += *duration;
        progress.report(index + 1, count)?;
    }
    let mut sheet = Sheet::new(frames)?;
    sheet.set_timing(kineograph::Timing::Each(clip.durations()[0])).map(|()| sheet)
}

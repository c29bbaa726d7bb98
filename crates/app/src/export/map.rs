//! Rendering a map to frames, so that it can be exported like any clip.

use std::ops::Range;
use std::time::Duration;

use kineograph::glam::{UVec2, Vec2, Vec4, uvec2};
use kineograph::image::{RgbaImage, imageops};
use kineograph::map::{Map, ObjectShape};
use kineograph::sheet::{LazyImage, LazySheet};
use kineograph::{Blend, Canvas, Color, Context, Error, Filter, Frame, Import, Result, Scene, Sheet, Timing};

use super::studio::{Shoot, Studio};
use super::{ExportJob, memory};
use crate::content::map::{self, BoundedMap, Cycle};

/// A large map is drawn in square pieces of this size, which every device supports.
const PIECE: u32 = 2048;
const MAX_SIDE: u32 = 16_384;
/// Animations of different lengths may take days to line up again.
const MAX_CYCLE: Duration = Duration::from_secs(30);
/// How many copies of one frame an encoder makes.
const WORKING_COPIES: u64 = 2;

pub struct Baked {
    pub sheet: Sheet,
    /// What the frames leave out of the map.
    pub warnings: Vec<String>,
}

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
        canvas.view(&camera).filter(filter).draw(self.map.map.at_time(self.time).without_parallax().in_full_detail());
    }
}

/// Layers that are drawn together. The GPU's blend modes need something opaque under them, and an export may have
/// nothing there. So a layer with a blend mode is drawn alone, and blended on the CPU.
struct Pass {
    layers: Range<usize>,
    blend: Blend,
}

/// Renders the map: one picture at `job.time` if `is_still`, or else one cycle from that time.
pub async fn bake(job: &ExportJob, map: &Map, is_still: bool, studio: &Studio) -> Result<Baked> {
    let scale = job.export.scale as f32;
    let size = (map::bounds(map).size() * scale).ceil().max(Vec2::ONE).as_uvec2();
    if size.max_element() > MAX_SIDE {
        let UVec2 { x, y } = size;
        return Err(Error::invalid(format!(
            "its picture would be {x}x{y}, but a side may be {MAX_SIDE} at most; use a smaller --scale"
        )));
    }
    let mut cycle = Cycle::new(map, job.time, MAX_CYCLE);
    if is_still {
        cycle.steps.truncate(1);
        cycle.cut_from = None;
    }
    let losses = losses(map, &cycle);
    if job.export.strict && !losses.is_empty() {
        return Err(Error::invalid(format!("--strict allows no warnings: {}", losses.join("; "))));
    }
    let bytes = 4 * size.as_u64vec2().element_product() * (cycle.steps.len() as u64 + WORKING_COPIES);
    memory::check(bytes, job.export.max_bytes)?;

    let mut import = Import::default();
    import.max_bytes = job.export.max_bytes;
    let mut run = studio.shoot(size.min(UVec2::splat(PIECE)), |cx| {
        let map = BoundedMap::new(&cx.atlas.add(import.load(without_unused_tiles(job.sheet.clone()))?)?)?;
        Ok(Piece { map, scale, corner: UVec2::ZERO, time: job.time })
    })?;
    // An empty draw opens the device, so that the next check sees the memory that the device takes.
    draw_piece(&mut run, map, &[Pass { layers: 0..0, blend: Blend::Alpha }]).await?;
    memory::check(bytes, job.export.max_bytes)?;
    let passes = passes(map);
    let mut frames = Vec::new();
    for (index, duration) in cycle.steps.iter().enumerate() {
        frames.push(Frame::new(format!("map {index}"), draw_picture(&mut run, map, &passes, size).await?));
        run.scene_mut().time += *duration;
        job.export.progress.report(index + 1, cycle.steps.len())?;
    }
    let mut sheet = Sheet::new(frames)?;
    sheet.set_timing(Timing::PerFrame(cycle.steps))?;
    let warnings = losses.iter().map(|loss| format!("{}: {loss}", job.path.display())).collect();
    Ok(Baked { sheet, warnings })
}

/// A small map may have a huge tileset, of which nothing else needs to be decoded or uploaded.
pub fn without_unused_tiles(mut sheet: LazySheet) -> LazySheet {
    let used = sheet.map().map(Map::used_tiles).unwrap_or_default();
    let blank = LazyImage::from(RgbaImage::new(1, 1));
    for (index, frame) in sheet.frames.iter_mut().enumerate() {
        if !used.contains(&index) {
            frame.image = blank.clone();
        }
    }
    sheet
}

fn losses(map: &Map, cycle: &Cycle) -> Vec<String> {
    let mut losses = Vec::new();
    if let Some(whole) = cycle.cut_from {
        let kept = cycle.steps.iter().sum::<Duration>().as_secs_f64();
        let whole =
            if whole.as_secs() > 86_400 { "over a day".to_owned() } else { format!("{} s", whole.as_secs_f64()) };
        losses
            .push(format!("one cycle of the map's animations takes {whole}; it is cut at {kept} s, so its loop jumps"));
    }
    for layer in map.layers.iter().filter(|layer| layer.visible) {
        if layer.objects().iter().any(|object| !object.hidden && matches!(object.shape, ObjectShape::Text(_))) {
            losses.push(format!("the text objects of the layer {:?} are not drawn", layer.name));
        }
    }
    losses
}

fn passes(map: &Map) -> Vec<Pass> {
    let mut passes = Vec::<Pass>::new();
    for (index, layer) in map.layers.iter().enumerate().filter(|(_, layer)| layer.visible) {
        match passes.last_mut() {
            Some(last) if last.blend == Blend::Alpha && layer.blend == Blend::Alpha => last.layers.end = index + 1,
            _ => passes.push(Pass { layers: index..index + 1, blend: layer.blend }),
        }
    }
    passes
}

/// The whole map, at the scene's time.
async fn draw_picture(run: &mut Shoot<Piece>, map: &Map, passes: &[Pass], size: UVec2) -> Result<RgbaImage> {
    let mut picture = RgbaImage::new(size.x, size.y);
    for row in 0..size.y.div_ceil(PIECE) {
        for column in 0..size.x.div_ceil(PIECE) {
            let corner = uvec2(column, row) * PIECE;
            run.scene_mut().corner = corner;
            if let Some(piece) = draw_piece(run, map, passes).await? {
                imageops::replace(&mut picture, &piece, corner.x.into(), corner.y.into());
            }
        }
    }
    Ok(picture)
}

/// Returns `None` if no layer is visible.
async fn draw_piece(run: &mut Shoot<Piece>, map: &Map, passes: &[Pass]) -> Result<Option<RgbaImage>> {
    let mut piece = None;
    for pass in passes {
        for (index, layer) in run.scene_mut().map.map.layers.iter_mut().enumerate() {
            layer.visible = map.layers[index].visible && pass.layers.contains(&index);
            layer.blend = Blend::Alpha;
        }
        let drawn = run.render().await?;
        match &mut piece {
            Some(under) => composite(under, &drawn, pass.blend),
            None => piece = Some(drawn),
        }
    }
    Ok(piece)
}

/// The formulas are those of SVG, which Tiled follows.
fn composite(under: &mut RgbaImage, over: &RgbaImage, blend: Blend) {
    let premultiplied = |[r, g, b, a]: [u8; 4]| {
        let color = Color::rgba(r, g, b, a).channels();
        (color.truncate() * color.w).extend(color.w)
    };
    for (pixel, top) in under.pixels_mut().zip(over.pixels()).filter(|(_, top)| top[3] > 0) {
        let source = premultiplied(top.0);
        let backdrop = premultiplied(pixel.0);
        let sum = match blend {
            Blend::Add => (source + backdrop).min(Vec4::ONE),
            Blend::Multiply => source * backdrop + source * (1.0 - backdrop.w) + backdrop * (1.0 - source.w),
            Blend::Screen => source + backdrop - source * backdrop,
            _ => source + backdrop * (1.0 - source.w),
        };
        let straight = (sum.truncate() / sum.w).extend(sum.w);
        pixel.0 = (straight * 255.0).round().to_array().map(|channel| channel as u8);
    }
}

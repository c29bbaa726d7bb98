//! Rendering a skeleton's motions to frames, so that they can be exported like any clip.

use std::time::Duration;

use kineograph::glam::{UVec2, Vec2};
use kineograph::image::RgbaImage;
use kineograph::{
    Atlas, Camera, Canvas, Clip, Color, Context, Frame, Import, Player, Rect, Result, Scene, Sheet, Stepping, Timing,
};

use super::studio::{Shoot, Studio};
use super::{ExportJob, is_packed, memory};
use crate::content::{MotionName, PosedSkeleton};

struct BakeScene {
    skeleton: PosedSkeleton,
    player: Player<usize>,
}

impl Scene for BakeScene {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.player.advance(cx.dt);
        self.skeleton.follow(&self.player, cx.dt);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::TRANSPARENT);
        canvas.view(&Camera::default()).draw(&self.skeleton.puppet);
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }
}

/// A sheet of the motions' frames, with the skeleton's origin as their pivot.
/// Each motion is a clip of its name.
pub async fn bake(job: &ExportJob, studio: &Studio) -> Result<Sheet> {
    let scale = job.export.scale as f32;
    let mut import = Import::default();
    import.max_bytes = job.export.max_bytes;
    let mut parts = import.load(job.sheet.clone())?;
    if scale < 1.0 {
        parts = parts.with_mipmaps();
    }
    let has_several_skeletons = parts.skeletons().count() > 1;
    let motions: Vec<_> =
        job.motions.iter().filter_map(|animation| Some((&animation.name, animation.motion.as_ref()?))).collect();
    let names: Vec<&MotionName> = motions.iter().map(|(_, name)| *name).collect();
    let skeletons = measure(job, &parts, &names)?;
    let frame_count = |skeleton: &PosedSkeleton| skeleton.puppet.player().clip().frames().len();
    let mut bytes: u64 = 0;
    for skeleton in &skeletons {
        let pixels = size_of(skeleton, scale).as_u64vec2().element_product();
        bytes = bytes.saturating_add(pixels.saturating_mul(4 * frame_count(skeleton) as u64));
    }
    // Packing keeps a trimmed copy of each frame.
    memory::check(bytes.saturating_mul(if is_packed(&job.path) { 2 } else { 1 }), job.export.max_bytes)?;
    let total = skeletons.iter().map(frame_count).sum();

    let mut frames = Vec::new();
    let mut clips = Vec::new();
    for ((full_name, name), measured) in motions.into_iter().zip(&skeletons) {
        let player = measured.puppet.player();
        let mut run = start(&parts, measured, scale, studio)?;
        let first = frames.len();
        for (index, duration) in player.clip().durations().iter().enumerate() {
            let mut frame = Frame::new(format!("{} {index}", name.motion), run.render().await?);
            // Only packed sheets store pivots. Other outputs position a frame by its canvas.
            frame.pivot = is_packed(&job.path).then_some(-measured.bounds.min * scale);
            frames.push(frame);
            run.advance(*duration)?;
            job.export.progress.report(frames.len(), total)?;
        }
        let clip_name = if has_several_skeletons { full_name } else { &name.motion };
        clips.push((clip_name, player.clip().map(|frame| first + frame)));
    }
    let mut baked = Sheet::new(frames)?;
    let durations = clips.iter().flat_map(|(_, clip)| clip.durations()).copied();
    let all = match &clips[..] {
        [(_, only)] => only.clone(),
        _ => Clip::new(0..total, Timing::PerFrame(durations.collect()))?,
    };
    baked.set_clip("all", all)?;
    for (name, clip) in clips {
        baked.set_clip(name, clip)?;
    }
    Ok(baked)
}

/// A motion at each of these times, which must not decrease. The images hold its bounds, magnified by `scale`.
pub async fn poses(
    parts: &Sheet,
    measured: &PosedSkeleton,
    times: &[Duration],
    scale: f32,
    studio: &Studio,
) -> Result<Vec<RgbaImage>> {
    let mut run = start(parts, measured, scale, studio)?;
    let mut images = Vec::new();
    let mut now = Duration::ZERO;
    for &time in times {
        run.advance(time.saturating_sub(now))?;
        now = time;
        images.push(run.render().await?);
    }
    Ok(images)
}

fn size_of(skeleton: &PosedSkeleton, scale: f32) -> UVec2 {
    (skeleton.bounds.size() * scale).ceil().as_uvec2()
}

fn start(parts: &Sheet, measured: &PosedSkeleton, scale: f32, studio: &Studio) -> Result<Shoot<BakeScene>> {
    studio.shoot(size_of(measured, scale), |cx| {
        let mut skeleton = PosedSkeleton::new(&cx.atlas.add(parts.clone())?, &measured.name, 1)?;
        skeleton.bounds = measured.bounds;
        skeleton.place(Vec2::ZERO, scale);
        Ok(BakeScene { skeleton, player: measured.puppet.player().clone() })
    })
}

/// Finds each motion's bounds. A skeleton's motions that go into the same output get the same bounds, so that they
/// line up even in a format that has no pivots.
fn measure(job: &ExportJob, parts: &Sheet, motions: &[&MotionName]) -> Result<Vec<PosedSkeleton>> {
    // The sizes are needed before the scenes and their atlases exist, so they are measured with a temporary atlas.
    let sheet = Atlas::new().add(parts.clone())?;
    let skeletons = motions.iter().map(|name| PosedSkeleton::new(&sheet, name, usize::MAX));
    let mut skeletons = skeletons.collect::<Result<Vec<_>>>()?;
    if job.export.each_clip {
        return Ok(skeletons);
    }
    for group in skeletons.chunk_by_mut(|one, next| one.name.skeleton == next.name.skeleton) {
        let min = group.iter().map(|skeleton| skeleton.bounds.min).fold(Vec2::INFINITY, Vec2::min);
        let max = group.iter().map(|skeleton| skeleton.bounds.max).fold(Vec2::NEG_INFINITY, Vec2::max);
        for skeleton in group {
            skeleton.bounds = Rect { min, max };
        }
    }
    Ok(skeletons)
}

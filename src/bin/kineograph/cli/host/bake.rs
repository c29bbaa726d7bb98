//! Rendering a skeleton's motions to frames, so that they can be exported like any clip.

use kineograph::glam::Vec2;
use kineograph::{
    Atlas, Camera, Canvas, Color, Context, Error, Frame, Headless, Import, Options, Player, Progress, Result, Scene,
    Sheet, Stepping,
};

use crate::viewer::content::{ExportJob, PosedSkeleton};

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

/// A sheet of the motions' frames, magnified by `scale`, with the skeleton's origin as their pivot. With `each_clip`, each
/// motion is a clip of its name. Otherwise the one motion is the clip `all`.
pub fn bake(job: &ExportJob, scale: f32, progress: &Progress) -> Result<Sheet> {
    let (ExportJob { sheet, motions, .. }, named) = (job, job.export.each_clip);
    let mut import = Import::default();
    import.max_bytes = job.max_bytes;
    let parts = import.load(sheet.clone())?;
    let parts = if scale < 1.0 { parts.with_mipmaps() } else { parts };
    let (mut frames, mut clips, mut bytes) = (Vec::new(), Vec::new(), 0_u64);
    for (full_name, name) in motions.iter().filter_map(|animation| Some((&animation.name, animation.motion.as_ref()?)))
    {
        let add_skeleton = |atlas: &mut Atlas| {
            let mut skeleton = PosedSkeleton::new(&atlas.add(parts.clone())?, name, usize::MAX)?;
            skeleton.place(Vec2::ZERO, scale);
            Ok::<_, Error>(skeleton)
        };
        // The size is needed before the scene and its atlas exist, so it is measured with a temporary atlas.
        let PosedSkeleton { puppet, bounds, .. } = add_skeleton(&mut Atlas::new())?;
        let (clip, size, first) = (puppet.player().clip(), (bounds.size() * scale).ceil().as_uvec2(), frames.len());
        bytes =
            bytes.saturating_add(size.as_u64vec2().element_product().saturating_mul(4 * clip.frames().len() as u64));
        job.check_memory(bytes)?;
        let mut run = Headless::new(Options::default().with_size(size.x, size.y), |cx| {
            add_skeleton(&mut cx.atlas).map(|skeleton| BakeScene { skeleton, player: puppet.player().clone() })
        })?;
        for (index, duration) in clip.durations().iter().enumerate() {
            let mut frame = Frame::new(format!("{} {index}", name.motion), run.render()?);
            frame.pivot = Some(puppet.transform.translation);
            frames.push(frame);
            run.advance(*duration)?;
            progress.report(index + 1, clip.frames().len())?;
        }
        let clip_name = if parts.skeletons().count() > 1 { full_name } else { &name.motion };
        clips.push((if named { clip_name } else { "all" }, clip.map(|frame| first + frame)));
    }
    let mut baked = Sheet::new(frames)?;
    clips.into_iter().try_for_each(|(name, clip)| baked.set_clip(name, clip)).map(|()| baked)
}

//! Rendering a skeleton's motion to frames, so that it can be exported like any clip.

use kineograph::glam::Vec2;
use kineograph::{
    Camera, Canvas, Color, Context, Error, Frame, Headless, Options, Player, Progress, Result, Scene, Sheet, Stepping,
};

use crate::viewer::content::{MotionName, PosedSkeleton};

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

/// A sheet whose clip `all` is the motion, magnified by `scale`, with the skeleton's origin as its pivot.
pub fn bake(sheet: &Sheet, name: &MotionName, scale: u32, max_bytes: u64, progress: &Progress) -> Result<Sheet> {
    let add_skeleton = |atlas: &mut kineograph::Atlas| {
        let mut skeleton = PosedSkeleton::new(&atlas.add(sheet.clone())?, name, usize::MAX)?;
        skeleton.place(Vec2::ZERO, scale as f32);
        Ok::<_, Error>(skeleton)
    };
    // The size is needed before the scene and its atlas exist, so it is measured with a temporary atlas.
    let PosedSkeleton { puppet, bounds, .. } = add_skeleton(&mut kineograph::Atlas::new())?;
    let (clip, size) = (puppet.player().clip(), (bounds.size() * scale as f32).as_uvec2());
    let bytes = size.as_u64vec2().element_product().saturating_mul(4 * clip.frames().len() as u64);
    if bytes > max_bytes {
        let (needed, limit) = (bytes.div_ceil(1 << 20), max_bytes >> 20);
        let cause =
            format!("its frames would take {needed} MiB, over the limit of {limit} MiB; --max-memory raises it");
        return Err(Error::Invalid(cause));
    }
    let options = Options::default().with_size(size.x, size.y);
    let mut run = Headless::new(options, |cx| {
        add_skeleton(&mut cx.atlas).map(|skeleton| BakeScene { skeleton, player: puppet.player().clone() })
    })?;
    let mut frames = Vec::new();
    for (index, duration) in clip.durations().iter().enumerate() {
        let mut frame = Frame::new(format!("{} {index}", name.motion), run.render()?);
        frame.pivot = Some(puppet.transform.translation);
        frames.push(frame);
        run.advance(*duration)?;
        progress.report(index + 1, clip.frames().len())?;
    }
    let mut baked = Sheet::new(frames)?;
    baked.set_clip("all", clip.clone()).map(|()| baked)
}

//! The list of what a frame draws.

use std::time::Duration;

use super::{Context, Status};
use crate::atlas::Atlas;
use crate::draw::{Batch, Filter, Flipbook, Painter, Shape, Sprite};
use crate::geom::{Camera, Color, Rect, Screen};
use crate::id::{FrameId, TargetId};

/// One thing that a frame draws, and where.
#[derive(Debug)]
pub(super) struct Command {
    /// `None` for the screen.
    pub target: Option<TargetId>,
    pub drawing: Drawing,
}

#[derive(Debug)]
pub(super) enum Drawing {
    /// The batch at this index. Its viewport is first cleared if there is a colour.
    View(usize, Option<Color>),
    Flipbook(Flipbook, usize, Rect),
    /// A call of `Scene::custom_pass` with this id.
    Custom(u32),
}

/// A frame's commands. The batches are kept from frame to frame, to reuse their memory.
#[derive(Debug, Default)]
pub(super) struct DrawList {
    pub background: Option<Color>,
    pub commands: Vec<Command>,
    pub batches: Vec<Batch>,
    pub batches_used: usize,
}

/// Collects what one frame draws, as a list of views. A view is one [`Batch`] with one [`Camera`].
/// They are drawn in the order in which they were begun.
#[derive(Debug)]
pub struct Canvas<'a> {
    draw_list: &'a mut DrawList,
    atlas: &'a mut Atlas,
    screen: Screen,
    /// Within `draw_into`: the target, and the index of the command that clears it.
    target: Option<(TargetId, usize)>,
    filter: Filter,
    time: Duration,
    step_fraction: f32,
    status: &'a Status,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(draw_list: &'a mut DrawList, cx: &'a mut Context) -> Self {
        draw_list.commands.clear();
        // Otherwise a batch that is not used again would keep a dropped retained layer or emitter alive.
        for batch in &mut draw_list.batches {
            batch.residents.clear();
        }
        for batch in &mut draw_list.batches[draw_list.batches_used..] {
            batch.groups = None;
        }
        draw_list.background = None;
        draw_list.batches_used = 0;
        cx.atlas.set_screen(cx.screen);
        let Context { screen, filter, time, step_fraction, .. } = *cx;
        Self { draw_list, atlas: &mut cx.atlas, screen, target: None, filter, time, step_fraction, status: &cx.status }
    }

    /// The size of the window or image, or of the render target within [`draw_into`](Self::draw_into).
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// The [time](Context::time) of the last update. With a fixed timestep it moves in whole steps.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// With [`Stepping::Fixed`](crate::Stepping::Fixed), how much of the next step has passed, from 0 to 1. Draw things
    /// at `previous.lerp(current, fraction)`, and they move smoothly at any frame rate. With other stepping it is 1.
    #[doc(alias = "alpha", alias = "interpolation", alias = "overstep")]
    pub fn step_fraction(&self) -> f32 {
        self.step_fraction
    }

    /// The frame rate, the adapter and the last frame's cost.
    pub fn status(&self) -> &'a Status {
        self.status
    }

    /// Sets the colour behind everything, in place of black.
    #[doc(alias = "clear", alias = "clear_color")]
    pub fn background(&mut self, color: Color) {
        match self.target {
            None => self.draw_list.background = Some(color),
            Some((_, first)) => {
                if let Drawing::View(_, clear) = &mut self.draw_list.commands[first].drawing {
                    *clear = Some(color);
                }
            }
        }
    }

    /// Begins a view of the screen. Each view costs at least one draw call, so use one painter for everything that
    /// shares a camera.
    pub fn view(&mut self, camera: &Camera) -> Painter<'_> {
        self.begin(self.own_target(), None, camera)
    }

    /// Begins a view that is drawn into `target`. If there is a colour, the camera's viewport is first cleared to it.
    /// Later views can draw the target as a sprite. If this view does, the frame fails with an error. A view into a
    /// target that was removed is left out, with a [notice](crate::error).
    pub fn view_into(&mut self, target: TargetId, clear: Option<Color>, camera: &Camera) -> Painter<'_> {
        self.begin(Some(target), clear, camera)
    }

    /// Sends all that `draw` draws to `target`: its canvas has the target as its screen. So a whole scene can be faded, or
    /// given a material, with no change to its own `draw`. The target is first cleared to `clear`, or to the
    /// [`background`](Self::background) if `draw` sets one.
    ///
    /// ```
    /// # use kineograph::{Camera, Canvas, Color, Scene, TargetId};
    /// fn draw_paused(canvas: &mut Canvas, game: &impl Scene, picture: TargetId) {
    ///     canvas.draw_into(picture, Some(Color::BLACK), |canvas| game.draw(canvas));
    ///     let dimmed = canvas.screen_sprite(picture).color(Color::hex(0x606080));
    ///     canvas.view(&Camera::default()).draw(dimmed);
    /// }
    /// ```
    #[doc(alias = "set_canvas", alias = "render_to_texture", alias = "post-processing")]
    pub fn draw_into(&mut self, target: TargetId, clear: Option<Color>, draw: impl FnOnce(&mut Canvas<'_>)) {
        let first = self.draw_list.commands.len();
        self.view_into(target, clear, &Camera::default());
        let screen = self.screen_of(target);
        draw(&mut Canvas {
            draw_list: self.draw_list,
            atlas: self.atlas,
            screen,
            target: Some((target, first)),
            ..*self
        });
    }

    fn own_target(&self) -> Option<TargetId> {
        self.target.map(|(target, _)| target)
    }

    /// A sprite that stretches a render target over the screen, for the default camera. Unlike the target's own frame,
    /// it has the target's current size.
    #[doc(alias = "fullscreen", alias = "blit", alias = "post-processing")]
    pub fn screen_sprite(&self, target: TargetId) -> Sprite {
        let frame = FrameId::new(target.frame().serial(), self.screen_of(target).pixels).into_target();
        Sprite::new(frame).size(self.screen.rect().size())
    }

    fn screen_of(&self, target: TargetId) -> Screen {
        self.atlas.target(target.frame().serial()).map_or(Screen::new(1, 1), |(screen, _)| screen)
    }

    /// Paints the bars that `camera`'s [`Scaling`](crate::Scaling) leaves around what it shows.
    #[doc(alias = "pillarbox", alias = "border")]
    pub fn letterbox(&mut self, camera: &Camera, color: Color) {
        let scale = self.screen.scale_factor;
        let shown = camera.pixel_area(self.screen).0;
        let whole = camera.viewport.unwrap_or(self.screen.rect());
        let [min, max] = [shown.min, shown.max].map(|corner| corner.round() / scale);
        let bars = [
            Rect { max: whole.max.with_y(min.y), ..whole },
            Rect { min: whole.min.with_y(max.y), ..whole },
            Rect { min: min.with_x(whole.min.x), max: max.with_x(min.x) },
            Rect { min: min.with_x(max.x), max: max.with_x(whole.max.x) },
        ];
        self.view(&Camera::default()).extend(bars.map(|bar| Shape::rect(bar).color(color)));
    }

    fn begin(&mut self, target: Option<TargetId>, clear: Option<Color>, camera: &Camera) -> Painter<'_> {
        let screen = target.map_or(self.screen, |target| self.screen_of(target));
        let format = target.and_then(|target| self.atlas.target(target.frame().serial())).map(|(_, format)| format);
        let DrawList { commands, batches, batches_used, .. } = self.draw_list;
        if *batches_used == batches.len() {
            batches.push(Batch::new());
        }
        commands.push(Command { target, drawing: Drawing::View(*batches_used, clear) });
        *batches_used += 1;
        let painter = batches[*batches_used - 1].begin(self.atlas, screen, camera).filter(self.filter);
        painter.batch.group_format = format.unwrap_or_default();
        painter
    }

    /// Draws the frame at `index` of a flipbook over `area` of the screen, in logical pixels.
    /// An index past the end wraps around. [`Rect::fit`] gives an area that keeps the aspect ratio.
    pub fn flipbook(&mut self, book: &Flipbook, index: usize, area: Rect) {
        if !area.is_empty() && area.size().is_finite() {
            self.push(Drawing::Flipbook(book.clone(), index, area));
        }
    }

    /// Has [`Scene::custom_pass`](crate::Scene::custom_pass) record wgpu commands of its own here, after the views so
    /// far and before those to come. It is passed `id`, to tell several custom passes apart.
    #[doc(alias = "callback", alias = "wgpu", alias = "raw")]
    pub fn custom_pass(&mut self, id: u32) {
        self.push(Drawing::Custom(id));
    }

    fn push(&mut self, drawing: Drawing) {
        self.draw_list.commands.push(Command { target: self.own_target(), drawing });
    }
}

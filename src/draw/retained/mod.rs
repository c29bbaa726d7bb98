//! Sprites that stay on the GPU, and are animated there.

mod cells;
mod store;
mod tracks;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

pub(crate) use cells::Sight;
pub(crate) use store::Store;
pub(crate) use tracks::Clock;

use super::{Draw, Painter, Sprite};
use crate::anim::Clip;
use crate::error::Result;

/// Sprites that are given once and drawn in every frame: a world's tiles, plants and torches.
///
/// Only those near the camera cost anything, only edits are uploaded, and the vertex shader picks
/// each one's frame. They are drawn in the order in which they were inserted. In a sorted view the
/// whole layer goes behind all else, so one in the foreground needs a view of its own.
///
/// ```
/// use std::time::Duration;
/// use kineograph::glam::vec2;
/// use kineograph::{Loop, Atlas, Batch, Camera, Grid, RetainedLayer, Screen, Sprite};
///
/// let mut atlas = Atlas::new();
/// let wings = atlas.add(kineograph::open("assets/critters/bee.png")?.cut(Grid::new(64, 64))?)?.clip("all")?;
/// let mut hive = RetainedLayer::new();
/// for index in 0..10_000 {
///     let bee = Sprite::new(wings.frames()[0]).at(vec2(index as f32 * 70.0, 0.0));
///     hive.insert(bee, Some(Loop::new(&wings).phase(Duration::from_millis(index * 37))))?;
/// }
/// # let (mut batch, time) = (Batch::new(), Duration::ZERO);
/// # let mut painter = batch.begin(&mut atlas, Screen::new(800, 600), &Camera::default());
/// painter.draw(hive.at_time(time));
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct RetainedLayer(Shared);

/// A layer's contents. A batch refers to them until it is prepared, and does not copy them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shared(Arc<Mutex<Store>>);

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells this layer from others, and whether anyone still holds it.
    pub fn watch(&self) -> Weak<Mutex<Store>> {
        Arc::downgrade(&self.0)
    }
}

/// Names a sprite of a [`RetainedLayer`]. It never comes to name another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteId(u64);

/// How a sprite of a [`RetainedLayer`] moves through a clip.
///
/// It shows the frame that a [`Player`](crate::Player) would, with this speed, after a seek to the
/// phase and an advance by the layer's time. Each pair of a clip and a speed costs 16 bytes a frame,
/// so let sprites share a few of those, and differ in phase.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Loop<'a> {
    clip: &'a Clip,
    speed: f64,
    phase: Duration,
}

impl<'a> Loop<'a> {
    /// Plays `clip`, which must repeat forever, from its start at normal speed.
    pub const fn new(clip: &'a Clip) -> Self {
        Self { clip, speed: 1.0, phase: Duration::ZERO }
    }

    /// The [speed](crate::Player::set_speed).
    pub const fn speed(mut self, speed: f64) -> Self {
        self.speed = speed;
        self
    }

    /// How far into the clip it is at time zero.
    pub const fn phase(mut self, phase: Duration) -> Self {
        self.phase = phase;
        self
    }
}

impl RetainedLayer {
    /// An empty layer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a sprite in front of the others. An animation's frames take the place of the sprite's own.
    ///
    /// # Errors
    /// If the clip ends, or the sprite has what a layer does not hold: a source rectangle, a flash, a
    /// material, a sorting layer, a render target's frame, or a blend other than alpha and additive.
    pub fn insert(&mut self, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<SpriteId> {
        self.0.lock().insert(sprite, animation)
    }

    /// Changes a sprite, which keeps its place in the order.
    ///
    /// # Errors
    /// As for [`insert`](Self::insert), or if the sprite is not in this layer. Nothing has then changed.
    pub fn set(&mut self, id: SpriteId, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<()> {
        self.0.lock().set(id, sprite, animation)
    }

    /// Removes a sprite, and says whether it was in this layer.
    pub fn remove(&mut self, id: SpriteId) -> bool {
        self.0.lock().remove(id)
    }

    /// The number of sprites.
    pub fn len(&self) -> usize {
        self.0.lock().live()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The layer at `time`, to draw. It takes one draw call, and in a sorted view comes first.
    pub fn at_time(&self, time: Duration) -> impl Draw + use<> {
        Moment(self.0.clone(), time)
    }
}

struct Moment(Shared, Duration);

impl Draw for Moment {
    fn draw(self, painter: &mut Painter<'_>) {
        painter.batch.push_layer(self.0, self.1);
    }
}

//! The public face of a retained layer.

use std::time::Duration;

use super::animation::Loop;
use super::store::{SharedStore, SpriteId};
use crate::draw::{Draw, Painter, Sprite};
use crate::error::Result;

/// Sprites that are uploaded once and drawn in every frame, such as a world's tiles, plants and torches.
///
/// Only those near the camera cost anything, only edits are uploaded, and the vertex shader picks
/// each one's frame. They are drawn in the order in which they were inserted. In a sorted batch the
/// whole layer goes behind everything else, so a foreground layer needs a batch of its own.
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
#[doc(alias = "static_batch", alias = "SpriteCache")]
pub struct RetainedLayer(SharedStore);

impl RetainedLayer {
    /// An empty layer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a sprite in front of the others. An animation's frames take the place of the sprite's own.
    ///
    /// # Errors
    /// If the clip ends, or the sprite has something that a retained layer cannot hold: a source rectangle, a flash, a
    /// material, a sort layer, a render target's frame, or a blend other than alpha and additive.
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
        self.0.lock().sprite_count()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The layer at `time`, to draw. It takes one draw call, and in a sorted batch it is drawn first.
    pub fn at_time(&self, time: Duration) -> impl Draw + use<> {
        LayerAtTime(self.0.clone(), time)
    }
}

struct LayerAtTime(SharedStore, Duration);

impl Draw for LayerAtTime {
    fn draw(self, painter: &mut Painter<'_>) {
        painter.batch.push_retained_layer(self.0, self.1);
    }
}

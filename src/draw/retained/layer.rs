//! The public API of a retained layer.

use std::time::Duration;

use glam::Vec2;

use super::animation::Loop;
use super::layer_draw::LayerDraw;
use super::store::{SharedStore, SpriteId};
use super::tween::Tween;
use crate::draw::resident::ResidentSprites;
use crate::draw::{Draw, Painter, Sprite};
use crate::error::Result;
use crate::paint::Paint;

/// Sprites that are uploaded once and drawn in every frame, such as a world's tiles, plants and torches.
///
/// Only those near the camera cost anything, and only edits are uploaded. The vertex shader picks each one's frame, and
/// follows its [tweens](Self::set_tweens). They are drawn in the order in which they were inserted. In a sorted batch the
/// whole layer goes behind everything else, unless it is given a [sort layer](LayerAtTime::layer).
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
/// # let mut batch = Batch::new();
/// # let time = Duration::ZERO;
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
    /// If the clip ends, or the sprite has something that a retained layer cannot hold: a source rectangle, a sort
    /// layer or key, a render target's frame, or a blend other than alpha and additive.
    pub fn insert(&mut self, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<SpriteId> {
        self.0.lock().insert(sprite, animation)
    }

    /// Changes a sprite, which keeps its place in the order, and its tweens.
    ///
    /// # Errors
    /// As for [`insert`](Self::insert), or if the sprite is not in this layer. Nothing has then changed.
    pub fn set(&mut self, id: SpriteId, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<()> {
        self.0.lock().set(id, sprite, animation)
    }

    /// Replaces a sprite's tweens, 16 at most. The sprite is culled by bounds that cover its whole range of motion.
    ///
    /// Sprites whose tweens differ only in their common start time share one copy. On the GPU, a sprite with tweens takes
    /// 16 more bytes, and each distinct copy takes 16 bytes plus 32 for each tween.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use kineograph::{Atlas, RetainedLayer, Sprite, glam::{Vec2, vec2}};
    /// use kineograph::draw::{Ease, EaseCurve, Tween};
    /// # let frame = Atlas::new().add(kineograph::open("assets/critters/bee.png")?)?.frames()[0];
    /// # let mut layer = RetainedLayer::new();
    /// # let now = Duration::ZERO;
    /// # let coin = layer.insert(Sprite::new(frame), None)?;
    ///
    /// let second = Duration::from_secs(1);
    /// let bob = Tween::offset(Vec2::ZERO, vec2(0.0, -8.0), second).ease(Ease::InOut(EaseCurve::Sine)).ping_pong();
    /// layer.set_tweens(coin, &[bob, Tween::alpha(0.0, 1.0, second / 2).delay(now)])?;
    /// # Ok::<(), kineograph::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the sprite is not in this layer, there are too many tweens, a value is not finite, or two start more than four
    /// years apart. Nothing has then changed.
    pub fn set_tweens(&mut self, id: SpriteId, tweens: &[Tween]) -> Result<()> {
        self.0.lock().set_tweens(id, tweens)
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

    /// The layer at `time`, to draw. It takes one draw call, unless its sprites differ in their materials or shaders.
    pub fn at_time(&self, time: Duration) -> LayerAtTime {
        let paint = Paint { layer: i16::MIN, ..Paint::DEFAULT };
        LayerAtTime { draw: LayerDraw { store: self.0.clone(), time, offset: Vec2::ZERO }, paint }
    }
}

/// A [`RetainedLayer`] at one time, with settings for all of its sprites. A layer can be drawn many times, each
/// time with different settings.
///
/// Its sort layer is the lowest by default. With no sort key, it goes behind the rest of that sort layer.
#[derive(Clone, Debug)]
#[must_use]
pub struct LayerAtTime {
    draw: LayerDraw,
    paint: Paint,
}

impl LayerAtTime {
    /// Moves it in the world, as for parallax.
    pub fn offset(mut self, offset: Vec2) -> Self {
        self.draw.offset = offset;
        self
    }

    crate::paint_methods!();
}

impl Draw for LayerAtTime {
    fn draw(self, painter: &mut Painter<'_>) {
        if painter.batch.replaced_at != 0 {
            self.draw.store.lock().follow(&painter.batch.replacements);
        }
        painter.batch.push_resident(ResidentSprites::Layer(self.draw), self.paint);
    }
}

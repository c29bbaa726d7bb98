//! Picking: whether a point lies on a visible pixel. It reads the atlas's copy of the pixels, and needs no device.

use glam::{Affine2, Mat2, Vec2};

use super::Sprite;
use super::parts::SpriteParts;
use crate::atlas::{Atlas, Part};
use crate::geom::{Blend, Mesh, Rect};
use crate::id::FrameId;
use crate::skeleton::{Drawable, Puppet, from_frame};

/// Something whose pixels can be asked about: a [`Sprite`], [some parts](Sprite::parts) of one, or a [`Puppet`].
/// [`Context::pointer_on`](crate::Context::pointer_on) asks about the pointer, through a camera.
///
/// It goes by the frames' own alpha and the tint, and knows nothing of materials, masks or what is drawn in front. A render
/// target counts as opaque, and a removed frame as transparent. Nothing is at a point that is NaN.
#[doc(alias = "hit test", alias = "pixel perfect", alias = "hover")]
pub trait Pick {
    /// Its opacity at a point of the world, from 0 to 1. Compare it with a threshold to leave out a soft shadow.
    fn opacity_at(&self, atlas: &Atlas, point: Vec2) -> f32;

    /// Whether it draws anything at a point of the world.
    fn is_at(&self, atlas: &Atlas, point: Vec2) -> bool {
        self.opacity_at(atlas, point) > 0.0
    }
}

impl Pick for Sprite {
    fn opacity_at(&self, atlas: &Atlas, point: Vec2) -> f32 {
        let sprite = self.current(atlas.replacements());
        match inverse_of(sprite.world_from_frame(), point) {
            Some(pixel) if sprite.area().contains(pixel) => {
                opacity(atlas, sprite.frame, pixel, sprite.paint.color.channels().w, sprite.paint.blend)
            }
            _ => 0.0,
        }
    }
}

impl<'a, I: Iterator<Item = &'a Part> + Clone> Pick for SpriteParts<I> {
    fn opacity_at(&self, atlas: &Atlas, point: Vec2) -> f32 {
        stacked(self.sprites(atlas.replacements()).map(|sprite| sprite.opacity_at(atlas, point)))
    }
}

impl Pick for Puppet {
    fn opacity_at(&self, atlas: &Atlas, point: Vec2) -> f32 {
        puppet_opacity(self, atlas, point, 1.0)
    }
}

impl Atlas {
    /// The name of the frontmost slot of a puppet that draws anything at a point of the world, as for a head shot.
    pub fn slot_at<'a>(&self, puppet: &'a Puppet, point: Vec2) -> Option<&'a str> {
        let hit = puppet.slots_back_to_front().filter(|slot| slot_opacity(puppet, *slot, self, point, 1.0) > 0.0);
        puppet.skeleton().slots().nth(hit.last()?)
    }
}

fn puppet_opacity(puppet: &Puppet, atlas: &Atlas, point: Vec2, tint: f32) -> f32 {
    stacked(puppet.slots_back_to_front().map(|slot| slot_opacity(puppet, slot, atlas, point, tint)))
}

/// `point` is in the space that the puppet's transform leads to. `tint` is the alpha of the puppets around it.
fn slot_opacity(puppet: &Puppet, slot: usize, atlas: &Atlas, point: Vec2, tint: f32) -> f32 {
    let Some((drawable, placement, color, blend)) = puppet.drawable(slot) else { return 0.0 };
    let placement = puppet.transform * placement;
    let tint = tint * puppet.color.channels().w * color.w;
    let found = match drawable {
        Drawable::Frame(frame, has_pivot) => {
            let frame = atlas.current(frame);
            inverse_of(from_frame(frame, has_pivot, placement), point).map(|at| opacity(atlas, frame, at, tint, blend))
        }
        Drawable::Mesh(frame, mesh) => inverse_of(placement, point).map(|point| {
            let frame = atlas.current(frame);
            let last_pixel = frame.size() - 1.0;
            let pixels = coordinates_at(mesh, point).map(|uv| (uv * frame.size()).clamp(Vec2::ZERO, last_pixel));
            stacked(pixels.map(|pixel| opacity(atlas, frame, pixel, tint, blend)))
        }),
        Drawable::Nested(nested) => inverse_of(placement, point).map(|at| puppet_opacity(nested, atlas, at, tint)),
    };
    found.unwrap_or(0.0)
}

/// The texture coordinates of each triangle that covers a point.
fn coordinates_at(mesh: &Mesh, point: Vec2) -> impl Iterator<Item = Vec2> {
    let mut previous = Vec2::NAN;
    mesh.triangles().iter().filter_map(move |indices| {
        let [a, b, c] = indices.map(|index| mesh.positions()[index as usize]);
        let weights = inverse_of(Affine2::from_mat2_translation(Mat2::from_cols(b - a, c - a), a), point)?;
        // The slack leaves no crack along a shared edge, where the second triangle must not count again.
        if weights.min_element() < -1e-5 || weights.element_sum() > 1.0 + 1e-5 {
            return None;
        }
        let [a, b, c] = indices.map(|index| mesh.uvs()[index as usize]);
        let uv = a + Mat2::from_cols(b - a, c - a) * weights;
        (!std::mem::replace(&mut previous, uv).abs_diff_eq(uv, 1e-4)).then_some(uv)
    })
}

/// The point that `transform` takes to `point`, if there is just one.
fn inverse_of(transform: Affine2, point: Vec2) -> Option<Vec2> {
    let has_area = transform.matrix2.determinant().is_normal();
    has_area.then(|| transform.matrix2.inverse() * (point - transform.translation)).filter(|found| found.is_finite())
}

fn opacity(atlas: &Atlas, frame: FrameId, pixel: Vec2, tint: f32, blend: Blend) -> f32 {
    let size = atlas.size_of(frame.serial()).unwrap_or_default();
    if !Rect::at(Vec2::ZERO, size.as_vec2()).contains(pixel) {
        return 0.0;
    }
    if blend == Blend::Opaque {
        return 1.0;
    }
    let alpha = atlas.tile(frame.serial()).map_or(255, |tile| tile.alpha(pixel.as_ivec2()));
    f32::from(alpha) / 255.0 * tint.clamp(0.0, 1.0)
}

/// The opacity of several things over each other.
fn stacked(opacities: impl Iterator<Item = f32>) -> f32 {
    opacities.fold(0.0, |under, over| over + under * (1.0 - over))
}

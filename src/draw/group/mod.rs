//! Groups: things that are first drawn into a picture of their own, which is then drawn as one sprite.
//!
//! A group is a batch of its own, which is drawn into a rectangle of a scratch render target. All the groups of a view
//! that are nested equally deep share their targets and a render pass. A view has at most 64 such targets, of
//! 2048x2048.

mod capture;
mod pages;

pub(super) use capture::Nesting;
use glam::Vec4;
pub(crate) use pages::{Lease, SharedGroups};

use self::capture::Extent;
use super::batch::Mask;
use super::{Draw, Filter, Painter, Sort, Style};
use crate::error::notice_once;
use crate::geom::Color;
use crate::id::MaterialId;
use crate::paint::Paint;

/// The widest outline, in physical pixels.
const MAX_OUTLINE: f32 = 128.0;

/// Anything that can be drawn, as one picture. So it can be faded, outlined, masked or given a material as a whole, and
/// its parts do not show through each other.
///
/// ```
/// # use kineograph::{Color, Group, Painter, Puppet, Shape, Sprite, glam::Vec2};
/// fn draw(painter: &mut Painter, ghost: &Puppet, ship: Sprite, flame: Sprite) {
///     painter.draw(Group::new(ghost).color(Color::WHITE.with_alpha(0.5)));
///     let both = Group::with(|painter| painter.extend([flame, ship]));
///     painter.draw(both.outline(Color::WHITE, 2.0).inside(Shape::circle(Vec2::ZERO, 80.0)));
/// }
/// ```
///
/// What is in it has the view's camera, filter and sort. In a sorted view, the group takes the sort layer and the key of
/// its frontmost member, unless it is given its own. Text and emitters count for that only while they are near the view.
/// Its members blend only with each other, except that additive ones
/// still add to what is behind the group.
///
/// Its picture has the render target's resolution, and covers just what is in view of it. That picture is the frame that
/// a material or a [`Style`] sees. A group costs a draw call more than its content, and an outline or a mask two more.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[doc(alias = "CanvasGroup", alias = "saveLayer", alias = "opacity", alias = "fade")]
pub struct Group<C> {
    content: C,
    sort: Option<Sort>,
    paint: Paint,
}

impl Group<()> {
    /// A group of whatever `draw` draws.
    pub fn with(draw: impl FnOnce(&mut Painter<'_>)) -> Group<impl Draw> {
        Group::new(Drawing(draw))
    }
}

impl<C: Draw> Group<C> {
    /// A group of one thing, such as a puppet, a map or a text.
    pub fn new(content: C) -> Self {
        Self { content, sort: None, paint: Paint::DEFAULT }
    }

    /// Sorts its members in this way, and not as the view is sorted.
    pub fn sort(self, sort: Sort) -> Self {
        Self { sort: Some(sort), ..self }
    }

    /// Draws a line around the whole, whose width is in the world's units. It is 128 physical pixels wide at most, and a
    /// width that is NaN or not above 0 gives none.
    pub fn outline(self, color: Color, width: f32) -> Group<impl Draw> {
        self.then(move |content, painter| {
            let pixels = width * painter.batch.pixels_from_world.matrix2.determinant().abs().sqrt();
            if pixels > MAX_OUTLINE {
                notice_once!("an outline of {pixels:.0} pixels is narrowed to the limit of {MAX_OUTLINE}");
            }
            let pixels = if pixels > 0.0 { pixels.min(MAX_OUTLINE) } else { 0.0 };
            let Some(picture) = painter.capture(Extent::Margin(pixels.ceil() + 1.0), None, content) else { return };
            // Twin: `shaders/sprite/outline.wgsl`. A float holds 24 bits exactly.
            let rgb = u32::from_le_bytes([color.r, color.g, color.b, 0]) as f32;
            let style = Style::new().parameters(Vec4::new(rgb, color.channels().w, pixels, 0.0));
            painter.batch.filter = Filter::Linear;
            painter
                .draw_styled(picture.painted(Paint { material: Some(MaterialId::OUTLINE), ..Paint::DEFAULT }), style);
            painter.draw(picture);
        })
    }

    /// Shows it only where `mask` would be drawn, and in part where that is translucent. The mask is in the world too.
    #[doc(alias = "mask", alias = "clip")]
    pub fn inside(self, mask: impl Draw) -> Group<impl Draw> {
        self.masked(mask, true)
    }

    /// Shows it only where [`inside`](Self::inside) would not.
    #[doc(alias = "erase")]
    pub fn outside(self, mask: impl Draw) -> Group<impl Draw> {
        self.masked(mask, false)
    }

    fn masked(self, mask: impl Draw, shows_inside: bool) -> Group<impl Draw> {
        self.then(move |content, painter| {
            let Some(picture) = painter.capture(Extent::Margin(0.0), None, content) else { return };
            let Some(mask) = painter.capture(Extent::Exactly(picture.area), None, mask) else { return };
            painter.batch.mask = Some(Mask { target: mask.page, shows_inside, shift: Some(mask.shift) });
            painter.draw(picture);
        })
    }

    /// The group of what `draw` makes of this one's content. `draw` has a batch to itself.
    fn then(self, draw: impl FnOnce(C, &mut Painter<'_>)) -> Group<impl Draw> {
        let Self { content, sort, paint } = self;
        Group { content: Drawing(move |painter: &mut Painter<'_>| draw(content, painter)), sort, paint }
    }

    crate::paint_methods!();
}

impl<C: Draw> Draw for Group<C> {
    fn draw(self, painter: &mut Painter<'_>) {
        if let Some(picture) = painter.capture(Extent::Margin(0.0), self.sort, self.content) {
            painter.draw(picture.painted(self.paint));
        }
    }
}

struct Drawing<F>(F);

impl<F: FnOnce(&mut Painter<'_>)> Draw for Drawing<F> {
    fn draw(self, painter: &mut Painter<'_>) {
        self.0(painter);
    }
}

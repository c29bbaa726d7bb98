//! Drawing a character from its parts.

use super::{Draw, Painter, Sprite};
use crate::atlas::Part;
use crate::geom::Blend;
use crate::reload::Replacements;

impl Sprite {
    /// Draws these [parts](Part) of the frame in its place, such as a body, a hat and a sword. One player drives them all.
    ///
    /// They are drawn in the order that their sheet has for this frame, whatever their order here, and each with the blend
    /// mode of its layer. An empty list, or a part of another sheet, draws nothing.
    pub fn parts<'a, P>(self, parts: P) -> SpriteParts<P::IntoIter>
    where
        P: IntoIterator<Item = &'a Part, IntoIter: Clone>,
    {
        SpriteParts { whole: self, parts: parts.into_iter() }
    }
}

/// Some parts of a sprite, to draw or to [pick](crate::Pick). It comes from [`Sprite::parts`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SpriteParts<I> {
    whole: Sprite,
    parts: I,
}

impl<'a, I: Iterator<Item = &'a Part> + Clone> SpriteParts<I> {
    /// A sprite for each part, from the back to the front.
    pub(super) fn sprites(&self, replacements: &Replacements) -> impl Iterator<Item = Sprite> + use<'a, '_, I> {
        let whole = self.whole.current(replacements);
        let mut previous = None;
        // A character has few parts, so this searches for each next one, and needs no list.
        std::iter::from_fn(move || {
            let parts = self.parts.clone().enumerate();
            let keyed =
                parts.filter_map(|(index, part)| part.with(whole.frame).map(|part| ((part.depth, index), part)));
            let (key, part) = keyed.filter(|(key, _)| Some(*key) > previous).min_by_key(|(key, _)| *key)?;
            previous = Some(key);
            let blend = if whole.paint.blend == Blend::Alpha { part.blend } else { whole.paint.blend };
            Some(whole.with_frame(part.frame).blend(blend))
        })
    }
}

impl<'a, I: Iterator<Item = &'a Part> + Clone> Draw for SpriteParts<I> {
    fn draw(self, painter: &mut Painter<'_>) {
        painter.extend(self.sprites(&painter.batch.replacements));
    }
}

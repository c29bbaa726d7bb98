//! A place on a bone that shows one attachment at a time.

use std::sync::Arc;

use super::attachment::{Attachment, Fitted, Fitting};
use super::names::{Names, within};
use crate::error::Result;
use crate::geom::{Blend, Color};
use crate::id::FrameId;

/// A place on a bone that shows one of its attachments, or none. Slots are drawn in the order in
/// which they were added, from back to front, unless a motion changes it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Slot<F = FrameId> {
    pub(super) name: String,
    bone: String,
    attachments: Vec<(String, Attachment<F>)>,
    /// `None` for the first attachment.
    shown: Option<Option<String>>,
    color: Color,
    blend: Blend,
}

impl<F: Copy> Slot<F> {
    /// An empty slot on `bone`.
    pub fn new(name: &str, bone: &str) -> Self {
        let (name, bone) = (name.to_owned(), bone.to_owned());
        Self { name, bone, attachments: Vec::new(), shown: None, color: Color::WHITE, blend: Blend::Alpha }
    }

    /// Adds something that it can show. At rest it shows the first.
    pub fn attach(mut self, name: &str, attachment: Attachment<F>) -> Self {
        self.attachments.push((name.to_owned(), attachment));
        self
    }

    /// Shows this attachment at rest, or nothing.
    pub fn show(self, attachment: Option<&str>) -> Self {
        Self { shown: Some(attachment.map(str::to_owned)), ..self }
    }

    /// Its tint at rest.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// How it meets what is under it.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    pub(super) fn fit(&self, fitting: Fitting<'_>) -> Result<FittedSlot<F>> {
        let bone = fitting.bones.find(&self.bone)?;
        let names = Names::new("attachment", self.attachments.iter().map(|(name, _)| name))?;
        let attachments = self.attachments.iter().map(|(name, it)| within("attachment", name, it.fit(fitting, bone)));
        let shown = match &self.shown {
            None => (!self.attachments.is_empty()).then_some(0),
            Some(name) => name.as_deref().map(|name| names.find(name)).transpose()?,
        };
        let attachments = attachments.collect::<Result<_>>()?;
        Ok(FittedSlot { bone, blend: self.blend, color: self.color, shown, attachments, names: Arc::new(names) })
    }
}

/// A slot of a skeleton.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct FittedSlot<F> {
    pub bone: usize,
    pub blend: Blend,
    pub color: Color,
    pub shown: Option<usize>,
    pub attachments: Vec<Fitted<F>>,
    pub names: Arc<Names>,
}

impl<F: Copy> FittedSlot<F> {
    pub fn map<G: Copy>(&self, exchange: &mut dyn FnMut(F) -> G) -> FittedSlot<G> {
        let Self { bone, blend, color, shown, .. } = *self;
        let attachments = self.attachments.iter().map(|attachment| attachment.map(exchange)).collect();
        FittedSlot { bone, blend, color, shown, attachments, names: self.names.clone() }
    }
}

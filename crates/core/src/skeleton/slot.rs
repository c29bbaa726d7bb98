//! A place on a bone that shows one attachment at a time.

use std::sync::Arc;

use super::attachment::{Attachment, RestBones};
use super::data::CompiledSlot;
use super::names::{Names, with_context};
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
    /// What the rest pose shows: `None` for the first attachment, and `Some(None)` for nothing.
    shown: Option<Option<String>>,
    color: Color,
    blend: Blend,
}

impl<F: Copy> Slot<F> {
    /// An empty slot on `bone`.
    pub fn new(name: &str, bone: &str) -> Self {
        let name = name.to_owned();
        let bone = bone.to_owned();
        Self { name, bone, attachments: Vec::new(), shown: None, color: Color::WHITE, blend: Blend::Alpha }
    }

    /// Adds an attachment. By default, the rest pose shows the first one.
    pub fn attach(mut self, name: &str, attachment: Attachment<F>) -> Self {
        self.attachments.push((name.to_owned(), attachment));
        self
    }

    /// Sets the attachment that the rest pose shows, or none.
    pub fn show(self, attachment: Option<&str>) -> Self {
        Self { shown: Some(attachment.map(str::to_owned)), ..self }
    }

    /// Its tint in the rest pose.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Its blend mode.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    pub(super) fn compile(&self, rest_bones: RestBones<'_>) -> Result<CompiledSlot<F>> {
        let bone = rest_bones.bones.find(&self.bone)?;
        let names = Names::new("attachment", self.attachments.iter().map(|(name, _)| name))?;
        let attachments = self
            .attachments
            .iter()
            .map(|(name, attachment)| with_context("attachment", name, attachment.compile(rest_bones, bone)));
        let shown = match &self.shown {
            None => (!self.attachments.is_empty()).then_some(0),
            Some(name) => name.as_deref().map(|name| names.find(name)).transpose()?,
        };
        let attachments = attachments.collect::<Result<_>>()?;
        Ok(CompiledSlot { bone, blend: self.blend, color: self.color, shown, attachments, names: Arc::new(names) })
    }
}

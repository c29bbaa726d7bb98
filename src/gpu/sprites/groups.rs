//! Draws the pictures of a batch's groups, ahead of the render pass that shows them.

use super::renderer::Renderer;
use super::view::{GroupPass, View};
use crate::atlas::Atlas;
use crate::draw::Output;
use crate::draw::group::SharedGroups;
use crate::error::Result;
use crate::geom::Color;
use crate::gpu::{DeviceRef, PassFormat, Stats};

impl Renderer {
    /// Prepares a view for each group, and lists the render passes that draw them.
    pub(super) fn prepare_groups(
        &mut self,
        gpu: DeviceRef<'_>,
        atlas: &Atlas,
        view: &mut View,
        groups: &SharedGroups,
    ) -> Result<Stats> {
        let groups = groups.lock();
        let mut stats = Stats::default();
        view.groups.resize_with(groups.batches().len(), || (None, View::new(PassFormat::OFFSCREEN)));
        for (page, format) in groups.pages() {
            let format = PassFormat::of_target(format);
            let attachment = self.attachment_unsubmitted(gpu, atlas, page)?;
            let size = atlas.size_of(page.frame().serial()).unwrap_or_default();
            for (group, (drawn_on, own)) in groups.batches().zip(&mut view.groups) {
                let Some((batch, place)) = group.filter(|(_, place)| place.page == page) else { continue };
                *drawn_on = Some(page);
                own.format = format;
                stats +=
                    self.prepare_one(gpu, atlas, own, batch, Output { area: place.area, size, shift: place.shift })?;
                view.sampled_targets.extend(&own.sampled_targets);
            }
            view.group_passes.push(GroupPass { page, attachment, format });
        }
        for (_, unused) in view.groups.iter_mut().filter(|(drawn_on, _)| drawn_on.is_none()) {
            unused.release_inputs();
        }
        Ok(stats)
    }

    /// Records the render passes that must come before the one that renders `view`.
    pub(crate) fn record_groups(&self, view: &View, encoder: &mut wgpu::CommandEncoder) {
        for GroupPass { page, attachment, format } in &view.group_passes {
            let mut pass = format.begin(encoder, attachment, Some(Color::TRANSPARENT));
            for (_, group) in view.groups.iter().filter(|(drawn_on, _)| *drawn_on == Some(*page)) {
                self.render(group, &mut pass);
            }
        }
    }
}

//! Render targets, which have ids in the atlas but textures of their own.

use super::Atlas;
use super::target_kinds::{TargetFormat, TargetSize};
use crate::error::{Error, Result, require};
use crate::geom::Screen;
use crate::id::{FrameId, TargetId, next_revision};
use crate::sheet::check_size;

impl Atlas {
    /// Creates a render target: a texture to draw into. It starts transparent, and keeps its contents from frame to frame.
    /// [`Canvas::screen_sprite`](crate::Canvas::screen_sprite) draws one that follows the window's size.
    ///
    /// # Errors
    /// If a side is 0 or over 16,384 pixels, or a multiple of the screen is not above 0 and at most 8.
    #[doc(alias = "render_texture", alias = "framebuffer")]
    pub fn add_target(&mut self, size: TargetSize, format: TargetFormat) -> Result<TargetId> {
        if let TargetSize::Screen(ratio) = size {
            require!(
                ratio > 0.0 && ratio <= 8.0,
                "a render target may be up to 8 times the screen, and not {ratio} times"
            );
        }
        let pixels = size.on(self.screen).pixels;
        check_size(pixels).map_err(|cause| Error::invalid(format!("a render target: {cause}")))?;
        let serial = self.entries.new_serial()?;
        self.insert(serial, pixels, None);
        self.targets.insert(serial, (size, format));
        Ok(TargetId(FrameId::new(serial, pixels).into_target()))
    }

    /// Resizes the render targets that follow the screen. A scene's runner calls this itself.
    pub fn set_screen(&mut self, screen: Screen) {
        if std::mem::replace(&mut self.screen, screen) == screen {
            return;
        }
        for (&serial, (size, _)) in &self.targets {
            if !matches!(size, TargetSize::Screen(_)) {
                continue;
            }
            if let Some(entry) = self.entries.get_mut(serial) {
                entry.size = size.on(screen).pixels;
            }
            self.revision = next_revision();
            self.has_resized_targets = true;
        }
    }

    /// Frees a render target. Its frame draws nothing from now on, and drawing into it is an error.
    pub fn remove_target(&mut self, target: TargetId) {
        self.discard(target.frame().serial());
    }

    /// The `Screen` for drawing into this render target, and the target's format.
    pub(crate) fn target(&self, serial: u32) -> Option<(Screen, TargetFormat)> {
        self.targets.get(&serial).map(|(size, format)| (size.on(self.screen), *format))
    }

    pub(crate) fn has_target_of(&self, wanted: TargetFormat) -> bool {
        self.targets.values().any(|(_, format)| *format == wanted)
    }

    /// Whether it has a render target that keeps its contents from frame to frame.
    pub(crate) fn has_targets(&self) -> bool {
        self.targets.len() > self.scratch_targets.len()
    }
}

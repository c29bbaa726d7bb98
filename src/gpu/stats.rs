//! Counts of the work that drawing takes.

/// What a frame, or one batch of it, costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Sprites, glyphs, shapes and mesh triangles, and the sprites of retained layers that are near the camera.
    pub sprites: u64,
    /// Draw calls.
    pub draws: u32,
    /// Bytes uploaded to the GPU.
    pub uploaded_bytes: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        self.sprites += more.sprites;
        self.draws += more.draws;
        self.uploaded_bytes += more.uploaded_bytes;
    }
}

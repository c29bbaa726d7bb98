//! Drawing a frame over a mesh.
//!
//! Each triangle is one record, which the shader draws as a quad with two corners in one place. So a
//! mesh needs no buffer of its own, and is sorted, tinted and blended like any sprite.

use glam::{Affine2, Vec2};

use super::record::{Detail, Kind, Layout, Record, Triangle};
use super::runs::{DrawState, ShaderTier, Source};
use super::{Batch, Draw, Painter, Sprite};
use crate::geom::{Mesh, Rect};
use crate::id::FrameId;
use crate::paint::Paint;

impl Sprite {
    /// Draws `mesh`, textured with the frame. Its positions are in the source's pixels, so the
    /// sprite's centre, scale and other settings apply to them. A [grid](Mesh::grid) of the frame's size
    /// looks just like the sprite until you move its vertices.
    ///
    /// Texture coordinates span the source, but a filter may read a pixel beyond it. A mesh is not
    /// snapped to pixels, and a triangle with a NaN or an infinity in it is left out.
    pub fn mesh(self, mesh: &Mesh) -> impl Draw {
        TexturedMesh(self, mesh)
    }
}

struct TexturedMesh<'a>(Sprite, &'a Mesh);

impl Draw for TexturedMesh<'_> {
    fn draw(self, painter: &mut Painter<'_>) {
        let Self(sprite, mesh) = self;
        let sprite = sprite.current(&painter.batch.replacements);
        let placement = sprite.world_from_frame() * Affine2::from_translation(sprite.area().min);
        painter.batch.push_mesh(sprite.frame, sprite.area(), mesh, placement, sprite.paint, sprite.y());
    }
}

impl Batch {
    /// Adds a mesh whose texture coordinates span `area` of the frame.
    pub(super) fn push_mesh(
        &mut self,
        frame: FrameId,
        area: Rect,
        mesh: &Mesh,
        world_from_mesh: Affine2,
        paint: Paint,
        y: f32,
    ) {
        let source = frame.target().map_or(Source::Atlas, Source::Target);
        let state =
            DrawState::new(source, ShaderTier::for_sprite(true, frame.has_mipmaps()), paint.blend, paint.material);
        for indices in mesh.triangles() {
            let in_world = indices.map(|index| world_from_mesh.transform_point2(mesh.positions()[index as usize]));
            let [a, b, c] = in_world;
            if self.culler.hides(Rect { min: a.min(b).min(c), max: a.max(b).max(c) }) {
                self.sorter.skip(paint.layer, paint.sort_key.unwrap_or(y));
                continue;
            }
            let in_frame = indices.map(|index| area.min + mesh.uvs()[index as usize] * area.size());
            if in_world.into_iter().chain(in_frame).all(Vec2::is_finite) {
                let [in_world, in_frame] = [in_world, in_frame].map(|[a, b, c]| Triangle { a, b, c });
                let record = Record::triangle(in_world, frame.serial(), paint.color, paint.blend);
                let detail = Detail::new(Kind::Triangle, in_frame, paint.flash);
                self.push_record(
                    state,
                    Layout::Detailed,
                    record,
                    Some(detail),
                    paint.layer,
                    paint.sort_key.unwrap_or(y),
                );
            }
        }
    }
}

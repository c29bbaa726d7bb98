//! Drawing a frame over a mesh.
//!
//! Each triangle is one record, which the shader draws as a quad with two corners in one place. So a
//! mesh needs no buffer of its own, and is sorted, tinted and blended like any sprite.

use glam::{Affine2, Vec2};

use super::paint::Paint;
use super::record::{Detail, Kind, Record, Triangle};
use super::{Batch, Draw, Painter, Sprite};
use crate::geom::{Mesh, Rect};
use crate::id::FrameId;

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
        let placement = sprite.world_from_frame() * Affine2::from_translation(sprite.area().min);
        painter.batch.push_mesh((sprite.frame, sprite.area()), mesh, placement, sprite.paint, sprite.y());
    }
}

impl Batch {
    /// Adds a mesh whose texture coordinates span `area` of the frame.
    pub(super) fn push_mesh(
        &mut self,
        (frame, area): (FrameId, Rect),
        mesh: &Mesh,
        world_from_mesh: Affine2,
        paint: Paint,
        y: f32,
    ) {
        self.expand();
        self.set_state(Kind::Triangle, (frame.target(), frame.has_mipmaps()), paint.blend, paint.material);
        for indices in mesh.triangles() {
            let in_world = indices.map(|index| world_from_mesh.transform_point2(mesh.positions()[index as usize]));
            let in_frame = indices.map(|index| area.min + mesh.uvs()[index as usize] * area.size());
            if in_world.into_iter().chain(in_frame).all(Vec2::is_finite) {
                let [in_world, in_frame] = [in_world, in_frame].map(|[a, b, c]| Triangle { a, b, c });
                let detail = self.push_detail(Detail::new(in_frame, frame.serial(), paint.flash));
                self.sorter.add_key(paint.layer, y);
                self.records.push(Record::triangle(in_world, detail, paint));
            }
        }
    }
}

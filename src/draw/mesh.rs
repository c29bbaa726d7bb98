//! Drawing a frame over a mesh.
//!
//! Each triangle is one record, which the shader draws as a quad with two corners in one place. So a
//! mesh shares the draw call, the sort and every kind of paint with the sprites around it.

use glam::{Affine2, Vec2};

use super::batch::{Outline, Paint};
use super::record::{Detail, Record};
use super::{Batch, Draw, Painter, Sprite};
use crate::geom::{Color, Mesh, Rect};
use crate::id::FrameId;

impl Sprite {
    /// The frame laid over `mesh`, whose positions stand in for the pixels of the source: the
    /// sprite's centre, scale and the rest apply to them. A [grid](Mesh::grid) of the frame's size
    /// looks just like the sprite until you move its vertices.
    ///
    /// Texture coordinates span the source, but a filter may read a pixel beyond it. A mesh is not
    /// snapped to pixels, and a triangle with a NaN or an infinity in it is left out.
    pub fn mesh(self, mesh: &Mesh) -> impl Draw {
        Meshed(self, mesh)
    }
}

struct Meshed<'a>(Sprite, &'a Mesh);

impl Draw for Meshed<'_> {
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
        let picture = (frame.serial(), frame.target(), frame.has_mipmaps());
        self.prepare_for(picture, Outline::Whole, (Color::TRANSPARENT, paint.blend, paint.material));
        for triangle in mesh.triangles() {
            let corners = triangle.map(|index| world_from_mesh.transform_point2(mesh.positions()[index as usize]));
            let points = triangle.map(|index| area.min + mesh.uvs()[index as usize] * area.size());
            if corners.into_iter().chain(points).all(Vec2::is_finite) {
                self.meshes = true;
                self.sorter.note(paint.layer, y);
                self.records.push(Record::triangle(corners, self.details.len() as u32, paint));
                self.details.push(Detail::triangle(points, frame.serial(), paint.flash));
            }
        }
    }
}

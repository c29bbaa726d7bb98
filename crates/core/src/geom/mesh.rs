//! Textured triangle meshes.

use std::sync::Arc;

use glam::{Vec2, vec2};

use crate::error::{Result, require, require_within_limit};

/// The limit on a mesh's vertices, and on its triangles.
const MAX_COUNT: usize = 1 << 20;
/// The most that a rope may measure across a corner, in widths.
const MAX_MITER: f32 = 4.0;

/// Textured triangles, whose vertices you move. `Sprite::mesh` draws one.
///
/// Each vertex has a position, in pixels, and a texture coordinate, from (0, 0) at the top-left
/// corner of a frame to (1, 1) at the bottom-right, regardless of what the atlas has trimmed away.
///
/// ```
/// # use kineograph_core as kineograph;
/// use kineograph::Mesh;
/// use kineograph::glam::vec2;
///
/// let mut flag = Mesh::grid(vec2(200.0, 120.0), 20, 6)?;
/// for (position, uv) in flag.vertices_mut() {
///     position.y = 120.0 * uv.y + 10.0 * uv.x * (8.0 * uv.x).sin();
/// }
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    positions: Vec<Vec2>,
    uvs: Arc<[Vec2]>,
    triangles: Arc<[[u32; 3]]>,
}

impl Mesh {
    /// A mesh from vertices and triangles. A vertex is a position and a texture coordinate, and a triangle is three
    /// vertex indices. Later triangles are drawn over earlier ones, and there is no back-face culling.
    ///
    /// # Errors
    /// If an index is past the last vertex, or there are over 1,048,576 vertices or triangles.
    pub fn new(
        vertices: impl IntoIterator<Item = (Vec2, Vec2)>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self> {
        let (positions, uvs): (Vec<Vec2>, Vec<Vec2>) = vertices.into_iter().take(MAX_COUNT + 1).unzip();
        let triangles: Arc<[[u32; 3]]> = triangles.into_iter().take(MAX_COUNT + 1).collect();
        let count = positions.len();
        require_within_limit!(
            count.max(triangles.len()) <= MAX_COUNT,
            "a mesh may have {MAX_COUNT} vertices and as many triangles"
        );
        for &index in triangles.as_flattened() {
            require!((index as usize) < count, "a triangle uses vertex {index}, but the mesh has {count}");
        }
        Ok(Self { positions, uvs: uvs.into(), triangles })
    }

    /// A rectangle from the origin to `size`, divided into `columns` by `rows` cells. Its vertices are in row order.
    ///
    /// # Errors
    /// If there are no cells, or too many.
    pub fn grid(size: Vec2, columns: u32, rows: u32) -> Result<Self> {
        let cells = u64::from(columns) * u64::from(rows);
        require!(
            (1..MAX_COUNT as u64 / 2).contains(&cells),
            "a mesh of {columns}x{rows} cells must have from 1 to {}",
            MAX_COUNT / 2 - 1
        );
        let grid_points = |extra| (0..rows + extra).flat_map(move |y| (0..columns + extra).map(move |x| (x, y)));
        let uvs = grid_points(1).map(|(x, y)| vec2(x as f32 / columns as f32, y as f32 / rows as f32));
        let triangles = grid_points(0).flat_map(|(x, y)| {
            let above = y * (columns + 1) + x;
            let below = (y + 1) * (columns + 1) + x;
            [[above, above + 1, below], [below, above + 1, below + 1]]
        });
        Self::new(uvs.map(|uv| (uv * size, uv)), triangles)
    }

    /// A strip of this width along `path`. A frame's left edge lies at the first point, and each
    /// segment of the path shows an equal part of the frame. It keeps its width around corners, unless they are sharper
    /// than 29 degrees.
    ///
    /// # Errors
    /// If there are fewer than two points, or too many.
    #[doc(alias("strip", "ribbon"))]
    pub fn rope(path: &[Vec2], width: f32) -> Result<Self> {
        require!(path.len() >= 2, "a rope needs two points or more, not {}", path.len());
        let mut rope = Self::grid(Vec2::ONE, u32::try_from(path.len() - 1).unwrap_or(u32::MAX), 1)?;
        rope.lay_along(path, width)?;
        Ok(rope)
    }

    /// Moves a [`rope`](Self::rope) to another path, without allocating.
    ///
    /// # Errors
    /// If the path does not have the number of points that the rope was made with.
    pub fn lay_along(&mut self, path: &[Vec2], width: f32) -> Result<()> {
        let points = path.len();
        let count = self.positions.len();
        require!(2 * points == count, "a path of {points} points does not fit a rope of {count} vertices, two to each");
        let (top, bottom) = self.positions.split_at_mut(points);
        // Where points coincide, the previous direction is kept.
        let mut tangent = Vec2::X;
        for (index, &point) in path.iter().enumerate() {
            let before = path[index.saturating_sub(1)];
            let after = path[(index + 1).min(points - 1)];
            let incoming = (point - before).normalize_or_zero();
            let outgoing = (after - point).normalize_or_zero();
            tangent = (incoming + outgoing).normalize_or(tangent);
            // Across a corner it is longer, so that both segments keep their width.
            let cosine = if incoming == Vec2::ZERO { 1.0 } else { tangent.dot(incoming).abs() };
            let half_width = tangent.perp() * width / 2.0 / cosine.max(MAX_MITER.recip());
            top[index] = point - half_width;
            bottom[index] = point + half_width;
        }
        Ok(())
    }

    /// Each vertex's position and texture coordinate.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = (Vec2, Vec2)> {
        self.positions.iter().copied().zip(self.uvs.iter().copied())
    }

    /// Like [`vertices`](Self::vertices), with mutable positions.
    pub fn vertices_mut(&mut self) -> impl ExactSizeIterator<Item = (&mut Vec2, Vec2)> {
        self.positions.iter_mut().zip(self.uvs.iter().copied())
    }

    /// The triangles, as indices of vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    #[doc(hidden)]
    pub fn positions(&self) -> &[Vec2] {
        &self.positions
    }

    pub(crate) fn positions_mut(&mut self) -> &mut [Vec2] {
        &mut self.positions
    }

    #[doc(hidden)]
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }
}

//! The 2D transform of Direct3D's helper library.

use glam::{Affine2, Vec2};

/// The arguments of `D3DXMatrixTransformation2D`: scale about one point, rotate about another, then translate.
///
/// Angles are radians, clockwise on screen. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The point that scaling leaves in place.
    pub scaling_center: Vec2,
    /// The direction of the axes that `scale` stretches along.
    pub scaling_angle: f32,
    /// The scale factors along those axes.
    pub scale: Vec2,
    /// The point that rotation leaves in place, in coordinates that are already scaled.
    pub rotation_center: Vec2,
    /// The rotation.
    pub angle: f32,
    /// The translation, which is applied last.
    pub translation: Vec2,
}

impl Default for Transform {
    fn default() -> Self {
        Self {
            scaling_center: Vec2::ZERO,
            scaling_angle: 0.0,
            scale: Vec2::ONE,
            rotation_center: Vec2::ZERO,
            angle: 0.0,
            translation: Vec2::ZERO,
        }
    }
}

impl From<Transform> for Affine2 {
    fn from(parts: Transform) -> Self {
        let about =
            |center: Vec2, change: Affine2| Self::from_translation(center) * change * Self::from_translation(-center);
        let stretch = Self::from_angle(parts.scaling_angle)
            * Self::from_scale(parts.scale)
            * Self::from_angle(-parts.scaling_angle);
        Self::from_translation(parts.translation)
            * about(parts.rotation_center, Self::from_angle(parts.angle))
            * about(parts.scaling_center, stretch)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

    use glam::vec2;

    use super::*;

    #[test]
    fn it_scales_then_rotates_then_translates() {
        let transform = Affine2::from(Transform {
            scaling_center: vec2(1.0, 1.0),
            scale: vec2(2.0, 3.0),
            rotation_center: vec2(4.0, 0.0),
            angle: FRAC_PI_2,
            translation: vec2(10.0, 20.0),
            ..Transform::default()
        });
        // (3, 2) scales to (5, 4), which is (1, 4) from the rotation centre and rotates to (-4, 1).
        assert!(transform.transform_point2(vec2(3.0, 2.0)).abs_diff_eq(vec2(10.0, 21.0), 1e-5));
    }

    #[test]
    fn the_scaling_angle_rotates_the_axes_and_not_the_sprite() {
        let transform =
            Affine2::from(Transform { scaling_angle: FRAC_PI_4, scale: vec2(2.0, 1.0), ..Transform::default() });
        assert!(transform.transform_point2(vec2(1.0, 1.0)).abs_diff_eq(vec2(2.0, 2.0), 1e-5));
        assert!(transform.transform_point2(vec2(1.0, -1.0)).abs_diff_eq(vec2(1.0, -1.0), 1e-5));
    }
}

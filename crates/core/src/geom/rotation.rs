//! A fast cosine and sine. The shaders use the same formula, so the CPU and the GPU place a sprite alike.

use glam::Vec2;

/// The cosine and sine of an angle in radians, each within 4e-7.
#[inline(always)]
#[doc(hidden)]
pub fn rotation(radians: f32) -> Vec2 {
    rotation_by_turns(f64::from(radians) * (1.0 / std::f64::consts::TAU))
}

/// Like `rotation`, for an angle in turns. Twin: `rotation_by_turns` in `shaders/sprite/math.wgsl`.
#[inline(always)]
#[doc(hidden)]
pub fn rotation_by_turns(turns: f64) -> Vec2 {
    // Adding 1.5 * 2^52 rounds to a whole number. `round` is a function call on baseline x86-64.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let signed = (turns - ((turns + ROUNDER) - ROUNDER)) as f32;
    // That rounding fails for a huge angle. Unlike `min`, this comparison keeps a NaN.
    let size = if signed.abs() > 0.5 { 0.5 } else { signed.abs() };
    // The cosine and the sine are each folded to a sine of at most a quarter turn, found with a minimax polynomial.
    let folded = Vec2::new(0.25 - size, if size < 0.5 - size { size } else { 0.5 - size }.copysign(signed));
    let square = folded * folded;
    folded
        * ((((39.536_705 * square - 76.549_78) * square + 81.601_006) * square - 41.341_656) * square
            + std::f32::consts::TAU)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_library() {
        let angles = (-200_000..200_000).map(|step| step as f32 * 1e-4).chain([1e-20, 12_345.678, -3e6]);
        for angle in angles {
            let exact = glam::DVec2::from_angle(angle.into());
            assert!(rotation(angle).as_dvec2().abs_diff_eq(exact, 4e-7), "{angle}");
        }
    }

    #[test]
    fn a_huge_angle_is_still_a_rotation_and_a_non_finite_one_is_not() {
        for angle in (30..1280).map(|power| (power as f32 / 10.0).exp2()).flat_map(|angle| [angle, -angle]) {
            assert!((rotation(angle).length() - 1.0).abs() < 1e-6, "{angle}");
        }
        assert!(rotation(f32::NAN).is_nan() && rotation(f32::INFINITY).is_nan());
    }
}

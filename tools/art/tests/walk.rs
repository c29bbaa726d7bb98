//! Checks the raccoon's footsteps.

use kineograph_art::walker::hero::pose::{Pose, STANCE};
use kineograph_art::walker::hero::{Action, Facing, STRIDE};

#[test]
fn feet_land_on_the_first_and_fifth_cells_in_every_direction() {
    for facing in Facing::ALL {
        for cell in 0..Action::Walk.cells() {
            let planted = Pose::new(Action::Walk, facing, cell).feet.map(|foot| foot.lift == 0.0);
            assert_eq!(planted, [cell < 4, cell >= 4], "{facing:?} on cell {cell}");
        }
    }
}

#[test]
fn planted_feet_move_at_the_ground_speed() {
    for foot in 0..2 {
        let x = |age: usize| {
            let pose = Pose::new(Action::Walk, Facing::Right, foot * STANCE + age);
            pose.forward(pose.feet[foot].ahead).x
        };
        for age in 1..STANCE {
            assert_eq!(x(age - 1) - x(age), STRIDE / Action::Walk.cells() as f32);
        }
    }
}

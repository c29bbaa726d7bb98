//! The puppet's controls, with no window.

use kineograph::{Headless, Options};

use super::*;

const MS: Duration = Duration::from_millis(1);

fn start() -> Headless<PuppetDemo> {
    Headless::new(Options::default(), PuppetDemo::new).unwrap()
}

fn tap(run: &mut Headless<PuppetDemo>, key: Key) {
    run.input_mut().tap(key);
    run.advance(Duration::ZERO).unwrap();
}

fn point(run: &Headless<PuppetDemo>, bone: &str, along: f32) -> Vec2 {
    run.scene().puppet.bone(bone).unwrap().transform_point2(Vec2::X * along)
}

#[test]
fn a_planted_foot_does_not_slide_and_the_leg_reaches_it() {
    let run = &mut start();
    let planted = point(run, "near foot", 0.0);
    for _ in 0..5 {
        run.advance(MS * 100).unwrap();
        assert!(point(run, "near foot", 0.0).abs_diff_eq(planted, 0.05));
        assert!(point(run, "near shin", 54.0).abs_diff_eq(planted, 0.05));
    }
}

#[test]
fn the_fist_comes_to_the_pointer_whichever_way_it_faces() {
    for (walked, facing) in [(0, 1.0), (2950, -1.0)] {
        let run = &mut start();
        run.advance(MS * walked).unwrap();
        tap(run, Key::Space);
        run.advance(FADE).unwrap();
        let pointer = vec2(run.scene().x + facing * 60.0, FLOOR - 230.0);
        run.input_mut().move_pointer(Some(pointer));
        run.advance(2 * FADE).unwrap();
        assert_eq!(run.scene().facing, facing);
        assert!(point(run, "near forearm", 56.0).abs_diff_eq(pointer, 0.05));
    }
}

#[test]
fn the_change_to_waving_is_gradual() {
    let run = &mut start();
    tap(run, Key::Space);
    let heights = [0; 46].map(|_| {
        run.advance(MS * 10).unwrap();
        point(run, "far hand", 0.0).y
    });
    assert!(heights[0] - heights[45] > 80.0 && heights.is_sorted_by(|before, after| (before - after).abs() < 8.0));
}

#[test]
fn a_key_swaps_what_it_holds() {
    let run = &mut start();
    let corners = [0; 4].map(|_| {
        let corners = run.scene().puppet.vertices("held").unwrap().len();
        tap(run, Key::Tab);
        corners
    });
    // The pinwheel is two images.
    assert_eq!(corners, [8, 4, 4, 8]);
}

//! The wooden sword, the arm that holds it and the streak that it leaves.

use super::body::{paw, sleeve};
use super::pose::Pose;
use super::{Facing, HIT};
use crate::draw::{Shape, rgb};
use crate::motion::place;
use crate::paint::{BARK, Pen, WHITE, line};
use glam::{Vec2, vec2};
use std::f32::consts::PI;

pub fn sword_arm(pen: &mut Pen, pose: &Pose) {
    sleeve(pen, pose, 1.0, pose.sword_hand);
    sword(pen, pose);
}

fn sword(pen: &mut Pen, pose: &Pose) {
    // The blade stretches on the hit, which reads as speed.
    let tip = if pose.attack == Some(HIT) { 26.0 } else { 22.0 };
    let blade = [(3.0, -2.1), (tip - 4.5, -2.6), (tip, 0.0), (tip - 4.5, 2.6), (3.0, 2.1)];
    let grip = &mut pen.at(place(pose.sword_hand, pose.sword));
    grip.marked(Shape::polygon(blade.map(Vec2::from)), rgb(0xf6d092), |pen| {
        pen.tint(line((5.0, 0.0), (tip - 5.0, 0.0), 0.5), rgb(0xcf9a5a));
    });
    grip.solid(line((3.6, -4.0), (3.6, 4.0), 1.3).and(line((-3.6, 0.0), (3.0, 0.0), 1.4)), BARK);
    paw(grip, Vec2::ZERO);
}

pub fn swoosh(pen: &mut Pen, pose: &Pose) {
    // The tip runs round an ellipse. The arcs are in degrees, for the hit and the cell on each side.
    let (centre, radii, arcs) = match pose.facing {
        Facing::Down => (vec2(0.0, -9.0), vec2(35.0, 29.0), [(228.0, 178.0), (172.0, 36.0), (85.0, -8.0)]),
        Facing::Up => (vec2(0.0, -31.0), vec2(37.0, 35.0), [(35.0, -24.0), (-14.0, -148.0), (-105.0, -188.0)]),
        Facing::Right => (vec2(10.0, -22.0), vec2(34.0, 33.0), [(-85.0, -18.0), (-70.0, 44.0), (5.0, 70.0)]),
    };
    let Some(&(from, to)) = pose.attack.and_then(|cell| arcs.get(cell.checked_sub(HIT - 1)?)) else {
        return;
    };
    let (width, strength) = if pose.attack == Some(HIT) { (0.44, 1.0) } else { (0.17, 0.6) };
    let crescent = |width: f32| {
        let point = |step: u8, depth: f32| {
            let t = f32::from(step) / 48.0;
            // The streak is widest just behind the blade.
            let inset = depth * (t.powf(1.6) * PI).sin().max(0.0);
            centre + Vec2::from_angle(f32::to_radians(from + (to - from) * t)) * radii * (1.0 - inset)
        };
        let outer = (0..=48).map(|step| point(step, 0.0));
        Shape::polygon(outer.chain((1..48).rev().map(|step| point(step, width))))
    };
    for (share, colour) in [(1.0, rgb(0xe4f4ff) * 0.55), (0.6, WHITE * 0.94)] {
        pen.canvas.fill(&pen.region(crescent(width * share)), colour * strength);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Canvas;
    use crate::walker::{CELL, PIVOT, hero::Action};

    #[test]
    fn hit_boxes_are_the_bounds_of_the_sword_and_its_swoosh() {
        let measured = Facing::ALL.map(|facing| {
            let mut canvas = Canvas::new(CELL, CELL);
            let pen = &mut Pen { canvas: &mut canvas, frame: place(PIVOT, 0.0) };
            let pose = Pose::new(Action::Attack, facing, HIT);
            swoosh(pen, &pose);
            sword(pen, &pose);
            let picture = canvas.to_picture();
            let painted = (0..CELL * CELL).filter(|&i| picture.pixels[i][3] > 64);
            let (xs, ys): (Vec<_>, Vec<_>) = painted.map(|i| (i % CELL, i / CELL)).unzip();
            let [(x, width), (y, height)] = [xs, ys].map(|mut values| {
                values.sort_unstable();
                (values[0], values[values.len() - 1] + 1 - values[0])
            });
            [x, y, width, height]
        });
        assert_eq!(measured, Facing::ALL.map(Facing::hit_box));
    }
}

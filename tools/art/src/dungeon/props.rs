//! What stands on the floor, for the hero to walk around.

use super::COLUMNS;
use super::relief::{Relief, block, polygon};
use crate::draw::{Colour, Region, Shape, rgb};
use crate::paint::{BARK, INK, line};
use glam::vec2;

const STONE: Colour = rgb(0xc0b8b8);
const IRON: Colour = rgb(0x6c667c);
const WOOD: Colour = rgb(0xc08c54);
const GOLD: Colour = rgb(0xf5c04a);

pub fn props() -> Relief {
    let mut cells: Vec<_> = (0..COLUMNS).map(|i| brazier(i as f32 / COLUMNS as f32)).collect();
    cells.extend([pillar(), stump(), sign(), barrel(), wooden_crate(), chest(), crystals(), urn()]);
    Relief::grid(cells)
}

/// A cell of 64x128 with a shadow of this radius at its foot.
fn prop(radius: f32, draw: impl FnOnce(&mut Relief)) -> Relief {
    let mut cell = Relief::new(64, 128);
    cell.flat(&Region::of(&Shape::ellipse(32.0, 116.0, radius, 7.0)).blurred(0.8), rgb(0x0c0814) * 0.45);
    draw(&mut cell);
    cell
}

/// Paints a shape as the side of an upright cylinder.
fn cylinder(cell: &mut Relief, shape: &Shape, radius: f32, colour: Colour) {
    let region = Region::of(shape);
    cell.flat(&region.grown(), colour.lerp(INK, 0.75));
    cell.surface(&region, colour, |at| vec2((at.x - 32.0) / radius * 1.3, 0.2));
    cell.colours.tint(&region.rim(-4, 0, 1.5).union(&region.rim(4, 0, 1.5)), INK * 0.16);
}

fn brazier(phase: f32) -> Relief {
    prop(18.0, |cell| {
        for x in [-13.0, 13.0, 0.0] {
            let foot = if x == 0.0 { 119.0 } else { 115.0 };
            cell.part(
                &Shape::stroke(&[(32.0 + x * 0.6, 96.0, 2.2), (32.0 + x * 0.5, 106.0, 2.0), (32.0 + x, foot, 2.2)]),
                IRON,
                1.2,
            );
        }
        cell.emissive(&Shape::ellipse(32.0, 86.0, 17.0, 5.0), rgb(0xa83020));
        cell.flame(vec2(23.0, 88.0), 6.5, (phase + 0.4).fract());
        cell.flame(vec2(41.0, 88.0), 6.5, (phase + 0.7).fract());
        cell.flame(vec2(32.0, 89.0), 12.0, phase);
        cell.part(
            &Shape::spline(&[
                (14.0, 87.0, 0.0),
                (32.0, 90.0, 1.0),
                (50.0, 87.0, 0.0),
                (43.0, 99.0, 1.0),
                (21.0, 99.0, 1.0),
            ]),
            IRON,
            3.0,
        );
        cell.part(&Shape::stroke(&[(14.0, 86.0, 1.8), (32.0, 90.0, 2.0), (50.0, 86.0, 1.8)]), GOLD, 1.0);
    })
}

/// A plinth and a fluted shaft, which ends at `top`.
fn shaft(cell: &mut Relief, top: f32) {
    cell.part(&block(9.0, 102.0, 46.0, 18.0, 3.0), STONE.lerp(IRON, 0.35), 2.0);
    cylinder(cell, &block(12.0, 98.0, 40.0, 10.0, 4.9), 20.0, STONE);
    cylinder(cell, &block(16.0, top, 32.0, 101.0 - top, 3.0), 16.0, STONE);
    for x in [22.0, 28.5, 35.5, 42.0] {
        cell.colours.tint(&line((x, top + 9.0), (x, 96.0), 1.0), INK * 0.22);
    }
}

fn pillar() -> Relief {
    prop(27.0, |cell| {
        shaft(cell, 24.0);
        cylinder(cell, &block(12.0, 21.0, 40.0, 9.0, 4.4), 20.0, STONE);
        cell.part(&block(9.0, 12.0, 46.0, 12.0, 2.0), STONE.lerp(IRON, 0.35), 1.6);
        cell.part(&block(9.0, 4.0, 46.0, 12.0, 2.0), STONE, 1.6);
    })
}

fn stump() -> Relief {
    prop(27.0, |cell| {
        shaft(cell, 68.0);
        let top = [
            (16.0, 70.0),
            (19.0, 61.0),
            (28.0, 64.0),
            (37.0, 58.0),
            (48.0, 66.0),
            (47.0, 73.0),
            (36.0, 72.0),
            (27.0, 77.0),
        ];
        cell.part(&polygon(&top), rgb(0xd4ccc8), 1.6);
    })
}

fn sign() -> Relief {
    prop(15.0, |cell| {
        cell.part(&block(28.0, 66.0, 8.0, 52.0, 2.0), BARK, 1.6);
        for (x, y) in [(8.0, 71.0), (9.5, 85.0)] {
            cell.part(&block(x, y, 47.0, 13.5, 2.5), rgb(0xe0b474), 1.4);
        }
        for (from, to, y) in [(15.0, 27.0, 78.0), (32.0, 48.0, 78.0), (17.0, 35.0, 91.0), (40.0, 47.0, 91.0)] {
            cell.colours.tint(&line((from, y), (to, y), 1.2), rgb(0x5e3a2a));
        }
    })
}

fn barrel() -> Relief {
    prop(23.0, |cell| {
        let side = [
            (16.0, 78.0, 0.0),
            (48.0, 78.0, 0.0),
            (52.0, 96.0, 1.0),
            (48.0, 115.0, 0.3),
            (32.0, 120.0, 1.0),
            (16.0, 115.0, 0.3),
            (12.0, 96.0, 1.0),
        ];
        cylinder(cell, &Shape::spline(&side), 20.0, WOOD);
        for x in [-11.0, -4.0, 4.0, 11.0] {
            cell.colours.tint(
                &Shape::stroke(&[(32.0 + x, 82.0, 0.5), (32.0 + x * 1.2, 98.0, 0.5), (32.0 + x, 117.0, 0.5)]),
                INK * 0.4,
            );
        }
        for y in [88.0, 106.0] {
            cell.raised(&Shape::stroke(&[(14.0, y, 1.8), (32.0, y + 5.0, 2.0), (50.0, y, 1.8)]), IRON, 1.0);
        }
        cell.part(&Shape::ellipse(32.0, 78.0, 16.0, 7.0), WOOD, 1.2);
        cell.flat(&Shape::ellipse(32.0, 78.0, 12.5, 4.6), BARK);
    })
}

fn wooden_crate() -> Relief {
    prop(27.0, |cell| {
        cell.part(&block(10.0, 70.0, 44.0, 16.0, 2.0), rgb(0xd8a868), 1.4);
        cell.colours.tint(&line((12.0, 77.0), (52.0, 77.0), 0.5), INK * 0.4);
        cell.part(&block(10.0, 84.0, 44.0, 36.0, 2.0), WOOD, 1.4);
        cell.flat(&Shape::rectangle(16.0, 90.0, 32.0, 24.0), BARK.lerp(INK, 0.2));
        cell.part(&line((18.0, 112.0), (46.0, 92.0), 2.8), WOOD, 1.2);
    })
}

fn chest() -> Relief {
    prop(27.0, |cell| {
        cell.part(&block(9.0, 96.0, 46.0, 23.0, 2.0), rgb(0x9c4c34), 2.0);
        cell.part(&block(8.0, 78.0, 48.0, 22.0, 7.0), rgb(0xb85c3c), 4.0);
        for x in [13.0, 45.0] {
            cell.part(&block(x, 78.0, 6.0, 41.0, 2.0), GOLD, 1.2);
        }
        cell.part(&block(26.5, 94.0, 11.0, 13.0, 3.0), GOLD, 1.4);
        cell.flat(&line((32.0, 99.0), (32.0, 103.0), 1.3), INK);
    })
}

fn crystals() -> Relief {
    prop(24.0, |cell| {
        for (x, lean, height, half) in [(22.0, -10.0, 32.0, 6.0), (42.0, 10.0, 38.0, 6.5), (32.0, -1.0, 58.0, 8.5)] {
            let at = |across: f32, up: f32| vec2(x + across * half + lean * up, 116.0 - height * up);
            let outline = Shape::polygon([at(-0.7, 0.0), at(-1.0, 0.75), at(0.0, 1.0), at(1.0, 0.75), at(0.7, 0.0)]);
            cell.emissive(&Region::of(&outline).grown(), rgb(0x245c9c));
            cell.emissive(&outline, rgb(0x48b4ec));
            cell.emissive(
                &Shape::polygon([at(-0.7, 0.0), at(-1.0, 0.75), at(0.0, 1.0), at(0.1, 0.7), at(0.0, 0.0)]),
                rgb(0x94e8fc),
            );
            cell.emissive(&Shape::polygon([at(-1.0, 0.75), at(0.0, 1.0), at(0.1, 0.7)]), rgb(0xe4fcff));
        }
        for (x, radius) in [(19.0, 7.0), (45.0, 7.0), (32.0, 9.0)] {
            cell.part(&Shape::ellipse(x, 115.0, radius, radius * 0.6), IRON, 2.0);
        }
    })
}

fn urn() -> Relief {
    prop(16.0, |cell| {
        let clay = rgb(0xcc7c54);
        cell.part(&block(24.0, 84.0, 16.0, 35.0, 3.0).and(Shape::ellipse(32.0, 103.0, 16.0, 14.0)), clay, 5.0);
        cell.colours.tint(&Shape::stroke(&[(18.0, 100.0, 1.5), (32.0, 104.0, 1.8), (46.0, 100.0, 1.5)]), rgb(0xf4dcb0));
        cell.part(&Shape::ellipse(32.0, 84.0, 11.0, 4.5), clay, 1.2);
        cell.flat(&Shape::ellipse(32.0, 84.0, 7.0, 2.3), INK);
    })
}

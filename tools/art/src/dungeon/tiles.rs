//! Floors, walls and water, and the overlays that go on them.

use super::COLUMNS;
use super::relief::{Relief, block, noise, polygon};
use crate::draw::{Colour, Region, Shape, rgb};
use crate::paint::{BARK, INK, line};
use glam::{Vec2, vec2};
use std::f32::consts::TAU;

const SIZE: f32 = 50.0;
const MORTAR: Colour = rgb(0x433c4c);
const TRIM: Colour = rgb(0xb5aca8);
const MOSS: Colour = rgb(0x6c9450);
const GOLD: Colour = rgb(0xf0bc4c);
const CLOTH: Colour = rgb(0xa82f3c);
const FOAM: Colour = rgb(0xc8f0f4);

pub fn tiles() -> Relief {
    let phases = |count: usize| (0..count).map(move |i| i as f32 / count as f32);
    let mut cells: Vec<_> = (0..6).map(floor).collect();
    cells.extend([bridge(), stairs()]);
    cells.extend(phases(COLUMNS).map(water));
    cells.extend(phases(COLUMNS).map(torch));
    cells.extend([wall(0, false), corner(), wall(2, true), wall(3, true), wall_top(), bank(), shadow(), kerb()]);
    cells.extend([arch(0.0), arch(SIZE), banner(), rug(false), rug(true), rubble(), lilies(), grate()]);
    cells.extend(phases(COLUMNS).map(waterfall));
    Relief::grid(cells)
}

fn tile(draw: impl FnOnce(&mut Relief)) -> Relief {
    let mut tile = Relief::new(SIZE as usize, SIZE as usize);
    draw(&mut tile);
    tile
}

fn whole() -> Shape {
    Shape::rectangle(0.0, 0.0, SIZE, SIZE)
}

fn moss(tile: &mut Relief, around: Vec2, seed: usize) {
    let tuft = |i| {
        Shape::circle(around.x + noise(i) * 22.0 - 11.0, around.y + noise(i + 40) * 9.0 - 4.5, 2.0 + noise(i + 9) * 2.0)
    };
    tile.raised(&(seed..seed + 11).map(tuft).collect(), MOSS, 1.2);
}

fn floor(variant: usize) -> Relief {
    let stones: &[[f32; 4]] = match variant {
        0 | 4 => &[[0.0, 0.0, 30.0, 25.0], [30.0, 0.0, 20.0, 25.0], [0.0, 25.0, 19.0, 25.0], [19.0, 25.0, 31.0, 25.0]],
        1 => &[[0.0, 0.0, 50.0, 29.0], [0.0, 29.0, 27.0, 21.0], [27.0, 29.0, 23.0, 21.0]],
        2 => &[[0.0, 0.0, 21.0, 22.0], [0.0, 22.0, 21.0, 28.0], [21.0, 0.0, 29.0, 50.0]],
        3 => &[[0.0, 0.0, 24.0, 20.0], [24.0, 0.0, 26.0, 20.0], [0.0, 20.0, 50.0, 30.0]],
        _ => &[[0.0, 0.0, 50.0, 50.0]],
    };
    tile(|tile| {
        tile.flat(&whole(), rgb(0x554d5a));
        for (&[x, y, width, height], seed) in stones.iter().zip(variant * 7..) {
            let colour = rgb(0x85808e).lerp(rgb(0x9c9494), noise(seed));
            tile.raised(&block(x + 1.0, y + 1.0, width - 2.0, height - 2.0, 4.0), colour, 1.4);
            for seed in [seed * 3, seed * 3 + 100] {
                let at = vec2(x, y) + 6.0 + vec2(noise(seed), noise(seed + 1)) * (vec2(width, height) - 12.0);
                tile.surface(&Region::of(&Shape::ellipse(at.x, at.y, 2.2, 1.4)), colour.lerp(INK, 0.14), |point| {
                    (at - point) * 0.3
                });
            }
        }
        match variant {
            4 => moss(tile, vec2(23.0, 25.0), 3),
            5 => {
                let crack =
                    [(31.0, 1.0, 1.1), (27.0, 13.0, 0.9), (32.0, 21.0, 0.8), (22.0, 31.0, 0.6), (20.0, 40.0, 0.2)];
                tile.flat(&Shape::stroke(&crack).and(line((32.0, 21.0), (40.0, 26.0), 0.5)), rgb(0x554d5a));
            }
            _ => {}
        }
    })
}

/// The left half. The map flips it for the right, as it does the arch and the rug.
fn bridge() -> Relief {
    tile(|tile| {
        tile.flat(&whole(), rgb(0x2c2028));
        for i in 0..4 {
            let y = i as f32 * 12.5;
            tile.raised(&block(2.0, y + 0.7, 60.0, 11.1, 2.0), BARK.lerp(rgb(0xbc8a56), noise(i + 5)), 1.2);
            tile.colours.tint(&line((18.0 + noise(i) * 14.0, y + 6.0), (44.0, y + 6.0), 0.5), INK * 0.2);
            tile.raised(&Shape::circle(12.0, y + 6.0, 1.5), MORTAR, 0.8);
        }
        tile.part(&Shape::rectangle(0.0, -9.0, 7.0, 68.0), rgb(0x7c5034), 1.8);
    })
}

fn stairs() -> Relief {
    tile(|tile| {
        tile.flat(&whole(), INK);
        for i in 0..4 {
            tile.raised(
                &Shape::rectangle(-9.0, i as f32 * 12.5, 68.0, 11.0),
                TRIM.lerp(INK, 0.15 + i as f32 * 0.22),
                1.4,
            );
        }
    })
}

fn water(phase: f32) -> Relief {
    tile(|tile| {
        let wave = |at: Vec2, x: f32, y: f32, turns: f32| ((at.dot(vec2(x, y)) / SIZE + phase * turns) * TAU).sin();
        let tilt = |at| {
            vec2(
                wave(at, 1.0, 1.0, -1.0) * 0.1,
                wave(at + Vec2::Y * 3.0 * wave(at, 1.0, 0.0, 1.0), 0.0, 2.0, -1.0) * 0.2,
            )
        };
        tile.surface(&Region::of(&whole()), rgb(0x2c7ca0), tilt);
        for (i, (x, y)) in [(12.0, 9.0), (36.0, 20.0), (16.0, 33.0), (38.0, 43.0)].into_iter().enumerate() {
            let (swell, drift) = ((phase + i as f32 * 0.37) * TAU).sin_cos();
            let x = x + 2.0 * drift;
            let half = 6.0 + 2.5 * swell;
            let ripple = Shape::stroke(&[(x - half, y, 0.3), (x, y + 1.6, 1.0 + 0.3 * swell), (x + half, y, 0.3)]);
            tile.emissive(&ripple, rgb(0x8cd4e4) * (0.32 + 0.22 * swell));
        }
    })
}

fn waterfall(phase: f32) -> Relief {
    tile(|tile| {
        tile.flat(&Shape::rectangle(12.0, 0.0, 26.0, SIZE), rgb(0x4aa0c4));
        for (i, lap) in (0..5).flat_map(|i| [(i, -1.0), (i, 0.0)]) {
            let x = 15.0 + i as f32 * 5.0;
            let y = ((phase + i as f32 * 0.4).fract() + lap) * SIZE;
            tile.emissive(&line((x, y), (x, y + 17.0), 1.0), FOAM * 0.45);
        }
        for i in 0..6 {
            let radius = 4.0 + 1.3 * ((phase * 2.0 + noise(i)) * TAU).sin();
            tile.flat(&Shape::circle(10.0 + i as f32 * 6.0, 44.0, radius), FOAM);
        }
    })
}

fn grate() -> Relief {
    tile(|tile| {
        tile.part(&block(3.0, 8.0, 44.0, 70.0, 21.0), TRIM, 2.0);
        tile.flat(&block(11.0, 16.0, 28.0, 70.0, 13.5), rgb(0x14101c));
        tile.flat(&block(12.0, 39.0, 26.0, 30.0, 4.0), rgb(0x4aa0c4));
        for x in [18.0, 25.0, 32.0] {
            tile.raised(&line((x, 18.0), (x, 42.0), 1.4), rgb(0x6c6878), 0.8);
        }
    })
}

fn torch(phase: f32) -> Relief {
    tile(|tile| {
        tile.part(&block(19.0, 36.0, 12.0, 10.0, 2.0), MORTAR, 1.2);
        tile.part(&Shape::limb(&[(vec2(25.0, 32.0), 3.2), (vec2(25.0, 46.5), 2.0)]), BARK, 1.5);
        tile.flame(vec2(25.0, 30.0), 7.5, phase);
        tile.part(&polygon(&[(18.0, 29.0), (32.0, 29.0), (29.0, 35.0), (21.0, 35.0)]), rgb(0x5c5668), 1.2);
    })
}

fn wall(variant: usize, is_foot: bool) -> Relief {
    tile(|tile| {
        tile.flat(&whole(), MORTAR);
        for (row, column) in (0..9).map(|i| (i / 3, i % 3)) {
            let x = column as f32 * 25.0 - ((row + usize::from(is_foot)) % 2) as f32 * 12.5;
            // A brick that crosses the edge has the same colour in every variant.
            let seed = if (0.0..=25.0).contains(&x) { variant * 9 + row * 3 + column } else { row };
            let colour = rgb(0x7c7488).lerp(rgb(0xa8948c), noise(seed + 20));
            tile.raised(&block(x + 0.8, row as f32 * SIZE / 3.0 + 0.8, 23.4, 15.0, 3.0), colour, 1.6);
        }
        if is_foot {
            tile.part(&block(0.5, 39.0, 49.0, 11.0, 2.0), rgb(0x726c80), 1.6);
        }
        if variant == 3 {
            moss(tile, vec2(26.0, 38.0), 17);
        }
    })
}

fn wall_top() -> Relief {
    tile(|tile| tile.flat(&whole(), rgb(0x262232)))
}

/// The edge of the floor above water, with the masonry below it.
fn bank() -> Relief {
    tile(|tile| {
        tile.flat(&Shape::rectangle(0.0, 0.0, SIZE, 29.0), rgb(0x0c2038) * 0.4);
        tile.flat(&Shape::rectangle(0.0, 0.0, SIZE, 21.0), INK);
        for x in [-12.5, 12.5, 37.5] {
            tile.raised(&block(x + 0.8, 8.0, 23.4, 12.5, 2.0), rgb(0x566068), 1.4);
        }
        tile.flat(&Shape::rectangle(0.0, 20.0, SIZE, 1.5), FOAM * 0.5);
        edging(tile);
    })
}

/// The map turns this to line the water and the tops of the walls.
fn kerb() -> Relief {
    tile(edging)
}

/// Fills the gap where two kerbs meet.
fn corner() -> Relief {
    tile(|tile| {
        tile.flat(&Shape::rectangle(0.0, 0.0, 11.0, 11.0), INK);
        tile.raised(&block(0.5, 0.5, 9.5, 9.5, 2.5), TRIM, 1.4);
    })
}

fn edging(tile: &mut Relief) {
    tile.flat(&Shape::rectangle(0.0, 0.0, SIZE, 11.0), INK);
    for (x, width, shade) in [(0.5, 28.0, 0.08), (29.5, 20.0, 0.18)] {
        tile.raised(&block(x, 0.5, width, 9.5, 2.5), TRIM.lerp(INK, shade), 1.4);
    }
}

fn shadow() -> Relief {
    tile(|tile| {
        let band = Region::of(&Shape::rectangle(0.0, 0.0, SIZE, 20.0));
        tile.colours.fill_with(&band, |at| rgb(0x0c0814) * 0.55 * (1.0 - at.y / 20.0).powi(2));
    })
}

/// The part of the arch's left half that begins `top` pixels down.
fn arch(top: f32) -> Relief {
    let place = |shape: Shape| shape.warp(|point| point - Vec2::Y * top);
    tile(|tile| {
        let opening = Region::of(&place(block(14.0, 22.0, 72.0, 130.0, 35.9)));
        tile.emissive(&opening, rgb(0x0c0a14));
        for (y, strength) in [(91.0, 0.75), (82.0, 0.45), (74.0, 0.24), (67.0, 0.1)] {
            tile.raised(&place(Shape::rectangle(14.0, y, 50.0, 8.0)), rgb(0x0c0a14).lerp(TRIM, strength), 1.2);
        }
        for y in [58.0, 79.0] {
            tile.part(&place(block(2.0, y, 14.0, 20.0, 2.0)), TRIM, 1.6);
        }
        for (from, to, outer) in
            [(0.5, 0.555, 48.0), (0.559, 0.612, 48.0), (0.616, 0.668, 48.0), (0.672, 0.722, 48.0), (0.726, 0.774, 53.0)]
        {
            let corners = [(from, 34.0), (from, outer), (to, outer), (to, 34.0)];
            let stone = corners.map(|(turn, radius)| vec2(SIZE, 57.0) + Vec2::from_angle(turn * TAU) * radius);
            tile.part(&place(Shape::polygon(stone)), TRIM, 1.6);
        }
    })
}

fn banner() -> Relief {
    tile(|tile| {
        let cloth = Region::of(&polygon(&[(10.0, 4.0), (40.0, 4.0), (40.0, 48.0), (25.0, 39.0), (10.0, 48.0)]));
        tile.flat(&cloth.grown(), INK);
        tile.surface(&cloth, CLOTH, |at| vec2((at.x * 0.55).sin() * 0.5, 0.0));
        tile.raised(&polygon(&[(25.0, 12.0), (32.0, 22.0), (25.0, 32.0), (18.0, 22.0)]), GOLD, 1.4);
        tile.part(&line((7.0, 4.0), (43.0, 4.0), 2.0), GOLD, 1.0);
    })
}

fn rug(is_end: bool) -> Relief {
    let length = if is_end { 34.0 } else { 60.0 };
    tile(|tile| {
        tile.part(&Shape::rectangle(10.0, -9.0, 60.0, length + 9.0), CLOTH, 0.8);
        tile.flat(&Shape::rectangle(15.0, 0.0, 2.5, length - 5.0), GOLD);
        if is_end {
            tile.flat(&Shape::rectangle(15.0, length - 7.5, 40.0, 2.5), GOLD);
            tile.flat(
                &(0..10).map(|i| Shape::rectangle(11.0 + i as f32 * 4.0, length, 2.0, 5.0)).collect::<Shape>(),
                GOLD,
            );
        } else {
            let diamond = |size: f32| polygon(&[(50.0, 25.0 - size), (50.0, 25.0 + size), (50.0 - size, 25.0)]);
            tile.flat(&diamond(17.0), rgb(0x7c2234));
            tile.flat(&diamond(6.0), GOLD);
        }
    })
}

fn rubble() -> Relief {
    tile(|tile| {
        for (x, y, radius) in [(18.0, 22.0, 7.0), (30.0, 29.0, 4.5), (35.0, 15.0, 3.0), (14.0, 36.0, 3.0)] {
            tile.flat(&Shape::ellipse(x, y + 2.5, radius + 1.5, radius * 0.8), INK * 0.35);
            tile.part(&Shape::ellipse(x, y, radius, radius * 0.75), TRIM.lerp(MORTAR, 0.2), radius * 0.4);
        }
    })
}

fn lilies() -> Relief {
    tile(|tile| {
        for (x, y, radius) in [(18.0, 22.0, 11.0), (37.0, 35.0, 7.0)] {
            let edge =
                (1..20).map(|i| vec2(x, y) + Vec2::from_angle(i as f32 / 21.0 * TAU) * vec2(radius, radius * 0.7));
            tile.part(&Shape::polygon(edge.chain([vec2(x, y)])), rgb(0x62b060), 1.2);
        }
        for x in [-4.0, 4.0, 0.0] {
            tile.part(
                &Shape::limb(&[
                    (vec2(16.0 + x * 0.4, 20.0), 2.4),
                    (vec2(16.0 + x * 1.3, 13.0 + f32::abs(x) * 0.5), 1.0),
                ]),
                rgb(0xffc0d8),
                1.0,
            );
        }
    })
}

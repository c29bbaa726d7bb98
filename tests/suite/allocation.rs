//! What must not allocate.

use std::time::Duration;

use allocation_counter::measure;
use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Atlas, Batch, Blend, Camera, Clip, Controller, Effect, Emitter, Player, Rect, Screen, Shape, Sort, Sprite, Text,
    Timing,
};

use crate::support::*;

#[test]
fn filling_a_batch_again_allocates_nothing() {
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let sprite = Sprite::new(add(&mut atlas, solid(4, 4, RED)));
    let mut fill = |number: u32| {
        let mut painter = batch.begin(&mut atlas, Screen::new(800, 600), &Camera::default()).sort(Sort::LayerThenY);
        for index in 0..1000 {
            let blend = if index % 100 == 0 { Blend::Multiply } else { Blend::Alpha };
            painter.draw(sprite.at(vec2(0.0, (index * 37 % 600) as f32)).blend(blend));
        }
        painter.draw(sprite.nine_slice(Rect::new(1.0, 1.0, 2.0, 2.0), Vec2::splat(30.0)));
        painter.draw(Shape::circle(Vec2::ZERO, 3.0));
        painter.draw(Text::new(format_args!("0123456789 {number:4}")));
    };
    for number in 1000..1003 {
        fill(number);
    }
    let allocations = measure(|| {
        for number in 1003..1100 {
            fill(number);
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_steady_stream_of_particles_allocates_nothing() {
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let clip = atlas.add(sheet([solid(4, 4, RED)])).unwrap().clip("all").unwrap();
    let mut emitter = Emitter::new(Effect::new(clip).rate(5000.0).speed(1.0..=9.0), 1).unwrap();
    let mut frame = |_| {
        emitter.advance(MS * 20);
        batch.begin(&mut atlas, Screen::new(800, 600), &Camera::default()).draw(&emitter);
    };
    for number in 0..60 {
        frame(number);
    }
    let allocations = measure(|| {
        for number in 0..60 {
            frame(number);
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_step_of_a_year_takes_no_memory() {
    let clip = Clip::new(0..4, Timing::Each(MS * 100)).unwrap().with_marker(2, "step").unwrap();
    let mut player = Player::new(clip.clone());
    let mut controller = Controller::new('a', clip.clone());
    controller.add_one_shot('b', clip, 'a').unwrap();
    controller.play('b').unwrap();
    let year = Duration::from_secs(365 * 86_400);
    let counted = measure(|| {
        assert_eq!(player.advance(year).take(100_000).count(), 100_000);
        assert_eq!(controller.advance(year).take(100_000).count(), 100_000);
    });
    assert_eq!(counted.count_total, 0);
}

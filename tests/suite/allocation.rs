//! What must not allocate.

use std::time::Duration;

use allocation_counter::measure;
use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Atlas, Batch, Blend, Camera, Clip, Color, Controller, Effect, Emitter, Font, Path, Player, Rect, Screen, Shape,
    Sort, Sprite, Text, Timing,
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

#[test]
fn steady_shaped_labels_allocate_nothing() {
    let font = Font::decode(&[("Ubuntu", epaint_default_fonts::UBUNTU_LIGHT)]).unwrap().with_fallback(&Font::default());
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let mut fill = || {
        let mut painter = batch.begin(&mut atlas, Screen::new(800, 600), &Camera::default());
        for index in 0..1000 {
            // Laying out text that is read from the right allocates, so this would show a second layout.
            let content = format_args!("Officer {index} אב");
            let label = Text::new(content).font(&font).wrap(60.0).outline(1.0, Color::BLACK);
            painter.draw(label.at(label.measure()));
        }
    };
    for _ in 0..3 {
        fill();
    }
    assert_eq!(measure(|| _ = [(); 20].map(|()| fill())).count_total, 0);
}

#[test]
fn paths_that_move_allocate_nothing_once_the_batch_has_grown() {
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let built = Path::ellipse(Vec2::ZERO, vec2(90.0, 40.0)).stroke(9.0).build();
    let mut fill = |number: usize| {
        let mut painter = batch.begin(&mut atlas, Screen::new(800, 600), &Camera::default()).sort(Sort::LayerThenY);
        let points: [Vec2; 40] =
            std::array::from_fn(|index| Vec2::from_angle((index * index + number % 5) as f32) * 200.0 + 250.0);
        painter.draw(Path::polygon(&points).colors(&[Color::BLACK, Color::WHITE]));
        painter.draw(Path::trail(&points, 12.0));
        painter.draw(Path::pie(points[0], 80.0, 0.0..4.0));
        painter.draw(built.at(points[1]).angle(number as f32));
    };
    for number in 0..20 {
        fill(number);
    }
    assert_eq!(measure(|| _ = std::array::from_fn::<_, 50, _>(&mut fill)).count_total, 0);
}

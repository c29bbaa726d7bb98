//! Paths, against exact areas and against tiny-skia at eight times the size.

use std::f32::consts::{PI, TAU};

use kineograph::draw::FillRule;
use kineograph::glam::{Affine2, Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{
    Blend, Camera, Cap, Color, Join, Mesh, Painter, PassFormat, Path, Rect, Shape, Sort, Sprite, Step, Style, wgpu,
};

use crate::embedding::Host;
use crate::fast_paths::{assert_alike, assert_within};
use crate::layers::frame;
use crate::notices;
use crate::support::*;
use crate::textures::{attachment, extent, read_image};

/// That of `layers::frame`.
const SIZE: Vec2 = vec2(128.0, 96.0);
const FINER: u32 = 8;
const HALF: Color = Color::rgba(255, 255, 255, 128);

/// Draws many pictures with the same pipelines.
struct Easel(std::sync::MutexGuard<'static, kineograph::Gpu>, Host);

impl Easel {
    fn new() -> Self {
        Self(gpu(), Host::new(PassFormat::OFFSCREEN))
    }

    fn draw(&mut self, item: impl kineograph::Draw) -> RgbaImage {
        self.paint(|mut painter| painter.draw(item))
    }

    fn paint(&mut self, draw: impl FnOnce(Painter<'_>)) -> RgbaImage {
        frame(&self.0, &mut self.1, &Camera::default(), draw).0
    }
}

/// The area that is white, in pixels.
fn area(image: &RgbaImage) -> f32 {
    image.pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

fn random_points(random: &mut Random, count: u64, within: Rect) -> Vec<Vec2> {
    (0..count)
        .map(|_| vec2(random.between(within.min.x, within.max.x), random.between(within.min.y, within.max.y)))
        .collect()
}

fn skia_path(contours: &[&[Vec2]], is_closed: bool) -> tiny_skia::Path {
    let mut builder = tiny_skia::PathBuilder::new();
    for points in contours {
        builder.move_to(points[0].x, points[0].y);
        for point in &points[1..] {
            builder.line_to(point.x, point.y);
        }
        if is_closed {
            builder.close();
        }
    }
    builder.finish().unwrap()
}

/// Each pixel's coverage by a path, from 0 to 1.
fn reference(path: &tiny_skia::Path, rule: tiny_skia::FillRule, placed: Affine2) -> Vec<f32> {
    let [width, height] = SIZE.as_uvec2().to_array();
    let mut mask = tiny_skia::Mask::new(width * FINER, height * FINER).unwrap();
    let [xx, yx, xy, yy, x, y] = placed.to_cols_array().map(|value| value * FINER as f32);
    mask.fill_path(path, rule, true, tiny_skia::Transform::from_row(xx, yx, xy, yy, x, y));
    let mut coverage = vec![0.0; (width * height) as usize];
    for (&sample, index) in mask.data().iter().zip(0..) {
        let pixel = index / mask.width() / FINER * width + index % mask.width() / FINER;
        coverage[pixel as usize] += f32::from(sample) / 255.0 / (FINER * FINER) as f32;
    }
    coverage
}

fn stroke_reference(path: &tiny_skia::Path, width: f32, join: Join, cap: Cap) -> Vec<f32> {
    use tiny_skia::{LineCap, LineJoin};
    let line_join =
        [(Join::Round, LineJoin::Round), (Join::Bevel, LineJoin::Bevel)].into_iter().find(|pair| pair.0 == join);
    let line_cap =
        [(Cap::Round, LineCap::Round), (Cap::Square, LineCap::Square)].into_iter().find(|pair| pair.0 == cap);
    let line_join = line_join.map_or(LineJoin::Miter, |pair| pair.1);
    let line_cap = line_cap.map_or(LineCap::Butt, |pair| pair.1);
    let outline = path.stroke(&tiny_skia::Stroke { width, line_join, line_cap, ..Default::default() }, 32.0).unwrap();
    reference(&outline, tiny_skia::FillRule::Winding, Affine2::IDENTITY)
}

/// Asserts how far a picture that was drawn with this `opacity` is from the coverage: at its worst pixel, and on
/// average over the pixels on an edge.
#[track_caller]
fn assert_coverage(
    seen: &RgbaImage,
    opacity: f32,
    expected: &[f32],
    [worst, mean]: [f32; 2],
    context: impl std::fmt::Debug,
) {
    let errors =
        seen.pixels().zip(expected).map(|(pixel, covered)| (f32::from(pixel[0]) / 255.0 / opacity - covered).abs());
    let (index, largest) = errors.clone().enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).unwrap();
    let on_edges = expected.iter().filter(|covered| (0.01..0.99).contains(*covered)).count();
    let average = errors.sum::<f32>() / on_edges as f32;
    let place = (index as u32 % seen.width(), index as u32 / seen.width());
    let due = expected[index];
    assert!(
        largest <= worst && average <= mean,
        "off by {largest} from {due} at {place:?}, and {average} on average: {context:?}"
    );
}

#[test]
fn a_fill_has_its_exact_area() {
    let mut easel = Easel::new();
    let center = vec2(60.3, 47.8);
    let frame = [vec2(10.25, 10.5), vec2(110.25, 10.5), vec2(110.25, 80.75), vec2(10.25, 80.75)];
    let hole = [vec2(20.0, 20.0), vec2(60.0, 25.0), vec2(20.0, 50.0)];
    let reversed = [hole[2], hole[1], hole[0]].map(|point| point + vec2(45.0, 20.0));
    let holes = [&hole[..], &[], &reversed];
    let sliver = [vec2(5.0, 40.1), vec2(125.0, 43.0), vec2(5.0, 40.3)];
    let cases = [
        (Path::polygon(&frame).holes(&holes), 7025.0 - 1200.0, 0.001),
        (Path::polygon(&sliver), 12.0, 0.02),
        (Path::ellipse(center, vec2(50.0, 30.0)), PI * 1500.0, 0.002),
        (Path::pie(center, 40.0, 1.0..-3.0), 1600.0 * 2.0, 0.002),
        // A parabola's segment has two thirds of the area of its control triangle.
        (
            Path::quadratic(vec2(10.0, 90.0), vec2(40.0, -30.0), vec2(110.0, 90.0)).fill(FillRule::NonZero),
            4000.0,
            0.002,
        ),
    ];
    for (path, expected, tolerance) in cases {
        let seen = area(&easel.draw(path));
        assert!((seen / expected - 1.0).abs() < tolerance, "{seen}, not {expected}: {path:?}");
    }
}

#[test]
fn a_stroke_has_its_exact_area() {
    let mut easel = Easel::new();
    let corner = [vec2(20.0, 20.3), vec2(80.0, 20.3), vec2(80.0, 70.3)];
    let bent = Path::polyline(&corner).stroke(10.0);
    let slope = [vec2(10.0, 10.0), vec2(90.0, 70.0)];
    let cases = [
        (bent, 1100.0),
        (bent.join(Join::Bevel), 1100.0 - 12.5),
        (bent.join(Join::Round).cap(Cap::Round), 1100.0 - 25.0 + 1.25 * PI * 25.0),
        (bent.cap(Cap::Square), 1200.0),
        (Path::polyline(&slope).stroke(0.4), 40.0),
        (Path::polyline(&slope).stroke(8.0).taper(&[0.0, 1.0]), 400.0),
        (Path::polyline(&slope[..1]).stroke(12.0).cap(Cap::Round), PI * 36.0),
        (Path::arc(SIZE / 2.0, 35.0, 0.5..4.5).stroke(9.0), 4.0 * 35.0 * 9.0),
        (Path::ellipse(SIZE / 2.0, Vec2::splat(30.0)).stroke(3.0), TAU * 90.0),
    ];
    for (path, expected) in cases {
        let seen = area(&easel.draw(path));
        assert!((seen / expected - 1.0).abs() < 0.006, "{seen}, not {expected}: {path:?}");
    }
}

#[test]
fn concave_polygons_with_holes_have_the_references_coverage_at_any_place_angle_and_scale() {
    let mut easel = Easel::new();
    for seed in 0..60 {
        let mut random = Random(seed);
        let mut star = |count: u64, least: f32, most: f32| -> Vec<Vec2> {
            (0..count)
                .map(|index| Vec2::from_angle(TAU * index as f32 / count as f32) * random.between(least, most))
                .collect()
        };
        let outer = star(8 + seed * 3, 22.0, 45.0);
        let hole = star(3 + seed, 5.0, 19.0);
        let position = SIZE / 2.0 + random.between(-40.0, 40.0);
        let scale = vec2(random.between(0.3, 3.0), random.between(-2.0, -0.5));
        let angle = if seed % 2 == 0 { 0.0 } else { random.between(0.0, TAU) };
        let holes = [&hole[..]];
        let path = Path::polygon(&outer).holes(&holes).at(position).scale_xy(scale).angle(angle).color(HALF);
        let placed = Affine2::from_scale_angle_translation(scale, angle, position);
        let expected = reference(&skia_path(&[&outer, &hole], true), tiny_skia::FillRule::EvenOdd, placed);
        // A pixel's square turns with the path.
        let tolerance = if angle == 0.0 { [0.03, 0.008] } else { [0.14, 0.03] };
        assert_coverage(&easel.draw(path), 128.0 / 255.0, &expected, tolerance, seed);
        assert_coverage(&easel.draw(&path.build()), 128.0 / 255.0, &expected, tolerance, seed);
    }
}

#[test]
fn a_polygon_that_crosses_itself_follows_its_fill_rule() {
    let mut easel = Easel::new();
    let star: Vec<Vec2> =
        (0..5).map(|index| SIZE / 2.0 + Vec2::from_angle(0.1 + TAU * 0.4 * index as f32) * 44.0).collect();
    for (rule, theirs) in
        [(FillRule::NonZero, tiny_skia::FillRule::Winding), (FillRule::EvenOdd, tiny_skia::FillRule::EvenOdd)]
    {
        let expected = reference(&skia_path(&[&star], true), theirs, Affine2::IDENTITY);
        assert_coverage(&easel.draw(Path::polygon(&star).fill(rule)), 1.0, &expected, [0.6, 0.01], rule);
    }
}

#[test]
fn translucent_strokes_have_the_references_coverage_and_are_nowhere_darker() {
    let mut easel = Easel::new();
    for seed in 0..216 {
        let mut random = Random(seed);
        let join = [Join::Miter, Join::Round, Join::Bevel][seed as usize % 3];
        let cap = [Cap::Butt, Cap::Round, Cap::Square][seed as usize / 3 % 3];
        let is_closed = seed / 9 % 2 == 1;
        // The small ones have segments that are far shorter than the stroke is wide.
        let within = if seed / 18 % 2 == 0 { Rect::at(Vec2::ZERO, SIZE) } else { Rect::new(50.0, 40.0, 14.0, 14.0) };
        let points = random_points(&mut random, 3 + seed / 12, within);
        let width = random.between(2.0, 16.0);
        let path = if is_closed { Path::polygon(&points) } else { Path::polyline(&points) };
        let seen = easel.draw(path.stroke(width).join(join).cap(cap).color(HALF));
        assert_eq!(seen.pixels().map(|pixel| pixel[0]).max(), Some(128), "{seed}");
        // Where two edges cross one pixel, it gets the larger of their shares and not their sum.
        let expected = stroke_reference(&skia_path(&[&points], is_closed), width, join, cap);
        assert_coverage(&seen, 128.0 / 255.0, &expected, [0.55, 0.08], (seed, join, cap));
    }
}

#[test]
fn a_long_curve_that_crosses_itself_and_a_shaky_line_are_even() {
    let mut easel = Easel::new();
    let points = [vec2(10.0, 80.0), vec2(220.0, -10.0), vec2(-90.0, -10.0), vec2(118.0, 80.0)];
    let mut builder = tiny_skia::PathBuilder::new();
    builder.move_to(10.0, 80.0);
    builder.cubic_to(220.0, -10.0, -90.0, -10.0, 118.0, 80.0);
    let expected = stroke_reference(&builder.finish().unwrap(), 9.0, Join::Miter, Cap::Round);
    let curve = Path::cubic(points[0], points[1], points[2], points[3]).stroke(9.0).cap(Cap::Round);
    assert_coverage(&easel.draw(curve.color(HALF)), 128.0 / 255.0, &expected, [0.3, 0.04], "curve");

    let mut random = Random(1);
    let shaky: Vec<Vec2> =
        (0..200).map(|x| vec2(14.0 + x as f32 / 2.0 + random.between(-1.0, 1.0), random.between(46.0, 50.0))).collect();
    let seen = easel.draw(Path::polyline(&shaky).stroke(24.0).join(Join::Round).cap(Cap::Round).color(HALF));
    assert!((14..114).all(|x| (40..56).all(|y| seen[(x, y)][0] == 128)));
}

#[test]
fn colours_blend_between_vertices() {
    let mut easel = Easel::new();
    let colors = [0xff0000, 0x00ff00, 0x0000ff].map(Color::hex);
    let triangle = [vec2(0.5, 0.5), vec2(120.5, 0.5), vec2(0.5, 90.5)];
    let seen = easel.draw(Path::polygon(&triangle).colors(&colors));
    for (x, y) in [(40, 30), (6, 3), (100, 9), (12, 72)] {
        let [green, blue] = [x as f32 / 120.0, y as f32 / 90.0];
        assert_near(seen[(x, y)].0, [1.0 - green - blue, green, blue, 1.0].map(|share| (share * 255.0).round() as u8));
    }

    // Colours that follow x give that gradient all over a concave polygon.
    let bracket = [(0, 0), (120, 0), (120, 90), (80, 90), (80, 30), (40, 30), (40, 90), (0, 90)];
    let points = bracket.map(|(x, y)| vec2(x as f32 + 0.5, y as f32 + 0.5));
    let greys = bracket.map(|(x, _)| Color::rgb(2 * x, 2 * x, 0));
    let seen = easel.draw(Path::polygon(&points).colors(&greys));
    for (x, y) in [(20, 70), (60, 15), (100, 80), (39, 31)] {
        assert_near(seen[(x, y)].0, [2 * x as u8, 2 * x as u8, 0, 255]);
    }

    let square = |index: u32| {
        let corner = vec2((index % 30) as f32, (index / 30) as f32) * 4.0;
        let [first, others @ ..] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|offset| corner + 3.0 * offset);
        [Step::Move(first)].into_iter().chain(others.map(Step::Line))
    };
    let squares: Vec<Step> = (0..600).flat_map(square).collect();
    assert_near(easel.draw(Path::new(&squares).colors(&colors[..1]))[(41, 41)].0, RED);

    let line = [vec2(0.5, 10.0), vec2(20.5, 10.0), vec2(120.5, 10.0)];
    let seen = easel.draw(Path::polyline(&line).stroke(6.0).colors(&colors).color(Color::rgb(255, 255, 102)));
    assert_near(seen[(5, 10)].0, [191, 64, 0, 255]);
    assert_near(seen[(70, 10)].0, [0, 128, 51, 255]);
}

#[test]
fn a_trail_tapers_and_fades_towards_its_first_point() {
    let points: Vec<Vec2> = (0..11).map(|index| vec2(10.5 + 10.0 * index as f32, 48.0)).collect();
    let seen = Easel::new().draw(Path::trail(&points, 20.0));
    for x in [35, 60, 93] {
        let progress = (x - 10) as f32 / 100.0;
        let column: f32 = (0..96).map(|y| f32::from(seen[(x, y)][0]) / 255.0).sum();
        assert!((f32::from(seen[(x, 48)][0]) - 255.0 * progress).abs() <= 1.5, "{x}");
        assert!((column - 20.0 * progress * progress).abs() < 0.1, "{x}: {column}");
    }
}

#[test]
fn steps_make_several_contours_and_go_on_from_where_one_closed() {
    let mut easel = Easel::new();
    let [start, right, below, left, above] =
        [(60.0, 40.0), (90.0, 40.0), (60.0, 80.0), (20.0, 40.0), (60.0, 10.0)].map(Vec2::from);
    let steps = [
        Step::Move(Vec2::ONE),
        Step::Move(start),
        Step::Line(right),
        Step::Line(below),
        Step::Close,
        Step::Line(left),
        Step::Line(above),
    ];
    assert!((area(&easel.draw(Path::new(&steps))) - 1200.0).abs() < 1.0);
    // A move by itself has no caps.
    assert_eq!(easel.draw(Path::new(&steps).stroke(4.0).cap(Cap::Round))[(1, 1)].0, BLACK);
}

#[test]
fn paths_are_sorted_painted_styled_and_split_like_sprites() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let source = "fn shade(fragment: Fragment) -> vec4f { return vec4f(fragment.point / fragment.size, 0.0, 1.0); }";
    let material = host.renderer.add_material("across", source).unwrap();
    let sprite = Sprite::new(add(&mut host.atlas, solid(40, 40, BLUE))).at(vec2(30.0, 30.0));
    let area = Rect::new(16.0, 12.0, 64.0, 40.0);
    let corners = [area.min, vec2(area.max.x, area.min.y), area.max, vec2(area.min.x, area.max.y)];
    let middle = [vec2(16.0, 32.0), vec2(80.0, 32.0)];
    let gradient = Style::new().gradient((Vec2::ZERO, Color::hex(0xff0000)), (Vec2::ONE, Color::hex(0x00ffff)));
    let mut draw = |draw: &dyn Fn(Painter<'_>)| frame(&gpu, &mut host, &Camera::default(), draw);

    macro_rules! compare {
        ($($method:ident($value:expr)),*) => {
            let behind = |painter: &mut Painter<'_>| painter.draw(sprite);
            let (expected, _) = draw(&|painter| {
                let mut painter = painter.sort(Sort::LayerThenY);
                painter.draw(Shape::rect(area)$(.$method($value))*);
                behind(&mut painter);
            });
            let (seen, _) = draw(&|painter| {
                let mut painter = painter.sort(Sort::LayerThenY);
                painter.draw(Path::polygon(&corners)$(.$method($value))*);
                behind(&mut painter);
            });
            assert_alike(&seen, &expected, stringify!($($method)*));
        };
    }
    compare!(color(HALF));
    compare!(layer(-1), flash(Color::hex(0xff0000).with_alpha(0.5)));
    compare!(sort_key(0.0));
    compare!(blend(Blend::Add), color(Color::hex(0x804020)));
    compare!(blend(Blend::Multiply), color(Color::hex(0x804020)));
    compare!(blend(Blend::Opaque), color(HALF));

    let (across, _) = draw(&|mut painter| painter.draw(Path::polygon(&corners).material(material)));
    assert_near(across[(31, 41)].0, [62, 188, 0, 255]);
    let (expected, _) = draw(&|mut painter| painter.draw_styled(Shape::rect(area), gradient));
    assert_alike(&draw(&|mut painter| painter.draw_styled(Path::polygon(&corners), gradient)).0, &expected, "a style");

    let parts: [&dyn Fn(&mut Painter<'_>); 3] = [
        &|painter| painter.draw_styled(Path::polygon(&corners), gradient),
        &|painter| painter.draw(sprite),
        &|painter| {
            painter.draw_styled(Shape::circle(SIZE / 2.0, 9.0), gradient);
            painter.draw(Path::polyline(&middle).stroke(5.0));
        },
    ];
    let (whole, stats) = draw(&|mut painter| parts.map(|part| part(&mut painter))[0]);
    assert_eq!(stats.draws, 1);
    let (split, _) =
        draw(&|mut painter| painter.split(3, |painters| _ = [0, 1, 2].map(|index| parts[index](&mut painters[index]))));
    assert_alike(&split, &whole, "split");
}

#[test]
fn multisampling_changes_no_pixel() {
    let star: Vec<Vec2> = (0..7).map(|index| Vec2::from_angle(TAU * 3.0 * index as f32 / 7.0) * 40.0).collect();
    let draw = |mut painter: Painter<'_>| {
        let path = Path::polygon(&star).at(SIZE / 2.0).angle(0.3).color(HALF);
        painter.extend([path, path.stroke(5.0), path.stroke(0.5).scale(1.2)]);
    };
    let mut easel = Easel::new();
    let expected = easel.paint(draw);

    let gpu = &easel.0;
    let format = PassFormat::OFFSCREEN.samples(4);
    let mut host = Host::new(format);
    draw(host.batch.begin(&mut host.atlas, kineograph::Screen::new(128, 96), &Camera::default()));
    host.renderer.prepare(&gpu.device, &gpu.queue, &host.atlas, &mut host.view, &host.batch).unwrap();
    let [sampled, resolved] =
        [4, 1].map(|samples| attachment(gpu, extent(128, 96), wgpu::TextureFormat::Rgba8Unorm, samples));
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let color =
        wgpu::RenderPassColorAttachment { view: &sampled, depth_slice: None, resolve_target: Some(&resolved), ops };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    host.renderer.render(&host.view, &mut encoder.begin_render_pass(&descriptor));
    assert_alike(&read_image(gpu, encoder, &resolved), &expected, "four samples");
}

#[test]
fn a_built_path_stays_smooth_at_any_zoom() {
    let mut easel = Easel::new();
    let circle = Path::ellipse(Vec2::ZERO, Vec2::ONE);
    for path in [circle, circle.stroke(0.2)] {
        let built = path.build();
        for scale in [12.0, 40.0, 3000.0, 20.0] {
            let position = SIZE / 2.0 - if scale > 100.0 { Vec2::from_angle(0.7) * scale * 1.005 } else { Vec2::ZERO };
            let expected = easel.draw(path.at(position).scale(scale));
            assert_within(10, &easel.draw(built.at(position).scale(scale)), &expected, scale);
        }
    }
}

#[test]
fn odd_paths_are_harmless() {
    let mut easel = Easel::new();
    let plain = [vec2(10.0, 10.0), vec2(100.0, 20.0), vec2(40.0, 80.0)];
    let repeated = [plain[0], plain[0], plain[1], plain[1], plain[1], plain[2], plain[2]];
    for style in [|path| path, |path: Path<'_>| path.stroke(7.0).color(HALF)] as [for<'a> fn(Path<'a>) -> Path<'a>; 2] {
        assert_eq!(easel.draw(style(Path::polygon(&repeated))), easel.draw(style(Path::polygon(&plain))));
    }
    let nothing = easel.paint(|mut painter| {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let points = [plain[0], vec2(bad, 5.0), plain[2]];
            let factors = [1.0, bad];
            let line = Path::polyline(&plain);
            let paths = [Path::polygon(&points), Path::polyline(&points), line.stroke(bad), line.taper(&factors)];
            let placed = [
                line.at(Vec2::splat(bad)),
                line.scale(bad),
                line.angle(bad),
                Path::cubic(plain[0], points[1], plain[1], plain[2]),
            ];
            let curves = [
                Path::arc(plain[2], bad, 0.0..1.0),
                Path::pie(plain[2], 9.0, bad..bad),
                Path::ellipse(points[1], Vec2::ONE),
            ];
            for path in paths.into_iter().chain(placed).chain(curves) {
                painter.draw(path);
                painter.draw(&path.build());
            }
        }
        for count in 0..3 {
            painter.draw(Path::polygon(&plain[..count]));
            painter.draw(Path::polyline(&repeated[..count]).stroke(9.0));
        }
        painter.extend([0.0, -3.0].map(|width| Path::polyline(&plain).stroke(width)));
        painter.draw(Path::polygon(&plain).scale(0.0));
        painter.draw(Path::new(&[Step::Close, Step::Close]).stroke(5.0));
    });
    assert_eq!(area(&nothing), 0.0);

    for far in [1e4, 1e9, 1e30] {
        let vast = [vec2(-far, 48.0), vec2(far, 48.0), vec2(0.0, far)];
        assert_eq!(area(&easel.draw(Path::polygon(&vast))), 128.0 * 48.0, "{far}");
        easel.draw(&Path::polygon(&vast).build());
        easel.draw(Path::polygon(&vast).stroke(far));
    }
}

#[test]
fn a_million_points_are_drawn_or_refused_with_a_notice() {
    let notices = notices::collect();
    let mut easel = Easel::new();
    let circle: Vec<Vec2> =
        (0..1_000_000).map(|index| SIZE / 2.0 + Vec2::from_angle(TAU * index as f32 / 1e6) * 40.0).collect();
    assert!((area(&easel.draw(Path::polygon(&circle))) / (PI * 1600.0) - 1.0).abs() < 0.002);
    assert!((area(&easel.draw(Path::polygon(&circle).stroke(4.0).color(HALF))) / (TAU * 80.0) - 1.0).abs() < 0.02);

    let scribble = random_points(&mut Random(1), 1_000_000, Rect::at(Vec2::ZERO, SIZE));
    assert_eq!(area(&easel.draw(Path::polyline(&scribble))) + area(&easel.draw(Path::polygon(&scribble))), 0.0);
    assert_eq!(notices.count("a path is not drawn"), 1);
}

#[test]
fn a_rope_keeps_its_width_around_a_corner() {
    let rope = Mesh::rope(&[vec2(10.0, 20.0), vec2(80.0, 20.0), vec2(80.0, 90.0)], 10.0).unwrap();
    let positions: Vec<Vec2> = rope.vertices().map(|(position, _)| position.round()).collect();
    assert_eq!(
        positions,
        [(10.0, 15.0), (85.0, 15.0), (85.0, 90.0), (10.0, 25.0), (75.0, 25.0), (75.0, 90.0)].map(Vec2::from)
    );
}

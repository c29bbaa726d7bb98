//! Measures each step from a draw call for every sprite, through lesson 6, to the library's batch.
//!
//!     cargo run --release -p kineograph-course --example steps -- [SPRITES]

use std::f32::consts::TAU;
use std::time::{Duration, Instant};

use glam::camera::rh::proj::directx::orthographic;
use glam::{Vec2, vec2};
use image::RgbaImage;
use kineograph::draw::Tween;
use kineograph::gpu::AdapterChoice;
use kineograph::{
    Atlas, Batch, Camera, Color, Frame, FrameId, Gpu, Grid, Offscreen, Painter, PassFormat, Renderer, RetainedLayer,
    Screen, Sheet, Sprite, Transform, View,
};
use kineograph_course::examples::{batch, texture};
use kineograph_course::{lesson_gpu, lessons_folder};
use lessons::Result;

const SIZE: Vec2 = vec2(1280.0, 720.0);
const CELL: u32 = 32;
const MIDDLE: Vec2 = Vec2::splat(CELL as f32 / 2.0);
const TURN: Duration = Duration::from_secs(4);
const ROUNDS: u32 = 21;

/// A sprite that stands still and turns.
struct Member {
    cell: usize,
    position: Vec2,
    angle: f32,
    tint: [u8; 4],
}

/// Draws the scene at a time, and returns the bytes that it uploaded.
type Step<'a> = Box<dyn FnMut(Duration) -> Result<u64> + 'a>;

struct Bench {
    gpu: Gpu,
    image: Offscreen,
    members: Vec<Member>,
}

fn main() -> Result<()> {
    let count = std::env::args().nth(1).map_or(Ok(20_000), |text| text.parse::<usize>())?.max(1);
    let gpu = Gpu::new(AdapterChoice::Best)?;
    let bench = Bench { image: Offscreen::new(&gpu, SIZE.x as u32, SIZE.y as u32)?, gpu, members: scatter(count) };
    let sheet = image::open(lessons_folder().join("../assets/bench/walker.png"))?.into_rgba8();
    // The library trims no frame whose corners are not quite transparent.
    let mut untrimmable = sheet.clone();
    for (x, y, pixel) in untrimmable.enumerate_pixels_mut() {
        pixel[3] |= u8::from([x, y].iter().all(|coordinate| [0, CELL - 1].contains(&(coordinate % CELL))));
    }

    let with_matrix = |frame, member: &Member, angle| {
        let translation = member.position - MIDDLE;
        Sprite::new(frame).transform(Transform { rotation_center: MIDDLE, angle, translation, ..Transform::default() })
    };
    let with_angle = |frame, member: &Member, angle| Sprite::new(frame).centered().at(member.position).angle(angle);
    let mut steps = [
        ("A draw call for each sprite", bench.lesson(&sheet, true)?),
        ("Lesson 6", bench.lesson(&sheet, false)?),
        ("Records and a table of frames", bench.batched(&untrimmable, with_matrix)?),
        ("The angle in the shader", bench.batched(&untrimmable, with_angle)?),
        ("Trimmed frames", bench.batched(&sheet, with_angle)?),
        ("A retained layer", bench.retained(&sheet)?),
    ];

    // The steps take turns, so that a change in the machine's speed touches all alike.
    let mut results = steps.each_ref().map(|_| (Vec::new(), 0, RgbaImage::default()));
    for round in 1..=ROUNDS {
        for ((_, step), (times, bytes, picture)) in steps.iter_mut().zip(&mut results) {
            let start = Instant::now();
            *bytes = step(Duration::from_secs(round.into()) / 60)?;
            bench.gpu.wait()?;
            times.push(start.elapsed());
            if round == ROUNDS {
                times.sort();
                *picture = bench.image.read()?;
            }
        }
    }

    println!("{count} sprites, on {}\n", bench.gpu.description());
    println!("| Step | Bytes a sprite | ms | Speed-up over lesson 6 | Mean difference of its picture, of 255 |");
    println!("|---|--:|--:|--:|--:|");
    let median = |times: &[Duration]| times[times.len() / 2].as_secs_f64() * 1000.0;
    let (lesson_times, _, lesson_picture) = &results[1];
    for ((name, _), (times, bytes, picture)) in steps.iter().zip(&results) {
        let errors = picture.iter().zip(lesson_picture.iter()).map(|(one, other)| f64::from(one.abs_diff(*other)));
        let difference = errors.sum::<f64>() / picture.len() as f64;
        let time = median(times);
        let bytes = bytes / count as u64;
        println!("| {name} | {bytes} | {time:.2} | {:.2} | {difference:.2} |", median(lesson_times) / time);
    }
    Ok(())
}

fn scatter(count: usize) -> Vec<Member> {
    let mut seed = 1_u64;
    let mut random = || {
        seed = seed * 16807 % 2_147_483_647;
        seed as f32 / 2_147_483_647.0
    };
    let member = |index: usize| Member {
        cell: index % 22,
        position: vec2(random(), random()) * SIZE,
        angle: random() * TAU,
        tint: [index as u8 | 128, (index >> 3) as u8 | 128, 255, 255],
    };
    (0..count).map(member).collect()
}

fn turned_by(time: Duration) -> f32 {
    TAU * time.div_duration_f32(TURN)
}

fn color(member: &Member) -> Color {
    let [r, g, b, a] = member.tint;
    Color { r, g, b, a }
}

fn atlas_of(sheet: &RgbaImage) -> Result<(Atlas, Vec<FrameId>)> {
    let mut atlas = Atlas::new();
    let cells = Sheet::new([Frame::new("sheet", sheet.clone())])?.cut(Grid::new(CELL, CELL))?;
    let frames = atlas.add(cells)?.frames().to_vec();
    Ok((atlas, frames))
}

impl Bench {
    fn submit(&self, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let view = self.image.view();
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() }));
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn lesson(&self, sheet: &RgbaImage, one_by_one: bool) -> Result<Step<'_>> {
        let gpu = lesson_gpu(&self.gpu);
        let mut batch = batch::SpriteBatch::new(&gpu, &texture::premultiplied(sheet.clone()))?;
        Ok(Box::new(move |time| {
            let turned = turned_by(time);
            for member in &self.members {
                let size = 2.0 * MIDDLE;
                let source =
                    batch::Rect { corner: vec2((member.cell % 8) as f32, (member.cell / 8) as f32) * size, size };
                let transformation = batch::Transformation {
                    scaling_center: Vec2::ZERO,
                    scaling_angle: 0.0,
                    scale: Vec2::ONE,
                    rotation_center: MIDDLE,
                    angle: member.angle + turned,
                    translation: member.position - MIDDLE,
                };
                batch.push(&batch::Sprite { source, transformation, tint: member.tint });
            }
            let instances = batch.upload(&gpu, orthographic(0.0, SIZE.x, SIZE.y, 0.0, -1.0, 1.0));
            let bytes = instances.len() * size_of::<batch::Instance>();
            self.submit(|pass| {
                batch.bind(pass);
                if one_by_one {
                    for index in instances {
                        pass.draw(0..4, index..index + 1);
                    }
                } else {
                    pass.draw(0..4, instances);
                }
            });
            Ok(bytes as u64)
        }))
    }

    fn batched(
        &self,
        sheet: &RgbaImage,
        place: impl Fn(FrameId, &Member, f32) -> Sprite + 'static,
    ) -> Result<Step<'_>> {
        let (atlas, frames) = atlas_of(sheet)?;
        Ok(self.library(atlas, move |painter, time| {
            let turned = turned_by(time);
            for member in &self.members {
                painter.draw(place(frames[member.cell], member, member.angle + turned).color(color(member)));
            }
        }))
    }

    fn retained(&self, sheet: &RgbaImage) -> Result<Step<'_>> {
        let (atlas, frames) = atlas_of(sheet)?;
        let mut layer = RetainedLayer::new();
        for member in &self.members {
            let sprite = Sprite::new(frames[member.cell]).centered().at(member.position).angle(member.angle);
            let id = layer.insert(sprite.color(color(member)), None)?;
            layer.set_tweens(id, &[Tween::angle(0.0, TAU, TURN).looping()])?;
        }
        Ok(self.library(atlas, move |painter, time| painter.draw(layer.at_time(time))))
    }

    fn library<'a>(&'a self, mut atlas: Atlas, draw: impl Fn(&mut Painter<'_>, Duration) + 'a) -> Step<'a> {
        let mut renderer = Renderer::new();
        let mut view = View::new(PassFormat::OFFSCREEN);
        let mut batch = Batch::new();
        Box::new(move |time| {
            draw(&mut batch.begin(&mut atlas, Screen::new(SIZE.x as u32, SIZE.y as u32), &Camera::default()), time);
            let stats = renderer.prepare(&self.gpu.device, &self.gpu.queue, &atlas, &mut view, &batch)?;
            self.submit(|pass| renderer.render(&view, pass));
            Ok(stats.uploaded_bytes)
        })
    }
}

//! The workloads in Bevy: an entity with a `Sprite` for each sprite, culled and batched by the engine.

#[allow(dead_code, reason = "Bevy takes no part in busy")]
#[path = "../../workload.rs"]
mod workload;

use std::time::Instant;

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::sprite::Anchor;
use bevy::window::ExitCondition;

use self::workload::{CELL, CELLS, COLUMNS, Frame, Member, SCREEN, Workload};

#[derive(Component)]
struct Walker(Member);

/// Absent while nothing should move.
#[derive(Resource)]
struct Now(Frame);

fn main() {
    let workload = Workload::from_arguments();
    assert!(!workload.busy, "Bevy takes no part in busy");
    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            // A frame is timed from its update until the device is idle, so frames cannot overlap.
            .disable::<PipelinedRenderingPlugin>(),
    );
    if workload.world {
        app.add_systems(Update, (pan, animate_in_view).run_if(resource_exists::<Now>));
    } else {
        app.add_systems(Update, walk.run_if(resource_exists::<Now>));
    }
    app.finish();
    app.cleanup();
    let target = spawn_camera(app.world_mut());
    spawn_sprites(app.world_mut(), &workload);

    let mut times = Vec::new();
    for number in 0..workload.frames {
        let began = Instant::now();
        app.insert_resource(Now(workload.frame(number)));
        draw(&mut app);
        times.push(began.elapsed());
    }
    if let Some(path) = &workload.capture {
        capture(&mut app, target, path.clone());
    }
    workload.report(&app.world().resource::<RenderAdapterInfo>().name, &mut times);
}

fn draw(app: &mut App) {
    app.update();
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).expect("the device should finish");
}

/// Neither the target nor the sheet has an sRGB format, so that colours blend as they do in the other programs.
fn spawn_camera(world: &mut World) -> Handle<Image> {
    let image = Image::new_target_texture(SCREEN[0] as u32, SCREEN[1] as u32, TextureFormat::Rgba8Unorm, None);
    let target = world.add_asset(image);
    world.spawn((
        Camera2d,
        Camera { clear_color: Color::BLACK.into(), ..default() },
        RenderTarget::from(target.clone()),
        looking_from([0.0; 2]),
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    target
}

fn spawn_sprites(world: &mut World, workload: &Workload) {
    let bytes = std::fs::read(&workload.sheet).expect("the sheet should be readable");
    let kind = ImageType::Extension("png");
    let formats = CompressedImageFormats::NONE;
    let is_srgb = false;
    let sheet = Image::from_buffer(&bytes, kind, formats, is_srgb, ImageSampler::linear(), RenderAssetUsages::all());
    let sheet = world.add_asset(sheet.expect("the sheet should be a PNG file"));
    let grid = TextureAtlasLayout::from_grid(UVec2::splat(CELL), COLUMNS, CELLS.div_ceil(COLUMNS), None, None);
    let sprite = Sprite {
        custom_size: Some(Vec2::splat(workload.size)),
        ..Sprite::from_atlas_image(sheet, world.add_asset(grid).into())
    };
    world.spawn_batch(workload.members().into_iter().enumerate().map(|(index, member)| {
        // Bevy draws in the order of z.
        let z = index as f32 / workload.sprites as f32;
        let transform = Transform::from_xyz(member.position[0], -member.position[1], z);
        (sprite.clone(), Anchor::TOP_LEFT, transform, Walker(member))
    }));
}

fn looking_from(corner: [f32; 2]) -> Transform {
    Transform::from_xyz(corner[0] + SCREEN[0] / 2.0, -corner[1] - SCREEN[1] / 2.0, 0.0)
}

/// Writes only a cell that is new, since Bevy works out the bounds of each changed sprite again.
fn show(mut sprite: Mut<Sprite>, cell: u32) {
    if sprite.texture_atlas.as_ref().is_some_and(|atlas| atlas.index != cell as usize)
        && let Some(atlas) = &mut sprite.texture_atlas
    {
        atlas.index = cell as usize;
    }
}

fn walk(now: Res<Now>, mut walkers: Query<(&mut Walker, &mut Transform, &mut Sprite)>) {
    for (mut walker, mut transform, sprite) in walkers.par_iter_mut() {
        walker.0.step(now.0);
        transform.translation.x = walker.0.position[0];
        transform.translation.y = -walker.0.position[1];
        show(sprite, walker.0.cell(now.0));
    }
}

fn pan(now: Res<Now>, mut camera: Single<&mut Transform, With<Camera>>) {
    **camera = looking_from(now.0.corner);
}

fn animate_in_view(now: Res<Now>, mut walkers: Query<(&Walker, &mut Sprite)>) {
    for (walker, sprite) in walkers.par_iter_mut() {
        if walker.0.is_in_view(now.0) {
            show(sprite, walker.0.cell(now.0));
        }
    }
}

/// A screenshot takes several frames to arrive, so the last frame is drawn again until it has.
fn capture(app: &mut App, target: Handle<Image>, path: String) {
    app.world_mut().remove_resource::<Now>();
    app.world_mut().spawn(Screenshot::image(target)).observe(
        move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            let mut image = captured.image.clone();
            // The bytes are sRGB already, and Bevy converts only an image that says so.
            image.texture_descriptor.format = TextureFormat::Rgba8UnormSrgb;
            image.try_into_dynamic().expect("RGBA should convert").save(&path).expect("the capture should be saved");
            exit.write(AppExit::Success);
        },
    );
    while app.should_exit().is_none() {
        draw(app);
    }
}

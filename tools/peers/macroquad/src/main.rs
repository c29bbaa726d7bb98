//! The workloads in macroquad, as meshes of quads, which cost less than a `draw_texture_ex` for each sprite.

#[path = "../../workload.rs"]
mod workload;

use std::ffi::CStr;
use std::time::Instant;

use macroquad::miniquad::gl;
use macroquad::prelude::*;

use self::workload::{CELL, COLUMNS, SCREEN, Workload, tint};

/// Nearly as many as 16-bit indices can reach.
const QUADS_PER_DRAW: usize = 16_000;
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
const GL_RENDERER: u32 = 0x1f01;

fn configuration() -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        // A mesh must be smaller than the capacity.
        draw_call_vertex_capacity: 4 * QUADS_PER_DRAW + 1,
        draw_call_index_capacity: 6 * QUADS_PER_DRAW + 1,
        ..Default::default()
    }
}

/// Draws the quads that the mesh holds, and empties it.
fn flush(mesh: &mut Mesh, indices: &[u16]) {
    mesh.indices.extend(&indices[..mesh.vertices.len() / 4 * 6]);
    draw_mesh(mesh);
    mesh.vertices.clear();
    mesh.indices.clear();
}

#[macroquad::main(configuration)]
async fn main() {
    let workload = Workload::from_arguments();
    let mut members = workload.members();
    let sheet = load_texture(&workload.sheet).await.expect("the sheet should be a PNG file");
    let cell_size = CELL as f32 / sheet.size();
    let indices: Vec<u16> =
        (0..QUADS_PER_DRAW as u16).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)).collect();
    let mut mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: Some(sheet) };
    let target = render_target(SCREEN[0] as u32, SCREEN[1] as u32);
    let view = Camera2D::from_display_rect(Rect::new(0.0, 0.0, SCREEN[0], SCREEN[1]));
    set_camera(&Camera2D { render_target: Some(target.clone()), ..view });

    // There is no `next_frame`, which would also clear and present the window.
    let mut times = Vec::new();
    for number in 0..workload.frames {
        let began = Instant::now();
        let frame = workload.frame(number);
        clear_background(BLACK);
        for (index, member) in members.iter_mut().enumerate() {
            if !workload.world {
                member.step(frame);
            } else if !member.is_in_view(frame) {
                continue;
            }
            let position = Vec2::from(member.position) - Vec2::from(frame.corner);
            let cell = member.cell(frame);
            let cell = uvec2(cell % COLUMNS, cell / COLUMNS).as_vec2();
            let vertex = |corner: Vec2, offset: Vec2, color| Vertex {
                position: (position + offset).extend(0.0),
                uv: (cell + corner) * cell_size,
                color,
                normal: Vec4::ZERO,
            };
            if workload.busy {
                let rotation = Vec2::from_angle(member.angle(frame)) * workload.size;
                let color = tint(index);
                mesh.vertices.extend(CORNERS.map(|corner| vertex(corner, rotation.rotate(corner - 0.5), color)));
            } else {
                mesh.vertices.extend(CORNERS.map(|corner| vertex(corner, corner * workload.size, [255; 4])));
            }
            if mesh.vertices.len() == 4 * QUADS_PER_DRAW {
                flush(&mut mesh, &indices);
            }
        }
        flush(&mut mesh, &indices);
        // SAFETY: This thread has the GL context, and holds no other reference to macroquad's state.
        unsafe {
            get_internal_gl().flush();
            gl::glFinish();
        }
        times.push(began.elapsed());
    }

    if let Some(path) = &workload.capture {
        target.texture.get_texture_data().export_png(path);
    }
    // SAFETY: With a current context, GL returns a static string that ends in a zero.
    let adapter = unsafe { CStr::from_ptr(gl::glGetString(GL_RENDERER).cast()) };
    workload.report(&adapter.to_string_lossy(), &mut times);
}

//! The workloads as `README.md` defines them, shared by the peers that are written in Rust.

use std::time::Duration;

pub const SCREEN: [f32; 2] = [1280.0, 720.0];
pub const CELL: u32 = 32;
pub const CELLS: u32 = 22;
pub const COLUMNS: u32 = 8;
const WARM_UP_FRAMES: usize = 3;

pub struct Workload {
    /// The sprites stand still, and the view moves.
    pub world: bool,
    /// The sprites are centred on their positions, rotated and tinted.
    pub busy: bool,
    pub size: f32,
    pub sheet: String,
    pub sprites: usize,
    /// Those that warm up are included.
    pub frames: usize,
    pub capture: Option<String>,
}

pub struct Member {
    pub position: [f32; 2],
    velocity: [f32; 2],
    phase: f32,
}

/// What all sprites have in common during one frame.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The top-left corner of the view.
    pub corner: [f32; 2],
    played: f32,
    turned: f32,
    size: f32,
}

impl Workload {
    pub fn from_arguments() -> Self {
        Self::parse(&std::env::args().skip(1).collect::<Vec<_>>()).unwrap_or_else(|| {
            eprintln!("arguments: crowd|specks|world|busy SHEET SPRITES FRAMES [CAPTURE.png]");
            std::process::exit(2)
        })
    }

    fn parse(arguments: &[String]) -> Option<Self> {
        let [name, sheet, sprites, frames, capture @ ..] = arguments else { return None };
        let size = match name.as_str() {
            "crowd" | "world" => 32.0,
            "specks" | "busy" => 4.0,
            _ => return None,
        };
        let count = |text: &str| text.parse::<usize>().ok().filter(|&count| count > 0);
        Some(Self {
            world: name == "world",
            busy: name == "busy",
            size,
            sheet: sheet.clone(),
            sprites: count(sprites)?,
            frames: WARM_UP_FRAMES + count(frames)?,
            capture: capture.first().cloned(),
        })
    }

    pub fn members(&self) -> Vec<Member> {
        let area = SCREEN.map(|side| f64::from(side - self.size) * if self.world { 30.0 } else { 1.0 });
        let mut state = 1_u64;
        let mut between = |low: f64, high: f64| {
            state = state * 16_807 % 2_147_483_647;
            (low + state as f64 / 2_147_483_647.0 * (high - low)) as f32
        };
        let member = |_| Member {
            position: [between(0.0, area[0]), between(0.0, area[1])],
            velocity: [between(-2.0, 2.0), between(-2.0, 2.0)],
            phase: between(0.0, CELLS.into()),
        };
        (0..self.sprites).map(member).collect()
    }

    pub fn frame(&self, number: usize) -> Frame {
        let k = number as f32;
        Frame {
            corner: if self.world { [10_000.0 + 4.0 * k, 10_000.0 + 2.0 * k] } else { [0.0; 2] },
            played: (11 * number % (60 * CELLS as usize)) as f32 / 60.0,
            turned: 0.05 * k,
            size: self.size,
        }
    }

    pub fn report(&self, adapter: &str, times: &mut [Duration]) {
        let measured = &mut times[WARM_UP_FRAMES..];
        measured.sort_unstable();
        let frame_ms = measured[measured.len() / 2].as_secs_f64() * 1000.0;
        println!(r#"{{"adapter":{adapter:?},"sprites":{},"frame_ms":{frame_ms:.3}}}"#, self.sprites);
    }
}

impl Member {
    pub fn step(&mut self, frame: Frame) {
        for ((position, velocity), side) in self.position.iter_mut().zip(&mut self.velocity).zip(SCREEN) {
            *position += *velocity;
            if *position < 0.0 || *position > side - frame.size {
                *velocity = -*velocity;
            }
        }
    }

    /// Measures from the middle of the view: one branch that predicts well, where two edges would not.
    pub fn is_in_view(&self, frame: Frame) -> bool {
        (0..2).all(|axis| {
            let middle = frame.corner[axis] + (SCREEN[axis] - frame.size) / 2.0;
            (self.position[axis] - middle).abs() < (SCREEN[axis] + frame.size) / 2.0
        })
    }

    pub fn cell(&self, frame: Frame) -> u32 {
        (self.phase + frame.played) as u32 % CELLS
    }

    /// Clockwise, in radians.
    pub fn angle(&self, frame: Frame) -> f32 {
        self.phase + frame.turned
    }
}

pub fn tint(index: usize) -> [u8; 4] {
    [index as u8 | 128, (index >> 3) as u8 | 128, 255, 255]
}

//! `crowd`, `specks`, `busy` and `sorted`: sprites that the CPU moves.

use kineograph::{Color, FrameId, Painter, Sort, Sprite};

use super::workload::{CELL_COUNT, CELL_SIZE, Member, SCREEN, Workload, spawn};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Upright,
    /// Turned and tinted.
    Busy,
    /// Turned, tinted and sorted by y.
    Sorted,
}

pub struct Swarm {
    members: Vec<Member>,
    settings: Settings,
    threads: usize,
}

struct Settings {
    cells: [FrameId; CELL_COUNT],
    size: f32,
    style: Style,
}

impl Swarm {
    pub fn new(count: usize, size: f32, style: Style, cells: &[FrameId], threads: usize) -> Self {
        let settings = Settings { cells: std::array::from_fn(|index| cells[index]), size, style };
        Self { members: spawn(count, SCREEN.rect().size() - size).collect(), settings, threads }
    }
}

impl Settings {
    /// Moves and draws the members from the index `first` on. The loops in `tools/peers` are written the same way.
    fn draw(&self, painter: &mut Painter<'_>, members: &mut [Member], first: usize, frame: usize) {
        let played = (11 * frame % (60 * CELL_COUNT)) as f32 / 60.0;
        let turned = 0.05 * frame as f32;
        let room = SCREEN.rect().size() - self.size;
        let scale = self.size / CELL_SIZE as f32;
        let moved = |member: &mut Member| {
            member.step(room);
            Sprite::new(self.cells[(member.phase + played) as u32 as usize % CELL_COUNT])
                .at(member.position)
                .scale(scale)
        };
        if self.style == Style::Upright {
            return painter.extend(members.iter_mut().map(moved));
        }
        for (member, index) in members.iter_mut().zip(first..) {
            let tint = Color::rgb(index as u8 | 128, (index >> 3) as u8 | 128, 255);
            painter.draw(moved(member).centered().angle(member.phase + turned).color(tint));
        }
    }
}

impl Workload for Swarm {
    fn sort(&self) -> Sort {
        if self.settings.style == Style::Sorted { Sort::LayerThenY } else { Sort::None }
    }

    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        let Self { members, settings, threads } = self;
        if *threads == 1 {
            return settings.draw(painter, members, 0, frame);
        }
        let share = members.len().div_ceil(*threads).max(1);
        let settings = &*settings;
        painter.split(*threads, |parts| {
            std::thread::scope(|scope| {
                let mut jobs = (parts.iter_mut().zip(members.chunks_mut(share)).enumerate())
                    .map(|(index, (part, members))| move || settings.draw(part, members, index * share, frame));
                let own = jobs.next();
                for job in jobs {
                    scope.spawn(job);
                }
                if let Some(mut job) = own {
                    job();
                }
            });
        });
    }
}

//! `kineograph bench`: times one workload, or all of them.

mod args;
mod device_timer;
mod measure;
mod report;

use clap::ValueEnum;
use kineograph::gpu::AdapterChoice;
use kineograph::{Atlas, Error, FrameId, Gpu, Grid, Offscreen, PassFormat, Result};

pub use self::args::BenchArgs;
use self::args::WorkloadName;
use self::report::Row;
use crate::workloads::{
    CELL_COUNT, CELL_SIZE, Drift, Fountain, Game, Lines, Runner, SCREEN, Style, Swarm, Tiles, WithExtras, Workload,
    World,
};
use kineograph_demos::cli::{outputs, progress};
use kineograph_demos::scenes::shared::assets;

/// A workload, and how it is drawn.
#[derive(Clone, Copy)]
struct Case {
    workload: WorkloadName,
    extras: bool,
    threads: u16,
}

pub fn run(args: &BenchArgs) -> Result<()> {
    let cases = cases(args)?;
    let sheet = match &args.sheet {
        Some(path) => kineograph::open(path)?,
        None => kineograph::decode(&[assets::BENCH_WALKER])?,
    };
    let capture = args.capture.as_ref().map(|path| outputs::destination(path, args.force, sheet.files()));
    if let Some(destination) = &capture {
        destination.check()?;
    }
    let mut atlas = Atlas::new();
    let sheet = atlas.add(sheet.cut(Grid::new(CELL_SIZE, CELL_SIZE).count(CELL_COUNT))?)?;

    let gpu = Gpu::new(if args.software { AdapterChoice::Software } else { AdapterChoice::Best })?;
    let image = Offscreen::new(&gpu, SCREEN.pixels.x, SCREEN.pixels.y)?;
    let mut runner = Runner::new(atlas, PassFormat::OFFSCREEN);
    let mut rows = Vec::new();
    for case in cases {
        let sprites = args.sprites.unwrap_or(case.sprites());
        let mut workload = case.build(sprites, args, sheet.frames(), &mut runner)?;
        let costs = measure::measure(args, &gpu, &image, &mut runner, &mut *workload)?;
        rows.push(Row { name: case.name(), sprites, costs });
    }
    if let Some(destination) = capture {
        progress::save_png(destination, &image.read()?)?;
    }
    match &*rows {
        [row] => report::print_one(&gpu.description(), row, args.json),
        rows => report::print_table(&gpu.description(), rows, args.json),
    }
}

fn cases(args: &BenchArgs) -> Result<Vec<Case>> {
    use WorkloadName::{All, Busy, Crowd, Drift, Game, Lines, Particles, Sorted, Specks, Tiles, World};
    let asked = Case { workload: args.workload, extras: args.extras, threads: args.threads };
    let plain = |workload| Case { workload, extras: false, threads: 1 };
    match args.workload {
        All if args.extras || args.threads > 1 || args.capture.is_some() => {
            Err(Error::invalid("--extras, --threads and --capture are for one workload, and not for all"))
        }
        All => {
            let mut cases = vec![plain(Crowd), Case { extras: true, ..plain(Crowd) }, plain(Specks), plain(Busy)];
            cases.push(Case { threads: 2, ..plain(Busy) });
            cases.extend([Sorted, Game, World, Particles, Drift, Tiles, Lines].map(plain));
            Ok(cases)
        }
        Game if args.extras || args.threads > 1 => Err(Error::invalid("--extras and --threads are not for game")),
        World | Particles | Drift | Tiles | Lines if args.threads > 1 => {
            Err(Error::invalid("--threads is for crowd, specks, busy and sorted, whose sprites the CPU moves"))
        }
        _ => Ok(vec![asked]),
    }
}

impl Case {
    fn name(self) -> String {
        let mut words = Vec::new();
        if let Some(value) = self.workload.to_possible_value() {
            words.push(value.get_name().to_owned());
        }
        if self.extras {
            words.push("--extras".to_owned());
        }
        if self.threads > 1 {
            words.push(format!("--threads {}", self.threads));
        }
        words.join(" ")
    }

    fn sprites(self) -> usize {
        match self.workload {
            WorkloadName::Crowd | WorkloadName::Game => 20_000,
            WorkloadName::Specks | WorkloadName::Busy | WorkloadName::Sorted => 200_000,
            WorkloadName::Tiles => 4096 * 4096,
            WorkloadName::Lines => 10_000,
            _ => 1_000_000,
        }
    }

    fn build(
        self,
        count: usize,
        args: &BenchArgs,
        cells: &[FrameId],
        runner: &mut Runner,
    ) -> Result<Box<dyn Workload>> {
        let swarm = |size, style| Box::new(Swarm::new(count, size, style, cells, self.threads.into()));
        let workload: Box<dyn Workload> = match self.workload {
            WorkloadName::Crowd => swarm(32.0, Style::Upright),
            WorkloadName::Specks => swarm(4.0, Style::Upright),
            WorkloadName::Busy => swarm(4.0, Style::Busy),
            WorkloadName::Sorted => swarm(4.0, Style::Sorted),
            WorkloadName::World => Box::new(World::new(count, args.area.into(), cells)?),
            WorkloadName::Particles => Box::new(Fountain::new(count, cells)?),
            WorkloadName::Drift => Box::new(Drift::new(count, cells)?),
            WorkloadName::Tiles => Box::new(Tiles::new(count.isqrt().max(1) as u32, args.zoom as f32, cells)?),
            WorkloadName::Game => Box::new(Game::new(count, cells, runner)?),
            WorkloadName::Lines => Box::new(Lines::new(count)),
            WorkloadName::All => unreachable!("`cases` lists the others in its place"),
        };
        Ok(if self.extras { Box::new(WithExtras(workload, cells[0])) } else { workload })
    }
}

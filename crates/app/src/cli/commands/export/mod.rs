//! The command `export`.
//!
//! The flags become tasks. A task reads one sheet and writes all of its outputs, or none.

mod args;
mod report;
mod task;
mod watch;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use kineograph::formats::Progress;
use kineograph::{Error, ErrorKind, Result};
use kineograph_demos::cli::{console, progress};

pub use self::args::ExportArgs;
use self::task::{Outcome, Task};

pub fn run(args: &ExportArgs) -> Result<()> {
    let tasks = Task::list(args)?;
    if args.watch {
        return watch::run(tasks);
    }
    match &tasks[..] {
        [task] => report::show(progress::interruptible("exporting", |progress| task.run(&progress))),
        _ => run_all(&tasks),
    }
}

/// Runs the tasks on all cores. One that fails costs only its own outputs.
fn run_all(tasks: &[Task<'_>]) -> Result<()> {
    let outcomes = progress::interruptible("exporting", |progress| in_parallel(tasks, progress));
    let mut written = 0;
    for outcome in outcomes {
        match report::show(outcome) {
            Ok(()) => written += 1,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => console::error(&error),
        }
    }
    let count = tasks.len();
    if progress::is_interrupted() && written < count {
        return Err(Error::new(ErrorKind::Interrupted, format!("interrupted after {written} of the {count} inputs")));
    }
    if written < count {
        return Err(Error::new(ErrorKind::Other, format!("{} of the {count} inputs failed", count - written)));
    }
    Ok(())
}

/// The outcomes are in the order of the tasks. After Ctrl-C, no further task starts.
fn in_parallel(tasks: &[Task<'_>], bar: Progress) -> Vec<Outcome> {
    let next = AtomicUsize::new(0);
    let outcomes = Mutex::new(Vec::new());
    let work = || {
        while !progress::is_interrupted() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(task) = tasks.get(index) else { break };
            let outcome = task.run(&progress::unseen());
            let mut outcomes = outcomes.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            outcomes.push((index, outcome));
            let _ = bar.report(outcomes.len(), tasks.len());
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 1..cores.min(tasks.len()) {
            // Without the thread, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let mut outcomes = outcomes.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
    outcomes.sort_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}
